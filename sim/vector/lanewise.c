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

/* A double holds any sum of these exactly, and any product that does not saturate. */
static void compute_saturating(Calculation how, void *out, const void *const *sources, int count) {
    double wide[2][BATCH_LANES];
    for (int i = 0; i < 2; i++)
        convert_elements((Conversion){AIV_FLOAT64, how.dtype}, wide[i], sources[i], count);
    arithmetic_compute((Calculation){how.operation, AIV_FLOAT64}, wide[0], wide[0], wide[1], NULL,
                       count);
    convert_elements((Conversion){how.dtype, AIV_FLOAT64, AIV_CAST_TRUNC}, out, wide[0], count);
}

static void compute(const Work *work, bool flush, bool swapped) {
    Calculation how = {work->row->arithmetic, work->geometry->dtype, flush};
    _Alignas(32) uint8_t line[BATCH_BYTES];
    const void *value = spread_value(work, line);
    for (Batch batch = {0}; batch_next(work, &batch);) {
        const void *sources[] = {batch.in[A], value ?: batch.in[B]};
        if (work->overflow == OVERFLOW_SATURATES_ALL && dtype_is_integer(how.dtype) &&
            aiv_dtype_bytes(how.dtype) < 8)
            compute_saturating(how, batch.out[DST],
                               (const void *[]){sources[swapped], sources[!swapped] ?: sources[0]},
                               batch.count);
        else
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
    Conversion how = {work->geometry->dtype, work->geometry->from, work->mode, work->overflow};
    for (Batch batch = {0}; batch_next(work, &batch);)
        convert_elements(how, batch.out[DST], batch.in[A], batch.count);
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
