/* What a call of a register function came to. A kernel makes the same few calls over and over, so
 * their time is worked out once, and a timing-only run repeats only their checks. */
#pragma once

#include "sim/exec/exec.h"
#include "sim/simd/operation.h"

enum { SUMMARY_EXTENTS = 12 };

/* Bytes of UB that one operation has touched, over any number of passes. */
typedef struct Extent {
    const SimdOp *op;
    int64_t start, end;
    int64_t reach;  /* as in UbAccess */
    int32_t buffer; /* likewise */
} Extent;

typedef struct SimdSummary {
    int64_t cycles, conflict_cycles;
    bool repeatable; /* no values, garbage or fault of its own, and `extents` has all it touched */
    int extent_count;
    Extent extents[SUMMARY_EXTENTS];
} SimdSummary;

void simd_summary_add(SimdSummary *summary, Extent extent);

/* Makes the accesses of a call of the function `name`. False, having done nothing, if the call has
 * to be run for that. */
bool simd_summary_repeat(const SimdSummary *summary, Exec *exec, const char *name);
