/* The calls of <aivsim/vector.h> that are named after Ascend C's, each a client of aiv_issue(). */
#include <aivsim/vector.h>

#include "sim/data/dtype.h"
#include "sim/kernel/emit.h"

static AivIssue issue_of(AivCall at, Opcode opcode, const AivVector *v) {
    bool has_bits = (v->mask[0] & v->mask[1]) != UINT64_MAX;
    bool by_repeats = v->repeats != AIV_UNSET || v->lanes != AIV_UNSET || has_bits;
    if (by_repeats == (v->count != AIV_UNSET))
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "%s needs either .count, or .repeats with any .lanes or .mask",
                      instruction_table[opcode].name);
    if (!by_repeats)
        return (AivIssue){AIV_BY_COUNT, .count = v->count};
    AivIssue issue = {AIV_BY_LANES, .count = v->lanes == AIV_UNSET ? REPEAT_BYTES : v->lanes,
                      .repeats = v->repeats == AIV_UNSET ? 1 : v->repeats};
    if (!has_bits || issue.count < 0)
        return issue;
    issue.extent = AIV_BY_MASK;
    for (int i = 0; i < 2; i++) {
        int64_t lanes = issue.count - 64 * i;
        issue.mask[i] = lanes <= 0 ? 0 : v->mask[i] & UINT64_MAX >> aiv_max(64 - lanes, 0);
    }
    return issue;
}

/* As C converts: an integer wraps, so that -1 sets every bit of an unsigned type. */
static uint64_t scalar_bits(AivDtype dtype, AivNumber value) {
    if (!dtype_is_integer(dtype) || !(value >= INT64_MIN && value <= UINT64_MAX))
        return dtype_bits_from_double(dtype, (double)value);
    return dtype_bits_from_int64(dtype, value < 0 ? (int64_t)value : (int64_t)(uint64_t)value);
}

/* `tensors` are in the order of the row, and the first three take the strides of `v`. */
static void issue(AivCall at, Opcode opcode, const AivTensor tensors[MAX_VECTOR_OPERANDS],
                  const AivVector *v, uint64_t value, int mode) {
    AivStrided operands[MAX_VECTOR_OPERANDS] = {
        {tensors[0], v->dst_blk_stride, v->dst_rep_stride},
        {tensors[1], v->src0_blk_stride, v->src0_rep_stride},
        {tensors[2], v->src1_blk_stride, v->src1_rep_stride},
        aiv_packed(tensors[3])};
    AivIssue how = issue_of(at, opcode, v);
    how.value = value;
    how.mode = mode;
    aiv_issue(at, vector_rows[opcode], operands, &how);
}

#define TENSORS(...) ((const AivTensor[MAX_VECTOR_OPERANDS]){__VA_ARGS__})

void(aiv_duplicate)(AivCall at, AivTensor dst, AivNumber value, const AivVector *vector) {
    issue(at, OP_DUPLICATE, TENSORS(dst), vector, scalar_bits(dst.dtype, value), 0);
}

#define UNARY(name, opcode)                                                         \
    void(name)(AivCall at, AivTensor dst, AivTensor src, const AivVector *vector) { \
        issue(at, opcode, TENSORS(dst, src), vector, 0, 0);                         \
    }
UNARY(aiv_copy, OP_MOVE)
UNARY(aiv_abs, OP_ABS)
UNARY(aiv_neg, OP_NEG)
UNARY(aiv_not, OP_NOT)
UNARY(aiv_relu, OP_RELU)
UNARY(aiv_exp, OP_EXP)
UNARY(aiv_ln, OP_LN)
UNARY(aiv_sqrt, OP_SQRT)
UNARY(aiv_rsqrt, OP_RSQRT)
UNARY(aiv_reciprocal, OP_RECIPROCAL)
UNARY(aiv_whole_reduce_sum, OP_REDUCE_SUM)
UNARY(aiv_whole_reduce_max, OP_REDUCE_MAX)
UNARY(aiv_whole_reduce_min, OP_REDUCE_MIN)
UNARY(aiv_block_reduce_sum, OP_BLOCK_REDUCE_SUM)
UNARY(aiv_block_reduce_max, OP_BLOCK_REDUCE_MAX)
UNARY(aiv_block_reduce_min, OP_BLOCK_REDUCE_MIN)
UNARY(aiv_brcb, OP_BROADCAST)

