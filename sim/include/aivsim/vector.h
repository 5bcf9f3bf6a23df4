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

/* ---- Any instruction, by its name in docs/instructions.md. The calls below are made of these.
 * ----
 *
 *     AIV_DECLARE_OPERATION(gather);
 *
 *     AivStrided operands[] = {aiv_packed(dst), aiv_packed(table), aiv_packed(offsets)};
 *     aiv_issue(AIV_HERE(k), &aiv_operation_gather, operands, &(AivIssue){.count = n});
 *
 * The name is resolved when the kernel is loaded. */

typedef struct AivOperation AivOperation;
#define AIV_DECLARE_OPERATION(name) AIV_DECLARE_SYMBOL(aiv_operation_##name)
#ifdef __cplusplus
#define AIV_DECLARE_SYMBOL(symbol) AIV_API const AivOperation symbol
#else
#define AIV_DECLARE_SYMBOL(symbol) extern AIV_API const AivOperation symbol
#endif

/* Strides are in Ascend C's units, and AIV_UNSET is contiguous. */
typedef struct AivStrided {
    AivTensor tensor;
    int64_t block_stride, repeat_stride;
} AivStrided;

static inline AivStrided aiv_packed(AivTensor tensor) {
    AivStrided operand = {tensor, AIV_UNSET, AIV_UNSET};
    return operand;
}

/* Which lanes take part. As in Ascend C, a mask is put in the mask register, and in counter mode
 * that holds a count of elements. */
typedef enum AivExtent {
    AIV_BY_COUNT,   /* the first `count` elements. On 910B this resets the mask and its mode */
    AIV_BY_ROWS,    /* `count` elements, `repeats` times over, a repeat stride apart */
    AIV_BY_REPEATS, /* whole repeats, whatever the mask register holds */
    AIV_BY_LANES,   /* the first `count` lanes of each of `repeats` */
    AIV_BY_MASK,    /* the lanes of `mask` */
    AIV_BY_REGISTER /* whatever the mask register holds */
} AivExtent;

typedef struct AivIssue {
    AivExtent extent;
    int mode; /* such as an AivRoundMode or an AivCmpMode: the index of its word in a stream */
    int64_t count, repeats;
    uint64_t mask[2];
    uint64_t value; /* the scalar operand, as an element's exact bits */
} AivIssue;

/* `operands` are the instruction's tensors, in the order of the reference page. */
AIV_API void aiv_issue(AivCall at, const AivOperation *operation, const AivStrided *operands,
                       const AivIssue *issue);

/* SetVectorMask, with bits or a number; SetMaskCount or SetMaskNorm; and SetDeqScale. */
AIV_API void aiv_set_mask(AivCall at, uint64_t low, uint64_t high);
AIV_API void aiv_set_mask_lanes(AivCall at, int64_t lanes);
AIV_API void aiv_set_mask_counts(AivCall at, bool counts);
AIV_API void aiv_set_scale(AivCall at, uint64_t bits);

/* What vector instructions keep for the scalar unit. Reading one waits for V. */
typedef enum AivResult {
    AIV_RESULT_KEPT,
    AIV_RESULT_SUM,
    AIV_RESULT_CLOCK,
    AIV_RESULT_AR, /* the bytes that a register function has squeezed into UB */
    AIV_RESULT_MERGED,
    AIV_RESULT_EXTREME,
    AIV_RESULT_COUNT
} AivResult;
AIV_API uint64_t aiv_read_result(AivCall at, AivResult result);

/* The library's ReduceSum, ReduceMax and ReduceMin: all that `issue` names of src, into dst[0].
 * With `indexed`, dst[1] gets the bits of the index. `work` is used as that chip's library uses it.
 */
typedef enum AivTotal { AIV_TOTAL_SUM, AIV_TOTAL_MAX, AIV_TOTAL_MIN } AivTotal;
AIV_API void aiv_total(AivCall at, AivTotal total, bool indexed, AivTensor dst,
                       const AivStrided *src, AivTensor work, const AivIssue *issue);

/* MrgSort, of lists of 8-byte records; one that takes no part has length 0. With `until_any`, it
 * stops when any is used up. */
enum { AIV_MERGE_LISTS = 4 };
typedef struct AivMerge {
    AivTensor lists[AIV_MERGE_LISTS];
    int64_t lengths[AIV_MERGE_LISTS];
    bool until_any;
    int64_t repeats;
} AivMerge;
AIV_API void aiv_merge(AivCall at, AivTensor dst, const AivMerge *merge);

/* What the library's full Sort does after Sort32: merges `groups` runs of 32 records in place, by
 * way of as many records of `work`. */
AIV_API void aiv_merge_groups(AivCall at, AivTensor records, AivTensor work, int64_t groups);

/* ---- dst = value ---- */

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
    AIV_CAST_HYBRID, /* to hifloat8: far from 1, the source's lowest bits are the threshold */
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

/* One result for each block. dst_rep_stride counts groups of eight results, and dst is aligned to
 * one. */
AIV_API AivUnary aiv_block_reduce_sum, aiv_block_reduce_max, aiv_block_reduce_min;
#define aiv_block_reduce_sum(...) AIV_WITH_2(aiv_block_reduce_sum, __VA_ARGS__)
#define aiv_block_reduce_max(...) AIV_WITH_2(aiv_block_reduce_max, __VA_ARGS__)
#define aiv_block_reduce_min(...) AIV_WITH_2(aiv_block_reduce_min, __VA_ARGS__)

/* ReduceSum, ReduceMax and ReduceMin: all `count` elements into dst[0]. For each repeat of src,
 * `work` needs an element in a sum, but for one by count on 910B; and two in a max or min on 910B.
 */
typedef void AivReduce(AivCall at, AivTensor dst, AivTensor src, AivTensor work,
                       const AivVector *vector);
AIV_API AivReduce aiv_reduce_sum, aiv_reduce_max, aiv_reduce_min;
#define aiv_reduce_sum(...) AIV_WITH_3(aiv_reduce_sum, __VA_ARGS__)
#define aiv_reduce_max(...) AIV_WITH_3(aiv_reduce_max, __VA_ARGS__)
#define aiv_reduce_min(...) AIV_WITH_3(aiv_reduce_min, __VA_ARGS__)

/* Each repeat takes the next eight elements of src, and fills a block of dst with each. */
AIV_API AivUnary aiv_brcb;
#define aiv_brcb(...) AIV_WITH_2(aiv_brcb, __VA_ARGS__)

/* ---- TransDataTo5HD ---- */

enum { AIV_LISTED_BLOCKS = 16 };

typedef struct AivBlocks {
    AivTensor starts[AIV_LISTED_BLOCKS];
    int64_t repeat_stride; /* in blocks */
    bool high_half;        /* of each block, for a one-byte type */
} AivBlocks;

/* The blocks of src are the rows of a matrix, and its columns fill those of dst. As on the
 * hardware, a repeat that is the only one starts a repeat stride further on. */
AIV_API void aiv_transpose_blocks(AivCall at, const AivBlocks *dst, const AivBlocks *src,
                                  int64_t repeats);
#define aiv_transpose_blocks(k, ...) aiv_transpose_blocks(AIV_HERE(k), __VA_ARGS__)
