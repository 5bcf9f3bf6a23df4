/* From a row that names its own target and options to a request. */
#pragma once

#include "analysis/validate/board_runs.h"
#include "toolchain/cache.h"

/* Starts zeroed. Rows that name a target with the same build options share it. */
typedef struct RowTargets {
    ARRAY(struct RowTarget *) targets;
    ARRAY(char *) texts; /* which requests borrow */
    CacheEntry board_kernels;
} RowTargets;

/* A timing-only request, which lasts as long as `targets`. */
bool row_target_request(RowTargets *targets, const BoardRun *run, Request *request,
                        AivError *error);

/* Sets what a row's options say, other than those that shape a build. */
bool row_options_apply(RowTargets *targets, const BoardRun *run, Request *request, AivError *error);

/* Without Clang, drops the rows of the built-in Ascend C, says why, and returns how many. */
size_t row_targets_drop_uncompilable(BoardRuns *runs, AivError *why);

void row_targets_close(RowTargets *targets);