#define BINARY(name, opcode)                                              \
    void(name)(AivCall at, AivTensor dst, AivTensor src0, AivTensor src1, \
               const AivVector *vector) {                                 \
        issue(at, opcode, TENSORS(dst, src0, src1), vector, 0, 0);        \
    }
BINARY(aiv_add, OP_ADD)
BINARY(aiv_sub, OP_SUB)
BINARY(aiv_mul, OP_MUL)
BINARY(aiv_div, OP_DIV)
BINARY(aiv_maximum, OP_MAX)
BINARY(aiv_minimum, OP_MIN)
BINARY(aiv_and, OP_AND)
BINARY(aiv_or, OP_OR)
BINARY(aiv_mul_add_dst, OP_MUL_ADD_DST)

#define WITH_SCALAR(name, opcode)                                                       \
    void(name)(AivCall at, AivTensor dst, AivTensor src, AivNumber value,               \
               const AivVector *vector) {                                               \
        issue(at, opcode, TENSORS(dst, src), vector, scalar_bits(src.dtype, value), 0); \
    }
WITH_SCALAR(aiv_adds, OP_ADDS)
WITH_SCALAR(aiv_muls, OP_MULS)
WITH_SCALAR(aiv_maxs, OP_MAXS)
WITH_SCALAR(aiv_mins, OP_MINS)
WITH_SCALAR(aiv_axpy, OP_AXPY)
WITH_SCALAR(aiv_leaky_relu, OP_LEAKY_RELU)
WITH_SCALAR(aiv_shift_left, OP_SHIFT_LEFT)
WITH_SCALAR(aiv_shift_right, OP_SHIFT_RIGHT)

void(aiv_cast)(AivCall at, AivTensor dst, AivTensor src, AivRoundMode mode,
               const AivVector *vector) {
    issue(at, OP_CAST, TENSORS(dst, src), vector, 0, (int)mode);
}

void(aiv_compare)(AivCall at, AivTensor bits, AivTensor src0, AivTensor src1, AivCmpMode mode,
                  const AivVector *vector) {
    issue(at, OP_COMPARE, TENSORS(bits, src0, src1), vector, 0, (int)mode);
}

void(aiv_compare_scalar)(AivCall at, AivTensor bits, AivTensor src, AivNumber value,
                         AivCmpMode mode, const AivVector *vector) {
    issue(at, OP_COMPARE_SCALAR, TENSORS(bits, src), vector, scalar_bits(src.dtype, value),
          (int)mode);
}

void(aiv_select)(AivCall at, AivTensor dst, AivTensor bits, AivTensor src0, AivTensor src1,
                 const AivVector *vector) {
    issue(at, OP_SELECT, TENSORS(dst, src0, src1, bits), vector, 0, 0);
}

void(aiv_select_scalar)(AivCall at, AivTensor dst, AivTensor bits, AivTensor src, AivNumber value,
                        const AivVector *vector) {
    issue(at, OP_SELECT_SCALAR, TENSORS(dst, src, bits), vector, scalar_bits(dst.dtype, value), 0);
}

#define TOTAL(name, total, opcode)                                                 \
    void(name)(AivCall at, AivTensor dst, AivTensor src, AivTensor work,           \
               const AivVector *vector) {                                          \
        AivStrided source = {src, vector->src_blk_stride, vector->src_rep_stride}; \
        AivIssue how = issue_of(at, opcode, vector);                               \
        aiv_total(at, total, false, dst, &source, work, &how);                     \
    }
TOTAL(aiv_reduce_sum, AIV_TOTAL_SUM, OP_REDUCE_SUM)
TOTAL(aiv_reduce_max, AIV_TOTAL_MAX, OP_REDUCE_MAX)
TOTAL(aiv_reduce_min, AIV_TOTAL_MIN, OP_REDUCE_MIN)
