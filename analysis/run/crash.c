#include "analysis/run/crash.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"

static const char *advice_for(const Worker *worker) {
    if (worker->timed_out)
        return "help: look for a loop that never ends; if the kernel is only slow, raise --timeout";
    if (worker->watch->progress.in_kernel)
        return "help: check the kernel's pointers, array indexes and divisors, and the tiling "
               "record that they come from";
    return "note: the simulator was running, and not the kernel's own C: either the kernel wrote "
           "over memory that is not its own, or this is a bug in aivsim";
}

static bool keep_last_call(const LastCall *last, Result *result) {
    for (int i = 0; i < last->depth; i++) {
        char *file = strdup(last->files[i]);
        AivSite site = {file, last->lines[i], i + 1 < last->depth ? AIV_SITE_CALLED : 0};
        if (!file || !ARRAY_PUSH(&result->sites, site)) {
            free(file);
            return false;
        }
    }
    return true;
}

static bool add_fault(const Worker *worker, const char *end, Result *result) {
    const Progress *progress = &worker->watch->progress;
    bool placed = progress->in_kernel;
    Fault fault = {.severity = SEVERITY_ERROR,
                   .kind = FAULT_KERNEL_CRASHED,
                   .core = placed ? progress->core : NOWHERE,
                   .block = placed ? progress->block : NOWHERE,
                   .tile = placed ? progress->tile : NOWHERE,
                   .pipe = placed ? AIV_S : NOWHERE,
                   .cycle = progress->cycle,
                   .site = result->sites.items,
                   .count = 1};
    const char *when = fault.site                  ? ", after the call on this line"
                       : placed && !progress->site ? ", before its first call"
                                                   : "";
    if (asprintf(&fault.message, "%s\nthe kernel %s%s\n%s", fault_headline(fault.kind), end, when,
                 advice_for(worker)) < 0)
        return false;
    if (ARRAY_PUSH(&result->outcome.faults, fault))
        return true;
    free(fault.message);
    return false;
}

static void blame_kernel(const Worker *worker, const char *end, Result *result) {
    spool_free(result->spool);
    result->spool = NULL;
    result->outcome.totals.cycles = worker->watch->progress.cycle;
    result->outcome.totals.instructions = worker->watch->progress.instructions;
    result->outcome.totals.has_values = !result->request.timing_only;
    result->worker_died = true;
    result->timed_out = worker->timed_out;
    result->status = RUN_FAULT;
    result->verdict = AIV_UNCHECKED;
    snprintf(result->verdict_reason, sizeof result->verdict_reason, "the kernel crashed");
    if (!keep_last_call(&worker->watch->last_call, result) || !add_fault(worker, end, result))
        error_memory(&result->error);
}

void crash_to_result(const Worker *worker, Result *result) {
    char end[128];
    AivError *error = &result->error;
    const HostActivity *host = &worker->watch->host;
    const char *name = result->request.target->name;
    if (!worker_describe_end(worker, end, sizeof end, error)) {
        size_t length = strlen(error->message);
        if (!result->request.timing_only)
            snprintf(error->message + length, sizeof error->message - length,
                     "; --timing-only needs less of both");
        return;
    }
    switch (worker->watch->stage) {
    case STAGE_KERNEL: blame_kernel(worker, end, result); break;
    case STAGE_TILING:
        result->host_crashed = !host->compiling;
        if (host->compiling)
            error_host(error, "the worker that compiled %s %s", name, end);
        else
            aiv_refuse(error, "the %.47s of %s %s", host->function, name, end);
        break;
    case STAGE_REFERENCE:
        aiv_refuse(error, "the reference of %s %s; --timing-only runs without it", name, end);
        break;
    default: error_host(error, "the worker that ran %s %s", name, end); break;
    }
}
