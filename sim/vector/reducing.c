/* The functions of sim/isa/vector/reducing.def. */
#include "sim/vector/work.h"

#include <math.h>

#include "sim/arithmetic/convert.h"
#include "sim/data/dtype.h"

enum { DST, A };

static Calculation calculation_of(const Work *work) {
    return (Calculation){work->row->arithmetic, work->geometry->dtype};
}

static uint64_t element_at(const uint8_t *line, int size, int index) {
    uint64_t bits = 0;
    memcpy(&bits, line + index * size, (size_t)size);
    return bits;
}

/* Leaves a result for each 2^levels lanes of the batch at the start of `line`. An inactive lane of
 * a sum is +0. */
static void fold_batch(const Work *work, const Batch *batch, int levels, uint8_t *line) {
    const Geometry *g = work->geometry;
    Calculation how = calculation_of(work);
    uint64_t identity = how.operation == ARITHMETIC_ADD ? 0 : arithmetic_identity(how);
    int count = (int)batch->repeats * g->lanes;
    if (g->from == g->dtype) {
        batch_mask(work, batch, A, identity, line);
    } else {
        _Alignas(32) uint8_t narrow[BATCH_BYTES];
        batch_mask(work, batch, A, identity, narrow);
        convert_elements((Conversion){g->dtype, g->from}, line, narrow, count);
    }
    arithmetic_fold(how, line, count, levels);
}

static void reduce(const Work *work) {
    const Place *dst = &work->geometry->places[DST];
    _Alignas(32) uint8_t line[2 * BATCH_BYTES];
    for (Batch batch = {0}; batch_next(work, &batch);) {
        fold_batch(work, &batch, dst->shift, line);
        memcpy(batch.out[DST], line,
               (size_t)place_bytes(dst, (int)batch.repeats * work->geometry->lanes));
        /* The last step of a sum of all is one such repeat. */
        if (work->row->arithmetic == ARITHMETIC_ADD && dst->layout == LAYOUT_PER_REPEAT &&
            work->chip->arch == AIV_ARCH_950)
            work->registers->results[AIV_RESULT_SUM] = element_at(line, dst->size, 0);
    }
}

typedef struct Extreme {
    uint64_t bits, index;
} Extreme;

/* Gives the extreme of each repeat of the batch, with its first lane. */
static void find_extremes(const Work *work, const Batch *batch, Extreme *extremes) {
    const Geometry *g = work->geometry;
    int size = g->places[A].size;
    _Alignas(32) uint8_t line[BATCH_BYTES];
    fold_batch(work, batch, __builtin_ctz(g->lanes), line);
    for (int r = 0; r < batch->repeats; r++) {
        uint64_t best = element_at(line, size, r);
        bool is_nan = isnan(dtype_bits_to_double(g->dtype, best));
        int lane = 0;
        for (; lane < g->lanes - 1; lane++) {
            if (!batch_lane_active(work, batch, r * g->lanes + lane))
                continue;
            uint64_t bits = element_at(batch->in[A], size, r * g->lanes + lane);
            if (is_nan ? isnan(dtype_bits_to_double(g->dtype, bits)) : bits == best)
                break;
        }
        extremes[r] = (Extreme){best, (uint64_t)lane};
    }
}

/* As much of it as dst has room for: the value, the index, or both. */
static void put_extreme(const Work *work, uint8_t *out, Extreme extreme) {
    size_t size = (size_t)work->geometry->places[A].size;
    switch ((OperandType)work->row->operands[DST].type) {
    case TYPE_INDEX: memcpy(out, &extreme.index, sizeof(uint32_t)); break;
    case TYPE_PAIR:
        memcpy(out + size * (work->mode != 0), &extreme.bits, size);
        memcpy(out + size * (work->mode == 0), &extreme.index, size);
        break;
    default: memcpy(out, &extreme.bits, size);
    }
}

static uint64_t combine(const Work *work, uint64_t a, uint64_t b) {
    uint64_t result = 0;
    arithmetic_compute(calculation_of(work), &result, &a, &b, NULL, 1);
    return result;
}

/* Keeps in `total` the extreme of all repeats so far, with its lane counted from the first. */
static void add_extreme(const Work *work, int64_t repeat, Extreme next, Extreme *total) {
    if (repeat == 0 || combine(work, total->bits, next.bits) != total->bits)
        *total = (Extreme){next.bits, (uint64_t)(repeat * work->geometry->lanes) + next.index};
}

static void reduce_indexed(const Work *work) {
    Extreme total = {0}, extremes[BATCH_REPEATS];
    for (Batch batch = {0}; batch_next(work, &batch);) {
        find_extremes(work, &batch, extremes);
        for (int r = 0; r < batch.repeats; r++) {
            put_extreme(work, batch.out[DST] + r * work->geometry->places[DST].size, extremes[r]);
            add_extreme(work, batch.first + r, extremes[r], &total);
        }
    }
    work->registers->results[AIV_RESULT_EXTREME] = total.index << 32 | total.bits;
}

static uint8_t *total_place(const Work *work) {
    return work->to + work->geometry->places[DST].at.address;
}

static void total_extreme(const Work *work) {
    Extreme total = {0}, extremes[BATCH_REPEATS];
    for (Batch batch = {0}; batch_next(work, &batch);) {
        find_extremes(work, &batch, extremes);
        for (int r = 0; r < batch.repeats; r++)
            add_extreme(work, batch.first + r, extremes[r], &total);
    }
    put_extreme(work, total_place(work), total);
}

static void total_sum(const Work *work) {
    const Geometry *g = work->geometry;
    Calculation how = calculation_of(work);
    int size = g->places[A].size, all_levels = __builtin_ctz(g->lanes);
    /* Each repeat is folded either before it is added to the others, or after. */
    int levels = work->mode == 0 ? all_levels : 0, width = g->lanes >> levels;
    _Alignas(32) uint8_t line[BATCH_BYTES], sums[REPEAT_BYTES] = {0};
    for (Batch batch = {0}; batch_next(work, &batch);) {
        fold_batch(work, &batch, levels, line);
        for (int r = 0; r < batch.repeats; r++)
            arithmetic_compute(how, sums, sums, line + r * width * size, NULL, width);
    }
    arithmetic_fold(how, sums, width, all_levels - levels);
    memcpy(total_place(work), sums, (size_t)size);
    work->registers->results[AIV_RESULT_SUM] = element_at(sums, size, 0);
}

VectorFunction *const reducing_functions[OPCODE_COUNT] = {
#define VECTOR(id, name, function, ...) [OP_##id] = function,
#include "sim/isa/vector/reducing.def"
#undef VECTOR
};
