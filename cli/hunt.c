#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cases/case_list.h"
#include "analysis/run/clock.h"
#include "analysis/run/shell.h"
#include "cli/command.h"
#include "cli/hunt_output.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "sim/base/error.h"
#include "sim/host/attribute.h"

enum { DEFAULT_RUNS = 1000, DEFAULT_SECONDS = 60, DEFAULT_MAX_ELEMENTS = 1 << 22 };

static const Option own_options[] = {
    {"runs", "N", "Stop when so many problems have been run, those of earlier sittings included"},
    {"seconds", "N", "Start no run after this long. With neither: 1000 runs or 60 seconds"},
    {"cases", "FILE.csv", "Start from the rows of this case file"},
    {"max-elements", "N", "Run no problem that has a larger tensor. Default 4194304"},
    {"fresh", NULL, "Start again, although the database holds this hunt"},
    {0},
};

/* ---- Options ---- */

static bool states_problem(const Target *target, const GivenOption *given) {
    const char *name = given->option->name;
    if (strcmp(name, "set") == 0) {
        ShortText key = text_short("%.*s", (int)strcspn(given->text, "="), given->text);
        const AivSetting *setting = operator_find_setting(target->op, key.text);
        return setting ? setting->attribute : attribute_find(target->op, key.text) != NULL;
    }
    for (const Option *option = problem_options; option->name; option++)
        if (given->option == option)
            return strcmp(name, "seed") != 0;
    return false;
}

static bool set_base(const Invocation *call, Hunt *hunt, FILE *repeat, AivError *error) {
    hunt->base.database = option_database(call);
    for (size_t i = 0; i < call->options.count; i++) {
        const GivenOption *given = &call->options.items[i];
        const Option *option = given->option;
        if (states_problem(hunt->base.target, given) || (!option->set && option != fail_on_options))
            continue;
        if (option->set && !option->set(&hunt->base, option->name, given->text, error))
            return false;
        fprintf(repeat, " %s%s", option_dashed(option->name).text, given->text ? " " : "");
        if (given->text)
            print_shell_word(repeat, given->text);
    }
    return true;
}

/* `*parts` gets the two parts of a finding's command, with a NUL between them. */
static bool read_base(const Invocation *call, Hunt *hunt, char **parts, AivError *error) {
    size_t bytes;
    FILE *repeat = open_memstream(parts, &bytes);
    if (!repeat)
        return error_memory(error);
    fputs("aivsim run ", repeat);
    print_shell_word(repeat, call->operands[0]);
    fputc('\0', repeat);
    bool ok = set_base(call, hunt, repeat, error);
    if (fclose(repeat) != 0)
        return error_memory(error);
    hunt->run_command = *parts;
    hunt->run_options = *parts + strlen(*parts) + 1;
    return ok;
}

static bool read_limits(const Invocation *call, Hunt *hunt, AivError *error) {
    const char *seconds = option_text(call, "seconds", NULL);
    bool limited = seconds || option_given(call, "runs");
    hunt->max_runs = limited ? INT64_MAX : DEFAULT_RUNS;
    hunt->max_seconds = limited ? INFINITY : DEFAULT_SECONDS;
    hunt->bounds.max_elements = DEFAULT_MAX_ELEMENTS;
    hunt->fresh = option_given(call, "fresh");
    if (option_given(call, "input") || option_given(call, "tiling"))
        return aiv_refuse(error, "a hunt varies the shapes, so it takes no --%s file",
                          option_given(call, "input") ? "input" : "tiling");
    return option_integer(call, "runs", 1, INT32_MAX, &hunt->max_runs, error) &&
           (!seconds ||
            text_real_within("--seconds", seconds, 0, 1e9, &hunt->max_seconds, error)) &&
           option_integer(call, "max-elements", 1, INT64_C(1) << 40, &hunt->bounds.max_elements,
                          error) &&
           option_jobs(call, &hunt->jobs, error) && option_fail_on(call, &hunt->fail_on, error);
}

/* ---- Starts ---- */

static bool prepare_given(void *context, int64_t index, Request *request, AivError *error) {
    (void)index, (void)error;
    *request = *(const Request *)context;
    return true;
}

