/* A run's records on their way from the worker that simulates to the process that stores them. They
 * wait in a temporary file with no name, so memory stays flat, nothing is left behind, and the
 * database is locked only once the run is complete.
 *
 *     parent:  spool_new, fork ........................ wait, store_add_run, spool_free
 *     worker:             spool_sink, simulate, spool_finish
 *
 * One process may play both parts. A spool that was not finished holds nothing. */
#pragma once

#include "sim/core/simulate.h"

typedef enum TraceLevel { TRACE_NONE, TRACE_TILES, TRACE_INSTRUCTIONS } TraceLevel;

/* "none", "tiles" or "instructions" */
const char *trace_level_name(TraceLevel level);

#define DEFAULT_MAX_TRACE_ROWS INT64_C(20000000)

typedef struct Spool Spool;

/* The file is made in the folder of `database`. With more than `max_rows` instructions and waits
 * (0 for the default), the level drops to tiles; with more tiles and blocks than that, to none. */
Spool *spool_new(const char *database, TraceLevel level, int64_t max_rows, AivError *error);

/* Empties the spool, and gives the sink that fills it. */
Sink spool_sink(Spool *spool);

/* Call it while the launch is alive. If the level dropped, adds a note to the outcome. Fails if a
 * record could not be written, as on a full disk. */
bool spool_finish(Spool *spool, Outcome *outcome, AivError *error);

/* Takes NULL. */
void spool_free(Spool *spool);
