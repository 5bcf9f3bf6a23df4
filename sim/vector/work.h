/* What the function of a vector instruction works with. A function computes values and does nothing
 * else: the checks, the time and the writing of its results follow from its row.
 *
 * Most go through the instruction a batch of repeats at a time, with each operand lined up:
 *
 *     for (Batch batch = {0}; batch_next(work, &batch);)
 *         memcpy(batch.out[0], batch.in[1], batch.count * size);
 *
 * They may compute the inactive lanes too, since only the active ones are kept. */
#pragma once

#include "sim/arithmetic/convert.h"
#include "sim/exec/exec.h"
#include "sim/vector/layout.h"

enum {
    BATCH_REPEATS = 8,
    BATCH_LANES = BATCH_REPEATS * REPEAT_BYTES,
    BATCH_BYTES = BATCH_REPEATS * REPEAT_BYTES /* of an operand that has one of the two types */
};

/* Scratch space for operands that are not contiguous in UB. */
typedef struct Lines {
    _Alignas(8) uint8_t in[MAX_VECTOR_OPERANDS][BATCH_REPEATS * MAX_OPERAND_BYTES];
    _Alignas(8) uint8_t out[MAX_VECTOR_OPERANDS][BATCH_REPEATS * MAX_OPERAND_BYTES];
} Lines;

/* What has been touched of an operand whose place depends on data. */
typedef struct Found {
    uint8_t *touched; /* a byte for each of UB; all 0 between instructions */
    int64_t start, end;
    int stray_bytes; /* if not 0, so many lay at `stray`, which is misaligned or outside UB */
    int64_t stray;
} Found;

typedef struct Work {
    const Chip *chip;
    const VectorRow *row;
    const Geometry *geometry;
    int64_t count; /* as written */
    uint64_t value;
    int mode;
    Overflow overflow;
    const uint8_t *ub; /* the values, even where the images hold marks */
    /* Images of UB: one for each source, and one for the results, in which bytes between theirs may
     * change too. With `feedback` all are one, and each repeat sees the results before it. */
    const uint8_t *from[MAX_VECTOR_OPERANDS];
    uint8_t *to;
    bool feedback;
    bool on_marks; /* the images hold marks of garbage, in which a scalar is 0 */
    VectorRegisters *registers;
    Lines *lines;
    Found *found; /* by role */
} Work;

typedef void VectorFunction(const Work *work);

/* By opcode, the functions of each file; NULL for those of the others. */
extern VectorFunction *const choosing_functions[];
extern VectorFunction *const fused_functions[];
extern VectorFunction *const lanewise_functions[];
extern VectorFunction *const moving_functions[];
extern VectorFunction *const quantising_functions[];
extern VectorFunction *const reducing_functions[];
extern VectorFunction *const sorting_functions[];

/* Some consecutive repeats, of one row. Lanes lie end to end, at any alignment. */
typedef struct Batch {
    int64_t first, repeats;
    int count; /* of lanes, up to the last that is active */
    const uint8_t *in[MAX_VECTOR_OPERANDS];
    uint8_t *out[MAX_VECTOR_OPERANDS];
} Batch;

/* Keeps the results of a batch, and moves on to the next. False after the last. A result that is
 * `still` or found is left to the function. */
bool batch_next(const Work *work, Batch *batch);

static inline bool batch_lane_active(const Work *work, const Batch *batch, int lane) {
    const Geometry *g = work->geometry;
    return (g->first == 0 && g->end == g->lanes && !g->gaps && lane < batch->count) ||
           geometry_lane_active(g, batch->first + lane / g->lanes, lane % g->lanes);
}

/* The scalar operand: the instruction's value, or the element that it has for one in `role`. */
uint64_t work_scalar(const Work *work, int role);

/* Copies the active lanes of a source, and gives every other lane of the batch's repeats `bits`. */
void batch_mask(const Work *work, const Batch *batch, int role, uint64_t bits, void *line);

/* Gives the address of some bytes of an operand that is found, which must be aligned to their
 * number, and records their use. False if they have strayed, and the function must then return. */
bool work_find_bytes(const Work *work, int role, int64_t offset, int bytes, int64_t *address);

static inline bool work_find(const Work *work, int role, int64_t offset, int64_t *address) {
    return work_find_bytes(work, role, offset, work->geometry->places[role].size, address);
}
