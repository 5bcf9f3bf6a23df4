/* What SIMD calls have come to, by their function and arguments. Only a call whose addresses and
 * branches follow from those alone is kept, so a summary is exact. */
#pragma once

#include "sim/simd/summary.h"
#include "sim/vf/profile.h"

enum { MEMO_PLACES = 256, MAX_MEMO_LINES = 4096 };

typedef struct MemoPlace {
    const VfProgram *program;
    SimdSummary summary;
    LineRecords lines; /* none unless a profile is wanted */
    uint64_t arguments[MAX_CALL_ARGUMENTS];
} MemoPlace;

typedef struct SimdMemo {
    bool has_lines; /* else freeing need not touch every place */
    MemoPlace places[MEMO_PLACES];
} SimdMemo;

/* NULL if it has none. */
const MemoPlace *simd_memo_find(const SimdMemo *memo, const CallOperands *call);
void simd_memo_keep(SimdMemo *memo, const CallOperands *call, const SimdSummary *summary,
                    const LineRecords *lines);
void simd_memo_free(SimdMemo *memo);
