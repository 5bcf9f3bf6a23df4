/* What SIMD calls have come to, by their function and arguments. Only a call whose addresses and
 * branches follow from those alone is kept, so a summary is exact. */
#pragma once

#include "sim/vf/program.h"

enum { SUMMARY_EXTENTS = 12, MEMO_PLACES = 256 };

/* Bytes of UB that one operation has touched, over any number of passes. */
typedef struct Extent {
    const VfOp *op;
    int64_t start, end;
    int64_t reach; /* as in UbAccess */
} Extent;

typedef struct SimdSummary {
    int64_t cycles, conflict_cycles;
    bool repeatable; /* it has no values and no fault of its own, and `extents` is all that it
                        touched */
    int extent_count;
    Extent extents[SUMMARY_EXTENTS];
} SimdSummary;

typedef struct MemoPlace {
    const VfProgram *program;
    uint64_t arguments[MAX_CALL_ARGUMENTS];
    SimdSummary summary;
} MemoPlace;

typedef struct SimdMemo {
    MemoPlace places[MEMO_PLACES];
} SimdMemo;

void simd_summary_add(SimdSummary *summary, Extent extent);

/* NULL if it has none. */
const SimdSummary *simd_memo_find(const SimdMemo *memo, const CallOperands *call);
void simd_memo_keep(SimdMemo *memo, const CallOperands *call, const SimdSummary *summary);

/* Makes the accesses of the call exec->instruction from its summary. False, having done nothing, if
 * the call has to be run for that. */
bool simd_summary_repeat(const SimdSummary *summary, Exec *exec);
