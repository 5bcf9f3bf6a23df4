/* DataCopy and DataCopyPad: from Ascend C's mixed units to an instruction's bytes. */
#include "sim/kernel/state.h"

#include <inttypes.h>

#include "sim/data/dtype.h"

static int64_t scaled(int64_t count, int64_t unit_bytes) {
    return gm_clamp((__int128)count * unit_bytes);
}

static int64_t cut_short(AivCall at, int64_t value, const char *message) {
    if (value != (uint16_t)value)
        kernel_append(at, OP_MISUSE)->misuse =
            (MisuseOperands){FAULT_BAD_PARAMETER, .message = message, .warning = true};
    return (uint16_t)value;
}

#define CUT_SHORT(field)                                                                     \
    copy.field =                                                                             \
        cut_short(at, copy.field,                                                            \
                  #field " does not fit the 16 bits that DataCopyParams has for it\n"        \
                         "the copy runs with the value modulo 65536\n"                       \
                         "help: use DataCopyPad with DataCopyExtParams, or split the copy\n" \
                         "note: a device does not notice")

/* The fields of a copy that may have only 16 bits. */
typedef struct Lengths {
    int64_t block_count, block_len, src_stride, dst_stride;
} Lengths;

static inline Lengths as_stored(AivCall at, const AivCopy *given) {
    Lengths copy = {given->block_count, given->block_len, given->src_stride, given->dst_stride};
    if (given->short_fields) {
        CUT_SHORT(block_count);
        CUT_SHORT(block_len);
        CUT_SHORT(src_stride);
        CUT_SHORT(dst_stride);
    }
    return copy;
}

static CopyLoop loop_of(const Modes *modes, AivSpace to, int which) {
    const AivLoop *loop = &modes->loops[to][which];
    if (!modes->has_loops[to])
        return (CopyLoop){1};
    return (CopyLoop){
        (int32_t)aiv_max(-1, aiv_min(loop->passes, INT32_MAX)),
        ub_address(to == AIV_UB ? loop->dst_stride : loop->src_stride, NO_BUFFER).address,
        to == AIV_UB ? loop->src_stride : loop->dst_stride};
}

static void copy_between(AivCall at, Instruction *in, AivTensor dst, AivTensor src,
                         const AivCopy *given, int64_t gm_unit_bytes) {
    Lengths copy = as_stored(at, given);
    const Modes *modes = &at.kernel->block.modes;
    bool inward = dst.space == AIV_UB, atomic = !inward && modes->atomic;
    in->opcode = inward ? OP_COPY_IN : OP_COPY_OUT;
    in->dtype = inward ? dst.dtype : atomic ? modes->atomic_dtype : src.dtype;
    UbAddress ub = kernel_ub_address(at, inward ? dst : src, "one side of a copy");
    GmAddress gm = kernel_gm_address(at, inward ? src : dst, "one side of a copy");
    in->copy = (CopyOperands){
        .ub = ub,
        .gm = gm,
        .bytes = scaled(copy.block_len, gm_unit_bytes),
        .bursts = copy.block_count,
        .gm_gap = scaled(inward ? copy.src_stride : copy.dst_stride, gm_unit_bytes),
        .ub_gap = scaled(inward ? copy.dst_stride : copy.src_stride, UB_BLOCK_BYTES),
        .inner = loop_of(modes, inward ? AIV_UB : AIV_GM, 0),
        .outer = loop_of(modes, inward ? AIV_UB : AIV_GM, 1),
        .atomic = atomic ? modes->atomic : 0,
        .bypass_l2 = given->bypass_l2,
    };
}

/* DataCopy's count, in whole blocks. */
static int64_t counted_blocks(AivCall at, int64_t count, AivDtype dtype) {
    int64_t asked_bytes = scaled(count, aiv_dtype_bytes(dtype));
    int64_t bytes = asked_bytes & -UB_BLOCK_BYTES;
    if (bytes != asked_bytes)
        exec_note(at.kernel->exec, "rounded copy",
                  "DataCopy at %s:%d moves %" PRId64 " of its %" PRId64
                  " bytes: as on a device, a count is "
                  "rounded down to 32 bytes. DataCopyPad moves any length",
                  at.site->file, at.site->line, bytes, asked_bytes);
    return bytes / UB_BLOCK_BYTES;
}

static void copy_within_ub(AivCall at, AivTensor dst, AivTensor src, const AivCopy *given) {
    Lengths copy = as_stored(at, given);
    AivStrided operands[] = {{dst, AIV_UNSET, copy.block_len + copy.dst_stride},
                             {aiv_as(src, dst.dtype), AIV_UNSET, copy.block_len + copy.src_stride}};
    AivIssue issue = {copy.block_count == 1 ? AIV_BY_COUNT : AIV_BY_ROWS,
                      .count = scaled(copy.block_len, UB_BLOCK_BYTES) / aiv_dtype_bytes(dst.dtype),
                      .repeats = copy.block_count};
    if (copy.block_count == 1)
        operands[0].repeat_stride = operands[1].repeat_stride = AIV_UNSET;
    aiv_issue(at, vector_rows[OP_COPY_UB], operands, &issue);
}

void(aiv_data_copy)(AivCall at, AivTensor dst, AivTensor src, const AivCopy *given) {
    AivCopy copy = *given;
    if (copy.is_pad || copy.left_padding || copy.right_padding || copy.compact)
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "DataCopy has no padding\nhelp: use aiv_data_copy_pad");
    copy.short_fields = copy.count == 0;
    if (copy.count != 0) {
        copy.src_stride = copy.dst_stride = 0;
        copy.block_count = 1;
        copy.block_len = counted_blocks(at, copy.count, (dst.space == AIV_UB ? dst : src).dtype);
    }
    if (dst.space == AIV_UB && src.space == AIV_UB) {
        copy_within_ub(at, dst, src, &copy);
        return;
    }
    Instruction in;
    copy_between(at, &in, dst, src, &copy, UB_BLOCK_BYTES);
    kernel_issue(at, &in);
}

