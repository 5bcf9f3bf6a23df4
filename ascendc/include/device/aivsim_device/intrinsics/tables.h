/* The 910B's vector instructions that have a usual shape. Each row is
 *
 *     X(intrinsic, its name in the C API, our instruction, the instruction's mode) */
#pragma once

// clang-format off
#define AIVSIM_UNARY_INSTRUCTIONS(X) \
    X(vabs, abs, abs, 0)       X(vexp, exp, exp, 0)          X(vln, log, ln, 0) \
    X(vnot, not, not, 0)       X(vrec, rcp, reciprocal, 0)   X(vrelu, relu, relu, 0) \
    X(vsqrt, sqrt, sqrt, 0)    X(vrsqrt, rsqrt, rsqrt, 0)    X(vcopy, copy, move, 0) \
    X(vconv_deq, deq_int322half, dequantise, 0) \
    X(vconv_deqs162b8l, deq_int162b8_l, quantise, 0) \
    X(vconv_deqs162b8h, deq_int162b8_h, quantise, 1)

#define AIVSIM_BINARY_INSTRUCTIONS(X) \
    X(vadd, add, add, 0)   X(vsub, sub, sub, 0)   X(vmul, mul, mul, 0)   X(vdiv, div, div, 0) \
    X(vmax, max, max, 0)   X(vmin, min, min, 0)   X(vand, and, and, 0)   X(vor, or, or, 0) \
    X(vmla, fma, mul_add_dst, 0)          X(vmadd, mul_add, fused_mul_add, 0) \
    X(vaddrelu, add_relu, add_relu, 0)    X(vsubrelu, sub_relu, sub_relu, 0) \
    X(vmaddrelu, mul_add_relu, mul_add_relu, 0) \
    X(vmulconv_f162s8, mul_cast_half2int8, mul_cast, 0) \
    X(vmulconv_f162u8, mul_cast_half2uint8, mul_cast, 0) \
    X(vsel, select, select_by_mask, 0)

#define AIVSIM_SCALAR_INSTRUCTIONS(X) \
    X(vadds, add_scalar, adds, 0)   X(vmuls, mul_scalar, muls, 0)   X(vaxpy, axpy, axpy, 0) \
    X(vmaxs, max_scalar, maxs, 0)   X(vmins, min_scalar, mins, 0)   X(vlrelu, leakyrelu, leaky_relu, 0) \
    X(vshl, shiftleft, shift_left, 0)   X(vshr, shiftright, shift_right, 0)

#define AIVSIM_REDUCING_INSTRUCTIONS(X) \
    X(vcadd, repeat_reduce_sum, reduce_sum, 0) \
    X(vcpadd, pair_reduce_sum, pair_reduce_sum, 0) \
    X(vcgadd, datablock_reduce_sum, block_reduce_sum, 0) \
    X(vcgmax, datablock_reduce_max, block_reduce_max, 0) \
    X(vcgmin, datablock_reduce_min, block_reduce_min, 0)

/* X(name, mode) */
#define AIVSIM_COMPARISONS(X) \
    X(eq, AIV_EQ) X(ne, AIV_NE) X(lt, AIV_LT) X(le, AIV_LE) X(gt, AIV_GT) X(ge, AIV_GE)

/* X(intrinsic, its name in the C API, the source's type, the result's, the rounding) */
#define AIVSIM_ROUNDINGS(X, stem, name, From, To) \
    X(stem##r, name##_rn, From, To, AIV_CAST_RINT)    X(stem##a, name##_rna, From, To, AIV_CAST_ROUND) \
    X(stem##f, name##_rd, From, To, AIV_CAST_FLOOR)   X(stem##c, name##_ru, From, To, AIV_CAST_CEIL) \
    X(stem##z, name##_rz, From, To, AIV_CAST_TRUNC)
#define AIVSIM_PLAIN(X, stem, name, From, To) X(stem, name, From, To, AIV_CAST_NONE)
#define AIVSIM_EITHER(X, ...) AIVSIM_PLAIN(X, __VA_ARGS__) AIVSIM_ROUNDINGS(X, __VA_ARGS__)

#define AIVSIM_CASTS(X) \
    AIVSIM_PLAIN    (X, vconv_s42f16,   int42half,      int4b_t,    half) \
    AIVSIM_PLAIN    (X, vconv_s82f16,   int82half,      int8_t,     half) \
    AIVSIM_PLAIN    (X, vconv_u82f16,   uint82half,     uint8_t,    half) \
    AIVSIM_EITHER   (X, vconv_s162f16,  int162half,     int16_t,    half) \
    AIVSIM_PLAIN    (X, vconv_s162f32,  int162float,    int16_t,    float) \
    AIVSIM_PLAIN    (X, vconv_s322s16,  int322int16,    int32_t,    int16_t) \
    AIVSIM_PLAIN    (X, vconv_s322s64,  int322int64,    int32_t,    int64_t) \
    AIVSIM_EITHER   (X, vconv_s322f32,  int322float,    int32_t,    float) \
    AIVSIM_PLAIN    (X, vconv_s642s32,  int642int32,    int64_t,    int32_t) \
    AIVSIM_ROUNDINGS(X, vconv_s642f32,  int642float,    int64_t,    float) \
    AIVSIM_EITHER   (X, vconv_f162s4,   half2int4,      half,       int4b_t) \
    AIVSIM_EITHER   (X, vconv_f162s8,   half2int8,      half,       int8_t) \
    AIVSIM_EITHER   (X, vconv_f162u8,   half2uint8,     half,       uint8_t) \
    AIVSIM_ROUNDINGS(X, vconv_f162s16,  half2int16,     half,       int16_t) \
    AIVSIM_ROUNDINGS(X, vconv_f162s32,  half2int32,     half,       int32_t) \
    AIVSIM_PLAIN    (X, vconv_f162f32,  half2float,     half,       float) \
    AIVSIM_ROUNDINGS(X, vconv_bf162s32, bfloat162int32, bfloat16_t, int32_t) \
    AIVSIM_PLAIN    (X, vconv_bf162f32, bfloat162float, bfloat16_t, float) \
    AIVSIM_ROUNDINGS(X, vconv_f322s16,  float2int16,    float,      int16_t) \
    AIVSIM_ROUNDINGS(X, vconv_f322s32,  float2int32,    float,      int32_t) \
    AIVSIM_ROUNDINGS(X, vconv_f322s64,  float2int64,    float,      int64_t) \
    AIVSIM_EITHER   (X, vconv_f322f16,  float2half,     float,      half) \
    AIVSIM_ROUNDINGS(X, vconv_f322bf16, float2bfloat16, float,      bfloat16_t) \
    AIVSIM_ROUNDINGS(X, vconv_f322f32,  float2float,    float,      float) \
    X(vconv_f322f16o, float2half_ro, float, half, AIV_CAST_ODD)
// clang-format on
