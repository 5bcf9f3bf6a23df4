/* Writes the tables of traces/schema/40-sweeps.sql, inside the caller's transaction. Two processes
 * may work on one sweep: the second to bring a point finds it there, and stores nothing. */
#pragma once

#include "analysis/sweep/sweep.h"

typedef struct PointKey {
    Point point;
    int64_t identity; /* of its request, and of how much trace it keeps */
} PointKey;

/* Finds or adds the sweep whose points have this identity, and sets sweep->id. */
bool record_sweep(Sweep *sweep, uint64_t identity, AivError *error);

/* Gives the point the run of an equal one, of any sweep, if there is one. */
bool record_reuse(const Sweep *sweep, const PointKey *key, bool *reused, AivError *error);

/* The result may be a refusal. */
bool record_point(const Sweep *sweep, const PointKey *key, const Result *result, AivError *error);

/* Under which a gain must last, to be robust. The first two are of the assumed parameters. */
typedef enum Condition {
    CONDITION_HALVED,
    CONDITION_DOUBLED,
    CONDITION_WARM,
    CONDITION_COLD,
    CONDITION_COUNT
} Condition;

/* A point's full run, and its speed-ups; 0 for one that is not known. */
bool record_check(const Sweep *sweep, Point point, const Result *result,
                  const double speedups[CONDITION_COUNT], AivError *error);
