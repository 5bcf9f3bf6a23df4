/* Tensor-level vector operations on UB, under Ascend C's names and in its units. The last
 * arguments say which elements take part, by member name. There are two forms:
 *
 *     aiv_add(k, z, x, y, .count = n);
 *     aiv_add(k, z, x, y, .repeats = rows, .lanes = 40, .src1_rep_stride = 0);
 *
 * A repeat is eight 32-byte blocks. Elements that take no part keep their values. */
#pragma once

#include <aivsim/kernel.h>

#define AIV_UNSET INT64_MIN

/* calCount; or repeatTime, the mask and the RepeatParams. A member that is left out is AIV_UNSET,
 * so 0 means 0. Strides count 32-byte blocks from start to start, and are contiguous if unset. */
typedef struct AivVector {
    int64_t count;    /* elements in all; with strides, it is the counter mask */
    int64_t repeats;  /* 1 if only a mask is given */
    int64_t lanes;    /* the mask as a number: the first so many elements of each repeat */
    uint64_t mask[2]; /* the mask as bits, lane 0 lowest */
    int64_t dst_blk_stride, dst_rep_stride;
    union {
        int64_t src0_blk_stride, src_blk_stride;
    };
    union {
        int64_t src0_rep_stride, src_rep_stride;
    };
    int64_t src1_blk_stride, src1_rep_stride;
} AivVector;

// clang-format off
#define AIV_VECTOR(name, ...)                                                                  \
    AIV_PARAMETERS(AivVector, name,                                                            \
        .count = AIV_UNSET, .repeats = AIV_UNSET, .lanes = AIV_UNSET,                          \
        .mask = {UINT64_MAX, UINT64_MAX}, .dst_blk_stride = AIV_UNSET,                         \
        .dst_rep_stride = AIV_UNSET, .src0_blk_stride = AIV_UNSET,                             \
        .src0_rep_stride = AIV_UNSET, .src1_blk_stride = AIV_UNSET,                            \
        .src1_rep_stride = AIV_UNSET, __VA_ARGS__)
#define AIV_WITH_2(f, k, a, b, ...) \
    __extension__({ AIV_VECTOR(vector_, __VA_ARGS__) f(AIV_HERE(k), a, b, &vector_); })
#define AIV_WITH_3(f, k, a, b, c, ...) \
    __extension__({ AIV_VECTOR(vector_, __VA_ARGS__) f(AIV_HERE(k), a, b, c, &vector_); })
#define AIV_WITH_4(f, k, a, b, c, d, ...) \
    __extension__({ AIV_VECTOR(vector_, __VA_ARGS__) f(AIV_HERE(k), a, b, c, d, &vector_); })
// clang-format on

/* A scalar operand, which is converted to the tensors' type. It holds any integer or double. */
typedef long double AivNumber;

AIV_API void aiv_duplicate(AivCall at, AivTensor dst, AivNumber value, const AivVector *vector);
#define aiv_duplicate(...) AIV_WITH_2(aiv_duplicate, __VA_ARGS__)

/* ---- dst = f(src) ---- */

typedef void AivUnary(AivCall at, AivTensor dst, AivTensor src, const AivVector *vector);
AIV_API AivUnary aiv_copy, aiv_abs, aiv_neg, aiv_not, aiv_relu, aiv_exp, aiv_ln, aiv_sqrt,
    aiv_rsqrt, aiv_reciprocal;
#define aiv_copy(...) AIV_WITH_2(aiv_copy, __VA_ARGS__)
#define aiv_abs(...) AIV_WITH_2(aiv_abs, __VA_ARGS__)
#define aiv_neg(...) AIV_WITH_2(aiv_neg, __VA_ARGS__)
#define aiv_not(...) AIV_WITH_2(aiv_not, __VA_ARGS__)
#define aiv_relu(...) AIV_WITH_2(aiv_relu, __VA_ARGS__)
#define aiv_exp(...) AIV_WITH_2(aiv_exp, __VA_ARGS__)
#define aiv_ln(...) AIV_WITH_2(aiv_ln, __VA_ARGS__)
#define aiv_sqrt(...) AIV_WITH_2(aiv_sqrt, __VA_ARGS__)
#define aiv_rsqrt(...) AIV_WITH_2(aiv_rsqrt, __VA_ARGS__)
#define aiv_reciprocal(...) AIV_WITH_2(aiv_reciprocal, __VA_ARGS__)

/* ---- dst = f(src0, src1). Max and Min are spelled out: aiv_max() is for integers. ---- */

typedef void AivBinary(AivCall at, AivTensor dst, AivTensor src0, AivTensor src1,
                       const AivVector *vector);
AIV_API AivBinary aiv_add, aiv_sub, aiv_mul, aiv_div, aiv_maximum, aiv_minimum, aiv_and, aiv_or,
    aiv_mul_add_dst;
#define aiv_add(...) AIV_WITH_3(aiv_add, __VA_ARGS__)
#define aiv_sub(...) AIV_WITH_3(aiv_sub, __VA_ARGS__)
#define aiv_mul(...) AIV_WITH_3(aiv_mul, __VA_ARGS__)
#define aiv_div(...) AIV_WITH_3(aiv_div, __VA_ARGS__)
#define aiv_maximum(...) AIV_WITH_3(aiv_maximum, __VA_ARGS__)
#define aiv_minimum(...) AIV_WITH_3(aiv_minimum, __VA_ARGS__)
#define aiv_and(...) AIV_WITH_3(aiv_and, __VA_ARGS__)
#define aiv_or(...) AIV_WITH_3(aiv_or, __VA_ARGS__)
#define aiv_mul_add_dst(...) AIV_WITH_3(aiv_mul_add_dst, __VA_ARGS__)

