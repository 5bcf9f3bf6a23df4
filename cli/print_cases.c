#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/cases_output.h"
#include "cli/table.h"
#include "cli/terminal.h"

static void print_remark(const CaseOutcome *outcome, const char *severity, const char *text) {
    fprintf(stderr, "%s:%d: %s: %.128s%s%s\n", plain(outcome->path).text, outcome->line, severity,
            plain(outcome->name).text, *outcome->name ? ": " : "",
            outcome->state == CASE_RAN ? plain_lines(text).text : plain(text).text);
}

/* Why cases are not verified is said once for all that share the reason. */
void print_case_remarks(const Cases *cases) {
    const char *said = "";
    EACH_OUTCOME (at, cases) {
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
    bool ok = outcome->state == CASE_RAN && outcome->run.status == RUN_OK;
    ShortText warnings = text_short(", %" PRId64 " warning%s", outcome->run.warnings,
                                    outcome->run.warnings == 1 ? "" : "s");
    const char *flaw = !ok ? "FAILED: " : outcome->reason ? "FAILED, though " : "";
    table_cell(table, "%s%s%s%s", flaw,
               !ok                     ? case_status_name(outcome)
               : outcome->run.verified ? "verified"
                                       : "not verified",
               outcome->run.warnings ? warnings.text : "",
               outcome->run.waived ? text_short(", %" PRId64 " waived", outcome->run.waived).text
                                   : "");
}

bool print_cases(const Cases *cases, bool compared, AivError *error) {
    Table table = {0};
    table_column(&table, "case", ALIGN_LEFT);
    table_column(&table, "problem", ALIGN_LEFT);
    table_column(&table, "run", ALIGN_RIGHT);
    table_column(&table, "us", ALIGN_RIGHT);
    if (compared)
        table_column(&table, "vs baseline", ALIGN_RIGHT);
    table_column(&table, "result", ALIGN_LEFT);
    EACH_OUTCOME (at, cases) {
        if (!case_was_tried(at))
            continue;
        table_cell(&table, "%.128s", at->name);
        table_cell(&table, "%s", at->problem ? at->problem : "-");
        table_cell(&table, "%s", at->run.id ? text_short("%" PRId64, at->run.id).text : "-");
        number_cell(&table, at->run.time_us, false);
        if (compared)
            number_cell(&table, case_slowdown_pct(at), true);
        result_cell(&table, at);
    }
    return table_print(&table, error);
}

/* ---- Operators ---- */

static void print_steps(const Survey *survey) {
    printf("\n%zu operators", survey->operators.count);
    const Reach steps[] = {REACH_CASES, REACH_BUILT, REACH_RAN, REACH_VERIFIED};
    const char *const words[] = {"have cases", "built them all", "ran them clean", "were verified"};
    for (int step = 0; step < COUNT_OF(steps); step++) {
        size_t count = 0;
        for (size_t i = 0; i < survey->operators.count; i++)
            count += survey->operators.items[i].reach >= steps[step];
        printf("%s %zu %s", step ? "," : ":", count, words[step]);
    }
    putchar('\n');
}

bool print_operators(const Survey *survey, AivError *error) {
    static const char *const counts[] = {"cases", "built", "ran", "verified", "skipped"};
    Table table = {0};
    table_column(&table, "operator", ALIGN_LEFT);
    for (int i = 0; i < COUNT_OF(counts); i++)
        table_column(&table, counts[i], ALIGN_RIGHT);
    table_column(&table, "reached", ALIGN_LEFT);
    table_column(&table, "why no further", ALIGN_LEFT);
    for (size_t i = 0; i < survey->operators.count; i++) {
        const Surveyed *entry = &survey->operators.items[i];
        const char *reason = entry->reason ? entry->reason : "-";
        CaseTally tally = cases_tally(&entry->cases);
        const int64_t cells[] = {tally.reached[REACH_FOUND], tally.reached[REACH_BUILT],
                                 tally.reached[REACH_RAN], tally.reached[REACH_VERIFIED],
                                 tally.skipped};
        table_cell(&table, "%s", entry->path);
        for (int cell = 0; cell < COUNT_OF(cells); cell++)
            table_cell(&table, "%" PRId64, cells[cell]);
        table_cell(&table, "%s", reach_name(entry->reach));
        table_cell(&table, "%.*s", (int)strcspn(reason, "\n"), reason);
    }
    if (!table_print(&table, error))
        return false;
    if (survey->operators.count > 1)
        print_steps(survey);
    return true;
}

void print_case_totals(const Survey *survey) {
    CaseTally all = {0};
    for (size_t i = 0; i < survey->operators.count; i++) {
        CaseTally tally = cases_tally(&survey->operators.items[i].cases);
        all.passed += tally.passed;
        all.failed += tally.failed;
        all.disabled += tally.disabled;
        all.skipped += tally.skipped;
        all.too_large += tally.too_large;
    }
    printf("%s%" PRId64 " passed, %" PRId64 " failed%s, %" PRId64 " disabled",
           style(survey_failed(survey) ? RED : GREEN), all.passed, all.failed, style(PLAIN),
           all.disabled);
    if (all.too_large > 0)
        printf(", %" PRId64 " skipped for more than %" PRId64 " elements", all.too_large,
               survey->rules.max_elements);
    if (all.skipped > all.too_large)
        printf(", %" PRId64 " skipped after the first %" PRId64, all.skipped - all.too_large,
               survey->rules.first);
    putchar('\n');
}
