/* The part of a run that an export or a report shows: some cores, over some time. */
#pragma once

#include "sim/chip/chip.h"
#include "traces/lookup.h"

typedef struct Filter {
    int64_t run_id;    /* or LATEST */
    const char *cores; /* "0-3,8"; NULL for all */
    double from_us;
    double to_us; /* INFINITY for the end of the run */
} Filter;

typedef struct Selection {
    int64_t run_id;
    int64_t clock_mhz;
    int64_t from_cycle, to_cycle;
    bool whole_time;
    char cores[MAX_CORES * sizeof "1023,"]; /* a JSON array */
} Selection;

/* Refuses a run or a core that is not there, and a time outside the run. */
bool selection_resolve(Store *store, const Filter *filter, Selection *selection, AivError *error);

/* Prepares SQL, and binds those of :run, :cores, :from, :to and :mhz that it has. */
sqlite3_stmt *selection_prepare(Store *store, const Selection *selection, const char *sql,
                                AivError *error);
