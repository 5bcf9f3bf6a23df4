/* The C API's conversions between registers. A name has the two types, and then whichever of these
 * the pair needs: the rounding, `_sat`, and `_v2` to `_v4` for the parts after the first. */
#pragma once

#include "aivsim_device/reg/intrinsics.h"

// clang-format off
#define AIVSIM_CAST(name, From, To, ...) \
    template <class Mask> void asc_##name(vector_##To &d, const vector_##From &a, const Mask &m) { vcvt(d, a, m, ##__VA_ARGS__); }

/* Each of these adds one kind of suffix. */
#define AIVSIM_PARTS_1 AIVSIM_CAST
#define AIVSIM_PARTS_2(name, ...) AIVSIM_CAST(name, __VA_ARGS__) AIVSIM_CAST(name##_v2, __VA_ARGS__, PART_P1)
#define AIVSIM_PARTS_4(name, ...) \
    AIVSIM_PARTS_2(name, __VA_ARGS__) AIVSIM_CAST(name##_v3, __VA_ARGS__, PART_P2) AIVSIM_CAST(name##_v4, __VA_ARGS__, PART_P3)
#define AIVSIM_FITS(parts, ...) AIVSIM_PARTS_##parts(__VA_ARGS__)
#define AIVSIM_CLAMPS(parts, name, ...) \
    AIVSIM_PARTS_##parts(name, __VA_ARGS__, RS_DISABLE) AIVSIM_PARTS_##parts(name##_sat, __VA_ARGS__, RS_ENABLE)
#define AIVSIM_ROUNDS(NEXT, parts, name, ...)                                                          \
    AIVSIM_##NEXT(parts, name##_rn, __VA_ARGS__, ROUND_R) AIVSIM_##NEXT(parts, name##_rna, __VA_ARGS__, ROUND_A) \
    AIVSIM_##NEXT(parts, name##_rd, __VA_ARGS__, ROUND_F) AIVSIM_##NEXT(parts, name##_ru, __VA_ARGS__, ROUND_C)  \
    AIVSIM_##NEXT(parts, name##_rz, __VA_ARGS__, ROUND_Z)

AIVSIM_FITS(2, int82int16, s8, s16)    AIVSIM_FITS(4, int82int32, s8, s32)    AIVSIM_FITS(2, int82half, s8, f16)
AIVSIM_FITS(2, uint82uint16, u8, u16)  AIVSIM_FITS(4, uint82uint32, u8, u32)  AIVSIM_FITS(2, uint82half, u8, f16)
AIVSIM_FITS(2, int162int32, s16, s32)  AIVSIM_FITS(2, int162uint32, s16, u32) AIVSIM_FITS(2, int162float, s16, f32)
AIVSIM_FITS(2, uint162uint32, u16, u32) AIVSIM_FITS(2, int322int64, s32, s64)
AIVSIM_FITS(2, half2float, f16, f32)   AIVSIM_FITS(2, bfloat162float, bf16, f32)

AIVSIM_CLAMPS(2, int162uint8, s16, u8)   AIVSIM_CLAMPS(2, uint162uint8, u16, u8)
AIVSIM_CLAMPS(4, int322uint8, s32, u8)   AIVSIM_CLAMPS(4, uint322uint8, u32, u8)
AIVSIM_CLAMPS(2, int322int16, s32, s16)  AIVSIM_CLAMPS(2, uint322int16, u32, s16)
AIVSIM_CLAMPS(2, int322uint16, s32, u16) AIVSIM_CLAMPS(2, uint322uint16, u32, u16)
AIVSIM_CLAMPS(2, int642int32, s64, s32)  AIVSIM_CLAMPS(2, float2half_ro, f32, f16, ROUND_O)

AIVSIM_ROUNDS(FITS, 1, int162half, s16, f16)         AIVSIM_ROUNDS(FITS, 1, int322float, s32, f32)
AIVSIM_ROUNDS(FITS, 2, int642float, s64, f32)        AIVSIM_ROUNDS(FITS, 2, half2int32, f16, s32)
AIVSIM_ROUNDS(FITS, 1, half2bfloat16, f16, bf16)     AIVSIM_ROUNDS(CLAMPS, 1, bfloat162half, bf16, f16)
AIVSIM_ROUNDS(CLAMPS, 2, half2int8, f16, s8)         AIVSIM_ROUNDS(CLAMPS, 2, half2uint8, f16, u8)
AIVSIM_ROUNDS(CLAMPS, 1, half2int16, f16, s16)       AIVSIM_ROUNDS(CLAMPS, 2, bfloat162int32, bf16, s32)
AIVSIM_ROUNDS(CLAMPS, 2, float2half, f32, f16)       AIVSIM_ROUNDS(CLAMPS, 2, float2bfloat16, f32, bf16)
AIVSIM_ROUNDS(CLAMPS, 2, float2int16, f32, s16)      AIVSIM_ROUNDS(CLAMPS, 1, float2int32, f32, s32)
AIVSIM_ROUNDS(CLAMPS, 2, float2int64, f32, s64)

AIVSIM_FITS(4, e4m32float, f8e4m3, f32)    AIVSIM_CLAMPS(4, float2e4m3_rn, f32, f8e4m3, ROUND_R)
AIVSIM_FITS(4, e5m22float, f8e5m2, f32)    AIVSIM_CLAMPS(4, float2e5m2_rn, f32, f8e5m2, ROUND_R)
AIVSIM_FITS(4, hif82float, hif8, f32)      AIVSIM_FITS(2, hif82half, hif8, f16)
AIVSIM_CLAMPS(4, float2hif8_rna, f32, hif8, ROUND_A) AIVSIM_CLAMPS(4, float2hif8_rh, f32, hif8, ROUND_H)
AIVSIM_CLAMPS(2, half2hif8_rna, f16, hif8, ROUND_A)  AIVSIM_CLAMPS(2, half2hif8_rh, f16, hif8, ROUND_H)
AIVSIM_FITS(4, e2m1x22bfloat16, f4e2m1x2, bf16)      AIVSIM_ROUNDS(FITS, 4, bfloat162e2m1x2, bf16, f4e2m1x2)
AIVSIM_FITS(4, e1m2x22bfloat16, f4e1m2x2, bf16)      AIVSIM_ROUNDS(FITS, 4, bfloat162e1m2x2, bf16, f4e1m2x2)
AIVSIM_FITS(4, int4x22int16, s4x2, s16)              AIVSIM_FITS(4, int4x22half, s4x2, f16)
AIVSIM_FITS(4, int4x22bfloat16, s4x2, bf16)          AIVSIM_ROUNDS(CLAMPS, 4, half2int4x2, f16, s4x2)
// clang-format on

#undef AIVSIM_ROUNDS
#undef AIVSIM_CLAMPS
#undef AIVSIM_FITS
#undef AIVSIM_PARTS_4
#undef AIVSIM_PARTS_2
#undef AIVSIM_PARTS_1
#undef AIVSIM_CAST
