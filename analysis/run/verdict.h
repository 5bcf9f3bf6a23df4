/* Reads a finished run's totals, and says what limits it. */
#pragma once

#include "analysis/run/result.h"

typedef enum Bottleneck {
    BOTTLENECK_NONE, /* the run did not finish, or launched nothing */
    BOTTLENECK_LAUNCH,
    BOTTLENECK_HBM,
    BOTTLENECK_L2,
    BOTTLENECK_ATOMICS,
    BOTTLENECK_IMBALANCE,
    BOTTLENECK_PIPE,
    BOTTLENECK_WAITING /* no pipe is busy for most of the time */
} Bottleneck;

/* Shares are from 0 to 1. */
typedef struct Verdict {
    Bottleneck bottleneck;
    AivPipe busiest_pipe;
    double pipe_shares[PIPE_COUNT]; /* busy, of the time for which working cores ran blocks */
    int64_t working_cores;          /* that had a block that was not idle */
    double gm_gbps, hbm_gbps;       /* achieved over the whole run */
    int64_t dirty_bytes;            /* written, and still in L2 at the end */
    char sentence[256];             /* the bottleneck and its evidence */
    char advice[256];               /* what to try; may be empty */
} Verdict;

Verdict verdict_of(const Result *result);
