#include "analysis/run/pool.h"

#include <poll.h>
#include <sched.h>
#include <stdlib.h>

#include "analysis/run/clock.h"
#include "analysis/run/crash.h"
#include "analysis/run/execute.h"
#include "analysis/run/message.h"
#include "ascendc/folder/folder.h"
#include "sim/base/error.h"

typedef struct Slot {
    bool busy;
    int64_t index;
    Worker worker;
    Assignment work;
} Slot;

typedef struct Pool {
    const Batch *batch;
    Slot *slots;
    struct pollfd *pipes; /* one for each slot */
    int slot_count;
    int64_t started, done;
    double started_at;
} Pool;

int pool_jobs(int jobs) {
    cpu_set_t usable;
    if (jobs > 0)
        return jobs;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
}

static void release(Slot *slot) {
    worker_free(&slot->worker);
    assignment_free(&slot->work);
    slot->busy = false;
}

static bool start(Pool *pool, Slot *slot, AivError *error) {
    Request *request = &slot->work.result.request;
    slot->index = pool->started++;
    *request = (Request){0};
    if (!pool->batch->prepare(pool->batch->context, slot->index, request, error))
        return false;
    if (!request->target) {
        pool->done++;
        return true;
    }
    slot->busy = true;
    return assignment_open(&slot->work, error) &&
           worker_start(&slot->worker, execute_request, &slot->work, request->timeout_seconds,
                        error);
}

/* The result is handed over while the host is still taking the worker's memory apart. */
static bool finish(Pool *pool, Slot *slot, AivError *error) {
    const Worker *worker = &slot->worker;
    if (!message_receive(&slot->work.result, worker->received.items, worker->received.count))
        return error_memory(error);
    if (!worker->watch->complete)
        crash_to_result(worker, &slot->work.result);
    const HostActivity *host = &worker->watch->host;
    slot->work.result.refusal = !host->compiling ? REFUSED_PROBLEM
                                : host->tiled    ? REFUSED_KERNEL_BUILD
                                                 : REFUSED_HOST_BUILD;
    const Result *result = &slot->work.result;
    if (result->request.target->source && result->error.status == AIV_OK &&
        (pool->batch->more_follow || pool->started < pool->batch->count))
        folder_keep(result->request.target->source, &result->setup.chip, result->setup.kernel,
                    result->library);
    assignment_commit(&slot->work);
    bool ok = pool->batch->finish(pool->batch->context, slot->index, &slot->work.result, error);
    release(slot);
    pool->done++;
    return ok;
}

static bool report(const Pool *pool, AivError *error) {
    const Monitor *monitor = pool->batch->monitor;
    Tick tick = {pool->done, pool->batch->count, clock_seconds() - pool->started_at};
    if (pool->slots[0].busy)
        tick.current = pool->slots[0].worker.watch;
    return !monitor || monitor->tick(monitor->context, &tick, error);
}

static bool step(Pool *pool, AivError *error) {
    for (int i = 0; i < pool->slot_count; i++) {
        Slot *slot = &pool->slots[i];
        while (!slot->busy && pool->started < pool->batch->count)
            if (!start(pool, slot, error))
                return false;
        pool->pipes[i] = (struct pollfd){slot->busy ? slot->worker.pipe : -1, POLLIN};
    }
    if (pool->done < pool->started)
        poll(pool->pipes, pool->slot_count, WATCH_INTERVAL_MS);
    for (int i = 0; i < pool->slot_count; i++) {
        Slot *slot = &pool->slots[i];
        if (!slot->busy)
            continue;
        if (pool->pipes[i].revents && !worker_receive(&slot->worker, error))
            return false;
        worker_watch(&slot->worker);
        if (slot->worker.ended && !finish(pool, slot, error))
            return false;
    }
    return report(pool, error);
}

bool pool_run(const Batch *batch, AivError *error) {
    Pool pool = {.batch = batch, .started_at = clock_seconds()};
    pool.slot_count = aiv_max(aiv_min(pool_jobs(batch->jobs), batch->count), 1);
    pool.slots = calloc(pool.slot_count, sizeof *pool.slots);
    pool.pipes = calloc(pool.slot_count, sizeof *pool.pipes);
    bool ok = pool.slots && pool.pipes;
    if (!ok)
        error_memory(error);
    while (ok && pool.done < batch->count)
        ok = step(&pool, error);
    for (int i = 0; pool.slots && i < pool.slot_count; i++)
        release(&pool.slots[i]);
    free(pool.slots);
    free(pool.pipes);
    return ok;
}

typedef struct Single {
    const Request *request;
    Result *result;
} Single;

static bool prepare_single(void *context, int64_t index, Request *request, AivError *error) {
    (void)index, (void)error;
    *request = *((Single *)context)->request;
    return true;
}

static bool keep_single(void *context, int64_t index, Result *result, AivError *error) {
    (void)index;
    bool ok = result->error.status == AIV_OK;
    if (!ok)
        *error = result->error;
    *((Single *)context)->result = *result;
    *result = (Result){0};
    return ok;
}

bool run_request(const Request *request, const Monitor *monitor, Result *result, AivError *error) {
    *result = (Result){0};
    Single single = {request, result};
    return pool_run(&(Batch){1, 1, &single, prepare_single, keep_single, monitor}, error);
}
