#include "analysis/validate/fit/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/chip/files.h"

enum { MOST_STEPS = 4, PARTS = 3, GROUP_UNKNOWNS = 6 };

static const double probe_factor = 1.12, first_reach = 2, least_weighted_slope = 0.01;
static const double least_gain = 0.02; /* of the cost, for another step to be worth its time */

/* Sources disagree on whether `aiv` is a mean or a maximum, and a DMA pipe's busy time depends on
 * how the memory system shares out its waiting, so those count for little. */
static const double time_weights[TIME_COUNT] = {
    [TIME_TASK] = 1,     [TIME_AIV] = 0.1,  [TIME_VEC] = 0.4,
    [TIME_SCALAR] = 0.1, [TIME_MTE2] = 0.1, [TIME_MTE3] = 0.03};

/* ---- Simulating with other values ---- */

typedef struct Trial {
    const Fit *fit;
    const Unknown *unknowns;
    size_t stride;      /* between one row's values and the next's; 0 if they share them */
    const bool *wanted; /* of each row; NULL for all */
} Trial;

static bool set_values(void *context, size_t row, Request *request, AivError *error) {
    const Trial *trial = context;
    const Unknown *unknowns = trial->unknowns + row * trial->stride;
    Chip *chip = &request->chip;
    (void)error;
    trial->fit->archs[row] = chip->arch;
    for (size_t i = 0; i < trial->fit->model.unknown_count; i++) {
        const Fitted *fitted = &trial->fit->fitted[i];
        if (fitted->arch == chip->arch)
            chip_set_value(chip, fitted->index,
                           chip_value(chip, fitted->index) / fitted->built_in * unknowns[i].value);
    }
    return true;
}

static bool simulate_rows(Trial trial, BoardRun *rows, AivError *error) {
    const BoardRuns *runs = trial.fit->runs;
    memmove(rows, runs->items, runs->count * sizeof *rows);
    Predictor predictor = {trial.fit->jobs, trial.fit->monitor, &trial,
                           set_values,      trial.wanted,       trial.fit->families};
    return predict_rows(rows, runs->count, &predictor, error);
}

/* 0 unless both are there. */
static double log_ratio(double a, double b) {
    return a > 0 && b > 0 ? log(a / b) : 0;
}

static bool evaluate(Fit *fit, AivError *error) {
    if (!simulate_rows((Trial){fit, fit->unknowns}, fit->runs->items, error))
        return false;
    for (size_t row = 0; row < fit->runs->count; row++) {
        const BoardRun *run = &fit->runs->items[row];
        if (*run->problem)
            return aiv_refuse(error, "%s:%d: %s: %s", fit->runs->path, run->line, run->id,
                              run->problem);
        for (TimeKind kind = 0; kind < TIME_COUNT; kind++)
            fit->model.residuals[row * TIME_COUNT + kind] =
                log_ratio(run->predicted.us[kind], run->measured.us[kind]);
    }
    return true;
}

/* ---- Slopes ---- */

/* Moves the unknowns from `first` up to `end` a little, simulates the wanted rows, and gives the
 * slopes against the first of them. */
static bool probe(const Fit *fit, size_t first, size_t end, const bool *wanted, double *slopes,
                  AivError *error) {
    const BoardRuns *runs = fit->runs;
    Unknown moved[MAX_FITTED];
    memcpy(moved, fit->unknowns, sizeof moved);
    for (size_t i = first; i < end; i++) {
        double value = moved[i].value * probe_factor;
        moved[i].value = moved[i].integer ? ceil(value) : value;
    }
    BoardRun *rows = malloc(runs->count * sizeof *rows);
    if (!rows)
        return error_memory(error);
    bool ok = simulate_rows((Trial){fit, moved, 0, wanted}, rows, error);
    double step = log(moved[first].value / fit->unknowns[first].value);
    for (size_t row = 0; ok && row < runs->count; row++)
        for (TimeKind kind = 0; kind < TIME_COUNT; kind++)
            slopes[row * TIME_COUNT + kind] =
                log_ratio(rows[row].predicted.us[kind], runs->items[row].predicted.us[kind]) / step;
    free(rows);
    return ok;
}

