/* A program's lane-wise operations, on many lanes at once. All that is arithmetic is done by
 * sim/arithmetic. */
#pragma once

#include "sim/arithmetic/arithmetic.h"
#include "sim/vf/program.h"

/* `count` is a multiple of WARP_THREADS. `out` may be an operand's lanes, unless its step is 0. */
void lanes_compute(const VfOp *op, uint64_t *out, const Source *operands, int count);

uint64_t scalar_compute(const VfOp *op, uint64_t a, uint64_t b, uint64_t c);

/* Between lanes and elements that lie end to end in memory, at any alignment. */
void lanes_unpack(VfType type, uint64_t *lanes, const void *elements, int count);
void lanes_pack(VfType type, void *elements, const uint64_t *lanes, int count);

void lanes_fill(uint64_t *lanes, uint64_t bits, int count);
