/* The functions of sim/isa/vector/fused.def. */
#include "sim/vector/work.h"

#include <math.h>

#include "sim/arithmetic/convert.h"
#include "sim/data/dtype.h"

enum { DST, A, B };

static void rectify(const Work *work, void *elements, int count) {
    if (work->row->rules & RULE_THEN_RELU)
        arithmetic_compute((Calculation){ARITHMETIC_RELU, work->geometry->from}, elements, elements,
                           NULL, NULL, count);
}

static void scale_and_add(const Work *work) {
    for (Batch batch = {0}; batch_next(work, &batch);) {
        arithmetic_compute((Calculation){ARITHMETIC_FMA, work->geometry->dtype}, batch.out[DST],
                           batch.in[A], batch.in[DST], batch.in[B], batch.count);
        rectify(work, batch.out[DST], batch.count);
    }
}

static void combine(const Work *work) {
    const Geometry *g = work->geometry;
    _Alignas(32) uint8_t line[BATCH_BYTES];
    for (Batch batch = {0}; batch_next(work, &batch);) {
        uint8_t *result = g->dtype == g->from ? batch.out[DST] : line;
        arithmetic_compute((Calculation){work->row->arithmetic, g->from}, result, batch.in[A],
                           batch.in[B], NULL, batch.count);
        rectify(work, result, batch.count);
        if (result == line)
            convert_elements((Conversion){g->dtype, g->from}, batch.out[DST], line, batch.count);
    }
}

static void multiply_wide(const Work *work) {
    static const Arithmetic halves[] = {ARITHMETIC_MULTIPLY, ARITHMETIC_MULHI};
    for (Batch batch = {0}; batch_next(work, &batch);)
        for (int i = 0; i < 2; i++)
            arithmetic_compute((Calculation){halves[i], work->geometry->dtype}, batch.out[i],
                               batch.in[2], batch.in[3], NULL, batch.count);
}

static void magnitude(const Work *work) {
    AivDtype part = work->geometry->dtype;
    for (Batch batch = {0}; batch_next(work, &batch);)
        for (int64_t i = 0; i < batch.count; i++)
            aiv_set_element(part, batch.out[DST], i,
                            hypot(aiv_element(part, batch.in[A], 2 * i),
                                  aiv_element(part, batch.in[A], 2 * i + 1)));
}

static void round_whole(const Work *work) {
    static double (*const roundings[])(double) = {rint, floor, ceil, round, trunc};
    AivDtype dtype = work->geometry->dtype;
    for (Batch batch = {0}; batch_next(work, &batch);)
        for (int i = 0; i < batch.count; i++)
            aiv_set_element(dtype, batch.out[DST], i,
                            roundings[work->mode](aiv_element(dtype, batch.in[A], i)));
}

VectorFunction *const fused_functions[OPCODE_COUNT] = {
#define VECTOR(id, name, function, ...) [OP_##id] = function,
#include "sim/isa/vector/fused.def"
#undef VECTOR
};
