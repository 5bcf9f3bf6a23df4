#include <math.h>

#include "cli/cases_output.h"
#include "cli/fault_json.h"

static bool json_case(Json *json, Store *store, const Surveyed *entry, const CaseOutcome *outcome,
                      AivError *error) {
    json_begin_object(json, NULL);
    json_text(json, "name", outcome->name);
    json_text(json, "operator", entry->path);
    json_text(json, "file", outcome->path);
    json_integer(json, "line", outcome->line);
    json_text(json, "problem", outcome->problem);
    if (outcome->run.id)
        json_integer(json, "run_id", outcome->run.id);
    else
        json_null(json, "run_id");
    json_text(json, "status", case_status_name(outcome));
    json_text(json, "reached", reach_name(outcome->reach));
    json_bool(json, "verified", outcome->run.verified);
    json_text(json, "why_not_verified", outcome->why_not_verified);
    json_real(json, "max_abs_error",
              outcome->run.errors.known ? outcome->run.errors.absolute : NAN);
    json_real(json, "max_rel_error",
              outcome->run.errors.known ? outcome->run.errors.relative : NAN);
    json_bool(json, "passed", !outcome->reason);
    json_text(json, "reason", outcome->reason);
    json_real(json, "time_us", outcome->run.time_us);
    json_real(json, "baseline_us", outcome->baseline_us);
    json_real(json, "slowdown_pct", case_slowdown_pct(outcome));
    json_begin_array(json, "warnings");
    for (size_t i = 0; i < outcome->warnings.count; i++)
        json_text(json, NULL, outcome->warnings.items[i]);
    json_end(json);
    json_begin_array(json, "faults");
    bool ok = json_each_stored_fault(json, store, outcome->run.id, error);
    json_end(json);
    json_end(json);
    return ok;
}

static void json_operator(Json *json, const Survey *survey, const Surveyed *entry) {
    CaseTally tally = cases_tally(&entry->cases);
    json_begin_object(json, NULL);
    json_text(json, "name", entry->name);
    json_text(json, "path", entry->path);
    json_text(json, "reached", reach_name(entry->reach));
    json_text(json, "reason", entry->reason);
    json_bool(json, "passed", tally.failed == 0 && !survey_fails_whole(survey, entry));
    json_integer(json, "cases", tally.reached[REACH_FOUND]);
    for (Reach reach = REACH_TILED; reach <= REACH_VERIFIED; reach++)
        json_integer(json, reach_name(reach), tally.reached[reach]);
    json_integer(json, "failed", tally.failed);
    json_integer(json, "skipped", tally.skipped);
    json_integer(json, "disabled", tally.disabled);
    json_text(json, "diagnostics", entry->cases.diagnostics);
    json_end(json);
}

static void json_names(Json *json, const char *key, const Survey *survey, CaseState first,
                       CaseState last) {
    json_begin_array(json, key);
    for (size_t i = 0; i < survey->operators.count; i++)
        EACH_OUTCOME (at, &survey->operators.items[i].cases) {
            if (at->state >= first && at->state <= last)
                json_text(json, NULL, at->name);
        }
    json_end(json);
}

bool json_cases(Json *json, const Survey *survey, AivError *error) {
    const Surveyed *first = survey->operators.items, *end = first + survey->operators.count;
    Store *store = store_open(survey->database, STORE_READ, error);
    bool ok = store != NULL;
    json_begin_object(json, NULL);
    json_begin_array(json, "cases");
    for (const Surveyed *entry = first; entry < end; entry++)
        EACH_OUTCOME (at, &entry->cases) {
            ok = ok && (!case_was_tried(at) || json_case(json, store, entry, at, error));
        }
    json_end(json);
    store_close(store);
    json_names(json, "disabled", survey, CASE_DISABLED, CASE_DISABLED);
    json_names(json, "skipped", survey, CASE_TOO_LARGE, CASE_NOT_AMONG_FIRST);
    json_begin_array(json, "operators");
    for (const Surveyed *entry = first; entry < end; entry++)
        if (entry->path)
            json_operator(json, survey, entry);
    json_end(json);
    json_end(json);
    return ok;
}
