/* The calls of <aivsim/vector.h>, lowered to instructions. */
#include <aivsim/vector.h>

#include <inttypes.h>

#include "sim/data/dtype.h"
#include "sim/kernel/emit.h"
#include "sim/vector/layout.h"

_Static_assert((int)AIV_EQ == CMP_EQ && (int)AIV_LT == CMP_LT && (int)AIV_GE == CMP_GE,
               "an AivCmpMode is stored as a Comparison");

static const char *name_of(const Instruction *in) {
    return instruction_info(in)->name;
}

static void set_amount(AivCall at, Instruction *in, const AivVector *v) {
    VectorOperands *out = &in->vector;
    bool has_bits = (v->mask[0] & v->mask[1]) != UINT64_MAX;
    bool by_repeats = v->repeats != AIV_UNSET || v->lanes != AIV_UNSET || has_bits;
    if (by_repeats == (v->count != AIV_UNSET))
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "%s needs either .count, or .repeats with any .lanes or .mask", name_of(in));
    if (!by_repeats) {
        if (v->count < 0)
            kernel_misuse(at, FAULT_BAD_PARAMETER,
                          "%s: count is %" PRId64 "\nit must not be negative", name_of(in),
                          v->count);
        out->count = v->count;
        return;
    }
    int64_t lanes = v->lanes == AIV_UNSET ? REPEAT_BYTES : v->lanes;
    if (lanes < 0)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "%s: lanes is %" PRId64 "\nit must not be negative",
                      name_of(in), lanes);
    if (vector_lanes(in) > MAX_MASK_LANES && (has_bits || (lanes < REPEAT_BYTES && lanes % 2)))
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "%s: a mask cannot pick single lanes of %s\nhelp: give .count", name_of(in),
                      aiv_dtype_name(in->dtype));
    out->count = BY_REPEATS;
    out->repeats = v->repeats == AIV_UNSET ? 1 : v->repeats;
    vector_lane_mask(in, lanes, out->mask);
    out->mask[0] &= v->mask[0];
    out->mask[1] &= v->mask[1];
}

/* One far outside the field's range is cut to one that still is. */
static int32_t stride_bytes(int64_t stride, int32_t unit, int32_t contiguous) {
    const int64_t far = INT32_MAX / REPEAT_BYTES;
    return stride == AIV_UNSET ? contiguous : (int32_t)aiv_max(-far, aiv_min(stride, far)) * unit;
}

static VectorOperand operand(AivCall at, const Instruction *in, VectorRole role, AivTensor tensor,
                             int64_t blocks, int64_t repeats) {
    Layout layout = vector_layout(in, role);
    VectorOperand out = vector_default_strides(in, role);
    out.at = kernel_ub_address(at, tensor, vector_role_name(role));
    if (tensor.dtype != in->dtype && layout != LAYOUT_BITS && in->opcode != OP_CAST)
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "%s mixes %s and %s\nhelp: convert with aiv_cast, or reinterpret with aiv_as",
                      name_of(in), aiv_dtype_name(in->dtype), aiv_dtype_name(tensor.dtype));
    if (layout == LAYOUT_LANES)
        out.block_stride = stride_bytes(blocks, UB_BLOCK_BYTES, out.block_stride);
    if (layout == LAYOUT_LANES || layout == LAYOUT_RESULTS)
        out.repeat_stride =
            stride_bytes(repeats, layout == LAYOUT_LANES ? UB_BLOCK_BYTES : out.repeat_stride,
                         out.repeat_stride);
    return out;
}

/* `tensors` are dst and then as many sources as the instruction has. */
static void issue(AivCall at, Instruction *in, const AivTensor *tensors, const AivVector *v) {
    VectorOperands *out = &in->vector;
    set_amount(at, in, v);
    out->dst = operand(at, in, ROLE_DST, tensors[0], v->dst_blk_stride, v->dst_rep_stride);
    if (vector_layout(in, ROLE_A))
        out->a = operand(at, in, ROLE_A, tensors[1], v->src0_blk_stride, v->src0_rep_stride);
    if (vector_layout(in, ROLE_B))
        out->b = operand(at, in, ROLE_B, tensors[2], v->src1_blk_stride, v->src1_rep_stride);
    kernel_issue(at, in);
}

/* As C converts: an integer wraps, so that -1 sets every bit of an unsigned type. */
static uint64_t scalar_bits(AivDtype dtype, AivNumber value) {
    if (!dtype_is_integer(dtype) || !(value >= INT64_MIN && value <= UINT64_MAX))
        return dtype_bits_from_double(dtype, (double)value);
    return dtype_bits_from_int64(dtype, value < 0 ? (int64_t)value : (int64_t)(uint64_t)value);
}

static Instruction with_value(Opcode opcode, AivDtype dtype, AivNumber value) {
    return (Instruction){opcode, dtype, .vector.value = scalar_bits(dtype, value)};
}

void(aiv_duplicate)(AivCall at, AivTensor dst, AivNumber value, const AivVector *vector) {
    Instruction in = with_value(OP_DUPLICATE, dst.dtype, value);
    issue(at, &in, (AivTensor[ROLE_CHOICE]){dst}, vector);
}

