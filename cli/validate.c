#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/validate/families.h"
#include "analysis/validate/fit/save.h"
#include "analysis/validate/plot.h"
#include "analysis/validate/predict.h"
#include "analysis/validate/profile.h"
#include "analysis/validate/score.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "cli/validate_output.h"
#include "ops/ops.h"
#include "sim/base/error.h"
#include "sim/base/output_file.h"
#include "sim/base/text.h"
#include "sim/data/shape.h"

static const Option table_options[] = {
    {"rows", "NAMES", "Only these ids and families, between commas; * is a wildcard"},
    {"plot", "FILE.svg", "Draw predicted against measured task times"},
    {"stream", "FILE.aiv", "Write the instruction stream of the one row chosen, for `run`"},
    {"fit", "FILE.ini", "Fit the rows' chip to their times, and write it as a chip file"},
    {0},
};

static const Option profile_options[] = {
    {"profile", "PATH", "The msprof output to compare TARGET with: a folder, or a CSV file of it"},
    {"kernel", "NAME", "Which kernel of the profile. Default the one named like TARGET"},
    {0},
};

static bool refuse_any(const Invocation *call, const Option *options, const char *why,
                       AivError *error) {
    for (const Option *option = options; option->name; option++)
        if (option_given(call, option->name))
            return aiv_refuse(error, "%s %s", option_dashed(option->name).text, why);
    return true;
}

/* ---- A table of board runs ---- */

static bool apply_options(void *call, size_t index, Request *request, AivError *error) {
    (void)index;
    return options_to_request(call, request, error);
}

static bool record_stream(Invocation *call, const BoardRun *run, FILE *to, AivError *error) {
    Families *families = calloc(1, sizeof *families);
    if (!families)
        return error_memory(error);
    Request request;
    Result result = {0};
    bool ok =
        family_request(families, run, &request, error) && options_to_request(call, &request, error);
    request.task = TASK_STREAM;
    request.stream_file = to;
    ok = ok && run_request(&request, &terminal_monitor, &result, error);
    result_free(&result);
    families_free(families);
    return ok;
}

static bool save_stream(Invocation *call, const BoardRuns *runs, AivError *error) {
    const char *path = option_text(call, "stream", NULL);
    if (!path)
        return true;
    if (runs->count != 1)
        return aiv_refuse(error, "--stream writes one row, not %zu; choose it with --rows ID",
                          runs->count);
    OutputFile file;
    bool ok = output_file_open(&file, path, error) &&
              record_stream(call, runs->items, file.stream, error) &&
              output_file_commit(&file, error);
    output_file_discard(&file);
    return ok;
}

static bool save_plot(const Invocation *call, const BoardRuns *runs, AivError *error) {
    const char *path = option_text(call, "plot", NULL);
    if (!path)
        return true;
    if (score_of(runs, NULL, TIME_TASK).rows == 0)
        return aiv_refuse(error, "--plot needs a row with a measured task time");
    OutputFile file;
    if (!output_file_open(&file, path, error))
        return false;
    plot_write(runs, file.stream);
    return output_file_commit(&file, error);
}

/* A bad row does not stop the others. */
static bool report_problems(Invocation *call, const BoardRuns *runs, AivError *error) {
    const BoardRun *first = runs->items, *end = first + runs->count, *run = first;
    while (run < end && *run->problem)
        run++;
    if (run == end)
        return aiv_refuse(error, "%s:%d: %s: %s", runs->path, first->line, first->id,
                          first->problem);
    for (run = first; run < end; run++)
        if (*run->problem) {
            print_warning("%s:%d: %s is not predicted: %s", runs->path, run->line, run->id,
                          run->problem);
            call->kernel_failed = true;
        }
    return true;
}

/* The one chip that all the rows are of. */
static bool chip_to_fit(const BoardRuns *runs, Chip *chip, AivError *error) {
    bool timed = false;
    for (const BoardRun *run = runs->items; run < runs->items + runs->count; run++) {
        Chip own;
        if (!chip_load(&own, run->chip, error))
            return error_prefix(error, "%s:%d: ", runs->path, run->line);
        if (run > runs->items && strcmp(own.name, chip->name) != 0)
            return aiv_refuse(
                error, "--fit is for one chip, and the rows have %s and %s; choose with --rows",
                chip->name, own.name);
        *chip = own;
        for (TimeKind kind = 0; kind < TIME_COUNT; kind++)
            timed |= run->measured.us[kind] > 0;
    }
    return timed || aiv_refuse(error, "--fit needs a row with a measured time");
}