/* Without slopes, whether the row has a say at all. */
static bool matters(const Fit *fit, const double *slopes, size_t row) {
    for (size_t i = row * TIME_COUNT; i < (row + 1) * TIME_COUNT; i++)
        if (fit->model.weights[i] * (slopes ? fabs(slopes[i]) : 1) > least_weighted_slope)
            return true;
    return false;
}

/* Probes a range of unknowns together, and then each part of it on only the rows that moved. The
 * parameters of one unit are neighbours, so rows that hardly use it soon drop out. */
static bool find_slopes(Fit *fit, size_t first, size_t end, const double *wider_slopes,
                        AivError *error) {
    size_t count = fit->runs->count, part = (end - first + PARTS - 1) / PARTS;
    bool *wanted = malloc(count * sizeof *wanted);
    double *slopes = malloc(fit->model.residual_count * sizeof *slopes);
    bool ok = wanted && slopes;
    if (!ok)
        error_memory(error);
    for (size_t row = 0; ok && row < count; row++)
        wanted[row] = fit->archs[row] == fit->fitted[first].arch && matters(fit, wider_slopes, row);
    double *own = fit->model.slopes + first * fit->model.residual_count;
    ok = ok && probe(fit, first, end, wanted, end - first == 1 ? own : slopes, error);
    for (size_t from = first; ok && end - first > 1 && from < end; from += part)
        ok = find_slopes(fit, from, from + part < end ? from + part : end, slopes, error);
    free(wanted);
    free(slopes);
    return ok;
}

/* ---- The fit ---- */

/* Once more, for each unknown only on the rows that it has moved. */
static bool renew_slopes(Fit *fit, AivError *error) {
    for (size_t i = 0; i < fit->model.unknown_count; i++)
        if (!find_slopes(fit, i, i + 1, fit->model.slopes + i * fit->model.residual_count, error))
            return false;
    return true;
}

static bool find_all_slopes(Fit *fit, AivError *error) {
    if (fit->rounds++ > 0)
        return renew_slopes(fit, error);
    for (size_t first = 0, end = 0; first < fit->model.unknown_count; first = end) {
        while (end < fit->model.unknown_count && end - first < GROUP_UNKNOWNS &&
               fit->fitted[end].arch == fit->fitted[first].arch)
            end++;
        if (!find_slopes(fit, first, end, NULL, error))
            return false;
    }
    return true;
}

static bool add_fitted(Fit *fit, const Chip *chip, AivError *error) {
    for (int index = 0; index < CHIP_PARAMETER_COUNT; index++) {
        const ParameterOrigin *origin = &chip->origins[index];
        if (origin->status != PARAMETER_FITTED)
            continue;
        double value = chip_value(chip, index);
        if (origin->low <= 0 || value <= 0)
            return aiv_refuse(error,
                              "%s is fitted by factors, so it and its bounds must be above 0",
                              chip_parameter(index)->name);
        fit->fitted[fit->model.unknown_count] = (Fitted){chip->arch, index, value};
        fit->unknowns[fit->model.unknown_count++] =
            (Unknown){value, origin->low, origin->high, chip_parameter(index)->integer};
    }
    return true;
}

static void start(Fit *fit, BoardRuns *runs, int jobs, const Monitor *monitor) {
    *fit = (Fit){runs, jobs, monitor,
                 .model = {.residual_count = runs->count * TIME_COUNT, .unknowns = fit->unknowns}};
}

static bool weigh(Fit *fit, const char *left_out, AivError *error) {
    Linear *model = &fit->model;
    size_t count = model->residual_count;
    fit->families = calloc(1, sizeof *fit->families);
    fit->archs = calloc(fit->runs->count, sizeof *fit->archs);
    model->residuals = calloc(count, sizeof(double));
    model->weights = calloc(count, sizeof(double));
    model->slopes = calloc(count * (model->unknown_count + 1), sizeof(double));
    if (!fit->families || !fit->archs || !model->residuals || !model->weights || !model->slopes)
        return error_memory(error);
    for (size_t i = 0; i < count; i++) {
        const BoardRun *run = &fit->runs->items[i / TIME_COUNT];
        if (run->measured.us[i % TIME_COUNT] > 0 && !board_run_is_named(run, left_out))
            model->weights[i] = time_weights[i % TIME_COUNT];
    }
    return evaluate(fit, error);
}

