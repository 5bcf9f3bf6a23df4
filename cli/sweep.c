#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/run/clock.h"
#include "analysis/run/shell.h"
#include "analysis/sweep/plan.h"
#include "cli/command.h"
#include "cli/given_cases.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/sweep_output.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

enum { DEFAULT_TIE_PCT = 3 };

static const Option own_options[] = {
    {"shape", "[NAME=]64x64,128x128", "Shapes of the inputs or of one, or a range of lengths"},
    {"shapes", "FILE", "Shapes, one on each line"},
    {"cases", "FILE.csv", "Take the problems from the rows of a case file"},
    {"shard", "I/N", "Run part I of N, counted from 1; `aivsim merge` joins the parts"},
    {"fresh", NULL, "Simulate again the points that the database already holds"},
    {"tie", "PCT", "A point this close to the best ties with it. Default 3"},
    {0},
};

static bool read_shard(const Invocation *call, Sweep *sweep, AivError *error) {
    const char *text = option_text(call, "shard", "1/1"), *slash = strchr(text, '/');
    bool ok = slash && text_parse_integer(slash + 1, &sweep->shard_count) &&
              text_parse_integer(text_short("%.*s", (int)(slash - text), text).text, &sweep->shard);
    return (ok && sweep->shard >= 1 && sweep->shard <= sweep->shard_count) ||
           aiv_refuse(error, "--shard takes I/N with I from 1 to N, such as 2/8, not '%s'", text);
}

static bool read_cases(const Invocation *call, Grid *grid, CaseList *list, AivError *error) {
    return !option_given(call, "cases") ||
           (given_cases_load(call, grid->base.target, list, error) &&
            case_list_check_whole(list, error) && grid_add_cases(grid, list, error));
}

static bool read_options(const Invocation *call, Sweep *sweep, AivError *error) {
    const char *tie = option_text(call, "tie", NULL);
    Grid *grid = sweep->grid;
    Severity fail_on;
    if (!option_jobs(call, &sweep->workers.jobs, error) || !read_shard(call, sweep, error) ||
        !option_fail_on(call, &fail_on, error) ||
        (tie && !text_real_within("--tie", tie, 0, 100, &sweep->tie_pct, error)))
        return false;
    for (size_t i = 0; i < call->options.count; i++) {
        const GivenOption *given = &call->options.items[i];
        const Option *option = request_find_option(given->option->name);
        if (option && !grid_add(grid, option, given->text, error))
            return false;
        if (strcmp(given->option->name, "shapes") == 0 &&
            !grid_add_shapes(grid, given->text, error))
            return false;
    }
    sweep->fresh = option_given(call, "fresh");
    sweep->fail_on = option_given(call, "fail-on") ? severity_name(fail_on) : NULL;
    if (sweep->fail_on && grid->base.timing_only)
        return aiv_refuse(error, "--fail-on runs every point in full, so leave out --timing-only");
    grid->base.timing_only = !sweep->fail_on;
    grid->base.database = option_database(call);
    return true;
}

static void print_default_grid(const Grid *grid) {
    fputs("the default grid:", stdout);
    for (const Axis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++) {
        if (axis->role != ROLE_CHOICE)
            continue;
        printf(" %s ", option_dashed(axis->option->name).text);
        for (size_t i = 0; i < axis->arguments.count; i++)
            printf("%s%s", i ? "," : "", axis->arguments.items[i]);
    }
    bool whole = (int64_t)grid->points.count ==
                 grid_count(grid, ROLE_PROBLEM) * grid_count(grid, ROLE_CHOICE);
    puts(whole ? "" : ", less what a problem's kernel does not take");
    if (grid->base.target->folder)
        puts("constants are varied only when named, as in --const TILE=256:4096:x2");
}

static bool print_result(const Invocation *call, const Sweep *sweep, double seconds,
                         AivError *error) {
    printf("sweep %" PRId64 " has %zu point%s", sweep->id, sweep->grid->points.count,
           sweep->grid->points.count == 1 ? "" : "s");
    if (sweep->shard_count > 1)
        printf("; shard %" PRId64 "/%" PRId64, sweep->shard, sweep->shard_count);
    printf(": %" PRId64 " simulated and %" PRId64 " reused, in %.1f s\n", sweep->simulated,
           sweep->reused, seconds);
    if (sweep->grid->picked)
        print_default_grid(sweep->grid);
    if (!print_sweep(sweep->store, sweep->id, error))
        return false;
    fputs("\nnext: aivsim query points, or aivsim report", stdout);
    if (option_given(call, "db")) {
        fputs(", with --db ", stdout);
        print_shell_word(stdout, option_database(call));
    }
    putchar('\n');
    return true;
}

static bool show(const Invocation *call, const Sweep *sweep, double seconds, AivError *error) {
    if (!call->json)
        return print_result(call, sweep, seconds, error);
    json_begin_object(call->json, NULL);
    bool ok = json_sweep(call->json, sweep->store, sweep->id, sweep, error);
    json_integer(call->json, "simulated", sweep->simulated);
    json_integer(call->json, "reused", sweep->reused);
    json_end(call->json);
    return ok;
}