static void report_fit(const Invocation *call, const Fit *fit, double error_before_pct) {
    enum { UNEXPLAINED_PCT = 50 };
    Score after = score_of(fit->runs, NULL, TIME_TASK);
    int pinned = 0;
    for (size_t i = 0; i < fit->model.unknown_count; i++) {
        const Unknown *unknown = &fit->unknowns[i];
        pinned += unknown->value != unknown->home &&
                  (unknown->value <= unknown->low || unknown->value >= unknown->high);
    }
    if (after.worst_pct > UNEXPLAINED_PCT)
        print_warning("after the fit, %s is still off by %.0f%%; is its time in microseconds?",
                      plain(after.worst->id).text, after.worst_pct);
    if (call->json)
        return;
    printf("Wrote %s. Of its values, %d went to a bound.",
           plain(option_text(call, "fit", NULL)).text, pinned);
    if (!isnan(error_before_pct))
        printf(" Before the fit, the mean error of the task times was %.1f%%.", error_before_pct);
    puts("\n");
}

/* Leaves the runs with the fitted chip's predictions. */
static bool fit_table(const Invocation *call, BoardRuns *runs, int jobs, AivError *error) {
    enum { ROUNDS = 2 };
    static const char belongs[] = "cannot go with --fit; put it in the table";
    Chip chip;
    Fit fit = {0};
    OutputFile file = {0};
    bool ok = refuse_any(call, chip_options, belongs, error) &&
              refuse_any(call, simulation_options, belongs, error) &&
              chip_to_fit(runs, &chip, error) &&
              output_file_open(&file, option_text(call, "fit", NULL), error) &&
              fit_open_chip(&fit, runs, &chip, jobs, &terminal_monitor, error);
    double error_before_pct = score_of(runs, NULL, TIME_TASK).mean_pct;
    for (int round = 0; ok && round < ROUNDS; round++)
        ok = fit_improve(&fit, error);
    ok = ok && fit_write_chip(&fit, &chip, file.stream, error) && output_file_commit(&file, error);
    if (ok)
        report_fit(call, &fit, error_before_pct);
    output_file_discard(&file);
    fit_close(&fit);
    return ok;
}

/* The published runs are still worth scoring on a machine that cannot compile some of them. */
static bool drop_uncompilable(BoardRuns *runs, AivError *error) {
    size_t dropped = row_targets_drop_uncompilable(runs, error);
    if (dropped > 0 && runs->count > 0)
        print_warning("%zu rows are left out: %s", dropped, error->message);
    return runs->count > 0;
}

static bool validate_table(Invocation *call, AivError *error) {
    static const char needs_profile[] = "needs a TARGET and --profile";
    const char *path = call->operand_count ? call->operands[0] : NULL;
    const char *names = option_text(call, "rows", NULL);
    Predictor predictor = {.monitor = &terminal_monitor, .context = call, .adjust = apply_options};
    if (!refuse_any(call, profile_options, needs_profile, error) ||
        !refuse_any(call, problem_options, needs_profile, error) ||
        !refuse_any(call, tiling_options, needs_profile, error) ||
        !refuse_any(call, build_options, needs_profile, error) ||
        !option_jobs(call, &predictor.jobs, error))
        return false;
    BoardRuns runs;
    interrupt_defer();
    bool ok =
        board_runs_read(&runs, path, error) && (!names || board_runs_select(&runs, names, error)) &&
        (path || drop_uncompilable(&runs, error)) && save_stream(call, &runs, error) &&
        (option_given(call, "fit") ? fit_table(call, &runs, predictor.jobs, error)
                                   : predict_rows(runs.items, runs.count, &predictor, error)) &&
        report_problems(call, &runs, error) && save_plot(call, &runs, error) &&
        show_board_runs(call->json, &runs, error);
    board_runs_free(&runs);
    return ok;
}

/* ---- An operator against its profile ---- */

