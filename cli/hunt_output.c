#include "cli/hunt_output.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/run/clock.h"
#include "cli/terminal.h"

enum { MOST_FILES_SHOWN = 20, LABEL_COLUMNS = 15 };

#define RAN "FROM hunt_trials WHERE hunt_id = ?1 AND status NOT IN ('invalid', 'refused')"

static const char findings_sql[] =
    "SELECT severity, kind, source, message, command, tiling_key, traced_run AS run_id, trial,"
    " related AS related_source"
    " FROM hunt_findings WHERE hunt_id = ?1 ORDER BY severity, trial";
static const char keys_sql[] = "SELECT tiling_key, count(*) " RAN " GROUP BY 1 ORDER BY 1";
static const char statuses_sql[] =
    "SELECT status, count(*), reason, options, min(trial) FROM hunt_trials WHERE hunt_id = ?1"
    " GROUP BY status ORDER BY status <> 'verified', count(*) DESC";

static const char crashes_sql[] =
    "SELECT message, command FROM hunt_host_crashes WHERE hunt_id = ?1 ORDER BY message";

static bool each(const Hunt *hunt, const char *sql, SqlVisit *visit, void *context,
                 AivError *error) {
    return sql_each(hunt->store, sql, SQL_VALUES(sql_int(hunt->id)), visit, context, error);
}

static bool count(const Hunt *hunt, const char *sql, int64_t *result, AivError *error) {
    *result = 0;
    return sql_get_int(hunt->store, sql, SQL_VALUES(sql_int(hunt->id)), result, error);
}

/* ---- For people ---- */

static bool print_finding(void *context, sqlite3_stmt *row, AivError *error) {
    (void)context, (void)error;
    const char *severity = sql_column_text(row, 0), *message = sql_column_text(row, 3);
    bool wrong = strcmp(sql_column_text(row, 1), "wrong_output") == 0;
    int length = wrong ? 0 : (int)strcspn(message, "\n");
    printf("%s%s:%s %s%s%.*s%s\n", style(*severity == 'e' ? RED : YELLOW), severity, style(PLAIN),
           style(BOLD), wrong ? "the output is wrong" : "", length, plain(message).text,
           style(PLAIN));
    printf("  %s-->%s %s%stiling key %s\n", style(CYAN), style(PLAIN),
           plain(sql_column_text(row, 2)).text, *sql_column_text(row, 2) ? ", " : "",
           sql_column_text(row, 5));
    if (*sql_column_text(row, 8))
        printf("  %s-->%s %s, its other side\n", style(CYAN), style(PLAIN),
               plain(sql_column_text(row, 8)).text);
    for (message += length; *message; message += length) {
        message += *message == '\n';
        length = (int)strcspn(message, "\n");
        printf("  %.*s\n", length, plain(message).text);
    }
    if (!wrong)
        printf("  %skind:%s %s\n", style(BOLD), style(PLAIN), sql_column_text(row, 1));
    printf("  %srepeat:%s %s\n  traced as run %s\n\n", style(BOLD), style(PLAIN),
           plain(sql_column_text(row, 4)).text, sql_column_text(row, 6));
    return true;
}

static bool print_status(void *context, sqlite3_stmt *row, AivError *error) {
    (void)context, (void)error;
    static const char *const meanings[][2] = {
        {"clean", ", with no fault but not verified"},
        {"imprecise", ", within 5% but not within the tolerance; --rtol makes that a finding"},
        {"invalid", ", as the golden does not take them"},
        {"refused", ", which were tiled but could not run"}};
    const char *status = sql_column_text(row, 0), *meaning = NULL;
    for (int i = 0; i < COUNT_OF(meanings); i++)
        meaning = strcmp(status, meanings[i][0]) == 0 ? meanings[i][1] : meaning;
    printf("%-*s%s%s\n", LABEL_COLUMNS, status, sql_column_text(row, 1), meaning ? meaning : "");
    const char *reason = sql_column_text(row, 2);
    if (meaning)
        printf("%*s%s: %.*s\n", LABEL_COLUMNS, "", plain(sql_column_text(row, 3)).text,
               (int)strcspn(reason, "\n"), plain(reason).text);
    return true;
}

static bool print_crash(void *context, sqlite3_stmt *row, AivError *error) {
    (void)context, (void)error;
    printf("%-*s%s\n", LABEL_COLUMNS, "host crash", plain(sql_column_text(row, 0)).text);
    printf("%*s%s\n", LABEL_COLUMNS, "", plain(sql_column_text(row, 1)).text);
    return true;
}

static bool print_key(void *shown, sqlite3_stmt *row, AivError *error) {
    (void)error;
    printf("%s%s (%s run%s)", (*(int *)shown)++ ? ", " : "", sql_column_text(row, 0),
           sql_column_text(row, 1), sqlite3_column_int(row, 1) == 1 ? "" : "s");
    return true;
}

static bool print_file(void *shown, sqlite3_stmt *row, AivError *error) {
    (void)error;
    int before = (*(int *)shown)++;
    if (before < MOST_FILES_SHOWN)
        printf("%-*s%s: %s\n", LABEL_COLUMNS, before ? "" : "lines missed",
               plain(sql_column_text(row, 0)).text, sql_column_text(row, 1));
    else if (before == MOST_FILES_SHOWN)
        printf("%*s... and more files, which --json lists\n", LABEL_COLUMNS, "");
    return true;
}

