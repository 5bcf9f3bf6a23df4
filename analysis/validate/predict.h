/* Simulates the rows of a table of board runs, timing only, on all processors. */
#pragma once

#include "analysis/run/pool.h"
#include "analysis/validate/families.h"

typedef struct Predictor {
    int jobs;               /* 0 for one on each processor */
    const Monitor *monitor; /* or NULL */
    void *context;
    /* Optional. May change the request of the row at `index`. */
    bool (*adjust)(void *context, size_t index, Request *request, AivError *error);
    const bool *wanted; /* of each row; NULL for all */
    Families *families; /* to keep the targets open for another call; or NULL */
} Predictor;

/* Gives each run its predicted times, or else its problem: a refusal, or an error of its kernel.
 * A race does not count as one, since it stops nothing. False if `adjust` or the host fails. */
bool predict_rows(BoardRun *runs, size_t count, const Predictor *predictor, AivError *error);
