/* Runs the points of a grid and stores them. traces/schema/42-sweep-ranks.sql ranks them.
 *
 * A point whose request has the identity of a stored one is not simulated again, which is all there
 * is to resuming. */
#pragma once

#include "analysis/sweep/grid.h"

typedef struct Sweep {
    Grid *grid; /* with its points planned */
    Store *store;
    Workers workers;
    const char *command;
    const char *run_command;    /* "aivsim run", the target, and the options that are no axis */
    int64_t shard, shard_count; /* from 1 */
    bool fresh;
    const char *fail_on; /* "error", "warning" or NULL */
    double tie_pct;

    /* Set by sweep_run(), also if it fails. The counts leave out the operator's own tilings. */
    int64_t id;
    int64_t simulated, reused;
} Sweep;

/* Runs this shard's points, and each of their problems with the operator's own tiling. Then
 * confirms the leaders: see confirm.h. */
bool sweep_run(Sweep *sweep, AivError *error);

/* Whether a point of the grid belongs to this shard. */
bool sweep_owns(const Sweep *sweep, Point point);

/* Whether a stored sweep should give exit status 1: a problem has all its points and none is clean,
 * or a run has what its `fail_on` names. */
bool sweep_failed(Store *store, int64_t sweep_id, bool *failed, AivError *error);

/* Whether a point that was run in full, to confirm it, had nothing to be verified against. */
bool sweep_left_unverified(Store *store, int64_t sweep_id, bool *unverified, AivError *error);
