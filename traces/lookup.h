/* Finds the run or sweep that a reader was asked for, or says why it cannot be had. */
#pragma once

#include "traces/spool.h"
#include "traces/sql.h"

enum { LATEST = 0, ALL_CORES = -1 };

/* These check *id, and replace LATEST. */
bool lookup_run(Store *store, int64_t *id, AivError *error);
bool lookup_sweep(Store *store, int64_t *id, AivError *error);

/* Refuses a run that kept less than `needed`. `purpose` is what needs it: "the query stalls". */
bool lookup_trace(Store *store, int64_t run_id, TraceLevel needed, const char *purpose,
                  AivError *error);

/* Refuses a core that the run did not use. Takes ALL_CORES. */
bool lookup_core(Store *store, int64_t run_id, int64_t core, AivError *error);
