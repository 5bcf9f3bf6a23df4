#include "analysis/hunt/hunt.h"

#include <inttypes.h>
#include <stdlib.h>

#include "analysis/check/golden_server.h"
#include "analysis/hunt/journal.h"
#include "analysis/hunt/round.h"
#include "analysis/run/clock.h"
#include "ascendc/folder/folder.h"
#include "sim/base/error.h"
#include "sim/base/pages.h"

/* After so many rounds in a row with nothing to run, the operator is taken to accept no more. */
enum { MOST_IDLE_ROUNDS = 50 };

/* ---- Starts ---- */

/* Each request is tiled twice: without the shapes and types that it states for outputs, which would
 * hold a hunt back, and as it is. */
typedef struct Starter {
    Hunt *hunt;
    bool (*prepare)(void *context, int64_t index, Request *request, AivError *error);
    void *context;
    Result *results;
} Starter;

static bool prepare_start(void *context, int64_t index, Request *request, AivError *error) {
    const Starter *starter = context;
    if (!starter->prepare(starter->context, index / 2, request, error))
        return false;
    request->task = TASK_TILING;
    for (int i = 0; index % 2 == 0 && i < request->tensor_count; i++)
        if (request->tensors[i].place.side == SIDE_OUTPUT)
            request->tensors[i].has_shape = request->tensors[i].has_dtype = false;
    return true;
}

static bool keep_start(void *context, int64_t index, Result *result, AivError *error) {
    if (!result_host_held(result, error))
        return false;
    ((Starter *)context)->results[index] = *result;
    *result = (Result){0};
    return true;
}

static bool was_tiled(const Result *result) {
    return result->request.target && result->error.status == AIV_OK;
}

static bool same_tensors(const Setup *a, const Setup *b) {
    bool same = a->tensors.count == b->tensors.count;
    for (size_t i = 0; same && i < a->tensors.count; i++)
        same = a->tensors.items[i].bytes == b->tensors.items[i].bytes &&
               a->tensors.items[i].type.dtype == b->tensors.items[i].type.dtype;
    return same;
}

static bool take_starts(Hunt *hunt, Result *results, int64_t count, AivError *error) {
    Result *refused = NULL;
    for (Result *bare = results; bare < results + 2 * count; bare += 2) {
        Result *stated = bare + 1;
        if (!was_tiled(stated)) {
            refused = refused || !stated->request.target ? refused : stated;
            continue;
        }
        if (!ARRAY_PUSH(&hunt->starts, (Start){0}))
            return error_memory(error);
        int index = (int)hunt->starts.count - 1;
        bool needless = was_tiled(bare) && same_tensors(&bare->setup, &stated->setup);
        if (!start_make(&hunt->starts.items[index], index, needless ? bare : stated, error))
            return false;
    }
    if (hunt->starts.count > 0)
        return true;
    if (!refused)
        return aiv_refuse(error, "none of the cases can be read; give a problem, as with --shape");
    *error = refused->error;
    hunt->diagnostics = refused->diagnostics;
    refused->diagnostics = NULL;
    return false;
}

bool hunt_add_starts(Hunt *hunt, int64_t count,
                     bool (*prepare)(void *context, int64_t index, Request *request,
                                     AivError *error),
                     void *context, AivError *error) {
    count = aiv_min(count, MAX_STARTS);
    size_t bytes = 2 * (size_t)count * sizeof(Result);
    Starter starter = {hunt, prepare, context, pages_new(bytes, false)};
    if (!starter.results)
        return error_memory(error);
    bool ok = pool_run(&(Batch){2 * count, hunt->jobs, &starter, prepare_start, keep_start,
                                hunt->monitor, .more_follow = true},
                       error) &&
              take_starts(hunt, starter.results, count, error);
    for (int64_t i = 0; i < 2 * count; i++)
        result_free(&starter.results[i]);
    pages_free(starter.results, bytes);
    return ok;
}