static void gaps_from_pitches(Instruction *in, const AivCopy *given) {
    CopyOperands *copy = &in->copy;
    bool inward = in->opcode == OP_COPY_IN, several = copy->bursts > 1;
    int64_t ub_pitch = gm_clamp(inward ? given->dst_stride : given->src_stride);
    int64_t padded = aiv_align_up(copy->pad_left + copy->bytes + copy->pad_right, UB_BLOCK_BYTES);
    copy->compact = several && ub_pitch == copy->bytes && ub_pitch % UB_BLOCK_BYTES != 0;
    copy->ub_gap = several && !copy->compact ? ub_pitch - padded : 0;
    copy->gm_gap =
        several ? gm_clamp(inward ? given->src_stride : given->dst_stride) - copy->bytes : 0;
}

void aiv_data_copy_pad_bits(AivCall at, AivTensor dst, AivTensor src, const AivCopy *copy,
                            uint64_t padding_bits) {
    Instruction in;
    copy_between(at, &in, dst, src, copy, 1);
    int size = aiv_dtype_bytes(in.dtype);
    const Chip *chip = at.kernel->launch->chip;
    if (chip->copy_granule_bytes > 1)
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "%s has no DataCopyPad\nhelp: copy whole 32-byte blocks with DataCopy",
                      chip->name);
    if (copy->count != 0)
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "DataCopyPad takes no count\nhelp: give .block_len in bytes");
    in.copy.compact = copy->compact;
    if (in.opcode == OP_COPY_IN) {
        const Modes *modes = &at.kernel->block.modes;
        in.copy.pad =
            copy->is_pad || (modes->has_pad_bits && (copy->left_padding || copy->right_padding));
        in.copy.pad_left = scaled(copy->left_padding, size);
        in.copy.pad_right = scaled(copy->right_padding, size);
        in.copy.pad_value = (copy->is_pad  ? padding_bits
                             : in.copy.pad ? modes->pad_bits
                                           : 0) &
                            UINT64_MAX >> (64 - 8 * aiv_min(size, 8));
    }
    if (copy->pitches)
        gaps_from_pitches(&in, copy);
    kernel_issue(at, &in);
}

void(aiv_data_copy_pad)(AivCall at, AivTensor dst, AivTensor src, const AivCopy *copy) {
    aiv_data_copy_pad_bits(at, dst, src, copy,
                           copy->is_pad ? dtype_bits_from_double(dst.dtype, copy->padding_value)
                                        : 0);
}

static int64_t within(int64_t value, int64_t most) {
    return aiv_max(-most, aiv_min(value, most));
}

void(aiv_data_copy_nd)(AivCall at, AivTensor dst, AivTensor src, const AivBox *box) {
    if (box->axis_count < 1 || box->axis_count > COPY_AXES)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "a copy has %d axes\nit can have 1 to %d",
                      box->axis_count, COPY_AXES);
    Instruction in = {OP_COPY_ND, dst.dtype,
                      .nd = {kernel_ub_address(at, dst, "the destination"),
                             kernel_gm_address(at, src, "the source"), .nearest = box->nearest,
                             .bypass_l2 = box->bypass_l2}};
    int size = aiv_dtype_bytes(dst.dtype);
    for (int i = 0; i < COPY_AXES; i++) {
        AivAxis axis = i < box->axis_count ? box->axes[i] : (AivAxis){1};
        in.nd.sizes[i] = (int32_t)within(axis.size, INT32_MAX);
        in.nd.gm_strides[i] = scaled(axis.src_stride, size);
        in.nd.ub_strides[i] = ub_address(scaled(axis.dst_stride, size), NO_BUFFER).address;
        in.nd.pad_before[i] = (int16_t)within(axis.pad_before, INT16_MAX);
        in.nd.pad_after[i] = (int16_t)within(axis.pad_after, INT16_MAX);
        if (axis.pad_before || axis.pad_after) /* else a kernel need not set it */
            in.nd.pad_value = box->padding_bits & UINT64_MAX >> (64 - 8 * aiv_min(size, 8));
    }
    kernel_issue(at, &in);
}

void(aiv_set_atomic)(AivCall at, AivAtomic atomic, AivDtype dtype) {
    if ((unsigned)atomic > AIV_ATOMIC_MIN)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "there is no atomic mode %d", (int)atomic);
    at.kernel->block.modes.atomic = atomic;
    if (atomic)
        at.kernel->block.modes.atomic_when_on = (uint8_t)(atomic - AIV_ATOMIC_ADD);
    (aiv_set_atomic_type)(at, dtype);
}

void(aiv_set_atomic_type)(AivCall at, AivDtype dtype) {
    if ((unsigned)dtype >= AIV_DTYPE_COUNT)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "there is no type %d", (int)dtype);
    at.kernel->block.modes.atomic_dtype = dtype;
}

void(aiv_set_pad_bits)(AivCall at, uint64_t bits) {
    at.kernel->block.modes.has_pad_bits = true;
    at.kernel->block.modes.pad_bits = bits;
}

void(aiv_set_loops)(AivCall at, AivSpace to, const AivLoop *inner_and_outer) {
    Modes *modes = &at.kernel->block.modes;
    bool outward = to != AIV_UB;
    modes->has_loops[outward] = inner_and_outer;
    for (int i = 0; i < 2 && inner_and_outer; i++)
        modes->loops[outward][i] = inner_and_outer[i];
}
