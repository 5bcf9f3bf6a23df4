/* From a request to a launch, in a worker: opens the inputs, and runs the operator's tiling or sets
 * up the stream. What it takes lasts until the worker ends. */
#pragma once

#include "analysis/run/result.h"
#include "analysis/run/worker.h"
#include "sim/data/tensor_file.h"

typedef struct Prepared {
    TensorFile files[AIV_MAX_TENSORS];
    char *record; /* of --tiling */
    Job *job;     /* NULL for a stream */
    Launch *launch;
} Prepared;

/* Fills in the result's setup, tiling and record. Refuses a run too large for the host's memory. */
bool prepare(Prepared *prepared, Result *result, Watch *watch, AivError *error);
