#include "traces/merge.h"

#include <sys/stat.h>

#include "sim/base/error.h"

/* Writing to the store takes its lock. BEGIN IMMEDIATE would take the source's too. */
static const char begin_sql[] = "BEGIN; UPDATE main.sweeps SET id = id WHERE 0";

/* For each id in the source, the id in the store. */
static const char maps_sql[] =
    "CREATE TEMP TABLE run_map (old INTEGER PRIMARY KEY, new INTEGER, added INTEGER);"
    "INSERT INTO run_map SELECT s.id, coalesce(m.id, sum(m.id IS NULL) OVER (ORDER BY s.id) +"
    "    (SELECT coalesce(max(seq), 0) FROM main.sqlite_sequence WHERE name = 'runs')),"
    "    m.id IS NULL"
    "  FROM source.run_uid_rows s JOIN source.runs USING (id)"
    "  LEFT JOIN main.run_uid_rows m ON m.uid = s.uid;"
    "CREATE TEMP TABLE recency AS SELECT coalesce(max(recency), 0) AS latest FROM main.sweeps;"
    "INSERT INTO main.sweeps SELECT NULL, identity, op, command, point_count, fail_on, tie_pct,"
    "    recency + latest, NULL FROM source.sweeps, temp.recency WHERE true ORDER BY id"
    "  ON CONFLICT (identity) DO UPDATE SET recency = excluded.recency;"
    "CREATE TEMP TABLE sweep_map (old INTEGER PRIMARY KEY, new INTEGER);"
    "INSERT INTO sweep_map SELECT s.id, m.id FROM source.sweeps s"
    "  JOIN main.sweeps m USING (identity);"
    /* A refusal makes way for a run. */
    "DELETE FROM main.sweep_point_rows WHERE run_id IS NULL AND (sweep_id, problem, choice) IN ("
    "  SELECT new, problem, choice FROM source.sweep_point_rows JOIN sweep_map ON old = sweep_id);"
    "DELETE FROM main.sweep_check_rows WHERE run_id IS NULL AND (sweep_id, problem, choice) IN ("
    "  SELECT new, problem, choice FROM source.sweep_check_rows JOIN sweep_map ON old = sweep_id)";

/* Writes a copying statement for each table, so that a new table with a run_id needs no code here.
 * A sweep's rows and source texts may be there already; those of a run go with the run. What a
 * source of an older format lacks is left at its default. */
static const char copies_sql[] =
    "SELECT printf('INSERT %s INTO main.\"%w\" (%s) SELECT %s FROM source.\"%w\" s %s',"
    "  iif(shared, 'OR IGNORE', ''), table_name, group_concat(printf('\"%w\"', name)),"
    "  group_concat(CASE"
    "    WHEN name = 'sweep_id' THEN '(SELECT new FROM sweep_map WHERE old = s.sweep_id)'"
    "    WHEN name = run_column AND shared THEN '(SELECT new FROM run_map WHERE old = s.run_id)'"
    "    WHEN name = run_column THEN 'm.new' ELSE printf('s.\"%w\"', name) END, ', '), table_name,"
    "  iif(shared, '', printf('JOIN run_map m ON m.old = s.%s AND m.added', run_column)))"
    " FROM (SELECT t.name AS table_name, c.name,"
    "         t.name GLOB 'sweep_*' OR t.name = 'source_text_rows' AS shared,"
    "         iif(t.name = 'runs', 'id', 'run_id') AS run_column"
    "       FROM main.sqlite_schema t, pragma_table_info(t.name, 'main') c"
    "       WHERE t.type = 'table'"
    "         AND c.name IN (SELECT name FROM pragma_table_info(t.name, 'source'))"
    "       ORDER BY t.name, c.cid)"
    " GROUP BY table_name HAVING shared OR max(name = run_column)";

static const char finish_sql[] =
    "INSERT OR REPLACE INTO main.run_uid_rows"
    "  SELECT new, uid FROM source.run_uid_rows JOIN run_map ON old = id AND added";

static const char drop_sql[] =
    "DROP TABLE temp.run_map; DROP TABLE temp.sweep_map; DROP TABLE temp.recency";

bool merge_check_source(const char *path, const char *store_path, AivError *error) {
    struct stat from, to;
    if (stat(path, &from) == 0 && stat(store_path, &to) == 0 && from.st_dev == to.st_dev &&
        from.st_ino == to.st_ino)
        return aiv_refuse(error,
                          "%s is the database to merge into; leave it out, or name another "
                          "with --db",
                          path);
    Store *source = store_open(path, STORE_READ, error);
    bool ok = source != NULL;
    store_close(source);
    return ok;
}

static bool run_copy(void *store, sqlite3_stmt *row, AivError *error) {
    return sql_run(store, sql_column_text(row, 0), SQL_NO_VALUES, error);
}

static bool count_runs(void *context, sqlite3_stmt *row, AivError *error) {
    (void)error;
    *(MergeCounts *)context =
        (MergeCounts){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
    return true;
}

static bool copy_all(Store *store, MergeCounts *counts, AivError *error) {
    return sql_script(store, begin_sql, error) && sql_script(store, maps_sql, error) &&
           sql_each(store, copies_sql, SQL_NO_VALUES, run_copy, store, error) &&
           sql_script(store, finish_sql, error) &&
           sql_each(store, "SELECT sum(added), sum(NOT added) FROM run_map", SQL_NO_VALUES,
                    count_runs, counts, error) &&
           sql_script(store, drop_sql, error);
}

bool merge_source(Store *store, const char *path, MergeCounts *counts, AivError *error) {
    /* As in store.c, a folder in front keeps ":memory:" a file's name. */
    bool ok = sql_run(store, "ATTACH ? || ? AS source",
                      SQL_VALUES(sql_text(path[0] == '/' ? "" : "./"), sql_text(path)), error) &&
              store_end(store, copy_all(store, counts, error), error);
    sqlite3_exec(store->db, "DETACH source", NULL, NULL, NULL);
    return ok || error_prefix(error, "merging %s: ", path);
}
