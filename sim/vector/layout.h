/* Where the operands of a vector instruction lie in UB.
 *
 * A repeat has 256 bytes' worth of lanes of the widest type that has an element for each. `count`
 * and `mask` speak of lanes. Strides are bytes from start to start, and by its row an operand is
 * laid out in one of these ways:
 *
 *   layout      lane i of repeat r is at r * repeat_stride, plus
 *   LANES       n / 32 * block_stride + n % 32, where n is i * size. A cast's narrow side so uses
 *               only some blocks.
 *   BITS        i bits
 *   PER_...     the size of an element for each pair, block or repeat before the lane's
 *
 * With `rows`, the repeat stride leads from row to row, and the repeats of a row follow each other
 * as their blocks do. A stride that an operand does not have is ignored. An operand's role is its
 * index in the row. */
#pragma once

#include "sim/isa/instruction.h"

enum {
    REPEAT_BLOCKS = REPEAT_BYTES / UB_BLOCK_BYTES,
    MAX_MASK_LANES = 128,
    MAX_OPERAND_BYTES = REPEAT_BYTES * sizeof(uint32_t) /* of a repeat: an offset for each byte */
};

/* All of these need only the opcode and the two types. */

/* The lanes of a repeat. One-byte types have 256, and a bit of the mask then stands for two. */
int vector_lanes(const Instruction *in);

/* The strides at which the operand is contiguous. `at` is zero. */
VectorOperand vector_default_strides(const Instruction *in, int role);

/* The bytes that Ascend C counts an operand's repeat stride in. */
int vector_stride_unit(const Instruction *in, int role);

/* The mask of the first `lanes` lanes of a repeat, clamped. An odd number of one-byte lanes is
 * rounded up. */
void vector_lane_mask(const Instruction *in, int64_t lanes, uint64_t mask[2]);

/* The type of the scalar operand. */
AivDtype vector_value_dtype(const Instruction *in);

/* ---- The same, worked out for one instruction ---- */

/* Every layout follows the rule for LANES, with n = (i >> shift) * size. */
typedef struct Place {
    OperandLayout layout;
    bool reads, writes;
    bool whole; /* it covers every lane of a repeat, active or not */
    UbAddress at;
    int32_t block_stride, repeat_stride;
    int64_t step; /* from one repeat of a row to the next */
    int size;     /* bytes of an element */
    int shift;    /* an element serves 2^shift lanes */
    int alignment;
} Place;

/* The instruction as the chip does it, which is not always as it is written. */
typedef struct Geometry {
    int64_t repeats;     /* in all; 0 if no lane is active */
    int64_t row_repeats; /* without rows, that is all of them */
    int lanes;
    int first, end; /* a repeat's active lanes lie between these, */
    int last_end;   /* but those of a row's last repeat end here */
    bool gaps;      /* not all of them are active: see `mask` */
    AivDtype dtype, from;
    unsigned __int128 mask;
    Place places[MAX_VECTOR_OPERANDS];
} Geometry;

void vector_geometry(AivArch arch, const Instruction *in, Geometry *geometry);

/* True if the geometry says what the operand touches. */
static inline bool place_is_known(const Place *place) {
    return place->layout != LAYOUT_ABSENT && place->layout != LAYOUT_FOUND;
}

/* How much of an operand's repeat, with its blocks end to end, serves the lanes below `end`. */
static inline int place_bytes(const Place *place, int end) {
    return (((end - 1) >> place->shift) + 1) * place->size;
}

static inline int64_t geometry_repeat_in_row(const Geometry *geometry, int64_t repeat) {
    return repeat < geometry->row_repeats ? repeat : repeat % geometry->row_repeats;
}

static inline int geometry_end(const Geometry *geometry, int64_t repeat) {
    return geometry_repeat_in_row(geometry, repeat) == geometry->row_repeats - 1
               ? geometry->last_end
               : geometry->end;
}

/* The address of an operand's lane 0 in a repeat. */
static inline int64_t geometry_start(const Geometry *geometry, const Place *place, int64_t repeat) {
    int64_t row = repeat < geometry->row_repeats ? 0 : repeat / geometry->row_repeats;
    return place->at.address + row * place->repeat_stride +
           (repeat - row * geometry->row_repeats) * place->step;
}

/* The address of the element that serves a lane. */
int64_t geometry_address(const Geometry *geometry, const Place *place, int64_t repeat, int lane);

/* For an operand whose place is known, in an instruction that has repeats. */
UbSpan geometry_span(const Geometry *geometry, int role);

/* Contiguous bytes of an operand. */
typedef struct Piece {
    int64_t address;
    int offset; /* within the repeat, with its blocks end to end */
    int bytes;
} Piece;

enum { MAX_PIECES = MAX_MASK_LANES / 2 + REPEAT_BLOCKS };

/* Gives exactly what one repeat touches of an operand, and returns the number of pieces. */
int geometry_pieces(const Geometry *geometry, int role, int64_t repeat, Piece pieces[MAX_PIECES]);

/* A misaligned block lies in two. */
enum { MAX_BLOCKS_TOUCHED = MAX_OPERAND_BYTES / UB_BLOCK_BYTES + 1 };

/* Gives the address of each different block that a repeat touches, and returns how many. */
int geometry_blocks(const Geometry *geometry, int role, int64_t repeat,
                    int64_t blocks[MAX_BLOCKS_TOUCHED]);

bool geometry_lane_active(const Geometry *geometry, int64_t repeat, int lane);
