/* A SIMD call in progress. Its register operations go to sim/simd, from a tape or from a program of
 * the dialect, whose scalars count, address and branch here. */
#pragma once

#include "sim/simd/tape.h"
#include "sim/vf/call.h"
#include "sim/vf/simd_memo.h"
#include "sim/vf/spin.h"

typedef struct SimdCall {
    Exec *exec;
    const CallOperands *operands;
    const VfProgram *program;
    int64_t start_cycle, executed;
    SimdUnit unit;
    TapePlayer player;
    Registers scalars;
    int next; /* operation */
    SpinWatch watch;
    RegisterProfile profile; /* of this step */
} SimdCall;

/* As vf_step(). `call` starts as zeros, and may be used again for another call. `known` is what the
 * memo has for it, or NULL. */
bool simd_step(SimdCall *call, SimdMemo *memo, const MemoPlace *known, Exec *exec, bool resume,
               int64_t *until);
void simd_free(SimdCall *call);