#define UNARY(name, opcode)                                                                       \
    void(name)(AivCall at, AivTensor dst, AivTensor src, const AivVector *vector) {               \
        issue(at, &(Instruction){opcode, dst.dtype}, (AivTensor[ROLE_CHOICE]){dst, src}, vector); \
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

#define BINARY(name, opcode)                                                                  \
    void(name)(AivCall at, AivTensor dst, AivTensor src0, AivTensor src1,                     \
               const AivVector *vector) {                                                     \
        issue(at, &(Instruction){opcode, dst.dtype}, (AivTensor[]){dst, src0, src1}, vector); \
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

#define WITH_SCALAR(name, opcode)                                         \
    void(name)(AivCall at, AivTensor dst, AivTensor src, AivNumber value, \
               const AivVector *vector) {                                 \
        Instruction in = with_value(opcode, dst.dtype, value);            \
        issue(at, &in, (AivTensor[ROLE_CHOICE]){dst, src}, vector);       \
    }
WITH_SCALAR(aiv_adds, OP_ADDS)
WITH_SCALAR(aiv_muls, OP_MULS)
WITH_SCALAR(aiv_maxs, OP_MAXS)
WITH_SCALAR(aiv_mins, OP_MINS)
WITH_SCALAR(aiv_axpy, OP_AXPY)
WITH_SCALAR(aiv_leaky_relu, OP_LEAKY_RELU)
WITH_SCALAR(aiv_shift_left, OP_SHIFT_LEFT)
WITH_SCALAR(aiv_shift_right, OP_SHIFT_RIGHT)

static uint8_t checked_mode(AivCall at, const Instruction *in, unsigned mode, unsigned last) {
    if (mode > last)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "%s has no mode %d", name_of(in), (int)mode);
    return (uint8_t)mode;
}

void(aiv_cast)(AivCall at, AivTensor dst, AivTensor src, AivRoundMode mode,
               const AivVector *vector) {
    Instruction in = {OP_CAST, dst.dtype, .vector.from = src.dtype};
    in.vector.round = checked_mode(at, &in, mode, AIV_CAST_ODD);
    issue(at, &in, (AivTensor[ROLE_CHOICE]){dst, src}, vector);
}

void(aiv_compare)(AivCall at, AivTensor bits, AivTensor src0, AivTensor src1, AivCmpMode mode,
                  const AivVector *vector) {
    Instruction in = {OP_COMPARE, src0.dtype};
    in.vector.compare = checked_mode(at, &in, mode, AIV_GE);
    issue(at, &in, (AivTensor[]){bits, src0, src1}, vector);
}

void(aiv_compare_scalar)(AivCall at, AivTensor bits, AivTensor src, AivNumber value,
                         AivCmpMode mode, const AivVector *vector) {
    Instruction in = with_value(OP_COMPARE_SCALAR, src.dtype, value);
    in.vector.compare = checked_mode(at, &in, mode, AIV_GE);
    issue(at, &in, (AivTensor[ROLE_CHOICE]){bits, src}, vector);
}

void(aiv_select)(AivCall at, AivTensor dst, AivTensor bits, AivTensor src0, AivTensor src1,
                 const AivVector *vector) {
    Instruction in = {OP_SELECT, dst.dtype, .vector.choice = kernel_ub_address(at, bits, "choice")};
    issue(at, &in, (AivTensor[]){dst, src0, src1}, vector);
}

void(aiv_select_scalar)(AivCall at, AivTensor dst, AivTensor bits, AivTensor src, AivNumber value,
                        const AivVector *vector) {
    Instruction in = with_value(OP_SELECT_SCALAR, dst.dtype, value);
    in.vector.choice = kernel_ub_address(at, bits, "choice");
    issue(at, &in, (AivTensor[ROLE_CHOICE]){dst, src}, vector);
}

/* Reduces the repeats into `work`, and those results again, until one repeat is left. */
static void reduce_all(AivCall at, AivUnary *reduce, AivTensor dst, AivTensor src, AivTensor work,
                       AivVector vector) {
    AIV_VECTOR(contiguous, .count = 0)
    int64_t lanes = REPEAT_BYTES / aiv_dtype_bytes(src.dtype);
    vector.dst_rep_stride = AIV_UNSET;
    for (;;) {
        int64_t results = vector.count < 0 ? vector.repeats : aiv_ceil_div(vector.count, lanes);
        reduce(at, results > 1 ? work : dst, src, &vector);
        if (results <= 1)
            return;
        (aiv_pipe_barrier)(at, AIV_V);
        src = work;
        vector = contiguous;
        vector.count = results;
    }
}

#define REDUCE(name, each_repeat)                                        \
    void(name)(AivCall at, AivTensor dst, AivTensor src, AivTensor work, \
               const AivVector *vector) {                                \
        reduce_all(at, each_repeat, dst, src, work, *vector);            \
    }
REDUCE(aiv_reduce_sum, aiv_whole_reduce_sum)
REDUCE(aiv_reduce_max, aiv_whole_reduce_max)
REDUCE(aiv_reduce_min, aiv_whole_reduce_min)
