/* Cases as JUnit XML, which CI services show: a suite for each operator, or for a file's rows. */
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <string.h>
#include <wchar.h>

#include "cli/cases_output.h"

/* XML has no way to write most control characters, nor bytes that are not UTF-8. */
static void print_escaped(FILE *to, const char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        wchar_t letter = 0;
        ssize_t length = (ssize_t)mbrtowc(&letter, text, (size_t)(end - text), &(mbstate_t){0});
        if (letter != '\n' && (letter < ' ' || (letter | 1) == 0xffff || letter > 0x10ffff))
            fputc(' ', to);
        else if (letter > '~' || strchr("<>&\"\n", letter))
            fprintf(to, "&#%d;", (int)letter);
        else
            fputc(letter, to);
        text += aiv_max(length, 1);
    }
}

static void print_attribute(FILE *to, const char *name, const char *text) {
    fprintf(to, " %s=\"", name);
    print_escaped(to, text);
    fputc('"', to);
}

static void print_reason(FILE *to, const char *element, const char *type, const char *reason) {
    char headline[512];
    snprintf(headline, sizeof headline, "%.*s", (int)strcspn(reason, "\n"), reason);
    fprintf(to, "      <%s", element);
    if (type)
        print_attribute(to, "type", type);
    print_attribute(to, "message", headline);
    fputc('>', to);
    print_escaped(to, reason);
    fprintf(to, "</%s>\n", element);
}

static void begin_case(FILE *to, const char *suite, const char *name) {
    fputs("    <testcase", to);
    print_attribute(to, "classname", suite);
    print_attribute(to, "name", name);
}

static void print_details(FILE *to, const CaseOutcome *outcome) {
    fputs("      <system-out>", to);
    print_escaped(to, outcome->problem);
    if (!isnan(outcome->run.time_us))
        fprintf(to, "\n%.3f us, simulated", outcome->run.time_us);
    if (outcome->run.waived > 0)
        fprintf(to, "\nwaived faults: %" PRId64, outcome->run.waived);
    if (outcome->why_not_verified) {
        fputs("\nnot verified: ", to);
        print_escaped(to, outcome->why_not_verified);
    }
    fputs("</system-out>\n", to);
}

static void print_case(FILE *to, const char *suite, const CaseOutcome *outcome) {
    begin_case(to, suite, outcome->name);
    print_attribute(to, "file", outcome->path);
    fprintf(to, " line=\"%d\">\n", outcome->line);
    if (!case_was_tried(outcome))
        print_reason(to, "skipped", NULL, case_status_name(outcome));
    else if (outcome->reason)
        print_reason(to, outcome->state == CASE_RAN ? "failure" : "error",
                     case_status_name(outcome), outcome->reason);
    if (outcome->state == CASE_RAN)
        print_details(to, outcome);
    fputs("    </testcase>\n", to);
}

/* An operator of which no case was tried gets one of its own, which says why. */
static void print_suite(FILE *to, const Survey *survey, const Surveyed *entry) {
    const Cases *cases = &entry->cases;
    const char *suite = *entry->name ? entry->name : cases->outcomes[0].path;
    CaseTally tally = cases_tally(cases);
    bool untried = tally.passed + tally.failed == 0, broken = survey_fails_whole(survey, entry);
    int64_t failures = 0;
    EACH_OUTCOME (at, cases) {
        failures += at->reason && at->state == CASE_RAN;
    }
    fputs("  <testsuite", to);
    print_attribute(to, "name", suite);
    fprintf(
        to,
        " tests=\"%zu\" failures=\"%" PRId64 "\" errors=\"%" PRId64 "\" skipped=\"%" PRId64 "\">\n",
        cases->count + (broken || cases->count == 0), failures, tally.failed - failures + broken,
        tally.disabled + tally.skipped + (cases->count == 0 && !broken));
    EACH_OUTCOME (at, cases) {
        print_case(to, suite, at);
    }
    if (untried && (broken || cases->count == 0)) {
        begin_case(to, suite, entry->path ? entry->path : suite);
        fputs(">\n", to);
        print_reason(to, broken ? "error" : "skipped", NULL, entry->reason);
        fputs("    </testcase>\n", to);
    }
    fputs("  </testsuite>\n", to);
}

void junit_print(const Survey *survey, FILE *to) {
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"aivsim cases\">\n", to);
    for (size_t i = 0; i < survey->operators.count; i++)
        print_suite(to, survey, &survey->operators.items[i]);
    fputs("</testsuites>\n", to);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
}
