/* What the rows of operations.def are written with, and the loops over them share. Everything here
 * is free of branches where it can be, so that those loops vectorise. */
#pragma once

#include <math.h>

#include "sim/arithmetic/arithmetic.h"
#include "sim/base/vectorise.h"
#include "sim/data/dtype.h"

#define INLINE static inline __attribute__((always_inline))

/* A result may replace an operand, but only element for element. */
#ifdef __clang__
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

#define EACH(...) INDEPENDENT for (int i = 0; i < count; i++) __VA_ARGS__

/* The elements that are widened at a time. */
enum { CHUNK = 512 };

typedef enum FloatWay { NEVER, BITWISE, BY_SIGN, SIMPLY, CAREFULLY } FloatWay;

/* Each takes at most CHUNK elements, and three operands. */
void floats_compute(Calculation how, void *out, const void *const *operands, int count);
void integers_compute(Calculation how, void *out, const void *const *operands, int count);
void complex_compute(Calculation how, void *out, const void *const *operands, int count);

/* ---- Floats ---- */

INLINE uint64_t double_to_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINE double double_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Rounding to odd keeps enough of what was lost for a later rounding to come out right. */
INLINE float float_rounded_to_odd(double value) {
    float near = (float)value;
    uint32_t cut = float_to_bits(near) - (fabs((double)near) > fabs(value));
    return float_from_bits(cut | ((double)near != value));
}

INLINE double sum_rounded_to_odd(double a, double b) {
    double sum = a + b, b_part = sum - a, lost = (a - (sum - b_part)) + (b - b_part);
    uint64_t bits = double_to_bits(sum), inexact = fabs(lost) > 0;
    return double_from_bits((bits - (inexact & (bits ^ double_to_bits(lost)) >> 63)) | inexact);
}

/* A double holds the product of two narrower floats exactly. */
INLINE double fused(double a, double b, double c, bool wide) {
    return wide ? fma(a, b, c) : sum_rounded_to_odd(a * b, c);
}

/* Of two zeros, the positive one is the greater. */
INLINE double greater(double a, double b) {
    uint64_t x = double_to_bits(a), y = double_to_bits(b);
    uint64_t first = -(uint64_t)((a > b) | (a != a)), equal = -(uint64_t)(a == b);
    return double_from_bits(((x & first) | (y & ~first)) & (x | ~equal));
}

INLINE uint32_t float_result_bits(float value) {
    return select_bits(value != value, FLOAT32_NAN, float_to_bits(value));
}

INLINE uint64_t double_result_bits(double value) {
    return value != value ? FLOAT64_NAN : double_to_bits(value);
}

/* ---- Integers ---- */

/* Flipping the top bit lets a signed comparison order unsigned numbers. */
INLINE bool below(uint64_t a, uint64_t b, bool is_signed) {
    uint64_t flip = (uint64_t)!is_signed << 63;
    return (int64_t)(a ^ flip) < (int64_t)(b ^ flip);
}

INLINE uint64_t quotient(uint64_t a, uint64_t b, bool is_signed) {
    if (b == 0)
        return UINT64_MAX;
    if ((a | b) >> 32 == 0)
        return (uint32_t)a / (uint32_t)b;
    if (!is_signed)
        return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

INLINE uint64_t high_product(uint64_t a, uint64_t b, bool is_signed, uint64_t bits) {
    if (bits < 64)
        return a * b >> bits;
    return is_signed ? (uint64_t)((__int128)(int64_t)a * (int64_t)b >> 64)
                     : (uint64_t)((unsigned __int128)a * b >> 64);
}

INLINE uint64_t shifted_right(uint64_t a, uint64_t count, bool is_signed) {
    uint64_t fill = -(a >> 63 & is_signed);
    return ((a ^ fill) >> count) ^ fill;
}
