#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/cases/cases.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "sim/base/text.h"

static const Option own_options[] = {
    {"target", "TARGET",
     "Your own operator, a folder, FILE.c or FILE.so, in place of the built-in one"},
    {"baseline", "OLD.db", "Compare each case's time with that of the same name there"},
    {"max-slowdown", "PCT", "With --baseline, fail a case that is slower by more than this"},
    {"seed", "N", "Seed of the inputs"},
    {0},
};

#define EACH_OUTCOME(at, cases) \
    for (const CaseOutcome *at = (cases)->outcomes; at < (cases)->outcomes + (cases)->count; at++)

typedef struct Tally {
    int64_t passed, failed, disabled;
} Tally;

static Tally count_outcomes(const Cases *cases) {
    Tally tally = {0};
    EACH_OUTCOME(at, cases) {
        tally.disabled += at->state == CASE_DISABLED;
        tally.failed += at->reason != NULL;
        tally.passed += at->state == CASE_RAN && !at->reason;
    }
    return tally;
}

/* In the form that editors and CI services turn into links. */
static void print_remark(const CaseOutcome *outcome, const char *severity, const char *text) {
    fprintf(stderr, "%s:%d: %s: %.128s%s%s\n", plain(outcome->file->path).text, outcome->row->line,
            severity, plain(outcome->name).text, *outcome->name ? ": " : "",
            outcome->state == CASE_RAN ? plain_lines(text).text : plain(text).text);
}

/* Why cases are not verified is said once for all that share the reason. */
static void print_remarks(const Cases *cases) {
    const char *said = "";
    EACH_OUTCOME(at, cases) {
        if (at->why_not_verified && !at->reason && strcmp(at->why_not_verified, said) != 0)
            print_remark(at, "not verified", said = at->why_not_verified);
        for (size_t i = 0; i < at->warnings.count; i++)
            print_remark(at, "warning", at->warnings.items[i]);
        if (at->reason)
            print_remark(at, "error", at->reason);
    }
}

static void number_cell(Table *table, double number, bool percent) {
    if (isnan(number))
        table_cell(table, "-");
    else if (percent)
        table_cell(table, "%+.1f%%", number);
    else
        table_cell(table, "%.3f", number);
}

static void result_cell(Table *table, const CaseOutcome *outcome) {
    bool ok = outcome->state == CASE_RAN && outcome->status == RUN_OK;
    ShortText warnings = text_short(", %" PRId64 " warning%s", outcome->kernel_warnings,
                                    outcome->kernel_warnings == 1 ? "" : "s");
    const char *flaw = !ok ? "FAILED: " : outcome->reason ? "FAILED, though " : "";
    table_cell(table, "%s%s%s", flaw,
               !ok                 ? case_status_name(outcome)
               : outcome->verified ? "verified"
                                   : "not verified",
               outcome->kernel_warnings ? warnings.text : "");
}

static bool print_cases(const Cases *cases, bool compared, AivError *error) {
    Table table = {0};
    table_column(&table, "case", ALIGN_LEFT);
    table_column(&table, "problem", ALIGN_LEFT);
    table_column(&table, "run", ALIGN_RIGHT);
    table_column(&table, "us", ALIGN_RIGHT);
    if (compared)
        table_column(&table, "vs baseline", ALIGN_RIGHT);
    table_column(&table, "result", ALIGN_LEFT);
    EACH_OUTCOME(at, cases) {
        if (at->state == CASE_DISABLED)
            continue;
        table_cell(&table, "%.128s", at->name);
        table_cell(&table, "%s", at->problem ? at->problem : "-");
        table_cell(&table, "%s", at->run_id ? text_short("%" PRId64, at->run_id).text : "-");
        number_cell(&table, at->time_us, false);
        if (compared)
            number_cell(&table, case_slowdown_pct(at), true);
        result_cell(&table, at);
    }
    if (!table_print(&table, error))
        return false;
    Tally tally = count_outcomes(cases);
    printf("\n%s%" PRId64 " passed, %" PRId64 " failed%s, %" PRId64 " disabled\n",
           style(tally.failed ? RED : GREEN), tally.passed, tally.failed, style(PLAIN),
           tally.disabled);
    return true;
}

static void json_lines(Json *json, const char *key, const char *lines) {
    json_begin_array(json, key);
    for (size_t length; lines && *lines; lines += length + (lines[length] == '\n')) {
        char line[PATH_MAX + 16];
        length = strcspn(lines, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, lines);
        json_text(json, NULL, line);
    }
    json_end(json);
}

static bool json_fault(void *json, sqlite3_stmt *row, AivError *error) {
    (void)error;
    json_begin_object(json, NULL);
    for (int i = 0; i < sqlite3_column_count(row); i++) {
        const char *key = sqlite3_column_name(row, i);
        bool is_integer = sqlite3_column_type(row, i) == SQLITE_INTEGER;
        if (text_has_suffix(key, "stack"))
            json_lines(json, key, (const char *)sqlite3_column_text(row, i));
        else if (is_integer)
            json_integer(json, key, sqlite3_column_int64(row, i));
        else
            json_text(json, key, (const char *)sqlite3_column_text(row, i));
    }
    json_end(json);
    return true;
}

