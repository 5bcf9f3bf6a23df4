/* Runs a piece of the user's host code so that a crash comes back with its line. It takes over
 * signals meanwhile, and so is for a worker process. */
#pragma once

#include "ascendc/folder/host_library.h"
#include "sim/host/job.h"

typedef struct Guarded {
    Job *job;
    const HostLibrary *host;
    const Clang *clang;
    const char *name; /* as in "the InferShape of Add" */
    void (*run)(void *context);
    void *context;
} Guarded;

/* Refuses if it crashed, or if it was still computing when the job's time was all but up. */
bool guard_run(const Guarded *guarded, AivError *error);
