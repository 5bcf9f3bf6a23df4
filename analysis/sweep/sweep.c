#include "analysis/sweep/sweep.h"

#include <stdlib.h>

#include "analysis/run/storing.h"
#include "analysis/sweep/confirm.h"
#include "analysis/sweep/record.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"

typedef struct Runner {
    Sweep *sweep;
    uint64_t identity;    /* of the whole grid */
    ARRAY(PointKey) todo; /* this shard's */
} Runner;

/* ---- Shards ---- */

/* Each run of shard_count points is dealt out from a scrambled start. Dealing in step would give
 * one of two shards all the points of the slower of two variants. */
static bool owns_index(const Sweep *sweep, uint64_t index) {
    uint64_t count = sweep->shard_count;
    return (index + hash_mix(index / count) % count) % count + 1 == (uint64_t)sweep->shard;
}

static int compare_points(const void *a, const void *b) {
    const Point *p = a, *q = b;
    return p->problem != q->problem ? p->problem - q->problem : p->choice - q->choice;
}

bool sweep_owns(const Sweep *sweep, Point point) {
    const Point *points = sweep->grid->points.items;
    const Point *found =
        bsearch(&point, points, sweep->grid->points.count, sizeof point, compare_points);
    return found && owns_index(sweep, found - points);
}

/* ---- What is to be done ---- */

static bool point_key(Grid *grid, Point point, PointKey *key, AivError *error) {
    Request request;
    uint64_t identity;
    if (!grid_request(grid, point, &request, error) ||
        !request_identity(&request, &identity, error))
        return false;
    const int64_t kept[] = {request.trace, request.max_trace_rows};
    *key = (PointKey){point, (int64_t)hash_bytes(identity, kept, sizeof kept)};
    return true;
}

static bool list_work(Runner *runner, AivError *error) {
    Grid *grid = runner->sweep->grid;
    int32_t problem = 0;
    for (size_t i = 0; i < grid->points.count; i++) {
        Point point = grid->points.items[i];
        PointKey key, own;
        if (!point_key(grid, point, &key, error))
            return false;
        runner->identity = hash_bytes(runner->identity, &key, sizeof key);
        if (!owns_index(runner->sweep, i))
            continue;
        if (point.problem != problem &&
            !(point_key(grid, (Point){point.problem, OWN_CHOICE}, &own, error) &&
              (ARRAY_PUSH(&runner->todo, own) || error_memory(error))))
            return false;
        problem = point.problem;
        if (!ARRAY_PUSH(&runner->todo, key))
            return error_memory(error);
    }
    return true;
}

/* Stores the sweep, and takes what is stored already off the list. */
static bool enrol(Runner *runner, AivError *error) {
    Sweep *sweep = runner->sweep;
    if (!record_sweep(sweep, runner->identity, error))
        return false;
    size_t left = 0;
    for (size_t i = 0; i < runner->todo.count; i++) {
        PointKey key = runner->todo.items[i];
        bool reused = false;
        if (!sweep->fresh && !record_reuse(sweep, &key, &reused, error))
            return false;
        sweep->reused += reused && key.point.choice != OWN_CHOICE;
        if (!reused)
            runner->todo.items[left++] = key;
    }
    runner->todo.count = left;
    return true;
}

/* ---- Doing it ---- */

static bool prepare_point(void *context, int64_t index, Request *request, AivError *error) {
    Runner *runner = context;
    return grid_request(runner->sweep->grid, runner->todo.items[index].point, request, error);
}

static bool finish_point(void *context, int64_t index, Result *result, AivError *error) {
    Runner *runner = context;
    const PointKey *key = &runner->todo.items[index];
    runner->sweep->simulated += key->point.choice != OWN_CHOICE;
    return record_point(runner->sweep, key, result, error);
}

static bool run_points(Runner *runner, AivError *error) {
    const Sweep *sweep = runner->sweep;
    return pool_run_storing(&(Batch){(int64_t)runner->todo.count, sweep->workers.jobs, runner,
                                     prepare_point, finish_point, sweep->workers.monitor},
                            sweep->store, error);
}

bool sweep_run(Sweep *sweep, AivError *error) {
    Runner runner = {sweep};
    bool ok = list_work(&runner, error) && store_begin(sweep->store, error) &&
              store_end(sweep->store, enrol(&runner, error), error) && run_points(&runner, error);
    free(runner.todo.items);
    return ok && confirm_leaders(sweep, error);
}

bool sweep_left_unverified(Store *store, int64_t sweep_id, bool *unverified, AivError *error) {
    static const char sql[] = "SELECT EXISTS (SELECT 1 FROM sweep_check_rows c"
                              " JOIN runs r ON r.id = c.run_id"
                              " WHERE c.sweep_id = ? AND status = 'ok' AND NOT verified)";
    int64_t answer = 0;
    bool ok = sql_get_int(store, sql, SQL_VALUES(sql_int(sweep_id)), &answer, error);
    *unverified = answer;
    return ok;
}

bool sweep_failed(Store *store, int64_t sweep_id, bool *failed, AivError *error) {
    static const char sql[] =
        "SELECT EXISTS (SELECT 1 FROM sweep_problems"
        "   WHERE sweep_id = ?1 AND points = point_count AND clean_points = 0)"
        " OR fail_on IS NOT NULL AND EXISTS (SELECT 1 FROM sweep_outcomes o"
        "   WHERE sweep_id = ?1 AND (status IN ('fault', 'mismatch')"
        "     OR fail_on = 'warning' AND EXISTS (SELECT 1 FROM faults"
        "       WHERE run_id = o.run_id AND NOT waived)))"
        " FROM sweeps WHERE id = ?1";
    int64_t answer = 0;
    bool ok = sql_get_int(store, sql, SQL_VALUES(sql_int(sweep_id)), &answer, error);
    *failed = answer;
    return ok;
}