static bool print_coverage(const Hunt *hunt, const Words *missed, AivError *error) {
    int64_t lines, reached;
    printf("%-*s", LABEL_COLUMNS, "keys");
    if (!each(hunt, keys_sql, print_key, &(int){0}, error) ||
        !count(hunt, "SELECT count(*) FROM hunt_lines WHERE hunt_id = ?1", &lines, error) ||
        !count(hunt, "SELECT sum(reached) FROM hunt_lines WHERE hunt_id = ?1", &reached, error))
        return false;
    for (size_t i = 0; i < missed->count; i++)
        printf("%s%s", i ? ", " : text_short("\n%-*s", LABEL_COLUMNS, "keys missed").text,
               plain(missed->items[i]).text);
    putchar('\n');
    if (lines > 0)
        printf("%-*s%" PRId64 " of the %" PRId64 " that make calls, in the kernels of those keys\n",
               LABEL_COLUMNS, "lines", reached, lines);
    return each(hunt,
                "SELECT file, group_concat(line, ', ') FROM (SELECT file, line FROM hunt_lines"
                " WHERE hunt_id = ?1 AND NOT reached ORDER BY file, line) GROUP BY file",
                print_file, &(int){0}, error);
}

static bool print_hunt(const Hunt *hunt, const Words *missed, int64_t findings, AivError *error) {
    if (!each(hunt, findings_sql, print_finding, NULL, error))
        return false;
    printf("hunt %" PRId64 " of %s: %s%" PRId64 " finding%s%s in %" PRId64
           " runs, chosen from %" PRId64 " tilings",
           hunt->id, plain(hunt->base.target->name).text, style(findings ? RED : GREEN), findings,
           findings == 1 ? "" : "s", style(PLAIN), hunt->runs, hunt->tilings);
    if (hunt->resumed_runs > 0)
        printf("; %" PRId64 " more", hunt->runs - hunt->resumed_runs);
    printf(", in %.1f s\n", clock_seconds() - hunt->started_at);
    if (hunt->refusals > 0)
        printf("%-*s%" PRId64 " of those tilings, by the host code\n", LABEL_COLUMNS, "turned away",
               hunt->refusals);
    if (hunt_held_back(hunt))
        printf("%-*ssome numbers, since with no golden nothing says whether a change is valid\n",
               LABEL_COLUMNS, "not varied");
    return each(hunt, statuses_sql, print_status, NULL, error) &&
           each(hunt, crashes_sql, print_crash, NULL, error) && print_coverage(hunt, missed, error);
}

/* ---- JSON ---- */

static void json_column(Json *json, const char *key, sqlite3_stmt *row, int column) {
    if (sqlite3_column_type(row, column) == SQLITE_INTEGER)
        json_integer(json, key, sqlite3_column_int64(row, column));
    else
        json_text(json, key, (const char *)sqlite3_column_text(row, column));
}

static bool json_row(void *json, sqlite3_stmt *row, AivError *error) {
    (void)error;
    json_begin_object(json, NULL);
    for (int i = 0; i < sqlite3_column_count(row); i++)
        json_column(json, sqlite3_column_name(row, i), row, i);
    json_end(json);
    return true;
}

static bool json_item(void *json, sqlite3_stmt *row, AivError *error) {
    (void)error;
    json_column(json, NULL, row, 0);
    return true;
}

static bool json_member(void *json, sqlite3_stmt *row, AivError *error) {
    (void)error;
    json_column(json, sql_column_text(row, 0), row, 1);
    return true;
}

static bool json_list(Json *json, const char *key, const Hunt *hunt, const char *sql,
                      SqlVisit *visit, AivError *error) {
    (visit == json_member ? json_begin_object : json_begin_array)(json, key);
    bool ok = each(hunt, sql, visit, json, error);
    json_end(json);
    return ok;
}

static bool json_hunt(Json *json, const Hunt *hunt, const Words *missed, AivError *error) {
    json_begin_object(json, NULL);
    json_integer(json, "hunt_id", hunt->id);
    json_integer(json, "runs", hunt->runs);
    json_integer(json, "reused", hunt->resumed_runs);
    json_integer(json, "tilings", hunt->tilings);
    json_integer(json, "refusals", hunt->refusals);
    json_real(json, "seconds", clock_seconds() - hunt->started_at);
    bool ok = json_list(json, "statuses", hunt, statuses_sql, json_member, error) &&
              json_list(json, "findings", hunt, findings_sql, json_row, error) &&
              json_list(json, "host_crashes", hunt, crashes_sql, json_row, error) &&
              json_list(json, "keys", hunt, keys_sql, json_item, error) &&
              json_list(json, "lines_missed", hunt,
                        "SELECT file || ':' || line FROM hunt_lines"
                        " WHERE hunt_id = ?1 AND NOT reached ORDER BY file, line",
                        json_item, error);
    json_begin_array(json, "keys_missed");
    for (size_t i = 0; i < missed->count; i++)
        json_text(json, NULL, missed->items[i]);
    json_end(json);
    json_end(json);
    return ok;
}

bool hunt_show(Invocation *call, const Hunt *hunt, AivError *error) {
    Words missed = {0};
    int64_t findings = 0, unverified = 0;
    bool ok =
        hunt_missed_keys(hunt, &missed, error) &&
        count(hunt, "SELECT count(*) FROM hunt_findings WHERE hunt_id = ?1", &findings, error) &&
        count(hunt,
              "SELECT count(*) FROM hunt_trials WHERE hunt_id = ?1"
              " AND status IN ('clean', 'imprecise', 'refused')",
              &unverified, error) &&
        (call->json ? json_hunt(call->json, hunt, &missed, error)
                    : print_hunt(hunt, &missed, findings, error));
    call->kernel_failed = findings > 0 || (hunt->base.require_verified && unverified > 0);
    words_free(&missed);
    return ok;
}
