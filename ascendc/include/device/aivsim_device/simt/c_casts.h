/* Conversions that name their rounding, such as __float2int_rd, and those that keep the bits. */
#pragma once

#include "aivsim_device/simt/namespace.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the vendor's names
// clang-format off
#define AIVSIM_CAST(name, To, From, rounding) \
    template <class = void> AIVSIM_SIMT_FUNCTION(To, name, (From x), convert<To>("convert." rounding, x))
#define AIVSIM_PAIR_CAST(name, To, From, rounding) \
    template <class = void> AIVSIM_SIMT_FUNCTION(To, name, (From v), \
        {convert<decltype(To::x)>("convert." rounding, v.x), convert<decltype(To::x)>("convert." rounding, v.y)})

#define AIVSIM_ROUNDINGS(CAST, name, suffix, To, From) \
    CAST(name##_rn##suffix, To, From, "rint" #suffix) CAST(name##_rz##suffix, To, From, "trunc" #suffix) \
    CAST(name##_rd##suffix, To, From, "floor" #suffix) CAST(name##_ru##suffix, To, From, "ceil" #suffix) \
    CAST(name##_rna##suffix, To, From, "round" #suffix)
#define AIVSIM_CASTS(name, To, From) AIVSIM_ROUNDINGS(AIVSIM_CAST, name, , To, From)
#define AIVSIM_BOTH_WAYS(a, A, b, B) AIVSIM_CASTS(__##a##2##b, B, A) AIVSIM_CASTS(__##b##2##a, A, B)
#define AIVSIM_FLOAT_CASTS(name, T) \
    AIVSIM_CASTS(__##name##2##name, T, T) \
    AIVSIM_BOTH_WAYS(name, T, int, int) AIVSIM_BOTH_WAYS(name, T, uint, unsigned) \
    AIVSIM_BOTH_WAYS(name, T, ll, long long) AIVSIM_BOTH_WAYS(name, T, ull, unsigned long long)
#define AIVSIM_NARROWINGS(name, T, Pair) \
    AIVSIM_CASTS(__float2##name, T, float) \
    AIVSIM_ROUNDINGS(AIVSIM_CAST, __float2##name, _sat, T, float) \
    AIVSIM_ROUNDINGS(AIVSIM_PAIR_CAST, __float22##name##2, , Pair, float2) \
    AIVSIM_ROUNDINGS(AIVSIM_PAIR_CAST, __float22##name##2, _sat, Pair, float2) \
    AIVSIM_SIMT_FUNCTION(T, __float2##name, (float x), T(x)) \
    AIVSIM_SIMT_FUNCTION(float, __##name##2float, (T x), float(x)) \
    AIVSIM_SIMT_FUNCTION(float2, __##name##22float2, (Pair v), {float(v.x), float(v.y)}) \
    AIVSIM_SIMT_FUNCTION(Pair, __floats2##name##2_rn, (float x, float y), {T(x), T(y)}) \
    AIVSIM_SIMT_FUNCTION(Pair, __float2##name##2_rn, (float x), {T(x), T(x)}) \
    AIVSIM_SIMT_FUNCTION(Pair, __##name##2##name##2, (T x), {x, x}) \
    AIVSIM_SIMT_FUNCTION(Pair, __halves2##name##2, (T x, T y), {x, y}) \
    AIVSIM_SIMT_FUNCTION(T, __low2##name, (Pair v), v.x) \
    AIVSIM_SIMT_FUNCTION(T, __high2##name, (Pair v), v.y) \
    AIVSIM_SIMT_FUNCTION(float, __low2float, (Pair v), float(v.x)) \
    AIVSIM_SIMT_FUNCTION(float, __high2float, (Pair v), float(v.y)) \
    AIVSIM_SIMT_FUNCTION(Pair, __low2##name##2, (Pair v), {v.x, v.x}) \
    AIVSIM_SIMT_FUNCTION(Pair, __high2##name##2, (Pair v), {v.y, v.y}) \
    AIVSIM_SIMT_FUNCTION(Pair, __lows2##name##2, (Pair a, Pair b), {a.x, b.x}) \
    AIVSIM_SIMT_FUNCTION(Pair, __highs2##name##2, (Pair a, Pair b), {a.y, b.y}) \
    AIVSIM_SIMT_FUNCTION(Pair, __lowhigh2highlow, (Pair v), {v.y, v.x}) \
    AIVSIM_SIMT_FUNCTION(T, __ushort_as_##name, (unsigned short x), bit_cast<T>(x))

AIVSIM_FLOAT_CASTS(float, float)
AIVSIM_FLOAT_CASTS(half, half)
AIVSIM_FLOAT_CASTS(bfloat16, bfloat16_t)
AIVSIM_NARROWINGS(half, half, half2)
AIVSIM_NARROWINGS(bfloat16, bfloat16_t, bfloat16x2_t)
AIVSIM_BOTH_WAYS(half, half, bfloat16, bfloat16_t)
AIVSIM_ROUNDINGS(AIVSIM_CAST, __bfloat162half, _sat, half, bfloat16_t)
AIVSIM_ROUNDINGS(AIVSIM_CAST, __int2half, _sat, half, int)
AIVSIM_ROUNDINGS(AIVSIM_CAST, __uint2half, _sat, half, unsigned)
AIVSIM_CAST(__float2half_ro, half, float, "odd")
AIVSIM_CAST(__float2half_ro_sat, half, float, "odd_sat")
AIVSIM_PAIR_CAST(__float22half2_ro, half2, float2, "odd")
AIVSIM_PAIR_CAST(__float22half2_ro_sat, half2, float2, "odd_sat")

AIVSIM_SIMT_FUNCTION(float, __int_as_float, (int x), bit_cast<float>(x))
AIVSIM_SIMT_FUNCTION(float, __uint_as_float, (unsigned x), bit_cast<float>(x))
AIVSIM_SIMT_FUNCTION(int, __float_as_int, (float x), bit_cast<int>(x))
AIVSIM_SIMT_FUNCTION(unsigned, __float_as_uint, (float x), bit_cast<unsigned>(x))
// clang-format on
// NOLINTEND(bugprone-reserved-identifier)

#undef AIVSIM_NARROWINGS
#undef AIVSIM_FLOAT_CASTS
#undef AIVSIM_BOTH_WAYS
#undef AIVSIM_CASTS
#undef AIVSIM_ROUNDINGS
#undef AIVSIM_PAIR_CAST
#undef AIVSIM_CAST