static bool json_case(Json *json, Store *store, const CaseOutcome *outcome, AivError *error) {
    static const char faults_sql[] =
        "SELECT severity, kind, code, core, block, tile, pipe, cycle, address, address_space,"
        "  source, related_source, stack, related_stack, message, count"
        " FROM faults WHERE run_id = ? ORDER BY position";
    json_begin_object(json, NULL);
    json_text(json, "name", outcome->name);
    json_text(json, "file", outcome->file->path);
    json_integer(json, "line", outcome->row->line);
    json_text(json, "problem", outcome->problem);
    if (outcome->run_id)
        json_integer(json, "run_id", outcome->run_id);
    else
        json_null(json, "run_id");
    json_text(json, "status", case_status_name(outcome));
    json_bool(json, "verified", outcome->verified);
    json_text(json, "why_not_verified", outcome->why_not_verified);
    json_real(json, "max_abs_error", outcome->errors.known ? outcome->errors.absolute : NAN);
    json_real(json, "max_rel_error", outcome->errors.known ? outcome->errors.relative : NAN);
    json_bool(json, "passed", !outcome->reason);
    json_text(json, "reason", outcome->reason);
    json_real(json, "time_us", outcome->time_us);
    json_real(json, "baseline_us", outcome->baseline_us);
    json_real(json, "slowdown_pct", case_slowdown_pct(outcome));
    json_begin_array(json, "warnings");
    for (size_t i = 0; i < outcome->warnings.count; i++)
        json_text(json, NULL, outcome->warnings.items[i]);
    json_end(json);
    json_begin_array(json, "faults");
    bool ok =
        sql_each(store, faults_sql, SQL_VALUES(sql_int(outcome->run_id)), json_fault, json, error);
    json_end(json);
    json_end(json);
    return ok;
}

static bool json_cases(Json *json, Store *store, const Cases *cases, AivError *error) {
    json_begin_object(json, NULL);
    json_begin_array(json, "cases");
    EACH_OUTCOME(at, cases) {
        if (at->state != CASE_DISABLED && !json_case(json, store, at, error))
            return false;
    }
    json_end(json);
    json_begin_array(json, "disabled");
    EACH_OUTCOME(at, cases) {
        if (at->state == CASE_DISABLED)
            json_text(json, NULL, at->name);
    }
    json_end(json);
    json_end(json);
    return true;
}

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

static bool run_and_show(Invocation *call, Cases *cases, Store *store, int jobs, AivError *error) {
    interrupt_defer();
    if (!cases_run(cases, store, call->command_line, jobs, &terminal_monitor, error))
        return false;
    call->kernel_failed = count_outcomes(cases).failed > 0;
    print_remarks(cases);
    return call->json ? json_cases(call->json, store, cases, error)
                      : print_cases(cases, option_given(call, "baseline"), error);
}

static bool run_file(Invocation *call, const char *path, const Target *substitute,
                     AivError *error) {
    const char *baseline = option_text(call, "baseline", NULL);
    Cases cases = {substitute, configure, call};
    int jobs;
    bool ok = option_jobs(call, &jobs, error) && option_fail_on(call, &cases.fail_on, error) &&
              read_limit(call, &cases.max_slowdown_pct, error) &&
              (path ? cases_load(&cases, path, error)
                    : cases_load_folder(&cases, substitute->folder, error)) &&
              (!baseline || cases_load_baseline(&cases, baseline, error));
    Store *store = ok ? store_open(option_database(call), STORE_WRITE, error) : NULL;
    ok = store && run_and_show(call, &cases, store, jobs, error);
    store_close(store);
    keep_diagnostics(call, cases.diagnostics);
    cases_free(&cases);
    return ok;
}

static bool run(Invocation *call, AivError *error) {
    const char *name = option_text(call, "target", NULL);
    const char *path = call->operand_count ? call->operands[0] : NULL;
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        if (name)
            return aiv_refuse(error, "%s is a folder; with --target, name a case file", path);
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
        return run_file(call, path, NULL, error);
    Target target;
    bool ok = open_target(call, &target, name, error) &&
              (path || target.folder ||
               aiv_refuse(error, "%s has no case files of its own; name one", name)) &&
              run_file(call, path, &target, error);
    target_close(&target);
    return ok;
}

const Command cases_command = {
    .name = "cases",
    .operands = "FILE.csv|FOLDER",
    .max_operands = 1,
    .summary = "Run and verify each row of a TTK case file",
    .description =
        "A FOLDER of Ascend C runs its own case files, those under its tests/, against its own "
        "golden. Disabled rows are skipped. Output shapes are worked out, with a warning where "
        "the file's differ. A bad row is reported with its line, and the others still "
        "run. The exit status is 1 if any row is unreadable, faults, gives a wrong "
        "output or slows past --max-slowdown.",
    .options = {own_options, tiling_options, build_options, chip_options, simulation_options,
                checking_options, database_options, trace_options, fail_on_options, jobs_options},
    .examples = {{"cases examples/cases.csv --db old.db", "Run the cases, and keep a baseline"},
                 {"cases ttk_abs.csv --target my_abs.c --baseline old.db --max-slowdown 2 "
                  "--fail-on warning",
                  "Gate a change to a kernel"},
                 {"cases my_op --require-verified", "Run a folder's own cases"}},
    .run = run,
};
