/* What a worker does with a request: the tiling, the simulation, the check and the output files. */
#pragma once

#include "analysis/run/result.h"
#include "analysis/run/worker.h"
#include "sim/base/output_file.h"

/* The files that a worker fills are its parent's, so that however the worker ends, none is left
 * half written, and one that cannot be written is found before the simulation. */
typedef struct Assignment {
    Result result;       /* the parent sets its request */
    OutputFile *outputs; /* one for each of the request's tensors, though most are not open */
    int output_count;
} Assignment;

/* In the parent, before the fork: opens the spool and the output files. */
bool assignment_open(Assignment *work, AivError *error);

/* In the worker: fills in the result of an Assignment, and sends it. */
Work execute_request;

/* In the parent: puts in place the output files that were written, or sets the result's error. */
void assignment_commit(Assignment *work);

void assignment_free(Assignment *work);
