/* Tensor-level vector operations: their checks, values and cost. */
#pragma once

#include "sim/exec/exec.h"

typedef struct VectorTime {
    int64_t busy_cycles;    /* until the pipe can start the next instruction */
    int64_t latency_cycles; /* until the result is in UB; at least busy_cycles */
} VectorTime;

/* What a run's cores share: scratch space, and costs already worked out. NULL without memory. */
typedef struct VectorShared VectorShared;
VectorShared *vector_shared_new(const Chip *chip);
void vector_shared_free(VectorShared *shared);

/* Checks and executes exec->instruction. The time does not depend on values. */
VectorTime vector_execute(VectorShared *shared, Exec *exec);

/* Gives the span of each operand, and returns how many there are. The instruction is marked, so
 * that executing it works none of this out again. */
int vector_footprint(VectorShared *shared, Instruction *in, UbSpan spans[MAX_VECTOR_OPERANDS]);
