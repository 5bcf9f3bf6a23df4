/* The time of a vector instruction, from its addresses and the chip's parameters.
 *
 * 910B: a pipeline. In a cycle each bank group reads one block and writes one, though not in the
 * same bank, where the write wins. A repeat is written a fixed lag after its last read. An
 * operation that takes several cycles a repeat reads a share of the blocks in each.
 *
 * 950: what sim/simd makes of the register loop that it stands for, which sets a mask, loads each
 * source, computes and stores. Calls are never fused.
 *
 * Conflicts between instructions, and with DMA, are left out. */
#pragma once

#include "sim/vector/layout.h"
#include "sim/vector/vector.h"

typedef struct VectorCost {
    VectorTime time;
    int64_t conflict_cycles; /* the part of the time that bank conflicts cause */
} VectorCost;

/* The operands must lie in UB. */
VectorCost vector_cost(const Chip *chip, const Instruction *in, const Geometry *geometry);

/* The 950's part of that. */
VectorCost vector_loop_cost(const Chip *chip, const Instruction *in, const Geometry *geometry);
