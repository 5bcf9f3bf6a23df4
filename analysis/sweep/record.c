#include "analysis/sweep/record.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/sweep/source_lines.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/text.h"

/* ---- The grid ---- */

static SqlValue typed_value(const Axis *axis, const char *text) {
    int64_t integer;
    double real;
    if (axis->numeric && text_parse_integer(text, &integer))
        return sql_int(integer);
    bool fraction = axis->numeric && text_parse_real(text, &real) && isfinite(real);
    return fraction ? sql_real(real) : sql_text(text);
}

static const char *table_of(Role role) {
    return role == ROLE_PROBLEM ? "sweep_problem_rows" : "sweep_choice_rows";
}

/* `point_count` is for a problem. */
static bool add_combination(const Sweep *sweep, Role role, int64_t number, int64_t point_count,
                            AivError *error) {
    const Grid *grid = sweep->grid;
    SqlValue values[2 * MAX_AXES + 4] = {sql_int(sweep->id), sql_int(number)};
    int count = 2;
    sqlite3_str *builder = sqlite3_str_new(NULL);
    sqlite3_str_appendf(builder, "INSERT INTO %s VALUES (?, ?, json_object(", table_of(role));
    for (const Axis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++) {
        if (axis->role != role)
            continue;
        sqlite3_str_appendall(builder, count > 2 ? ", ?, ?" : "?, ?");
        values[count++] = sql_text(axis->name);
        values[count++] = typed_value(axis, grid_value(grid, axis, number));
    }
    sqlite3_str_appendall(builder, role == ROLE_PROBLEM ? "), ?, ?)" : "), ?)");
    char *sql = sqlite3_str_finish(builder), *options = grid_options(grid, role, number);
    values[count++] = sql_text(options);
    values[count++] = sql_int(point_count);
    bool ok = sql && options ? sql_run(sweep->store, sql, (SqlValues){values, count}, error)
                             : error_memory(error);
    sqlite3_free(sql);
    free(options);
    return ok;
}

static bool add_axis(const Sweep *sweep, int position, AivError *error) {
    static const char sql[] =
        "INSERT INTO sweep_axes SELECT ?1, ?2, ?3, ?4, json_group_array(value) FROM ("
        "  SELECT value FROM (SELECT problem AS number, settings FROM sweep_problem_rows"
        "                     WHERE sweep_id = ?1"
        "                     UNION ALL SELECT choice, settings FROM sweep_choice_rows"
        "                     WHERE sweep_id = ?1 AND choice > 0), json_each(settings)"
        "  WHERE key = ?3 GROUP BY value ORDER BY min(number))";
    const Axis *axis = &sweep->grid->axes[position];
    return sql_run(sweep->store, sql,
                   SQL_VALUES(sql_int(sweep->id), sql_int(position), sql_text(axis->name),
                              sql_text(axis->role == ROLE_PROBLEM ? "problem" : "choice")),
                   error);
}

static bool add_grid(const Sweep *sweep, AivError *error) {
    const Grid *grid = sweep->grid;
    const Point *points = grid->points.items;
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < grid->points.count; first = end) {
        while (end < grid->points.count && points[end].problem == points[first].problem)
            end++;
        ok = add_combination(sweep, ROLE_PROBLEM, points[first].problem, (int64_t)(end - first),
                             error);
    }
    for (int64_t choice = OWN_CHOICE; ok && choice <= grid_count(grid, ROLE_CHOICE); choice++)
        ok = add_combination(sweep, ROLE_CHOICE, choice, 0, error);
    for (int position = 0; ok && position < grid->axis_count; position++)
        ok = add_axis(sweep, position, error);
    return ok && source_lines_record(sweep, error);
}

