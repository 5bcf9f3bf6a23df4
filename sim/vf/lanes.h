/* What each lane-wise operation computes, on many lanes at once.
 *
 * No operation traps, so lanes that are inactive are computed too, whatever they hold. Floats are
 * worked out in double and rounded once. The device's own approximations are not modelled. */
#pragma once

#include "sim/vf/program.h"

/* An operand, in blocks of WARP_THREADS lanes. With a step of 0, one block serves for all. */
typedef struct Source {
    const uint64_t *lanes;
    ptrdiff_t step;
} Source;

/* `count` is a multiple of WARP_THREADS. `out` may be an operand's lanes, unless its step is 0. */
void lanes_compute(const VfOp *op, uint64_t *out, const Source *operands, int count);

uint64_t scalar_compute(const VfOp *op, uint64_t a, uint64_t b, uint64_t c);

/* Between lanes and elements that lie end to end in memory, at any alignment. */
void lanes_unpack(VfType type, uint64_t *lanes, const void *elements, int count);
void lanes_pack(VfType type, void *elements, const uint64_t *lanes, int count);

void lanes_fill(uint64_t *lanes, uint64_t bits, int count);

/* The part of lanes_compute() that does arithmetic on floats, and casts from or to them. */
void floats_compute(const VfOp *op, uint64_t *out, const Source *operands, int count);
