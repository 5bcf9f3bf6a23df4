/* Turns the register operations of a SIMD program into those of sim/simd. A value of the program
 * takes as many registers in a row as the lanes of its widest type need, and a `vec bool` is a
 * mask.
 */
#pragma once

#include "sim/vf/program.h"

typedef struct LoweredOp {
    SimdOp op;
    uint16_t address, value; /* the program's registers that hold these scalars */
    int16_t root;            /* the parameter whose buffer it must stay in; or -1 */
} LoweredOp;

typedef struct SimdLowered {
    int register_count;
    ARRAY(LoweredOp) ops;
    uint32_t starts[]; /* for each of the program's operations, and one more */
} SimdLowered;

/* Whether the operation is one for the register unit. */
static inline bool simd_is_lowered(const VfOp *op) {
    return op->vec || !vf_is_lanewise(op->code);
}

/* Sets program->lowered. */
bool simd_lower(VfProgram *program, AivError *error);
void simd_lowered_free(SimdLowered *lowered);
