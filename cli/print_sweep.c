/* A stored sweep as text. The views of traces/schema/40-sweeps.sql hold every judgement; the SQL
 * here only words it. */

#include "cli/sweep_output.h"
#include "cli/table.h"
#include "cli/terminal.h"

enum { MAX_DETAILED_PROBLEMS = 3, LABEL_COLUMNS = 15 };

#define PROBLEM_POINTS "sweep_points WHERE sweep_id = ?1 AND problem = ?2"
#define OPTIONS "coalesce(nullif(options, ''), '(none)')"

/* Columns whose names start with '>' are aligned to the right. */
static const char top_points_sql[] =
    "SELECT rank || iif(tied AND rank > 1, '=', ' ') AS '>rank', printf('%.3f', time_us) AS '>us',"
    "  printf('%+.1f%%', slowdown_pct) AS '>vs best', printf('%.1f', ub_bytes / 1024.0) AS"
    "  '>UB KiB', cores AS '>cores', " OPTIONS " AS options"
    " FROM " PROBLEM_POINTS " AND rank <= 5 ORDER BY rank";

/* A label and a sentence a row. */
static const char findings_sql[] =
    "WITH q AS MATERIALIZED (SELECT * FROM sweep_problems WHERE sweep_id = ?1 AND problem = ?2),"
    " p AS MATERIALIZED (SELECT * FROM " PROBLEM_POINTS ") "
    "SELECT 'best', printf('%.3f us, %s (run %d)', time_us, CASE WHEN verified THEN 'verified'"
    "   WHEN check_refusal NOTNULL THEN 'but not run in full: ' || check_refusal"
    "   WHEN checked THEN 'run in full, with no reference to verify it' ELSE 'not yet run in full'"
    "   END, run_id) FROM p WHERE rank = 1 "
    "UNION ALL SELECT 'best', 'none: no point is clean' FROM q WHERE best_choice IS NULL "
    "UNION ALL SELECT 'limited by', bottleneck FROM q JOIN runs ON id = best_run_id"
    "   WHERE bottleneck NOTNULL "
    "UNION ALL SELECT 'default', coalesce('fails: ' || default_reason, printf('%.3f us (run %d)',"
    "   default_us, default_run_id) || iif(speedup NOTNULL,"
    "   printf('; the best is %.2fx as fast', speedup), '')) FROM q"
    "   WHERE coalesce(default_reason, default_us) NOTNULL "
    "UNION ALL SELECT 'verdict', CASE verdict"
    "   WHEN 'default_fails' THEN 'take the best point, since the default fails'"
    "   WHEN 'default_wins' THEN 'keep the default, which beats every point'"
    "   WHEN 'tie' THEN 'keep the default, which ties with the best point'"
    "   WHEN 'robust_gain' THEN 'the best point beats the default, and still does'"
    "   ELSE 'the best point beats the default, but is not shown to' END"
    "   || iif(verdict LIKE '%gain', printf(' with the chip''s assumed parameters halved (%s) and"
    " doubled (%s)', iif(halved_speedup NOTNULL, printf('%.2fx', halved_speedup), 'no result'),"
    "   iif(doubled_speedup NOTNULL, printf('%.2fx', doubled_speedup), 'no result')), '')"
    "   FROM q WHERE verdict NOTNULL "
    "UNION ALL SELECT 'floor', printf('%.3f us for the memory traffic alone; the best takes %.2fx"
    " that', floor_us, floor_ratio) FROM q WHERE floor_ratio NOTNULL "
    "UNION ALL SELECT * FROM (SELECT 'ties', printf('%d points are within %g%% of the best (=); the"
    " least UB and cores among them: %s', tied_points, tie_pct,"
    "   coalesce(nullif(p.options, ''), '(none)')) FROM p, q"
    "   WHERE tied AND tied_points > 1 ORDER BY ub_bytes, cores, rank LIMIT 1) "
    /* Of the points that nothing beats with less, the fastest under each power of two. */
    "UNION ALL SELECT 'less UB', group_concat(step, ', ') FROM ("
    "   SELECT printf('%.1f KiB %+.1f%%', ub_bytes / 1024.0, min(slowdown_pct)) AS step FROM p"
    "   WHERE best_for_ub AND ub_bytes < (SELECT 0.8 * ub_bytes FROM p WHERE rank = 1)"
    "   GROUP BY ceil(log2(ub_bytes))"
    "   ORDER BY ub_bytes DESC LIMIT 6) HAVING count(*) "
    "UNION ALL SELECT 'fewer cores', group_concat(step, ', ') FROM ("
    "   SELECT printf('%d %+.1f%%', cores, min(slowdown_pct)) AS step FROM p"
    "   WHERE best_for_cores AND cores < (SELECT 0.8 * cores FROM p WHERE rank = 1)"
    "   GROUP BY ceil(log2(cores))"
    "   ORDER BY cores DESC LIMIT 6) HAVING count(*) "
    "UNION ALL SELECT 'failed', printf('%d point%s, such as %s: %s', count(*),"
    "   iif(count(*) > 1, 's', ''), " OPTIONS ", reason) FROM p WHERE reason NOTNULL"
    "   GROUP BY iif(status = 'refused', '', substr(reason, 1, instr(reason, ':')))"
    "   HAVING min(choice)";

