/* The functions of sim/isa/vector/lanewise.def and scalars.def. */
#include "sim/vector/work.h"

#include "sim/arithmetic/convert.h"
#include "sim/data/dtype.h"

enum { DST, A, B };

/* The scalar operand in as many lanes as a batch can have; or NULL if there is none. */
static const void *spread_value(const Work *work, uint8_t line[BATCH_BYTES]) {
    const Geometry *g = work->geometry;
    if (!(work->row->rules & RULE_HAS_VALUE) && g->places[B].layout != LAYOUT_PER_REPEAT)
        return NULL;
    arithmetic_fill(line, work_scalar(work, B), aiv_dtype_bytes(g->from),
                    (int)aiv_min(g->repeats, BATCH_REPEATS) * g->lanes);
    return line;
}

static void compute(const Work *work, bool flush, bool swapped) {
    Calculation how = {work->row->arithmetic, work->geometry->dtype, flush};
    _Alignas(32) uint8_t line[BATCH_BYTES];
    const void *value = spread_value(work, line);
    for (Batch batch = {0}; batch_next(work, &batch);) {
        const void *sources[] = {batch.in[A], value ?: batch.in[B]};
        arithmetic_compute(how, batch.out[DST], sources[swapped], sources[!swapped], NULL,
                           batch.count);
    }
}

static void calculate(const Work *work) {
    compute(work, false, false);
}

static void calculate_flushing(const Work *work) {
    compute(work, work->chip->arch == AIV_ARCH_950 && work->mode == 0, false);
}

static void calculate_in_order(const Work *work) {
    compute(work, work->row->arithmetic == ARITHMETIC_DIVIDE, work->mode);
}

static void accumulate(const Work *work) {
    const Geometry *g = work->geometry;
    _Alignas(32) uint8_t line[BATCH_BYTES], wide[2][BATCH_BYTES];
    const void *value = spread_value(work, line);
    for (Batch batch = {0}; batch_next(work, &batch);) {
        const void *factors[] = {batch.in[A], value ?: batch.in[B]};
        for (int i = 0; i < 2 && g->from != g->dtype; i++) {
            convert_elements((Conversion){g->dtype, g->from}, wide[i], factors[i], batch.count);
            factors[i] = wide[i];
        }
        arithmetic_compute((Calculation){ARITHMETIC_FMA, g->dtype}, batch.out[DST], factors[0],
                           factors[1], batch.in[DST], batch.count);
    }
}

static void cast(const Work *work) {
    Conversion how = {work->geometry->dtype, work->geometry->from, work->mode};
    for (Batch batch = {0}; batch_next(work, &batch);)
        convert_elements(how, batch.out[DST], batch.in[A], batch.count);
}

static void dequantise(const Work *work) {
    double wide[BATCH_BYTES / sizeof(int32_t)], scale = float16_to_float((uint16_t)work->value);
    for (Batch batch = {0}; batch_next(work, &batch);) {
        convert_elements((Conversion){AIV_FLOAT64, AIV_INT32}, wide, batch.in[A], batch.count);
        for (int i = 0; i < batch.count; i++)
            wide[i] *= scale;
        narrow_from_doubles(AIV_FLOAT16, batch.out[DST], wide, batch.count);
    }
}

static void count_up(const Work *work) {
    const Geometry *g = work->geometry;
    _Alignas(32) uint8_t line[BATCH_BYTES];
    const void *value = spread_value(work, line);
    Conversion to_type = {g->dtype, AIV_INT32, .overflow = OVERFLOW_WRAPS};
    int32_t steps[BATCH_LANES];
    for (Batch batch = {0}; batch_next(work, &batch);) {
        for (int i = 0; i < batch.count; i++)
            steps[i] = (int32_t)batch.first * g->lanes + i;
        convert_elements(to_type, batch.out[DST], steps, batch.count);
        arithmetic_compute((Calculation){ARITHMETIC_ADD, g->dtype}, batch.out[DST], batch.out[DST],
                           value, NULL, batch.count);
    }
}

VectorFunction *const lanewise_functions[OPCODE_COUNT] = {
#define VECTOR(id, name, function, ...) [OP_##id] = function,
#include "sim/isa/vector/lanewise.def"
#include "sim/isa/vector/scalars.def"
#undef VECTOR
};
