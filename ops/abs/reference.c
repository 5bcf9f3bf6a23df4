#include "ops/abs/abs.h"

#include <math.h>

enum { PIECE = 512, BFLOAT16_INFINITY = 0x7F80, BFLOAT16_NAN = 0x7FC0 };

static bool is_complex(AivDtype dtype) {
    return dtype == AIV_COMPLEX32 || dtype == AIV_COMPLEX64;
}

static void complex_magnitudes(const AivProblem *problem, int64_t first, int64_t count, void *y) {
    AivDtype part = problem->inputs[0].dtype == AIV_COMPLEX32 ? AIV_FLOAT16 : AIV_FLOAT32;
    float parts[2 * PIECE];
    for (int64_t i = 0; i < count; i++) {
        int64_t j = i % PIECE;
        if (j == 0)
            aiv_read_input(problem, 0, first + i, aiv_min(PIECE, count - i), parts);
        double real = aiv_element(part, parts, 2 * j),
               imaginary = aiv_element(part, parts, 2 * j + 1);
        bool infinite = isinf(real) || isinf(imaginary);
        aiv_set_element(part, y, i,
                        infinite ? INFINITY : sqrt(real * real + imaginary * imaginary));
    }
}

#define EACH(Type, result)                                   \
    for (Type *x = elements, *end = x + count; x < end; x++) \
    *x = (Type)(result)

/* As in NumPy, the most negative integer stays as it is, and a NaN loses only its sign. One of
 * bfloat16 is converted to float32 and back, and so loses its payload too. */
void abs_reference(const AivProblem *problem, int output, int64_t first, int64_t count,
                   void *elements) {
    (void)output;
    if (is_complex(problem->inputs[0].dtype)) {
        complex_magnitudes(problem, first, count, elements);
        return;
    }
    aiv_read_input(problem, 0, first, count, elements);
    switch (problem->inputs[0].dtype) {
    case AIV_INT8: EACH(int8_t, *x < 0 ? -*x : *x); break;
    case AIV_INT16: EACH(int16_t, *x < 0 ? -*x : *x); break;
    case AIV_INT32: EACH(int32_t, *x < 0 ? 0 - (uint32_t)*x : (uint32_t)*x); break;
    case AIV_INT64: EACH(int64_t, *x < 0 ? 0 - (uint64_t)*x : (uint64_t)*x); break;
    case AIV_FLOAT32: EACH(uint32_t, *x & INT32_MAX); break;
    case AIV_FLOAT16: EACH(uint16_t, *x & INT16_MAX); break;
    default: EACH(uint16_t, (*x & INT16_MAX) > BFLOAT16_INFINITY ? BFLOAT16_NAN : *x & INT16_MAX);
    }
}

int abs_ulps(const AivProblem *problem) {
    return is_complex(problem->inputs[0].dtype) ? 2 : 0;
}