/* A summary's clock follows from its cycles only if each block had a core of its own. */
static bool use_clock(const Profile *profile, Request *request, AivError *error) {
    if (profile->clock_mhz > 0 && (profile->per_block || profile->blocks <= request->chip.cores))
        return chip_set(&request->chip, "clock_mhz",
                        text_short("%lld", (long long)profile->clock_mhz).text, error);
    print_warning("the profile does not give its clock, so the chip's is used");
    return true;
}

static void warn_of_differences(const Profile *profile, const Result *result) {
    const ResultTensor *input = result_first_input(result);
    if (profile->blocks > 0 && profile->blocks != result->setup.blocks)
        print_warning("the profile has %lld blocks and this run %lld, so their tilings differ; "
                      "--cores sets the count",
                      (long long)profile->blocks, (long long)result->setup.blocks);
    if (*profile->shape && input &&
        strcmp(profile->shape, shape_text(&input->type.shape).text) != 0)
        print_warning("the profile's first input is %s, and this run's is %s", profile->shape,
                      shape_text(&input->type.shape).text);
}

static bool compare(Invocation *call, const Profile *profile, const Result *result,
                    AivError *error) {
    call->kernel_failed = result->status != RUN_OK;
    if (call->kernel_failed) {
        const char *message = result->outcome.faults.items[0].message;
        aiv_refuse(error, "the kernel has an error, which `aivsim run` explains: %.*s",
                   (int)strcspn(message, "\n"), message);
        error->status = AIV_KERNEL_FAILED;
        if (!result->outcome.totals.finished)
            return false;
        print_warning("%s", error->message);
    }
    warn_of_differences(profile, result);
    return show_profile(call->json, profile, result, error);
}

static bool validate_target(Invocation *call, const Target *target, AivError *error) {
    Request request = request_for(target);
    request.timing_only = true;
    if (!options_to_request(call, &request, error))
        return false;
    TensorRequest first = request_tensor_said(&request, (TensorPlace){SIDE_INPUT});
    first = first.has_shape ? first : request.every_input;
    ProfileQuery query = {option_text(call, "profile", NULL),
                          option_text(call, "kernel", target->name), option_given(call, "kernel"),
                          first.has_shape ? &first.type.shape : NULL};
    Profile profile;
    Result result = {0};
    interrupt_defer();
    bool ok = profile_read(&profile, &query, error) && use_clock(&profile, &request, error) &&
              run_request(&request, &terminal_monitor, &result, error) &&
              compare(call, &profile, &result, error);
    keep_diagnostics(call, result.diagnostics);
    result_free(&result);
    return ok;
}

static bool run(Invocation *call, AivError *error) {
    const char *name = call->operand_count ? call->operands[0] : "";
    bool is_target = builtin_operator(name) || text_has_suffix(name, ".aiv") ||
                     text_has_suffix(name, ".c") || text_has_suffix(name, ".so") ||
                     access(path_in(name, "op_kernel").text, F_OK) == 0;
    if (!option_given(call, "profile"))
        return is_target ? aiv_refuse(error, "%s needs --profile PATH to be compared with", name)
                         : validate_table(call, error);
    if (call->operand_count == 0)
        return aiv_refuse(error, "--profile needs a TARGET to compare with, such as diag_flat");
    return refuse_any(call, table_options, "is for a table of runs, not for --profile", error) &&
           with_target(call, validate_target, error);
}

const Command validate_command = {
    .name = "validate",
    .operands = "[FILE.csv|TARGET]",
    .max_operands = 1,
    .summary = "Compare predicted times with times measured on boards",
    .description = "Alone, it simulates the published board runs that are built in, and to which "
                   "the chips were fitted. FILE.csv holds your own runs, of those kernels or "
                   "of any target. With --profile, it compares TARGET with your msprof output, at "
                   "the profile's clock. Runs are timing-only, and are not stored.",
    .options = {table_options, profile_options, problem_options, tiling_options, build_options,
                chip_options, simulation_options, jobs_options},
    .examples = {{"validate", "See the error on every published run"},
                 {"validate --rows 'a2-*'", "Only those on a 910B"},
                 {"validate --rows 950-softmax-c1 --stream softmax.aiv", "Get a row's stream"},
                 {"validate mine.csv --plot mine.svg", "Use your own measurements"},
                 {"validate mine.csv --fit board.ini", "Make a chip file that matches them"},
                 {"validate diag_flat --shape 4096 --profile OPPROF_1", "Compare with msprof"}},
    .run = run,
};
