/* Short names for sets of types, for the tables that list them. */
#pragma once

#include <aivsim/types.h>

// clang-format off
enum {
    I8 = 1 << AIV_INT8,   U8 = 1 << AIV_UINT8,   I16 = 1 << AIV_INT16, U16 = 1 << AIV_UINT16,
    I32 = 1 << AIV_INT32, U32 = 1 << AIV_UINT32, I64 = 1 << AIV_INT64, U64 = 1 << AIV_UINT64,
    F16 = 1 << AIV_FLOAT16, BF16 = 1 << AIV_BFLOAT16, F32 = 1 << AIV_FLOAT32, F64 = 1 << AIV_FLOAT64,
    C32 = 1 << AIV_COMPLEX32, C64 = 1 << AIV_COMPLEX64, BOOL = 1 << AIV_BOOL,
    E4M3 = 1 << AIV_FLOAT8_E4M3FN, E5M2 = 1 << AIV_FLOAT8_E5M2, E8M0 = 1 << AIV_FLOAT8_E8M0, HIF8 = 1 << AIV_HIFLOAT8,
    F4 = 1 << AIV_FLOAT4_E2M1X2 | 1 << AIV_FLOAT4_E1M2X2, I4 = 1 << AIV_INT4X2,

    B8 = I8 | U8, B16 = I16 | U16, B32 = I32 | U32, B64 = I64 | U64,
    INTEGERS = B8 | B16 | B32 | B64,
    FLOATS = F16 | F32,
    REALS = FLOATS | BF16,
    NUMBERS = INTEGERS | REALS,
    COMPLEX = C32 | C64,
    USUAL = I16 | I32 | FLOATS,
    SUMMED = USUAL | BF16 | B8 | B64 | COMPLEX,
    WORDS = B16 | B32 | REALS,
    F8 = E4M3 | E5M2 | E8M0 | HIF8,
    MOVABLE = NUMBERS | F64 | COMPLEX | BOOL | F8 | F4 | I4
};
// clang-format on
