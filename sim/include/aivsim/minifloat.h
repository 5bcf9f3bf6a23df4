/* The floats of 8 and 4 bits. A code is one value's bits, so for a type that has two in a byte it
 * is either half. Compiled kernels use these too, so they call nothing.
 *
 *   type       largest   beyond it     NaN
 *   E4M3FN     448       NaN           0x7F
 *   E5M2       57344     infinity      0x7E
 *   HIFLOAT8   32768     infinity      0x80, so it has one zero
 *   E8M0       2^127     the largest   0xFF. It is a float32's exponent, with no sign and no zero
 *   E2M1       6         the largest   none: it becomes 0
 *   E1M2       1.75      the largest   the same */
#pragma once

#include <aivsim/types.h>

#ifdef __cplusplus
#define AIV_MINIFLOAT_FUNCTION __attribute__((nodebug)) inline
#else
#define AIV_MINIFLOAT_FUNCTION static inline
#endif

typedef struct AivMinifloat {
    int fraction_bits, least_exponent; /* of a normal value */
    float largest;
    uint8_t sign, beyond, nan;
} AivMinifloat;

AIV_MINIFLOAT_FUNCTION AivMinifloat aiv_minifloat(AivDtype dtype) {
    switch (dtype) {
    case AIV_FLOAT8_E4M3FN: return (AivMinifloat){3, -6, 448, 0x80, 0x7F, 0x7F};
    case AIV_FLOAT8_E5M2: return (AivMinifloat){2, -14, 57344, 0x80, 0x7C, 0x7E};
    case AIV_HIFLOAT8: return (AivMinifloat){3, -22, 32768, 0x80, 0x6F, 0x80};
    case AIV_FLOAT8_E8M0: return (AivMinifloat){0, -126, 0x1p127F, 0, 0xFE, 0xFF};
    case AIV_FLOAT4_E2M1X2: return (AivMinifloat){1, 0, 6, 8, 7, 0};
    default: return (AivMinifloat){2, 0, 1.75F, 8, 7, 0};
    }
}

AIV_MINIFLOAT_FUNCTION float aiv_power_of_two(int exponent) {
    uint32_t bits = exponent < -126 ? 1U << 22 : (uint32_t)(exponent + 127) << 23;
    float value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

AIV_MINIFLOAT_FUNCTION int aiv_minifloat_exponent(AivDtype dtype, float value) {
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return (int)aiv_max((int)(bits >> 23 & 0xFF) - 127, aiv_minifloat(dtype).least_exponent);
}

/* A hifloat8 gives up fraction bits for its exponent's. */
AIV_MINIFLOAT_FUNCTION int aiv_minifloat_fraction_bits(AivDtype dtype, int exponent) {
    int size = exponent < 0 ? -exponent : exponent;
    return aiv_minifloat(dtype).fraction_bits -
           (dtype == AIV_HIFLOAT8 ? (size >= 4) + (size >= 8) + (exponent < -15) : 0);
}

/* The distance between the two values that lie around this one. */
AIV_MINIFLOAT_FUNCTION float aiv_minifloat_step(AivDtype dtype, float value) {
    int exponent = aiv_minifloat_exponent(dtype, value);
    return aiv_power_of_two(exponent - aiv_minifloat_fraction_bits(dtype, exponent));
}

/* A prefix gives the exponent's width; then come its sign, and its size without the leading 1. */
AIV_MINIFLOAT_FUNCTION float aiv_hifloat8_size(unsigned code) {
    if (code < 8)
        return code ? aiv_power_of_two((int)code - 23) : 0;
    int width = code >= 0x20 ? (int)(code >> 5) + 1 : code >= 0x10;
    int fraction_bits = width > 2 ? 5 - width : 3, half = 1 << width >> 1;
    int field = (int)code >> fraction_bits, size = width ? half | (field & (half - 1)) : 0;
    unsigned digits = 1U << fraction_bits | (code & ((1U << fraction_bits) - 1));
    return (float)digits * aiv_power_of_two((field & half ? -size : size) - fraction_bits);
}

AIV_MINIFLOAT_FUNCTION unsigned aiv_hifloat8_code(int exponent, unsigned digits) {
    if (exponent < -15)
        return digits ? (unsigned)(exponent + 23) : 0;
    int size = exponent < 0 ? -exponent : exponent;
    int width = (size >= 1) + (size >= 2) + (size >= 4) + (size >= 8);
    int fraction_bits = aiv_minifloat_fraction_bits(AIV_HIFLOAT8, exponent);
    int field = exponent > 0 ? size - (1 << width >> 1) : size;
    return (unsigned)((width > 1 ? (width - 1) << 5 : 8 << width) | field << fraction_bits) |
           (digits - (1U << fraction_bits));
}

AIV_MINIFLOAT_FUNCTION float aiv_minifloat_value(AivDtype dtype, unsigned code) {
    AivMinifloat format = aiv_minifloat(dtype);
    unsigned rest = code & ~(unsigned)format.sign, one = 1U << format.fraction_bits;
    if ((format.nan && code == format.nan) || (dtype == AIV_FLOAT8_E4M3FN && rest == format.nan) ||
        (dtype == AIV_FLOAT8_E5M2 && rest > format.beyond))
        return __builtin_nanf("");
    int exponent = (int)aiv_max(rest / one, 1) - 1 + format.least_exponent;
    float size = dtype == AIV_FLOAT8_E8M0 ? aiv_power_of_two((int)code - 127)
                 : dtype == AIV_HIFLOAT8  ? aiv_hifloat8_size(rest)
                                          : (float)(rest < one ? rest : one + rest % one) *
                                               aiv_power_of_two(exponent - format.fraction_bits);
    size = size > format.largest ? __builtin_inff() : size;
    return code & format.sign ? -size : size;
}

/* Rounds to nearest: ties go to even, but for a hifloat8 away from zero. */
AIV_MINIFLOAT_FUNCTION uint8_t aiv_minifloat_code(AivDtype dtype, float value) {
    AivMinifloat format = aiv_minifloat(dtype);
    if (value != value)
        return format.nan;
    unsigned sign = __builtin_signbit(value) ? format.sign : 0;
    float step = aiv_minifloat_step(dtype, value), steps = __builtin_fabsf(value) / step;
    float size = step * (dtype == AIV_HIFLOAT8 ? __builtin_roundf(steps) : __builtin_rintf(steps));
    if (!(size <= format.largest))
        return (uint8_t)(sign | format.beyond);
    int exponent = aiv_minifloat_exponent(dtype, size);
    unsigned digits = (unsigned)(size / aiv_minifloat_step(dtype, size));
    if (dtype == AIV_HIFLOAT8)
        return (uint8_t)((digits ? sign : 0) | aiv_hifloat8_code(exponent, digits));
    unsigned below = (unsigned)(exponent - format.least_exponent) << format.fraction_bits;
    return (uint8_t)(sign | (below + digits));
}
