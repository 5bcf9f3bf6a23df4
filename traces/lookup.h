/* Finds the run or sweep that a reader was asked for, or says why it cannot be had. */
#pragma once

#include "traces/spool.h"
#include "traces/sql.h"

enum { LATEST = 0, ALL_CORES = -1 };

/* These check *id, and replace LATEST. */
bool lookup_run(Store *store, int64_t *id, AivError *error);
bool lookup_sweep(Store *store, int64_t *id, AivError *error);

/* The latest sweep, unless a run has been stored since; in that case *id is left alone. */
bool lookup_sweep_if_latest(Store *store, int64_t *id, AivError *error);

/* How much of its trace a run kept. */
bool lookup_trace_level(Store *store, int64_t run_id, TraceLevel *level, AivError *error);

/* Refuses a run that kept less than `needed`. `purpose` is what needs it: "the query stalls". */
bool lookup_trace(Store *store, int64_t run_id, TraceLevel needed, const char *purpose,
                  AivError *error);

/* Refuses a core that the run did not use. Takes ALL_CORES. */
bool lookup_core(Store *store, int64_t run_id, int64_t core, AivError *error);
