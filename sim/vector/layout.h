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

/* ---- The same, worked out for one instruction ---- */

/* Every layout follows the rule for LANES, with n = (i >> shift) * size. */
typedef struct Place {
    Layout layout;
    UbAddress at;
    int32_t block_stride, repeat_stride;
    int size;  /* bytes of an element */
    int shift; /* an element serves 2^shift lanes */
} Place;

typedef struct Geometry {
    int64_t repeats; /* 0 if no lane is active */
    int lanes;
    int first, end; /* a repeat's active lanes lie between these, */
    int last_end;   /* but the last repeat's end here */
    bool gaps;      /* not all of them are active: see `mask` */
    unsigned __int128 mask;
    Place places[ROLE_COUNT];
} Geometry;

void vector_geometry(const Instruction *in, Geometry *geometry);

/* "dst", "a", "b" or "choice" */
const char *vector_role_name(VectorRole role);

/* The roles from this one on are read. A multiply-add reads dst too. */
static inline VectorRole vector_first_source(const Instruction *in) {
    return instruction_info(in)->cost == COST_MULTIPLY_ADD ? ROLE_DST : ROLE_A;
}

/* How much of an operand's repeat, with its blocks end to end, serves the lanes below `end`. */
static inline int place_bytes(const Place *place, int end) {
    return (((end - 1) >> place->shift) + 1) * place->size;
}

static inline int geometry_end(const Geometry *geometry, int64_t repeat) {
    return repeat == geometry->repeats - 1 ? geometry->last_end : geometry->end;
}

/* For an operand that is present, in an instruction that has repeats. */
UbSpan geometry_span(const Geometry *geometry, VectorRole role);

/* Contiguous bytes of an operand. */
typedef struct Piece {
    int64_t address;
    int offset; /* within the repeat, with its blocks end to end */
    int bytes;
} Piece;

enum { MAX_PIECES = MAX_MASK_LANES / 2 + REPEAT_BLOCKS };

/* Gives exactly what one repeat touches of an operand, and returns the number of pieces. */
int geometry_pieces(const Geometry *geometry, VectorRole role, int64_t repeat,
                    Piece pieces[MAX_PIECES]);

bool geometry_lane_active(const Geometry *geometry, int64_t repeat, int lane);