bool fit_open(Fit *fit, BoardRuns *runs, const char *left_out, bool afresh, int jobs,
              AivError *error) {
    static const AivArch archs[] = {AIV_ARCH_950, AIV_ARCH_910B};
    start(fit, runs, jobs, NULL);
    Chip chip;
    for (int i = 0; i < COUNT_OF(archs); i++)
        if (!chip_load_arch(&chip, archs[i], "", error) || !add_fitted(fit, &chip, error))
            return false;
    for (size_t i = 0; afresh && i < fit->model.unknown_count; i++) {
        Unknown *unknown = &fit->unknowns[i];
        double middle = sqrt(unknown->low * unknown->high);
        unknown->value = unknown->integer ? round(middle) : middle;
    }
    return board_runs_check_names(runs, left_out, error) && weigh(fit, left_out, error);
}

bool fit_open_chip(Fit *fit, BoardRuns *runs, const Chip *chip, int jobs, const Monitor *monitor,
                   AivError *error) {
    start(fit, runs, jobs, monitor);
    if (!add_fitted(fit, chip, error))
        return false;
    for (size_t i = 0; i < fit->model.unknown_count; i++)
        fit->unknowns[i].home = fit->unknowns[i].value;
    return weigh(fit, "", error);
}

bool fit_improve(Fit *fit, AivError *error) {
    Linear *model = &fit->model;
    if (!find_all_slopes(fit, error))
        return false;
    double reach = first_reach;
    for (int step = 0; step < MOST_STEPS; step++) {
        Unknown before[MAX_FITTED];
        memcpy(before, fit->unknowns, sizeof before);
        double cost = linear_cost(model);
        linear_solve(model, reach);
        if (!evaluate(fit, error))
            return false;
        if (linear_cost(model) < cost * (1 - least_gain))
            continue;
        if (linear_cost(model) <= cost)
            break;
        memcpy(fit->unknowns, before, sizeof before);
        if (!evaluate(fit, error))
            return false;
        reach = cbrt(reach);
    }
    return true;
}

/* `model` has room for its own unknowns, residuals and weights. */
static void solve_without(const Fit *fit, size_t left_out, bool by_family, Linear *model) {
    const BoardRun *runs = fit->runs->items;
    memcpy(model->unknowns, fit->unknowns, model->unknown_count * sizeof(Unknown));
    for (size_t i = 0; i < model->residual_count; i++) {
        size_t row = i / TIME_COUNT;
        bool out =
            row == left_out || (by_family && strcmp(runs[row].family, runs[left_out].family) == 0);
        model->residuals[i] = fit->model.residuals[i];
        model->weights[i] = out ? 0 : fit->model.weights[i];
    }
    linear_solve(model, INFINITY);
}

bool fit_cross_validate(const Fit *fit, bool by_family, BoardRun *rows, AivError *error) {
    Linear model = fit->model;
    Unknown *unknowns = malloc(fit->runs->count * sizeof fit->unknowns);
    model.residuals = malloc(model.residual_count * sizeof(double));
    model.weights = malloc(model.residual_count * sizeof(double));
    bool ok = unknowns && model.residuals && model.weights;
    if (!ok)
        error_memory(error);
    for (size_t row = 0; ok && row < fit->runs->count; row++) {
        model.unknowns = unknowns + row * MAX_FITTED;
        solve_without(fit, row, by_family, &model);
    }
    ok = ok && simulate_rows((Trial){fit, unknowns, MAX_FITTED}, rows, error);
    free(unknowns);
    free(model.residuals);
    free(model.weights);
    return ok;
}

void fit_close(Fit *fit) {
    families_free(fit->families);
    free(fit->archs);
    free(fit->model.residuals);
    free(fit->model.weights);
    free(fit->model.slopes);
}