static bool configure(const void *call, Request *request, AivError *error) {
    return options_to_request(call, request, error);
}

static bool start_from_cases(const Invocation *call, Hunt *hunt, AivError *error) {
    const char *file = option_text(call, "cases", NULL);
    CaseList list = {{{configure, call, .first = MAX_STARTS}, hunt->base.target}};
    bool ok = case_list_load(&list, file, error) &&
              hunt_add_starts(hunt, (int64_t)list.rows.count, case_list_prepare, &list, error);
    case_list_free(&list);
    return ok;
}

static bool find_starts(const Invocation *call, Hunt *hunt, AivError *error) {
    const Target *target = hunt->base.target;
    bool stated = option_given(call, "shape") || option_given(call, "value");
    if (stated && option_given(call, "cases"))
        return aiv_refuse(error, "start from --cases, or from a problem with --shape; not both");
    Words files = {0};
    bool has_own =
        !stated && target->folder && cases_find_files(target->folder, &files, &(AivError){0});
    words_free(&files);
    if (has_own || option_given(call, "cases"))
        return start_from_cases(call, hunt, error);
    Request request = request_for(target);
    return options_to_request(call, &request, error) &&
           hunt_add_starts(hunt, 1, prepare_given, &request, error);
}

/* ---- The command ---- */

static bool show_progress(void *context, const Tick *tick, AivError *error) {
    (void)tick;
    const Hunt *hunt = context;
    double seconds = clock_seconds() - hunt->started_at;
    progress_show(seconds, "%.0f s: %" PRId64 " problems tiled, %" PRId64 " run", seconds,
                  hunt->tilings, hunt->runs);
    return interrupt_check(error);
}

static bool search(Invocation *call, Hunt *hunt, AivError *error) {
    interrupt_defer();
    bool ok = find_starts(call, hunt, error) &&
              (hunt->store = store_open(option_database(call), STORE_WRITE, error)) &&
              hunt_run(hunt, error);
    progress_clear();
    if (!ok && interrupt_pending())
        return error_host(error,
                          "interrupted with %" PRId64 " runs stored; the same command%s resumes",
                          hunt->runs, hunt->fresh ? " without --fresh" : "");
    return ok && hunt_show(call, hunt, error);
}

static bool hunt_target(Invocation *call, const Target *target, AivError *error) {
    if (!target->op)
        return aiv_refuse(error, "hunt needs an operator: a stream takes no shapes");
    char *run_commands = NULL;
    Monitor monitor = {.tick = show_progress};
    Hunt hunt = {request_for(target), call->command_line, .monitor = &monitor,
                 .started_at = clock_seconds()};
    monitor.context = &hunt;
    bool ok = read_limits(call, &hunt, error) && read_base(call, &hunt, &run_commands, error) &&
              store_check_writable(option_database(call), error) && search(call, &hunt, error);
    keep_diagnostics(call, hunt.diagnostics);
    store_close(hunt.store);
    hunt_free(&hunt);
    free(run_commands);
    return ok;
}

static bool run(Invocation *call, AivError *error) {
    return with_target(call, hunt_target, error);
}

const Command hunt_command = {
    .name = "hunt",
    .operands = "TARGET",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Look for shapes, types and attributes on which an operator fails",
    .description =
        "It starts from the problem given, or else from a folder's case files, and varies sizes, "
        "types and attributes; dimensions that are equal stay equal. The host tiling and the "
        "kernel's coverage steer it to every key and tail. Each finding is shrunk to a small "
        "problem, and comes with the command that repeats it. The exit status is 1 if there is "
        "one.\n\nThe same --seed gives the same hunt, and the same command resumes it.",
    .options = {own_options, problem_options, tiling_options, build_options, chip_options,
                simulation_options, checking_options, database_options, fail_on_options,
                jobs_options},
    .examples = {{"hunt diag_flat --shape 64 --variant scatter --runs 100",
                  "Find the smallest problem that raises error 340"},
                 {"hunt my_op --seconds 120 --fail-on warning", "Start from a folder's own cases"}},
    .run = run,
};
