/* Runs requests in worker processes. An operator's tiling, kernel and reference are native code
 * that may crash, exit or spin, so each request gets a freshly forked worker under a watchdog, and
 * no run can affect another. Workers die with the process that started them. What they print goes
 * to standard error. */
#pragma once

#include "analysis/run/result.h"
#include "analysis/run/worker.h"

enum { MAX_JOBS = 1024 };

typedef struct Tick {
    int64_t done, count;  /* requests */
    double seconds;       /* since the first was started */
    const Watch *current; /* of a request under way; or NULL */
} Tick;

/* Hears of progress some ten times a second, and after each result. */
typedef struct Monitor {
    void *context;
    /* Returning false, with the error set, stops the work. */
    bool (*tick)(void *context, const Tick *tick, AivError *error);
} Monitor;

/* Both callbacks run in the calling process. One that returns false stops the batch. */
typedef struct Batch {
    int64_t count;
    int jobs; /* workers at a time; 0 for one on each processor that we may use */
    void *context;
    /* Called for each index in turn. Leave request->target NULL to skip this one. */
    bool (*prepare)(void *context, int64_t index, Request *request, AivError *error);
    /* Called as each finishes, in any order, also if result->error is set. The result is freed
     * afterwards; to keep it, copy it and zero the original. */
    bool (*finish)(void *context, int64_t index, Result *result, AivError *error);
    const Monitor *monitor; /* or NULL */
    bool more_follow;       /* so that keeping a folder's code loaded pays, even for one request */
} Batch;

/* How many workers that is. */
int pool_jobs(int jobs);

bool pool_run(const Batch *batch, AivError *error);

/* One request. Here result->error is returned as the error. Free the result in either case. */
bool run_request(const Request *request, const Monitor *monitor, Result *result, AivError *error);
