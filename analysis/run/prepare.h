/* From a request to a launch, in a worker: opens the inputs, and runs the operator's tiling or sets
 * up the stream. What it takes lasts until the worker ends. */
#pragma once

#include "analysis/run/result.h"
#include "analysis/run/worker.h"

/* A tensor of the target, and where it is in the launch. */
typedef struct Placed {
    TensorPlace place;
    int tensor;
} Placed;

typedef struct Prepared {
    Job *job; /* NULL for a stream */
    Launch *launch;
    ARRAY(Placed) sides[2];  /* the inputs and the outputs, by Side */
    AivError remake_failure; /* why a folder's golden did not make the inputs that it wanted to */
} Prepared;

/* Fills in the result's setup, tiling and record. Refuses a run too large for the host's memory. */
bool prepare_run(Prepared *prepared, Result *result, Watch *watch, AivError *error);

/* A tensor's index in the launch; or -1. */
int prepared_tensor(const Prepared *prepared, TensorPlace place);
