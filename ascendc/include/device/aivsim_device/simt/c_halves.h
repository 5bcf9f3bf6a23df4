/* Arithmetic on half and bfloat16_t, and on pairs of them, under C's names. */
#pragma once

#include "aivsim_device/simt/namespace.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the vendor's names
// clang-format off
#define AIVSIM_GENERIC(...) template <class T> AIVSIM_SIMT_FUNCTION(__VA_ARGS__)
#define AIVSIM_UNARY(name, operation) \
    AIVSIM_GENERIC(T, h##name, (T x), pure(operation, x)) \
    AIVSIM_GENERIC(T, h2##name, (T x), each(operation, x))
#define AIVSIM_BINARY(name, suffix, ...) \
    AIVSIM_GENERIC(T, __h##name##suffix, (T x, T y), __VA_ARGS__) \
    AIVSIM_GENERIC(T, __h##name##x2##suffix, (T x, T y), __VA_ARGS__)

/* One whose name ends in u also holds if either value is NaN. */
#define AIVSIM_RELATION(name, holds) \
    AIVSIM_GENERIC(bool, __h##name, (T x, T y), holds) \
    AIVSIM_GENERIC(bool, __hb##name##x2, (T a, T b), __h##name(a.x, b.x) && __h##name(a.y, b.y)) \
    AIVSIM_GENERIC(T, __h##name##x2, (T a, T b), \
        {decltype(a.x)(__h##name(a.x, b.x)), decltype(a.x)(__h##name(a.y, b.y))}) \
    AIVSIM_GENERIC(unsigned, __h##name##x2_mask, (T a, T b), \
        (__h##name(a.x, b.x) ? 0xFFFFU : 0) | (__h##name(a.y, b.y) ? 0xFFFF0000U : 0))

AIVSIM_UNARY(sin, "math.sin") AIVSIM_UNARY(cos, "math.cos") AIVSIM_UNARY(tanh, "math.tanh")
AIVSIM_UNARY(exp, "exp") AIVSIM_UNARY(exp2, "math.exp2") AIVSIM_UNARY(exp10, "math.exp10")
AIVSIM_UNARY(log, "log") AIVSIM_UNARY(log2, "math.log2") AIVSIM_UNARY(log10, "math.log10")
AIVSIM_UNARY(sqrt, "sqrt") AIVSIM_UNARY(rsqrt, "math.rsqrt") AIVSIM_UNARY(floor, "floor")
AIVSIM_UNARY(ceil, "ceil") AIVSIM_UNARY(rint, "rint") AIVSIM_UNARY(trunc, "trunc")
AIVSIM_GENERIC(T, hrcp, (T x), T(1) / x)
AIVSIM_GENERIC(T, h2rcp, (T v), {hrcp(v.x), hrcp(v.y)})

AIVSIM_BINARY(add, , x + y) AIVSIM_BINARY(sub, , x - y) AIVSIM_BINARY(mul, , x * y) AIVSIM_BINARY(div, , x / y)
AIVSIM_BINARY(max, , each("math.fmax", x, y)) AIVSIM_BINARY(max, _nan, each("max", x, y))
AIVSIM_BINARY(min, , each("math.fmin", x, y)) AIVSIM_BINARY(min, _nan, each("min", x, y))
AIVSIM_GENERIC(T, __habs, (T x), pure("abs", x))
AIVSIM_GENERIC(T, __habsx2, (T x), each("abs", x))
AIVSIM_GENERIC(T, __hneg, (T x), pure("negate", x))
AIVSIM_GENERIC(T, __hnegx2, (T x), each("negate", x))
AIVSIM_GENERIC(T, __hfma, (T x, T y, T z), pure("fma", x, y, z))
AIVSIM_GENERIC(T, __hfmax2, (T x, T y, T z), each("fma", x, y, z))
AIVSIM_GENERIC(T, __hfma_relu, (T x, T y, T z), pure("max", __hfma(x, y, z), T(0)))
AIVSIM_GENERIC(T, __hfmax2_relu, (T x, T y, T z), each("max", __hfmax2(x, y, z), T{}))
AIVSIM_GENERIC(T, __hcmadd, (T a, T b, T c),
    {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))})
AIVSIM_GENERIC(T, __isnanx2, (T v), {decltype(v.x)(is_nan(v.x)), decltype(v.x)(is_nan(v.y))})
AIVSIM_GENERIC(bool, __hisnan, (T x), is_nan(x))
AIVSIM_GENERIC(bool, __hisinf, (T x), is_infinite(x))

AIVSIM_RELATION(eq, x == y) AIVSIM_RELATION(ne, x < y || x > y)
AIVSIM_RELATION(lt, x < y) AIVSIM_RELATION(le, x <= y)
AIVSIM_RELATION(gt, x > y) AIVSIM_RELATION(ge, x >= y)
AIVSIM_RELATION(equ, !(x < y || x > y)) AIVSIM_RELATION(neu, x != y)
AIVSIM_RELATION(ltu, !(x >= y)) AIVSIM_RELATION(leu, !(x > y))
AIVSIM_RELATION(gtu, !(x <= y)) AIVSIM_RELATION(geu, !(x < y))
// NOLINTEND(bugprone-reserved-identifier)

#undef AIVSIM_RELATION
#undef AIVSIM_BINARY
#undef AIVSIM_UNARY
#undef AIVSIM_GENERIC

#define AIVSIM_HALF(bits) __builtin_bit_cast(half, uint16_t(bits))
#define ASCRT_INF_FP16 AIVSIM_HALF(0x7C00)
#define ASCRT_NAN_FP16 AIVSIM_HALF(0x7FFF)
#define ASCRT_MAX_NORMAL_FP16 AIVSIM_HALF(0x7BFF)
#define ASCRT_MIN_DENORM_FP16 AIVSIM_HALF(1)
#define ASCRT_NEG_ZERO_FP16 AIVSIM_HALF(0x8000)
#define ASCRT_ZERO_FP16 half(0)
#define ASCRT_ONE_FP16 half(1)

#define AIVSIM_BFLOAT16(bits) __builtin_bit_cast(bfloat16_t, uint16_t(bits))
#define ASCRT_INF_BF16 AIVSIM_BFLOAT16(0x7F80)
#define ASCRT_NAN_BF16 AIVSIM_BFLOAT16(0x7FFF)
#define ASCRT_MAX_NORMAL_BF16 AIVSIM_BFLOAT16(0x7F7F)
#define ASCRT_MIN_DENORM_BF16 AIVSIM_BFLOAT16(1)
#define ASCRT_NEG_ZERO_BF16 AIVSIM_BFLOAT16(0x8000)
#define ASCRT_ZERO_BF16 bfloat16_t(0)
#define ASCRT_ONE_BF16 bfloat16_t(1)
    // clang-format on
