/* The time of a vector instruction, from its addresses and the chip's parameters.
 *
 * 910B: a pipeline. In a cycle each bank group reads one block and writes one, though not in the
 * same bank, where the write wins. A repeat is written a fixed lag after its last read. An
 * operation that takes several cycles a repeat reads a share of the blocks in each. The
 * instructions that the library puts around it come on top.
 *
 * 950: what sim/simd makes of the register loop that it stands for, which sets a mask, loads each
 * source, computes and stores. The compiler fuses calls with a count into one function, and into
 * one loop where the second takes the result of the first from its register. Every result is still
 * stored. A call with a mask and strides is never fused, and its repeats do not overlap.
 *
 * Conflicts between instructions, and with DMA, are left out. */
#pragma once

#include "sim/vector/layout.h"
#include "sim/vector/vector.h"

typedef struct VectorCost {
    VectorTime time;
    int64_t conflict_cycles; /* the part of the time that bank conflicts cause */
    int64_t same_function_cycles, same_loop_cycles; /* 950: when fused with the one before */
} VectorCost;

/* The operands must lie in UB. */
VectorCost vector_cost(const Chip *chip, const Instruction *in, const Geometry *geometry);

/* Which of its times the instruction takes, after those that the pipe has run. */
VectorTime vector_time(Exec *exec, const VectorCost *cost, const Geometry *geometry);

/* The 950's part of vector_cost(). */
VectorCost vector_loop_cost(const Chip *chip, const Instruction *in, const Geometry *geometry);
