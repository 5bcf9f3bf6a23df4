#include "traces/lookup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool lookup(Store *store, const char *noun, const char *latest_sql, const char *exists_sql,
                   int64_t *id, AivError *error) {
    int64_t latest = 0, exists = 0;
    if (!sql_get_int(store, latest_sql, SQL_NO_VALUES, &latest, error))
        return false;
    if (!latest)
        return aiv_refuse(error, "%s holds no %s; `aivsim %s` stores one", store->path, noun, noun);
    if (*id == LATEST)
        *id = latest;
    return sql_get_int(store, exists_sql, SQL_VALUES(sql_int(*id)), &exists, error) &&
           (exists || aiv_refuse(error, "%s has no %s %" PRId64 "; its latest is %" PRId64,
                                 store->path, noun, *id, latest));
}

bool lookup_run(Store *store, int64_t *id, AivError *error) {
    return lookup(store, "run", "SELECT max(id) FROM runs", "SELECT 1 FROM runs WHERE id = ?", id,
                  error);
}

bool lookup_sweep(Store *store, int64_t *id, AivError *error) {
    return lookup(store, "sweep", "SELECT id FROM sweeps ORDER BY recency DESC",
                  "SELECT 1 FROM sweeps WHERE id = ?", id, error);
}

bool lookup_sweep_if_latest(Store *store, int64_t *id, AivError *error) {
    return sql_get_int(store,
                       "SELECT id FROM sweeps WHERE NOT EXISTS (SELECT 1 FROM runs"
                       "  WHERE id = (SELECT max(id) FROM runs) AND sweep_id IS NULL"
                       "    AND id > ifnull(after_run, 0)) "
                       "ORDER BY recency DESC",
                       SQL_NO_VALUES, id, error);
}

bool lookup_trace_level(Store *store, int64_t run_id, TraceLevel *level, AivError *error) {
    char *kept;
    if (!sql_get_text(store, "SELECT trace FROM runs WHERE id = ?", SQL_VALUES(sql_int(run_id)),
                      &kept, error))
        return false;
    *level = TRACE_INSTRUCTIONS;
    while (*level > TRACE_NONE && (!kept || strcmp(kept, trace_level_name(*level)) != 0))
        --*level;
    free(kept);
    return true;
}

bool lookup_trace(Store *store, int64_t run_id, TraceLevel needed, const char *purpose,
                  AivError *error) {
    TraceLevel level;
    if (!lookup_trace_level(store, run_id, &level, error))
        return false;
    return level >= needed ||
           aiv_refuse(error,
                      "%s needs %s, and run %" PRId64 " kept %s; run it again with --trace %s"
                      " (and, if it is very long, a higher --max-trace-rows)",
                      purpose, trace_level_name(needed), run_id,
                      level == TRACE_NONE ? "no trace" : "only tiles", trace_level_name(needed));
}

bool lookup_core(Store *store, int64_t run_id, int64_t core, AivError *error) {
    int64_t count = 0;
    if (!sql_get_int(store, "SELECT count(*) FROM cores WHERE run_id = ?",
                     SQL_VALUES(sql_int(run_id)), &count, error))
        return false;
    return core < count || aiv_refuse(error,
                                      "run %" PRId64 " has no core %" PRId64 "; it used %" PRId64
                                      ", numbered from 0",
                                      run_id, core, count);
}