static bool judge(Invocation *call, const Sweep *sweep, AivError *error) {
    return sweep_failed(sweep->store, sweep->id, &call->kernel_failed, error) &&
           (call->kernel_failed || !sweep->grid->base.require_verified ||
            sweep_left_unverified(sweep->store, sweep->id, &call->kernel_failed, error));
}

static bool run_and_show(Invocation *call, Sweep *sweep, AivError *error) {
    double started_at = clock_seconds();
    interrupt_defer();
    if (sweep_run(sweep, error))
        return judge(call, sweep, error) && show(call, sweep, clock_seconds() - started_at, error);
    if (interrupt_pending())
        error_host(error,
                   "interrupted with %" PRId64 " of %zu points stored; the same command%s "
                   "resumes",
                   sweep->simulated + sweep->reused, sweep->grid->points.count,
                   sweep->fresh ? " without --fresh" : "");
    return false;
}

/* A point that is run again is to be looked at, so it is traced as `run` does by default. */
static bool belongs_in_run_command(const GivenOption *given) {
    const char *name = given->option->name;
    const Option *option = request_find_option(name);
    return option ? !grid_makes_axis(option, given->text) && strcmp(name, "trace") != 0
                  : strcmp(name, "cases") == 0;
}

/* What every point's command starts with, to free(); NULL if memory runs out. */
static char *start_run_command(const Invocation *call) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *to = open_memstream(&text, &bytes);
    if (!to)
        return NULL;
    fputs("aivsim run ", to);
    print_shell_word(to, call->operands[0]);
    for (size_t i = 0; i < call->options.count; i++) {
        const GivenOption *given = &call->options.items[i];
        if (!belongs_in_run_command(given))
            continue;
        fprintf(to, " %s%s", option_dashed(given->option->name).text, given->text ? " " : "");
        if (given->text)
            print_shell_word(to, given->text);
    }
    if (fclose(to) == 0)
        return text;
    free(text);
    return NULL;
}

static bool sweep_target(Invocation *call, const Target *target, AivError *error) {
    Grid grid = {.base = request_for(target)};
    CaseList cases = {0};
    char *run_command_start = start_run_command(call);
    Sweep sweep = {.grid = &grid,
                   .workers.monitor = &terminal_monitor,
                   .command = call->command_line,
                   .run_command = run_command_start,
                   .tie_pct = DEFAULT_TIE_PCT};
    bool ok = (run_command_start || error_memory(error)) &&
              read_cases(call, &grid, &cases, error) && read_options(call, &sweep, error) &&
              store_check_writable(option_database(call), error) &&
              plan_points(&grid, &sweep.workers, error);
    sweep.store = ok ? store_open(option_database(call), STORE_WRITE, error) : NULL;
    ok = sweep.store && run_and_show(call, &sweep, error);
    store_close(sweep.store);
    keep_diagnostics(call, grid.diagnostics);
    grid_free(&grid);
    case_list_free(&cases);
    free(run_command_start);
    return ok;
}

static bool run(Invocation *call, AivError *error) {
    BuildOptions given;
    Words first_values = {0};
    Target target = {0};
    bool ok = options_to_build(call, &given, error) &&
              rebuild_open_first(&target, call->operands[0], &given, &first_values, error);
    keep_diagnostics(call, target.compiler_output);
    ok = ok && sweep_target(call, &target, error);
    target_close(&target);
    words_free(&first_values);
    return ok;
}

const Command sweep_command = {
    .name = "sweep",
    .operands = "TARGET",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Run every combination of some settings, and rank them",
    .description =
        "A value may be a list 1,2,4, a range 1024:8192:512 or a doubling range 256:16384:x2. "
        "In a list, `auto` leaves a setting to the operator. --shape is a list of shapes "
        "(64x64,128x128) or a range of lengths. --attr, -D and --const take lists too. With no "
        "list, or no tiling option, a grid is "
        "picked for the operator. A sweep has at most 200000 points.\n\n"
        "Points are timed without values, and the best of each problem is then run in full, "
        "verified and traced. --fail-on runs them all in full. A point that the database already "
        "holds is reused, so the same command resumes an interrupted sweep.",
    .options = {own_options, problem_options, tiling_options, build_options, chip_options,
                simulation_options, timing_only_options, expect_options, checking_options,
                database_options, trace_options, fail_on_options, jobs_options},
    .examples = {{"sweep diag_flat --shape 4096", "Look for a better tiling, on a default grid"},
                 {"sweep diag_flat --shape 4096 --tile 1024:23552:1024 --cores 8,16,32,64",
                  "Choose the grid"},
                 {"sweep diag_flat --shape 256:4096:x2 --dtype int8,float32 --set "
                  "tile_bytes=4096:65536:x2",
                  "Find one rule for several problems"},
                 {"sweep diag_flat --shape 4096 --chip 950,910b", "Compare two generations"},
                 {"sweep my_op --cases cases.csv --const BUFFER_NUM=1,2 --cores 32,64",
                  "Find what to change in an operator's source"},
                 {"sweep my_op.c --shapes shapes.txt --shard 2/8 --db part2.db",
                  "Run one of eight parts"}},
    .run = run,
};
