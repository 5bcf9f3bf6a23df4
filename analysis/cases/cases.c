/* Loading cases and their baseline. run_cases.c runs them. */
#include "analysis/cases/cases.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "ops/ops.h"
#include "sim/base/error.h"

bool case_warn(CaseOutcome *outcome, AivError *error, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    bool ok = ARRAY_RESERVE(&outcome->warnings, outcome->warnings.count + 1) &&
              vasprintf(&text, format, arguments) >= 0;
    va_end(arguments);
    return (ok && ARRAY_PUSH(&outcome->warnings, text)) || error_memory(error);
}

bool case_fail(CaseOutcome *outcome, AivError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&outcome->reason, format, arguments) < 0)
        outcome->reason = NULL;
    va_end(arguments);
    return outcome->reason || error_memory(error);
}

CaseTally cases_tally(const Cases *cases) {
    CaseTally tally = {0};
    EACH_OUTCOME (at, cases) {
        tally.disabled += at->state == CASE_DISABLED;
        tally.too_large += at->state == CASE_TOO_LARGE;
        tally.skipped += at->state == CASE_TOO_LARGE || at->state == CASE_NOT_AMONG_FIRST;
        tally.failed += at->reason != NULL;
        tally.passed += at->state == CASE_RAN && !at->reason;
        for (Reach reach = REACH_FOUND; case_was_tried(at) && reach <= at->reach; reach++)
            tally.reached[reach]++;
    }
    return tally;
}

const char *reach_name(Reach reach) {
    static const char *const names[] = {"found", "has cases", "defined", "host built",
                                        "tiled", "built",     "ran",     "verified"};
    return names[reach];
}

const char *case_status_name(const CaseOutcome *outcome) {
    static const char *const names[] = {
        "disabled", "above --max-elements", "past --first", "unreadable", "refused", "not run"};
    return outcome->state == CASE_RAN ? run_status_name(outcome->run.status)
                                      : names[outcome->state];
}

double case_slowdown_pct(const CaseOutcome *outcome) {
    /* Both are 0 where nothing is launched. */
    return outcome->run.time_us == outcome->baseline_us
               ? 0
               : 100 * (outcome->run.time_us - outcome->baseline_us) / outcome->baseline_us;
}

/* ---- Operators ---- */

static bool check_options(const Request *request, AivError *error) {
    Chip chip;
    for (const SettingValue *at = request->settings;
         at < request->settings + request->setting_count; at++)
        if (!operator_check_setting(request->target->op, at->name, at->value, error))
            return false;
    return request_chip(request, &chip, error);
}

/* NULL on failure. */
static CaseOperator *open_operator(Cases *cases, const AivOperator *op, AivError *error) {
    for (CaseOperator *known = cases->operators; known; known = known->next)
        if (known->base.target->op == op)
            return known;
    CaseOperator *added = calloc(1, sizeof *added);
    if (!added)
        return error_memory(error), NULL;
    added->next = cases->operators;
    cases->operators = added;
    bool substituted = cases->substitute && cases->substitute->op == op;
    if (!substituted && !target_from_operator(&added->target, op, error))
        return NULL;
    added->base = request_for(substituted ? cases->substitute : &added->target);
    return cases->rules.configure(cases->rules.context, &added->base, error) &&
                   check_options(&added->base, error)
               ? added
               : NULL;
}

static bool substitutes_all(const Cases *cases, const CaseFile *file) {
    for (size_t i = 0; cases->substitute && i < file->csv.rows.count; i++)
        if (case_names_operator(file, &file->csv.rows.items[i], cases->substitute->name))
            return false;
    return cases->substitute != NULL;
}

static const AivOperator *find_operator(const Cases *cases, const CaseFile *file, const CsvRow *row,
                                        bool substitute_all) {
    if (cases->substitute &&
        (substitute_all || case_names_operator(file, row, cases->substitute->name)))
        return cases->substitute->op;
    const AivOperator *const *op = builtin_operators;
    while (*op && !case_names_operator(file, row, (*op)->name))
        op++;
    return *op;
}

/* ---- Rows ---- */

static bool has_more_than(const CaseTensors *tensors, int64_t elements) {
    for (size_t i = 0; i < tensors->count; i++)
        if (aiv_shape_elements(&tensors->items[i].said.type.shape) > elements)
            return true;
    return false;
}

static bool skips(Cases *cases, CaseOutcome *outcome) {
    const CaseRules *rules = &cases->rules;
    if (rules->max_elements > 0 && (has_more_than(&outcome->read.inputs, rules->max_elements) ||
                                    has_more_than(&outcome->read.outputs, rules->max_elements)))
        outcome->state = CASE_TOO_LARGE;
    else if (rules->first > 0 && cases->taken++ >= rules->first)
        outcome->state = CASE_NOT_AMONG_FIRST;
    else
        return false;
    return true;
}

