/* The rows of operations.def for floats. A double has over twice the digits of any narrower type,
 * as a float32 has of a 16-bit one, so a sum, product, quotient or root that is rounded to the
 * wider type first still rounds correctly. */
#include "sim/arithmetic/convert.h"
#include "sim/arithmetic/formulas.h"

#define LOOP(real)                                                   \
    EACH({                                                           \
        __attribute__((unused)) double a = x[i], b = y[i], c = z[i]; \
        out[i] = RESULT(real);                                       \
    })
#define FOR_NEVER(real)
#define FOR_BITWISE(real)
#define FOR_BY_SIGN(real)
#define FOR_SIMPLY LOOP
#define FOR_CAREFULLY LOOP
#define OPERATION(name, operands, way, real, whole) \
    case ARITHMETIC_##name: FOR_##way(real) return;

VECTORISED static void on_doubles(Arithmetic operation, Loose64 *out, const LooseDouble *x,
                                  const LooseDouble *y, const LooseDouble *z, int count) {
    const bool wide = true;
#define RESULT double_result_bits
    switch (operation) {
#include "sim/arithmetic/operations.def"
    case ARITHMETIC_COUNT: return;
    }
#undef RESULT
}

VECTORISED static void on_floats(Arithmetic operation, Loose32 *out, const LooseFloat *x,
                                 const LooseFloat *y, const LooseFloat *z, int count) {
    const bool wide = false;
#define RESULT(real) float_result_bits((float)(real))
    switch (operation) {
#include "sim/arithmetic/operations.def"
    case ARITHMETIC_COUNT: return;
    }
#undef RESULT
}

/* Gives float32 results that are ready for rounding to 16 bits. */
VECTORISED static void on_widened_halves(Arithmetic operation, float *out, const float *x,
                                         const float *y, const float *z, int count) {
    const bool wide = false;
#undef FOR_SIMPLY
#define FOR_SIMPLY(real) on_floats(operation, (Loose32 *)out, x, y, z, count);
#define RESULT float_rounded_to_odd
    switch (operation) {
#include "sim/arithmetic/operations.def"
    case ARITHMETIC_COUNT: return;
    }
}

static void compute(Calculation how, void *out, const void *const *operands, int count) {
    if (how.dtype == AIV_FLOAT64) {
        on_doubles(how.operation, out, operands[0], operands[1], operands[2], count);
    } else if (how.dtype == AIV_FLOAT32) {
        on_floats(how.operation, out, operands[0], operands[1], operands[2], count);
    } else {
        float wide[3][CHUNK];
        int last = arithmetic_operand_count(how.operation) - 1;
        for (int k = 0; k <= last && k < 3; k++)
            widen_floats(how.dtype, wide[k], operands[k], count);
        on_widened_halves(how.operation, wide[0], wide[0], wide[last > 0], wide[last], count);
        narrow_floats(how.dtype, out, wide[0], count);
    }
}

#define FLUSH(Bits, exponent)                                                                  \
    EACH({                                                                                     \
        Bits bits = ((const Bits *)from)[i];                                                   \
        ((Bits *)to)[i] =                                                                      \
            bits & (exponent) ? bits : bits >> (8 * sizeof bits - 1) << (8 * sizeof bits - 1); \
    })

VECTORISED static void flush_subnormals(AivDtype dtype, void *to, const void *from, int count) {
    switch (dtype) {
    case AIV_FLOAT16: FLUSH(Loose16, 0x7C00) break;
    case AIV_BFLOAT16: FLUSH(Loose16, 0x7F80) break;
    case AIV_FLOAT32: FLUSH(Loose32, 0x7F800000) break;
    default: FLUSH(Loose64, UINT64_C(0x7FF) << 52)
    }
}

void floats_compute(Calculation how, void *out, const void *const *operands, int count) {
    if (!how.flush) {
        compute(how, out, operands, count);
        return;
    }
    uint64_t flushed[3][CHUNK];
    int last = arithmetic_operand_count(how.operation) - 1;
    const void *sources[] = {flushed[0], flushed[0], flushed[0]};
    for (int k = 0; k <= last && k < 3; k++) {
        flush_subnormals(how.dtype, flushed[k], operands[k], count);
        sources[k] = flushed[k];
    }
    compute(how, out, sources, count);
    flush_subnormals(how.dtype, out, out, count);
}

void complex_compute(Calculation how, void *out, const void *const *operands, int count) {
    double x[2 * CHUNK], y[2 * CHUNK];
    AivDtype part = dtype_part(how.dtype);
    widen_to_doubles(part, x, operands[0], 2 * count);
    widen_to_doubles(part, y, operands[1], 2 * count);
    for (int i = 0; i < 2 * count; i += 2) {
        double _Complex a = __builtin_complex(x[i], x[i + 1]),
                        b = __builtin_complex(y[i], y[i + 1]);
        double _Complex result = how.operation == ARITHMETIC_ADD        ? a + b
                                 : how.operation == ARITHMETIC_SUBTRACT ? a - b
                                 : how.operation == ARITHMETIC_MULTIPLY ? a * b
                                                                        : a / b;
        memcpy(x + i, &result, sizeof result);
    }
    narrow_from_doubles(part, out, x, 2 * count);
}