/* ---- dst = f(src, value) ---- */

typedef void AivWithScalar(AivCall at, AivTensor dst, AivTensor src, AivNumber value,
                           const AivVector *vector);
AIV_API AivWithScalar aiv_adds, aiv_muls, aiv_maxs, aiv_mins, aiv_axpy, aiv_leaky_relu,
    aiv_shift_left, aiv_shift_right;
#define aiv_adds(...) AIV_WITH_3(aiv_adds, __VA_ARGS__)
#define aiv_muls(...) AIV_WITH_3(aiv_muls, __VA_ARGS__)
#define aiv_maxs(...) AIV_WITH_3(aiv_maxs, __VA_ARGS__)
#define aiv_mins(...) AIV_WITH_3(aiv_mins, __VA_ARGS__)
#define aiv_axpy(...) AIV_WITH_3(aiv_axpy, __VA_ARGS__)
#define aiv_leaky_relu(...) AIV_WITH_3(aiv_leaky_relu, __VA_ARGS__)
#define aiv_shift_left(...) AIV_WITH_3(aiv_shift_left, __VA_ARGS__)
#define aiv_shift_right(...) AIV_WITH_3(aiv_shift_right, __VA_ARGS__)

/* ---- Cast. The wider of the two types sets the lanes of a repeat. ---- */

typedef enum AivRoundMode {
    AIV_CAST_RINT, /* to the nearest, ties to even */
    AIV_CAST_FLOOR,
    AIV_CAST_CEIL,
    AIV_CAST_ROUND, /* to the nearest, ties away from zero */
    AIV_CAST_TRUNC,
    AIV_CAST_ODD,
    AIV_CAST_NONE = AIV_CAST_RINT
} AivRoundMode;

AIV_API void aiv_cast(AivCall at, AivTensor dst, AivTensor src, AivRoundMode mode,
                      const AivVector *vector);
#define aiv_cast(...) AIV_WITH_3(aiv_cast, __VA_ARGS__)

/* ---- Compare and Select. `bits` has one bit an element, packed, and may be of any type. A compare
 * writes whole bytes, with 0 for an element that takes no part. ---- */

typedef enum AivCmpMode { AIV_EQ, AIV_NE, AIV_LT, AIV_LE, AIV_GT, AIV_GE } AivCmpMode;

AIV_API void aiv_compare(AivCall at, AivTensor bits, AivTensor src0, AivTensor src1,
                         AivCmpMode mode, const AivVector *vector);
AIV_API void aiv_compare_scalar(AivCall at, AivTensor bits, AivTensor src, AivNumber value,
                                AivCmpMode mode, const AivVector *vector);
/* src0 where the bit is set; elsewhere src1, or the value. */
AIV_API void aiv_select(AivCall at, AivTensor dst, AivTensor bits, AivTensor src0, AivTensor src1,
                        const AivVector *vector);
AIV_API void aiv_select_scalar(AivCall at, AivTensor dst, AivTensor bits, AivTensor src,
                               AivNumber value, const AivVector *vector);
#define aiv_compare(...) AIV_WITH_4(aiv_compare, __VA_ARGS__)
#define aiv_compare_scalar(...) AIV_WITH_4(aiv_compare_scalar, __VA_ARGS__)
#define aiv_select(...) AIV_WITH_4(aiv_select, __VA_ARGS__)
#define aiv_select_scalar(...) AIV_WITH_4(aiv_select_scalar, __VA_ARGS__)

/* ---- Reductions and Brcb ---- */

/* One result for each repeat, without an index (ORDER_ONLY_VALUE). dst_rep_stride counts results,
 * and dst needs only its element's alignment. */
AIV_API AivUnary aiv_whole_reduce_sum, aiv_whole_reduce_max, aiv_whole_reduce_min;
#define aiv_whole_reduce_sum(...) AIV_WITH_2(aiv_whole_reduce_sum, __VA_ARGS__)
#define aiv_whole_reduce_max(...) AIV_WITH_2(aiv_whole_reduce_max, __VA_ARGS__)
#define aiv_whole_reduce_min(...) AIV_WITH_2(aiv_whole_reduce_min, __VA_ARGS__)

/* One result for each block. dst_rep_stride counts groups of eight results. */
AIV_API AivUnary aiv_block_reduce_sum, aiv_block_reduce_max, aiv_block_reduce_min;
#define aiv_block_reduce_sum(...) AIV_WITH_2(aiv_block_reduce_sum, __VA_ARGS__)
#define aiv_block_reduce_max(...) AIV_WITH_2(aiv_block_reduce_max, __VA_ARGS__)
#define aiv_block_reduce_min(...) AIV_WITH_2(aiv_block_reduce_min, __VA_ARGS__)

/* ReduceSum, ReduceMax and ReduceMin: all `count` elements into dst[0]. `work` needs an element for
 * each repeat of src. */
typedef void AivReduce(AivCall at, AivTensor dst, AivTensor src, AivTensor work,
                       const AivVector *vector);
AIV_API AivReduce aiv_reduce_sum, aiv_reduce_max, aiv_reduce_min;
#define aiv_reduce_sum(...) AIV_WITH_3(aiv_reduce_sum, __VA_ARGS__)
#define aiv_reduce_max(...) AIV_WITH_3(aiv_reduce_max, __VA_ARGS__)
#define aiv_reduce_min(...) AIV_WITH_3(aiv_reduce_min, __VA_ARGS__)

/* Each repeat takes the next eight elements of src, and fills a block of dst with each. */
AIV_API AivUnary aiv_brcb;
#define aiv_brcb(...) AIV_WITH_2(aiv_brcb, __VA_ARGS__)
