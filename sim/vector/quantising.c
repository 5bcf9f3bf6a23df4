/* The functions of sim/isa/vector/quantising.def. */
#include "sim/vector/work.h"

#include <math.h>

#include "sim/data/dtype.h"

enum { DST, A, B, BATCH_WORDS = BATCH_BYTES / sizeof(int32_t), BLOCK_LANES = 16 };

static void dequantise(const Work *work) {
    double wide[BATCH_WORDS], scale = float16_to_float((uint16_t)work->value);
    int32_t sums[BATCH_WORDS];
    for (Batch batch = {0}; batch_next(work, &batch);) {
        const void *whole = batch.in[A];
        if (batch.in[B]) {
            arithmetic_compute((Calculation){ARITHMETIC_ADD, AIV_INT32}, sums, whole, batch.in[B],
                               NULL, batch.count);
            whole = sums;
        }
        convert_elements((Conversion){AIV_FLOAT64, AIV_INT32}, wide, whole, batch.count);
        for (int i = 0; i < batch.count; i++)
            wide[i] =
                work->row->rules & RULE_THEN_RELU && wide[i] * scale <= 0 ? 0 : wide[i] * scale;
        narrow_from_doubles(AIV_FLOAT16, batch.out[DST], wide, batch.count);
    }
}

/* The product saturates to 9 bits before the offset is added. */
static uint8_t quantised(double value, uint64_t word) {
    double scale = float_from_bits((uint32_t)word & ~0x1FFFU);
    int offset = (int)((word >> 37 & 0x1FF) ^ 0x100) - 0x100;
    double whole = fmax(-256, fmin(rint(value * scale), 255)) + offset;
    return (uint8_t)dtype_bits_from_double(word >> 46 & 1 ? AIV_INT8 : AIV_UINT8, whole);
}

static void quantise(const Work *work) {
    const Geometry *g = work->geometry;
    const Place *dst = &g->places[DST];
    for (Batch batch = {0}; batch_next(work, &batch);)
        for (int i = 0; i < batch.count; i++) {
            if (!batch_lane_active(work, &batch, i))
                continue;
            uint64_t word = work->value;
            int64_t address, offset = (batch.first + i / g->lanes) * dst->repeat_stride +
                                      (int64_t)(i % g->lanes / BLOCK_LANES) * dst->block_stride +
                                      work->mode * BLOCK_LANES + i % BLOCK_LANES;
            if (g->places[B].reads) {
                if (!work_find(work, B, i % BLOCK_LANES * RECORD_BYTES, &address))
                    return;
                memcpy(&word, work->from[B] + address, sizeof word);
            }
            if (!work_find(work, DST, offset, &address))
                return;
            work->to[address] = work->on_marks
                                    ? batch.in[A][2 * i] ?: (uint8_t)(g->places[B].reads ? word : 0)
                                    : quantised(aiv_element(AIV_INT16, batch.in[A], i), word);
        }
}

static void scale_and_narrow(const Work *work) {
    float products[BATCH_WORDS];
    for (Batch batch = {0}; batch_next(work, &batch);) {
        arithmetic_fill(products, work_scalar(work, B), sizeof(float), batch.count);
        arithmetic_compute((Calculation){ARITHMETIC_MULTIPLY, AIV_FLOAT32}, products, products,
                           batch.in[A], NULL, batch.count);
        convert_elements((Conversion){AIV_FLOAT16, AIV_FLOAT32, AIV_CAST_ROUND}, batch.out[DST],
                         products, batch.count);
    }
}

VectorFunction *const quantising_functions[OPCODE_COUNT] = {
#define VECTOR(id, name, function, ...) [OP_##id] = function,
#include "sim/isa/vector/quantising.def"
#undef VECTOR
};