bool record_sweep(Sweep *sweep, uint64_t identity, AivError *error) {
    static const char upsert[] =
        "INSERT INTO sweeps"
        "  VALUES (NULL, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(recency), 0) + 1 FROM sweeps),"
        "          (SELECT max(id) FROM runs))"
        "  ON CONFLICT (identity) DO UPDATE"
        "  SET command = excluded.command, tie_pct = excluded.tie_pct, recency = excluded.recency,"
        "      after_run = excluded.after_run";
    Store *store = sweep->store;
    if (sweep->fail_on)
        identity = hash_bytes(identity, sweep->fail_on, strlen(sweep->fail_on));
    /* An option that only spells out a default changes no point, but it is one more axis. */
    for (int i = 0; i < sweep->grid->axis_count; i++)
        identity += hash_bytes(0, sweep->grid->axes[i].name, strlen(sweep->grid->axes[i].name));
    SqlValues row =
        SQL_VALUES(sql_int((int64_t)identity), sql_text(sweep->grid->base.target->name),
                   sql_text(sweep->command), sql_int((int64_t)sweep->grid->points.count),
                   sql_text(sweep->fail_on), sql_real(sweep->tie_pct));
    sweep->id = 0;
    if (!sql_get_int(store, "SELECT id FROM sweeps WHERE identity = ?", row, &sweep->id, error) ||
        !sql_run(store, upsert, row, error))
        return false;
    bool is_new = sweep->id == 0;
    if (is_new)
        sweep->id = sqlite3_last_insert_rowid(store->db);
    if (!sql_run(store, "INSERT OR REPLACE INTO sweep_command_rows VALUES (?, ?)",
                 SQL_VALUES(sql_int(sweep->id), sql_text(sweep->run_command)), error))
        return false;
    if (is_new)
        return add_grid(sweep, error);
    return !sweep->fresh || sql_run(store, "DELETE FROM sweep_check_rows WHERE sweep_id = ?",
                                    SQL_VALUES(sql_int(sweep->id)), error);
}

/* ---- Points ---- */

#define POINT_VALUES(sweep, point, ...) \
    SQL_VALUES(sql_int((sweep)->id), sql_int((point).problem), sql_int((point).choice), __VA_ARGS__)
#define IS_THE_POINT "sweep_id = ?1 AND problem = ?2 AND choice = ?3"

static bool put_point(const Sweep *sweep, const PointKey *key, int64_t run_id, const char *refusal,
                      AivError *error) {
    return sql_run(sweep->store,
                   "INSERT OR REPLACE INTO sweep_point_rows VALUES (?, ?, ?, ?, ?, ?)",
                   POINT_VALUES(sweep, key->point, sql_int(key->identity),
                                sql_int_if(run_id != 0, run_id), sql_text(refusal)),
                   error);
}

static bool find_run(const Sweep *sweep, const PointKey *key, int64_t *run_id, AivError *error) {
    return sql_get_int(sweep->store, "SELECT run_id FROM sweep_point_rows WHERE " IS_THE_POINT,
                       POINT_VALUES(sweep, key->point, sql_null()), run_id, error);
}

/* A refusal is never reused: it costs little, and may have been for want of memory. */
bool record_reuse(const Sweep *sweep, const PointKey *key, bool *reused, AivError *error) {
    int64_t own = 0, other = 0;
    bool ok = find_run(sweep, key, &own, error) &&
              (own || sql_get_int(sweep->store,
                                  "SELECT max(run_id) FROM sweep_point_rows WHERE identity = ?",
                                  SQL_VALUES(sql_int(key->identity)), &other, error));
    *reused = own || other;
    return ok && (!other || put_point(sweep, key, other, NULL, error));
}

static const char *refusal_of(const Result *result) {
    return result->error.status == AIV_OK ? NULL : result->error.message;
}

static bool add_run(const Sweep *sweep, const Result *result, int64_t *run_id, AivError *error) {
    return refusal_of(result) ||
           result_store(result, sweep->store, sweep->command, sweep->id, run_id, error);
}

bool record_point(const Sweep *sweep, const PointKey *key, const Result *result, AivError *error) {
    int64_t run_id = 0;
    if (!sweep->fresh && !find_run(sweep, key, &run_id, error))
        return false;
    return run_id != 0 || (add_run(sweep, result, &run_id, error) &&
                           put_point(sweep, key, run_id, refusal_of(result), error));
}

bool record_check(const Sweep *sweep, Point point, const Result *result,
                  const double speedups[CONDITION_COUNT], AivError *error) {
    int64_t run_id = 0;
    if (!sql_get_int(sweep->store, "SELECT run_id FROM sweep_check_rows WHERE " IS_THE_POINT,
                     POINT_VALUES(sweep, point, sql_null()), &run_id, error))
        return false;
    return run_id != 0 ||
           (add_run(sweep, result, &run_id, error) &&
            sql_run(sweep->store,
                    "INSERT OR REPLACE INTO sweep_check_rows"
                    " VALUES (?, ?, ?, ?, ?, nullif(?, 0), nullif(?, 0), ?, ?)",
                    POINT_VALUES(
                        sweep, point, sql_int_if(run_id != 0, run_id), sql_text(refusal_of(result)),
                        sql_real(speedups[CONDITION_HALVED]), sql_real(speedups[CONDITION_DOUBLED]),
                        sql_real(speedups[CONDITION_WARM]), sql_real(speedups[CONDITION_COLD])),
                    error));
}
