#include "analysis/validate/fit/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/chip/files.h"

enum { MOST_STEPS = 5, PARTS = 6 };

static const double probe_factor = 1.12, first_reach = 2, least_weighted_slope = 0.003;

/* Sources disagree on whether `aiv` is a mean or a maximum, and a DMA pipe's busy time depends on
 * how the memory system shares out its waiting, so those count for little. */
static const double time_weights[TIME_COUNT] = {
    [TIME_TASK] = 1,      [TIME_AIV] = 0.1,  [TIME_VEC] = 0.4,
    [TIME_SCALAR] = 0.03, [TIME_MTE2] = 0.1, [TIME_MTE3] = 0.03};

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
    for (size_t i = 0; i < trial->fit->model.unknown_count; i++) {
        const Fitted *fitted = &trial->fit->fitted[i];
        if (fitted->arch == chip->arch)
            chip_set_value(chip, fitted->index,
                           chip_value(chip, fitted->index) / fitted->built_in * unknowns[i].value);
    }
    if (trial->wanted && !trial->wanted[row])
        request->target = NULL;
    return true;
}

static bool simulate_rows(Trial trial, BoardRun *rows, AivError *error) {
    const BoardRuns *runs = trial.fit->runs;
    memmove(rows, runs->items, runs->count * sizeof *rows);
    Predictor predictor = {.jobs = trial.fit->jobs, .context = &trial, .adjust = set_values};
    return predict(rows, runs->count, &predictor, error);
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
        wanted[row] = matters(fit, wider_slopes, row);
    double *own = fit->model.slopes + first * fit->model.residual_count;
    ok = ok && probe(fit, first, end, wanted, end - first == 1 ? own : slopes, error);
    for (size_t from = first; ok && end - first > 1 && from < end; from += part)
        ok = find_slopes(fit, from, from + part < end ? from + part : end, slopes, error);
    free(wanted);
    free(slopes);
    return ok;
}

/* ---- The fit ---- */

static bool add_fitted(Fit *fit, AivArch arch, bool afresh, AivError *error) {
    Chip chip;
    if (!chip_load_arch(&chip, arch, error))
        return false;
    for (int index = 0; index < CHIP_PARAMETER_COUNT; index++) {
        const ParameterOrigin *origin = &chip.origins[index];
        if (origin->status != PARAMETER_FITTED)
            continue;
        double value = chip_value(&chip, index);
        if (origin->low <= 0 || value <= 0)
            return aiv_refuse(error,
                              "%s is fitted by factors, so it and its bounds must be above 0",
                              chip_parameter(index)->name);
        fit->fitted[fit->model.unknown_count] = (Fitted){arch, index, value};
        if (afresh)
            chip_set_value(&chip, index, sqrt(origin->low * origin->high));
        fit->unknowns[fit->model.unknown_count++] = (Unknown){
            chip_value(&chip, index), origin->low, origin->high, chip_parameter(index)->integer};
    }
    return true;
}

bool fit_open(Fit *fit, BoardRuns *runs, const char *left_out, bool afresh, int jobs,
              AivError *error) {
    size_t count = runs->count * TIME_COUNT;
    *fit = (Fit){runs, jobs, {.residual_count = count, .unknowns = fit->unknowns}};
    Linear *model = &fit->model;
    if (!board_runs_check_names(runs, left_out, error) ||
        !add_fitted(fit, AIV_ARCH_950, afresh, error) ||
        !add_fitted(fit, AIV_ARCH_910B, afresh, error))
        return false;
    model->residuals = calloc(count, sizeof(double));
    model->weights = calloc(count, sizeof(double));
    model->slopes = calloc(count * MAX_FITTED, sizeof(double));
    if (!model->residuals || !model->weights || !model->slopes)
        return error_memory(error);
    for (size_t i = 0; i < count; i++) {
        const BoardRun *run = &runs->items[i / TIME_COUNT];
        if (run->measured.us[i % TIME_COUNT] > 0 && !board_run_is_named(run, left_out))
            model->weights[i] = time_weights[i % TIME_COUNT];
    }
    return evaluate(fit, error);
}

bool fit_improve(Fit *fit, AivError *error) {
    Linear *model = &fit->model;
    if (model->unknown_count > 0 && !find_slopes(fit, 0, model->unknown_count, NULL, error))
        return false;
    double reach = first_reach;
    for (int step = 0; step < MOST_STEPS; step++) {
        Unknown before[MAX_FITTED];
        memcpy(before, fit->unknowns, sizeof before);
        double cost = linear_cost(model);
        linear_solve(model, reach);
        if (!evaluate(fit, error))
            return false;
        if (linear_cost(model) < cost)
            continue;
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
    free(fit->model.residuals);
    free(fit->model.weights);
    free(fit->model.slopes);
}
