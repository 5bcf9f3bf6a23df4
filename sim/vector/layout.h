/* Where the operands of a vector instruction lie in UB.
 *
 * A repeat has 256 bytes' worth of lanes of the instruction's widest type. Instruction.dtype is the
 * type of dst, except in a compare, where it is that of a and b. `count` and `mask` speak of lanes.
 * Strides are bytes from start to start, and an operand is laid out in one of these ways:
 *
 *   layout    operands                 lane i of repeat r is at
 *   LANES     all but those below      r * repeat_stride + n / 32 * block_stride + n % 32, where n
 *                                      is i * size. A cast's narrow side so uses only some blocks.
 *   BITS      compare's dst; choice    bit r * lanes + i. No strides.
 *   RESULTS   dst of a reduction       r * repeat_stride; for block_reduce_*, the eight results of
 *                                      a repeat lie end to end from there. No block stride.
 *   SEEDS     broadcast's a            element 8 * r + the lane's block. No strides.
 *
 * A stride that an operand does not have is ignored. */
#pragma once

#include "sim/isa/instruction.h"

typedef enum VectorRole { ROLE_DST, ROLE_A, ROLE_B, ROLE_CHOICE, ROLE_COUNT } VectorRole;

typedef enum Layout {
    LAYOUT_ABSENT,
    LAYOUT_LANES,
    LAYOUT_BITS,
    LAYOUT_RESULTS,
    LAYOUT_SEEDS
} Layout;

enum { REPEAT_BLOCKS = REPEAT_BYTES / UB_BLOCK_BYTES, MAX_MASK_LANES = 128 };

/* All of these need only the opcode, the dtype and a cast's `from`. */

Layout vector_layout(const Instruction *in, VectorRole role);

/* The lanes of a repeat. One-byte types have 256, and a bit of the mask then stands for two. */
int vector_lanes(const Instruction *in);

/* The strides at which the operand is contiguous. `at` is zero. */
VectorOperand vector_default_strides(const Instruction *in, VectorRole role);

/* The mask of the first `lanes` lanes of a repeat, clamped. An odd number of one-byte lanes is
 * rounded up. */
void vector_lane_mask(const Instruction *in, int64_t lanes, uint64_t mask[2]);
