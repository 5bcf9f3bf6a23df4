#include "analysis/run/storing.h"

#include <sys/mman.h>

#include "analysis/run/clock.h"
#include "sim/base/error.h"
#include "sim/base/pages.h"

enum { MAX_WAITING = 128 };
static const double STORE_INTERVAL_SECONDS = 0.25;

typedef struct Waiting {
    int64_t index;
    Result result;
} Waiting;

typedef struct Storer {
    const Batch *batch;
    Store *store;
    Waiting *waiting; /* finished, and not yet stored */
    int waiting_count;
    double stored_at;
} Storer;

static bool finish_waiting(Storer *storer, AivError *error) {
    const Batch *batch = storer->batch;
    for (Waiting *at = storer->waiting; at < storer->waiting + storer->waiting_count; at++)
        if (!batch->finish(batch->context, at->index, &at->result, error))
            return false;
    return true;
}

static bool store_waiting(Storer *storer, AivError *error) {
    Store *store = storer->store;
    bool ok = storer->waiting_count == 0 ||
              (store_begin(store, error) && store_end(store, finish_waiting(storer, error), error));
    for (int i = 0; i < storer->waiting_count; i++)
        result_free(&storer->waiting[i].result);
    storer->waiting_count = 0;
    storer->stored_at = clock_seconds();
    return ok;
}

static bool prepare_request(void *context, int64_t index, Request *request, AivError *error) {
    const Batch *batch = ((Storer *)context)->batch;
    return batch->prepare(batch->context, index, request, error);
}

static bool hold_result(void *context, int64_t index, Result *result, AivError *error) {
    Storer *storer = context;
    if (!result_host_held(result, error))
        return false;
    storer->waiting[storer->waiting_count++] = (Waiting){index, *result};
    *result = (Result){0};
    return storer->waiting_count < MAX_WAITING || store_waiting(storer, error);
}

static bool on_tick(void *context, const Tick *tick, AivError *error) {
    Storer *storer = context;
    const Monitor *monitor = storer->batch->monitor;
    if (clock_seconds() > storer->stored_at + STORE_INTERVAL_SECONDS &&
        !store_waiting(storer, error))
        return false;
    return !monitor || monitor->tick(monitor->context, tick, error);
}

bool pool_run_storing(const Batch *batch, Store *store, AivError *error) {
    const size_t bytes = MAX_WAITING * sizeof(Waiting);
    Storer storer = {batch, store, pages_new(bytes, false), 0, clock_seconds()};
    if (!storer.waiting)
        return error_memory(error);
    madvise(storer.waiting, bytes, MADV_DONTFORK); /* or each worker would share megabytes of it */
    Monitor monitor = {&storer, on_tick};
    bool ok = pool_run(
        &(Batch){batch->count, batch->jobs, &storer, prepare_request, hold_result, &monitor},
        error);
    AivError ignored;
    ok &= store_waiting(&storer, ok ? error : &ignored);
    pages_free(storer.waiting, bytes);
    return ok;
}