static const char problems_sql[] =
    "SELECT " OPTIONS " AS problem, iif(best_us NOTNULL, printf('%.3f', best_us), '-') AS"
    "  '>best us', iif(speedup NOTNULL, printf('%.2fx', speedup), '-') AS '>gain',"
    "  iif(floor_ratio NOTNULL, printf('%.2fx', floor_ratio), '-') AS '>floor',"
    "  coalesce(replace(verdict, '_', ' '), '-') AS verdict,"
    "  coalesce(nullif(best_options, ''), iif(best_choice, '(none)', 'no point is clean')) AS best"
    " FROM sweep_problems q WHERE sweep_id = ?1 ORDER BY q.problem";

static const char rules_sql[] =
    "SELECT * FROM (SELECT rank AS '>rank', printf('%+.1f%%', mean_slowdown_pct) AS '>mean',"
    "  printf('%+.1f%%', worst_slowdown_pct) AS '>worst', " OPTIONS " AS options"
    " FROM sweep_rules WHERE sweep_id = ?1 AND rank <= 5 ORDER BY rank) "
    "UNION ALL SELECT '', '-', '-', 'no combination is clean on every problem'"
    " WHERE NOT EXISTS (SELECT 1 FROM sweep_rules WHERE sweep_id = ?1 AND rank = 1) "
    "UNION ALL SELECT '', printf('%+.1f%%', 100 * avg(speedup) - 100),"
    "  printf('%+.1f%%', 100 * max(speedup) - 100), 'the default'"
    " FROM sweep_problems WHERE sweep_id = ?1 HAVING count(speedup) = count(*)";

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

static bool print_finding(void *context, sqlite3_stmt *row, AivError *error) {
    (void)context, (void)error;
    printf("  %s%-*s%s", style(CYAN), LABEL_COLUMNS - 2, sql_column_text(row, 0), style(PLAIN));
    print_wrapped(LABEL_COLUMNS, sql_column_text(row, 1));
    return true;
}

static void print_heading(const char *text) {
    printf("\n%s%s%s\n", style(BOLD), text, style(PLAIN));
}

static bool print_problem(void *context, sqlite3_stmt *row, AivError *error) {
    Store *store = context;
    SqlValues key =
        SQL_VALUES(sql_int(sqlite3_column_int64(row, 0)), sql_int(sqlite3_column_int64(row, 1)));
    print_heading(sql_column_text(row, 2));
    if (!print_rows(store, top_points_sql, key, error))
        return false;
    putchar('\n');
    return sql_each(store, findings_sql, key, print_finding, NULL, error);
}

bool print_sweep(Store *store, int64_t sweep_id, AivError *error) {
    static const char headings_sql[] =
        "SELECT sweep_id, problem, trim(op || ' ' || options) FROM sweep_problem_rows q"
        " JOIN sweeps ON id = sweep_id WHERE sweep_id = ?1 AND EXISTS ("
        "   SELECT 1 FROM sweep_point_rows WHERE sweep_id = ?1 AND problem = q.problem)"
        " ORDER BY problem";
    SqlValues id = SQL_VALUES(sql_int(sweep_id));
    int64_t problems = 0;
    if (!sql_get_int(store, "SELECT problem_count FROM sweep_progress WHERE sweep_id = ?", id,
                     &problems, error) ||
        (problems <= MAX_DETAILED_PROBLEMS &&
         !sql_each(store, headings_sql, id, print_problem, store, error)))
        return false;
    if (problems == 1)
        return true;
    print_heading("The best point of each problem, against the default and the memory floor");
    if (!print_rows(store, problems_sql, id, error))
        return false;
    print_heading("One rule for all problems: its slowdown against each one's best");
    return print_rows(store, rules_sql, id, error);
}