/* ---- The search ---- */

/* Runs the smallest start, which shows whether the kernel builds and whether the golden works. */
static bool try_golden(Hunt *hunt, AivError *error) {
    Trials tiled = {0}, ran = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < hunt->starts.count; i++)
        ok = trials_add(hunt, &tiled, &hunt->starts.items[i].problem, error);
    ok = ok && trials_run(hunt, &tiled, EFFORT_TILE, error);
    const Trial *least = tiled.items;
    for (size_t i = 1; ok && i < tiled.count; i++)
        if (!was_tiled(&least->result) ||
            (was_tiled(&tiled.items[i].result) &&
             traits_elements(&tiled.items[i].result.setup) < traits_elements(&least->result.setup)))
            least = &tiled.items[i];
    ok = ok && least && trials_add(hunt, &ran, &least->problem, error) &&
         trials_run(hunt, &ran, EFFORT_RUN, error);
    if (ok && ran.items->result.error.status != AIV_OK) {
        *error = ran.items->result.error;
        ok = false;
    }
    if (ok) {
        hunt->golden_works = ran.items->result.golden_end == GOLDEN_DONE;
        /* The tiling of an operator in C is all that stands before its kernel. */
        hunt->bounds.has_witness = hunt->golden_works || !hunt->base.target->source;
        hunt->bounds.cores = least->result.setup.chip.cores;
        hunt->bounds.max_elements =
            aiv_max(hunt->bounds.max_elements, traits_elements(&least->result.setup));
    }
    trials_free(&tiled);
    trials_free(&ran);
    return ok;
}

bool hunt_run(Hunt *hunt, AivError *error) {
    GoldenServers servers = {0};
    bool ok = golden_servers_start(&servers, &hunt->base, pool_jobs(hunt->jobs), error) &&
              try_golden(hunt, error) && journal_open(hunt, error);
    for (int idle = 0;
         ok && idle < MOST_IDLE_ROUNDS && hunt->runs < hunt->max_runs &&
         (hunt->runs == 0 || clock_seconds() - hunt->started_at < hunt->max_seconds);) {
        int64_t before = hunt->runs;
        ok = round_run(hunt, error);
        idle = hunt->runs == before && hunt->debt == 0 ? idle + 1 : 0;
    }
    golden_servers_stop(&servers);
    return ok;
}

/* ---- Afterwards ---- */

static bool take_key(void *keys, sqlite3_stmt *row, AivError *error) {
    return ARRAY_PUSH((Traits *)keys, (uint64_t)sqlite3_column_int64(row, 0)) ||
           error_memory(error);
}

bool hunt_missed_keys(const Hunt *hunt, Words *missed, AivError *error) {
    Traits keys = {0};
    bool ok = sql_each(hunt->store,
                       "SELECT DISTINCT tiling_key FROM hunt_trials"
                       " WHERE hunt_id = ? AND status NOT IN ('invalid', 'refused')",
                       SQL_VALUES(sql_int(hunt->id)), take_key, &keys, error);
    if (ok && hunt->base.target->source)
        folder_missed_keys(hunt->base.target->source, &hunt->base.chip, keys.items, keys.count,
                           missed);
    free(keys.items);
    return ok && (!missed->failed || error_memory(error));
}

bool hunt_held_back(const Hunt *hunt) {
    for (size_t i = 0; i < hunt->starts.count; i++)
        for (int gene = 0; gene < hunt->starts.items[i].genes.count; gene++)
            if (!bounds_allow(&hunt->bounds, &hunt->starts.items[i].genes.items[gene]))
                return true;
    return false;
}

void hunt_free(Hunt *hunt) {
    for (size_t i = 0; i < hunt->starts.count; i++)
        start_free(&hunt->starts.items[i]);
    free(hunt->starts.items);
    free(hunt->parents.items);
    free(hunt->unsaved.items);
    free(hunt->diagnostics);
    trait_set_free(&hunt->seen);
}