static bool load_row(Cases *cases, const CaseFile *file, const CsvRow *row, bool substitute_all,
                     AivError *error) {
    CaseOutcome *outcome = &cases->outcomes[cases->count++];
    *outcome = (CaseOutcome){strdup(file->path), strdup(case_cell(file, row, CASE_NAME)),
                             row->line,          .reach = REACH_DEFINED,
                             .run.time_us = NAN, .baseline_us = NAN};
    if (!outcome->path || !outcome->name)
        return error_memory(error);
    AivError why;
    bool enabled;
    if (!case_is_enabled(file, row, &enabled, &why) ||
        (enabled && !case_read(file, row, &outcome->read, &why))) {
        outcome->state = CASE_UNREADABLE;
        return case_fail(outcome, error, "%s", why.message);
    }
    if (!enabled || skips(cases, outcome))
        return true;
    outcome->problem = case_problem(&outcome->read);
    if (!outcome->problem)
        return error_memory(error);
    const AivOperator *op = find_operator(cases, file, row, substitute_all);
    outcome->state = op ? CASE_READY : CASE_REFUSED;
    if (!op)
        return case_fail(outcome, error, "there is no operator '%.64s'; give yours with --target",
                         case_cell(file, row, CASE_OP));
    const char *files = case_cell(file, row, CASE_INPUT_FILES);
    if (strchr(files, '.') &&
        !case_warn(outcome, error, "its input files are not read; the inputs are seeded"))
        return false;
    if (outcome->read.bad_tolerances &&
        !case_warn(outcome, error, "its tolerances cannot be read, so the type's apply"))
        return false;
    outcome->op = open_operator(cases, op, error);
    bool ok = outcome->op != NULL;
    for (size_t i = 0; ok && i < outcome->read.attributes.count; i++)
        ok = !case_ignores(outcome->op->base.target, &outcome->read.attributes.items[i]) ||
             case_warn(outcome, error, "%s has no attribute or input '%s', so that is ignored",
                       op->name, outcome->read.attributes.items[i].name);
    return ok;
}

bool cases_load(Cases *cases, const char *path, AivError *error) {
    if (cases->substitute && !cases->substitute->op)
        return aiv_refuse(error, "--target must be an operator: a stream takes no shapes");
    LoadedFile *loaded = calloc(1, sizeof *loaded + strlen(path) + 1);
    if (!loaded)
        return error_memory(error);
    loaded->next = cases->files;
    cases->files = loaded;
    CaseFile *file = &loaded->file;
    if (!case_file_open(file, memcpy(loaded->path, path, strlen(path) + 1), error))
        return false;
    if (!cases->substitute && file->columns[CASE_OP] == NO_COLUMN)
        return aiv_refuse(error,
                          "%s:%d: the header has no column op_name; add it, or give --target", path,
                          file->csv.header.line);
    CaseOutcome *outcomes =
        reallocarray(cases->outcomes, cases->count + file->csv.rows.count, sizeof *outcomes);
    if (!outcomes)
        return error_memory(error);
    cases->outcomes = outcomes;
    bool substitute_all = substitutes_all(cases, file);
    for (size_t i = 0; i < file->csv.rows.count; i++)
        if (!load_row(cases, file, &file->csv.rows.items[i], substitute_all, error))
            return false;
    return true;
}

/* ---- The baseline ---- */

static bool take_baseline(void *context, sqlite3_stmt *row, AivError *error) {
    CaseOutcome *outcome = context;
    const char *problem = sql_column_text(row, 1), *chip = sql_column_text(row, 2);
    outcome->lacks_baseline = true;
    if (sqlite3_column_type(row, 0) == SQLITE_NULL)
        return case_warn(outcome, error, "the baseline has no clean run of this name");
    if (strcmp(problem, outcome->problem) != 0)
        return case_warn(outcome, error, "not compared: in the baseline, this name is %s", problem);
    outcome->lacks_baseline = false;
    outcome->baseline_us = sqlite3_column_double(row, 0);
    return strcmp(chip, outcome->op->base.chip.name) == 0 ||
           case_warn(outcome, error, "its baseline ran on %s", chip);
}

bool cases_load_baseline(Cases *cases, const char *path, AivError *error) {
    /* The outer join gives a row even if nothing is found. */
    static const char sql[] =
        "SELECT time_us, problem, chip FROM (SELECT 1) LEFT JOIN ("
        "  SELECT * FROM cases JOIN runs ON id = run_id WHERE name = ?1 AND status = 'ok'"
        "  ORDER BY problem = ?2 DESC, chip = ?3 DESC, id DESC LIMIT 1)";
    Store *store = store_open(path, STORE_READ, error);
    int64_t has_cases = 0;
    bool ok = store &&
              sql_get_int(store, "SELECT 1 FROM cases", SQL_NO_VALUES, &has_cases, error) &&
              (has_cases || aiv_refuse(error, "%s holds no run of `aivsim cases`", path));
    for (CaseOutcome *at = cases->outcomes; ok && at < cases->outcomes + cases->count; at++)
        ok = at->state != CASE_READY ||
             sql_each(store, sql,
                      SQL_VALUES(sql_text(at->name), sql_text(at->problem),
                                 sql_text(at->op->base.chip.name)),
                      take_baseline, at, error);
    store_close(store);
    return ok || error_prefix(error, "--baseline: ");
}

void cases_free(Cases *cases) {
    for (CaseOutcome *at = cases->outcomes; at && at < cases->outcomes + cases->count; at++) {
        for (size_t i = 0; i < at->warnings.count; i++)
            free(at->warnings.items[i]);
        free(at->warnings.items);
        case_free(&at->read);
        free(at->path);
        free(at->name);
        free(at->problem);
        free(at->reason);
        free(at->why_not_verified);
    }
    free(cases->outcomes);
    free(cases->diagnostics);
    for (CaseOperator *at = cases->operators, *next; at; at = next) {
        next = at->next;
        target_close(&at->target);
        free(at);
    }
    for (LoadedFile *at = cases->files, *next; at; at = next) {
        next = at->next;
        case_file_free(&at->file);
        free(at);
    }
}
