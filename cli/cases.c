#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/cases_output.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "sim/base/output_file.h"

static const Option own_options[] = {
    {"target", "TARGET",
     "Your own operator, a folder, FILE.c or FILE.so, in place of the built-in one"},
    {"baseline", "OLD.db", "Compare each case's time with that of the same name there"},
    {"max-slowdown", "PCT", "With --baseline, fail a case that is slower by more than this"},
    {"max-elements", "N", "Skip a case that has a tensor of more elements"},
    {"first", "N", "Of the cases that are left, run only the first N of each operator"},
    {"junit", "FILE", "Also write the results as JUnit XML"},
    {"seed", "N", "Seed of the inputs"},
    {0},
};

static bool configure(const void *call, Request *request, AivError *error) {
    const char *seed = option_text(call, "seed", NULL);
    return options_to_request(call, request, error) &&
           (!seed || request_set(request, "seed", seed, error));
}

static bool read_limit(const Invocation *call, double *limit_pct, AivError *error) {
    const char *text = option_text(call, "max-slowdown", NULL);
    *limit_pct = INFINITY;
    if (text && !option_given(call, "baseline"))
        return aiv_refuse(error, "--max-slowdown needs --baseline OLD.db to compare with");
    return !text ||
           text_real_within(
               "--max-slowdown",
               text_short("%.*s", (int)strlen(text) - text_has_suffix(text, "%"), text).text, 0,
               1e9, limit_pct, error);
}

static bool read_survey(const Invocation *call, Survey *survey, AivError *error) {
    *survey = (Survey){.rules = {configure, call},
                       .require_verified = option_given(call, "require-verified"),
                       .database = option_database(call),
                       .command = call->command_line,
                       .baseline = option_text(call, "baseline", NULL)};
    CaseRules *rules = &survey->rules;
    return option_jobs(call, &survey->jobs, error) &&
           option_fail_on(call, &rules->fail_on, error) &&
           read_limit(call, &rules->max_slowdown_pct, error) &&
           option_integer(call, "max-elements", 1, INT64_MAX, &rules->max_elements, error) &&
           option_integer(call, "first", 1, INT64_MAX, &rules->first, error) &&
           options_to_build(call, &survey->build, error);
}

static void announce(const Survey *survey, const Surveyed *done) {
    progress_clear();
    print_case_remarks(&done->cases);
    if (done->reach > REACH_FOUND)
        fprintf(stderr, "aivsim: [%" PRId64 "/%zu] %s: %s%s%s\n", survey->done,
                survey->operators.count, plain(done->path).text, reach_name(done->reach),
                done->cases.count ? "" : "; ", done->cases.count ? "" : plain(done->reason).text);
}

static bool check_interrupt(void *context, const Tick *tick, AivError *error) {
    (void)context, (void)tick;
    return interrupt_check(error);
}

/* The database is made first, so that one that cannot be is not blamed on each operator. */
static bool run_tree(const Invocation *call, Survey *survey, const char *folder, AivError *error) {
    Store *store = survey_find(survey, folder, error)
                       ? store_open(survey->database, STORE_WRITE, error)
                       : NULL;
    bool ok = store != NULL;
    store_close(store);
    survey->announce = announce;
    interrupt_defer();
    return ok && survey_run(survey, &(Monitor){.tick = check_interrupt}, error) &&
           (call->json || print_operators(survey, error));
}

static bool run_one(Invocation *call, Survey *survey, const Target *target, const char *file,
                    AivError *error) {
    interrupt_defer();
    if (!survey_run_one(survey, target, file, &terminal_monitor, error))
        return false;
    const Surveyed *entry = survey->operators.items;
    keep_diagnostics(call, entry->cases.diagnostics);
    print_case_remarks(&entry->cases);
    if (survey_fails_whole(survey, entry))
        fprintf(stderr, "aivsim: nothing was verified: %s\n", entry->reason);
    return call->json ||
           (print_cases(&entry->cases, survey->baseline != NULL, error) && puts("") >= 0 &&
            (file || (print_operators(survey, error) && puts("") >= 0)));
}

static bool run_survey(Invocation *call, Survey *survey, Target *target, AivError *error) {
    const char *name = option_text(call, "target", NULL);
    const char *path = call->operand_count ? call->operands[0] : NULL;
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        if (name)
            return aiv_refuse(error, "%s is a folder; with --target, name a case file", path);
        if (!survey_is_operator(path))
            return run_tree(call, survey, path, error);
        name = path;
        path = NULL;
    }
    if (!name && !path)
        return aiv_refuse(error, "cases needs FILE.csv or FOLDER, as in: aivsim %s",
                          call->command->examples[0].arguments);
    for (const Option *option = build_options; !name && option->name; option++)
        if (option_given(call, option->name))
            return aiv_refuse(error, "%s needs a --target to compile",
                              option_dashed(option->name).text);
    if (!name)
        return run_one(call, survey, NULL, path, error);
    return open_target(call, target, name, error) &&
           (path || target->folder ||
            aiv_refuse(error, "%s has no case files of its own; name one", name)) &&
           run_one(call, survey, target, path, error);
}

static bool open_junit(const Invocation *call, OutputFile *file, AivError *error) {
    const char *path = option_text(call, "junit", NULL);
    if (path && is_standard_output(path))
        return aiv_refuse(error, "--junit needs a file, as the results go to standard output");
    return !path || output_file_open(file, path, error);
}

static bool run(Invocation *call, AivError *error) {
    Survey survey;
    Target target = {0};
    OutputFile junit = {0};
    bool ok = read_survey(call, &survey, error) && open_junit(call, &junit, error) &&
              run_survey(call, &survey, &target, error) &&
              (!call->json || json_cases(call->json, &survey, error));
    if (ok && !call->json)
        print_case_totals(&survey);
    if (ok && junit.stream) {
        junit_print(&survey, junit.stream);
        ok = output_file_commit(&junit, error);
    }
    call->kernel_failed = survey_failed(&survey);
    output_file_discard(&junit);
    survey_free(&survey);
    target_close(&target);
    return ok;
}

const Command cases_command = {
    .name = "cases",
    .operands = "FILE.csv|FOLDER",
    .max_operands = 1,
    .summary = "Run and verify each row of a TTK case file",
    .description =
        "In a FOLDER, each Ascend C operator runs its own case files, those under its tests/, "
        "against its own golden, and gets a line that says how far it got and why no further. "
        "Disabled rows are skipped. Output shapes are worked out, with a warning where "
        "the file's differ. A bad row is reported with its line, and the others still "
        "run. The exit status is 1 if any row is unreadable, faults, gives a wrong "
        "output or slows past --max-slowdown.",
    .options = {own_options, tiling_options, build_options, chip_options, simulation_options,
                checking_options, database_options, trace_options, fail_on_options, jobs_options},
    .examples = {{"cases examples/cases.csv --db old.db", "Run the cases, and keep a baseline"},
                 {"cases ttk_abs.csv --target my_abs.c --baseline old.db --max-slowdown 2 "
                  "--fail-on warning",
                  "Gate a change to a kernel"},
                 {"cases my_op --require-verified --junit cases.xml", "Run a folder's own cases"},
                 {"cases my_ops --max-elements 1000000 --first 5",
                  "Try every operator of a library"}},
    .run = run,
};
