/* A stored sweep as JSON. */
#include "analysis/query/query.h"
#include "cli/rows.h"
#include "cli/sweep_output.h"

/* A row `o` of sweep_outcomes, and its problem `q`. A setting that was left to the operator has the
 * value that it chose. */
#define OUTCOME_MEMBERS                                                                         \
    "'run_id', o.run_id, 'problem', o.problem, 'settings', json_patch(q.settings, ("            \
    "   SELECT json_group_object(key, CASE WHEN j.value <> '" AUTO_VALUE "' THEN j.value"       \
    "     WHEN key = 'variant' THEN (SELECT variant FROM runs r WHERE r.id = o.run_id)"         \
    "     WHEN key = 'cores' THEN (SELECT block_count FROM runs r WHERE r.id = o.run_id)"       \
    "     ELSE (SELECT s.value FROM settings s WHERE s.run_id = o.run_id AND name = key) END)"  \
    "   FROM json_each(o.settings) j)),"                                                        \
    " 'options', trim(q.options || ' ' || o.options), 'status', o.status, 'reason', o.reason,"  \
    " 'cycles', o.cycles, 'time_us', o.time_us, 'ub_bytes', o.ub_bytes, 'cores_used', o.cores," \
    " 'command', (SELECT command FROM sweep_commands c"                                         \
    "   WHERE (c.sweep_id, c.problem, c.choice) = (o.sweep_id, o.problem, o.choice)),"          \
    " 'verified', json(iif(o.verified, 'true', 'false'))"

#define OUTCOME_OF_CHOICE(choice)                                         \
    "json((SELECT json_object(" OUTCOME_MEMBERS ") FROM sweep_outcomes o" \
    "      WHERE o.sweep_id = ?1 AND o.problem = q.problem AND o.choice = " choice "))"

static const char points_sql[] =
    "SELECT json_object(" OUTCOME_MEMBERS ", 'rank', rank, 'slowdown_pct', slowdown_pct,"
    "                   'tied', json(iif(tied, 'true', 'false'))), problem, choice"
    " FROM sweep_points o JOIN sweep_problem_rows q USING (sweep_id, problem)"
    " WHERE o.sweep_id = ?1 ORDER BY problem, choice";

static const char problems_sql[] =
    "SELECT json_object('problem', problem, 'shape', r.shape, 'dtype', r.dtype, 'chip', r.chip,"
    "  'settings', json(settings), 'options', options, 'points', points,"
    "  'clean_points', clean_points, 'tied_points', tied_points,"
    "  'best', " OUTCOME_OF_CHOICE("q.best_choice") ", 'default', " OUTCOME_OF_CHOICE(
        "0") ","
             "  'speedup', speedup, 'halved_speedup', halved_speedup, 'doubled_speedup', "
             "doubled_speedup,"
             "  'warm_speedup', warm_speedup, 'cold_speedup', cold_speedup,"
             "  'verdict', verdict, 'floor_us', floor_us, 'floor_ratio', floor_ratio)"
             " FROM sweep_problems q LEFT JOIN runs r ON r.id = coalesce(best_run_id, "
             "default_run_id)"
             " WHERE q.sweep_id = ?1 ORDER BY problem";

static const char rules_sql[] =
    "SELECT json_object('rank', rank, 'settings', json(settings), 'options', options,"
    "  'mean_slowdown_pct', mean_slowdown_pct, 'worst_slowdown_pct', worst_slowdown_pct)"
    " FROM sweep_rules WHERE sweep_id = ?1 AND rank IS NOT NULL ORDER BY rank";

static const char standings_sql[] =
    "SELECT json_object('place', place, 'default', json(iif(choice, 'false', 'true')),"
    "  'options', options, 'mean_slowdown_pct', mean_slowdown_pct,"
    "  'worst_slowdown_pct', worst_slowdown_pct, 'failed_problems', failed_problems)"
    " FROM sweep_standings WHERE sweep_id = ?1 ORDER BY place IS NULL, place, choice";

typedef struct Lister {
    Json *json;
    const Sweep *shard; /* of which to list the points; or NULL for every row */
} Lister;

static bool add_row(void *context, sqlite3_stmt *row, AivError *error) {
    const Lister *lister = context;
    (void)error;
    if (!lister->shard ||
        sweep_owns(lister->shard, (Point){sqlite3_column_int(row, 1), sqlite3_column_int(row, 2)}))
        json_embed(lister->json, NULL, sql_column_text(row, 0));
    return true;
}

static bool add_array(Lister lister, const char *key, Store *store, const char *sql,
                      int64_t sweep_id, AivError *error) {
    json_begin_array(lister.json, key);
    bool ok = sql_each(store, sql, SQL_VALUES(sql_int(sweep_id)), add_row, &lister, error);
    json_end(lister.json);
    return ok;
}

static bool add_query(Json *json, const char *key, Store *store, const char *name, int64_t sweep_id,
                      AivError *error) {
    sqlite3_stmt *rows = query_of_sweep(store, name, sweep_id, error);
    bool ok = rows && rows_to_json(store, rows, json, key, error);
    sqlite3_finalize(rows);
    return ok;
}

static bool add_header(void *context, sqlite3_stmt *row, AivError *error) {
    (void)error;
    json_text(context, "op", sql_column_text(row, 0));
    json_integer(context, "point_count", sqlite3_column_int64(row, 1));
    json_bool(context, "complete", sqlite3_column_int(row, 2));
    json_real(context, "tie_pct", sqlite3_column_double(row, 3));
    return true;
}

bool json_sweep(Json *json, Store *store, int64_t sweep_id, const Sweep *shard, AivError *error) {
    json_integer(json, "sweep_id", sweep_id);
    return sql_each(store,
                    "SELECT op, point_count, points = point_count, tie_pct FROM sweep_progress"
                    " WHERE sweep_id = ?",
                    SQL_VALUES(sql_int(sweep_id)), add_header, json, error) &&
           add_query(json, "verdicts", store, "verdict", sweep_id, error) &&
           add_query(json, "credits", store, "credit", sweep_id, error) &&
           add_array((Lister){json, shard}, "points", store, points_sql, sweep_id, error) &&
           add_array((Lister){json}, "problems", store, problems_sql, sweep_id, error) &&
           add_array((Lister){json}, "rules", store, rules_sql, sweep_id, error) &&
           add_array((Lister){json}, "standings", store, standings_sql, sweep_id, error);
}
