/* A SIMD call in progress. Its scalars count, address and branch in every run; without values, only
 * those registers are computed that reach an address or a mask.
 *
 * A kernel makes the same few calls over and over, so a call's time is worked out once for each set
 * of arguments, and a timing-only run repeats only its checks.
 *
 * Left out: the limit of 32 registers, and the wrong data that a device gives for a missing prime,
 * flush or barrier. Those are reported, and the data is right. */
#pragma once

#include "sim/vf/call.h"
#include "sim/vf/simd_cost.h"
#include "sim/vf/simd_memo.h"
#include "sim/vf/spin.h"

enum { UNALIGNED_STREAMS = 4, WATCHED_STORES = 8 };

/* Where a run of unaligned loads or stores has got to. */
typedef struct Stream {
    const VfOp *op;
    int64_t address;
} Stream;

typedef struct Streams {
    Stream items[UNALIGNED_STREAMS];
    int count;
} Streams;

typedef struct SimdCall {
    Exec *exec;
    const CallOperands *operands;
    const VfProgram *program;
    Culprit culprit;
    Registers registers;
    int next; /* operation */
    int64_t executed;
    SpinWatch watch;
    bool timed;
    SimdCost cost;
    SimdSummary summary;
    Streams primed, unflushed;
    Extent stores[WATCHED_STORES]; /* the latest since the last barrier */
    int store_count;
} SimdCall;

/* As vf_step(). `call` starts as zeros, and may be used again for another call. `known` is what the
 * memo has for it, or NULL. */
bool simd_step(SimdCall *call, SimdMemo *memo, const SimdSummary *known, Exec *exec, bool resume,
               int64_t *until);
void simd_free(SimdCall *call);

/* A load, a store or a prime. Returns the cycles that it holds UB's banks for, if the call is
 * timed. */
int simd_access(SimdCall *call, const VfOp *op);

/* Reports unaligned stores that were never flushed. */
void simd_check_flushed(SimdCall *call);
