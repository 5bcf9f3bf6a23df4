/* A stored sweep as text. The views of traces/schema/ and the named queries hold every judgement,
 * and the queries in sql/ only word it. There, a column whose name starts with '>' is aligned
 * right. */
#include <string.h>

#include "analysis/query/query.h"
#include "cli/sweep_output.h"
#include "cli/table.h"
#include "cli/terminal.h"
#include "sim/base/resource.h"

enum { MAX_DETAILED_PROBLEMS = 3, LABEL_COLUMNS = 15 };

extern const Resource sweep_wording[];

static const char *wording(const char *name) {
    return resource_find(sweep_wording, name)->text;
}

static bool add_table_row(void *context, sqlite3_stmt *row, AivError *error) {
    Table *table = context;
    int columns = sqlite3_column_count(row);
    (void)error;
    for (int i = (int)table->columns.count; i < columns; i++) {
        const char *name = sqlite3_column_name(row, i);
        bool right = name && *name == '>';
        table_column(table, name ? name + right : "", right ? ALIGN_RIGHT : ALIGN_LEFT);
    }
    for (int i = 0; i < columns; i++)
        table_cell(table, "%s", sql_column_text(row, i));
    return true;
}

static bool print_rows(Store *store, const char *sql, SqlValues values, AivError *error) {
    Table table = {.indent = 2};
    bool ok = sql_each(store, sql, values, add_table_row, &table, error) &&
              (table.columns.count == 0 || table_print(&table, error));
    table_free(&table);
    return ok;
}

static void print_labelled(const char *label, const char *text) {
    printf("  %s%-*s%s", style(CYAN), LABEL_COLUMNS - 2, label, style(PLAIN));
    print_wrapped(LABEL_COLUMNS, text);
}

static bool print_finding(void *context, sqlite3_stmt *row, AivError *error) {
    (void)context, (void)error;
    print_labelled(sql_column_text(row, 0), sql_column_text(row, 1));
    return true;
}

static void print_heading(const char *text) {
    printf("\n%s%s%s\n", style(BOLD), plain(text).text, style(PLAIN));
}

/* Only the first row of `verdict`, which is the whole sweep's. */
static bool print_verdict(void *printed, sqlite3_stmt *row, AivError *error) {
    enum { HEADLINE = 2, DETAIL, COMMAND, CHANGES };
    (void)error;
    if (*(bool *)printed)
        return true;
    print_heading(sql_column_text(row, HEADLINE));
    if (*sql_column_text(row, DETAIL)) {
        fputs("  ", stdout);
        print_wrapped(2, sql_column_text(row, DETAIL));
    }
    if (*sql_column_text(row, COMMAND))
        printf("  %s\n", plain(sql_column_text(row, COMMAND)).text);
    for (const char *at = sql_column_text(row, CHANGES); *at; at += *at == '\n') {
        int length = (int)strcspn(at, "\n");
        printf("  %.*s\n", length, plain(at).text);
        at += length;
    }
    return *(bool *)printed = true;
}

static bool print_credit(void *problem, sqlite3_stmt *row, AivError *error) {
    enum { PROBLEM, SENTENCE = 3 };
    (void)error;
    if (sqlite3_column_int64(row, PROBLEM) == *(int64_t *)problem)
        print_labelled("why", sql_column_text(row, SENTENCE));
    return true;
}

static bool print_problem(void *context, sqlite3_stmt *row, AivError *error) {
    Store *store = context;
    int64_t sweep_id = sqlite3_column_int64(row, 0), problem = sqlite3_column_int64(row, 1);
    SqlValues key = SQL_VALUES(sql_int(sweep_id), sql_int(problem));
    print_heading(sql_column_text(row, 2));
    if (!print_rows(store, wording("top-points.sql"), key, error))
        return false;
    putchar('\n');
    return sql_each(store, wording("findings.sql"), key, print_finding, NULL, error) &&
           sql_visit(store, query_of_sweep(store, "credit", sweep_id, error), print_credit,
                     &problem, error);
}

bool print_sweep(Store *store, int64_t sweep_id, AivError *error) {
    static const char headings_sql[] =
        "SELECT sweep_id, problem, trim(op || ' ' || options) FROM sweep_problem_rows q"
        " JOIN sweeps ON id = sweep_id WHERE sweep_id = ?1 AND EXISTS ("
        "   SELECT 1 FROM sweep_point_rows WHERE sweep_id = ?1 AND problem = q.problem)"
        " ORDER BY problem";
    SqlValues id = SQL_VALUES(sql_int(sweep_id));
    int64_t problems = 0;
    if (!sql_visit(store, query_of_sweep(store, "verdict", sweep_id, error), print_verdict,
                   &(bool){false}, error) ||
        !sql_get_int(store,
                     "SELECT problem_count FROM sweep_progress WHERE sweep_id = ? AND points > 0",
                     id, &problems, error) ||
        (problems <= MAX_DETAILED_PROBLEMS &&
         !sql_each(store, headings_sql, id, print_problem, store, error)))
        return false;
    if (problems <= 1)
        return true;
    print_heading("The best point of each problem, against the default and the memory floor");
    if (!print_rows(store, wording("problems.sql"), id, error))
        return false;
    print_heading("One rule for all problems: its slowdown against each one's best");
    return print_rows(store, wording("rules.sql"), id, error);
}
