/* What SIMD calls have come to, by their function and arguments. Only a call whose addresses and
 * branches follow from those alone is kept, so a summary is exact. */
#pragma once

#include "sim/simd/summary.h"
#include "sim/vf/program.h"

enum { MEMO_PLACES = 256 };

typedef struct MemoPlace {
    const VfProgram *program;
    SimdSummary summary;
    uint64_t arguments[MAX_CALL_ARGUMENTS];
} MemoPlace;

typedef struct SimdMemo {
    MemoPlace places[MEMO_PLACES];
} SimdMemo;

/* NULL if it has none. */
const SimdSummary *simd_memo_find(const SimdMemo *memo, const CallOperands *call);
void simd_memo_keep(SimdMemo *memo, const CallOperands *call, const SimdSummary *summary);
