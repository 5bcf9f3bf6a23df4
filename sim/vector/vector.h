/* Tensor-level vector operations: their checks, values and cost. */
#pragma once

#include "sim/exec/exec.h"

typedef struct VectorTime {
    int64_t busy_cycles;    /* until the pipe can start the next instruction */
    int64_t latency_cycles; /* until the result is in UB; at least busy_cycles */
} VectorTime;

/* On 910B a call sets the mask. One with a count first switches it to counting, and afterwards
 * undoes both. Each of those writes takes time on the scalar pipe, and on V. */
static inline int vector_mask_writes(const Instruction *in) {
    if (!instruction_is_vector(in) || in->opcode == OP_COPY_UB)
        return 0;
    return in->vector.count == BY_REPEATS ? 1 : 4;
}

/* Given each instruction of a block in turn, tells those that a compiler can fuse with the one
 * before, or on 910B let share its mask: both are calls with a count, and no branch, copy or signal
 * lies between them. */
static inline bool vector_fuses(bool *fusing, const Instruction *in) {
    bool before = *fusing;
    switch (in->opcode) {
    case OP_BUFFER: return false;
    case OP_SCALAR: *fusing &= in->scalar.counts[SCALAR_BRANCH] == 0; return false;
    case OP_BARRIER: *fusing &= in->sync.on == AIV_V; return false;
    default:
        *fusing = instruction_is_vector(in) && in->vector.count != BY_REPEATS &&
                  in->opcode != OP_COPY_UB && vector_row(in)->cost != COST_SORT;
        return before && *fusing;
    }
}

/* What a run's cores share: scratch space, and costs already worked out. NULL without memory. */
typedef struct VectorShared VectorShared;
VectorShared *vector_shared_new(const Chip *chip);
void vector_shared_free(VectorShared *shared);

/* Checks and executes exec->instruction. The time does not depend on values. */
VectorTime vector_execute(VectorShared *shared, Exec *exec);

/* Makes each operand contiguous, at address 0, by the opcode and the two types. */
void vector_set_default_strides(VectorShared *shared, Instruction *in);

/* Gives the span of each operand, and returns how many there are. The instruction is marked, so
 * that executing it works none of this out again. */
int vector_footprint(VectorShared *shared, Instruction *in, UbSpan spans[MAX_VECTOR_OPERANDS]);
