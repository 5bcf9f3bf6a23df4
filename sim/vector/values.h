/* The values of a vector instruction. Its operands are lined up a batch of repeats at a time, and
 * the arithmetic (arithmetic.h) runs over whole batches, inactive lanes included. */
#pragma once

#include "sim/vector/arithmetic.h"
#include "sim/vector/layout.h"

/* Scratch space for operands that are not contiguous in UB. */
typedef struct Batch {
    _Alignas(8) uint8_t operands[ROLE_COUNT][BATCH_BYTES];
    _Alignas(8) uint8_t results[BATCH_BYTES];
} Batch;

/* Reads from one image of UB and writes to another, in which bytes between those of dst may change
 * too. If the two are the same, only dst changes, and each repeat sees the results before it. */
void vector_values(const Instruction *in, const Geometry *geometry, const uint8_t *from,
                   uint8_t *to, Batch *batch);
