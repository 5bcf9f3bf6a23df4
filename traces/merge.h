/* Adds one database's runs, sweeps and cases to another.
 *
 * Runs get new ids, in their old order. One that is there already, from an earlier merge or because
 * one file is a copy of the other, is not added again. Shards of a sweep become one sweep. */
#pragma once

#include "traces/sql.h"

typedef struct MergeCounts {
    int64_t added_runs, known_runs;
} MergeCounts;

/* Refuses a file that is missing, not ours, or the store's own at `store_path`. */
bool merge_check_source(const char *path, const char *store_path, AivError *error);

/* Takes all of a checked source or nothing, and leaves it as it was. The sweeps that it holds
 * become the store's most recent. */
bool merge_source(Store *store, const char *path, MergeCounts *counts, AivError *error);
