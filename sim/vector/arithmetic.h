/* What each vector operation computes, on lanes that lie end to end.
 *
 * Floats follow IEEE 754, with subnormals, and round to nearest. Every NaN that arithmetic gives
 * has one bit pattern, while moves, selects, abs and neg keep a payload. Max and min pass a NaN on.
 * exp, ln, rsqrt and multiply-add are worked out in double. A reduction combines neighbours in
 * pairs, 16-bit floats as float32. The device's own approximations are not modelled.
 *
 * Integers wrap, a division by zero gives all ones, and a shift may push out every bit. */
#pragma once

#include "sim/vector/layout.h"

enum { BATCH_BYTES = 8 * REPEAT_BYTES };

/* At most BATCH_BYTES of each, at any alignment. The results overlap no source. */
typedef struct Lanes {
    void *results;
    const void *sources[ROLE_COUNT]; /* NULL where the operation has none */
    int count;
} Lanes;

/* Any operation but a reduction. */
void compute_lanes(const Instruction *in, const Lanes *given);

/* Combines each 2^shift lanes into one result. */
void reduce_lanes(const Instruction *in, void *results, const void *source, int count, int shift);

/* The bits of the element that changes no result of the reduction. */
uint64_t reduction_identity(const Instruction *in);

void fill_lanes(void *lanes, uint64_t bits, int size, int count);
