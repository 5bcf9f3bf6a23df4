/* float16 and bfloat16, held as their bits. Not every compiler has _Float16, so the conversions are
 * spelled out, without branches, so that loops over them vectorise.
 *
 * Widening is exact. Narrowing rounds to nearest, ties to even, and gives one NaN for all. */
#pragma once

#include <stdint.h>
#include <string.h>

enum { FLOAT16_NAN = 0x7E00, BFLOAT16_NAN = 0x7FC0, FLOAT32_NAN = 0x7FC00000 };
#define FLOAT64_NAN UINT64_C(0x7FF8000000000000)

static inline uint32_t float_to_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* `condition ? a : b`, which GCC will not vectorise when an arm holds float arithmetic. */
static inline uint32_t select_bits(int condition, uint32_t a, uint32_t b) {
    uint32_t mask = -(uint32_t)condition;
    return (a & mask) | (b & ~mask);
}

static inline float float16_to_float(uint16_t half) {
    int32_t magnitude = half & 0x7FFF;
    uint32_t rebias = select_bits(magnitude >= 0x7C00, 255 - 31, 127 - 15) << 23;
    uint32_t normal = ((uint32_t)magnitude << 13) + rebias;
    uint32_t subnormal = float_to_bits((float)magnitude * 0x1p-24F);
    uint32_t sign = (uint32_t)(half & 0x8000) << 16;
    return float_from_bits(sign | select_bits(magnitude < 0x400, subnormal, normal));
}

static inline uint16_t float16_from_float(float value) {
    const int32_t least_normal = (127 - 14) << 23, too_large = (127 + 16) << 23;
    uint32_t bits = float_to_bits(value), magnitude = bits & 0x7FFFFFFF;
    uint32_t normal = (magnitude - ((127 - 15) << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    /* The last place of 0.5 is worth one subnormal step, so the addition does the rounding. */
    uint32_t subnormal = float_to_bits(float_from_bits(magnitude) + 0.5F) - float_to_bits(0.5F);
    uint32_t half = select_bits((int32_t)magnitude < least_normal, subnormal, normal);
    half = select_bits((int32_t)magnitude >= too_large, 0x7C00, half) | (bits >> 16 & 0x8000);
    return (uint16_t)select_bits((int32_t)magnitude > 0x7F800000, FLOAT16_NAN, half);
}

static inline float bfloat16_to_float(uint16_t half) {
    return float_from_bits((uint32_t)half << 16);
}

static inline uint16_t bfloat16_from_float(float value) {
    uint32_t bits = float_to_bits(value);
    uint32_t rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    return (uint16_t)select_bits((int32_t)(bits & 0x7FFFFFFF) > 0x7F800000, BFLOAT16_NAN, rounded);
}
