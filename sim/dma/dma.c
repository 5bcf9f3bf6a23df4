/* What a copy may ask for, and what it does to memory. */
#include "sim/dma/dma.h"

#include <inttypes.h>
#include <string.h>

#include "sim/arithmetic/arithmetic.h"
#include "sim/dma/copy_nd.h"
#include "sim/exec/garbage.h"

enum { MOST_BURSTS = 4095, MOST_BURST_BYTES = 2097151, MOST_PADDING_BYTES = 32 };
enum { MOST_PASSES = (1 << 21) - 1, MOST_LOOPED_BURSTS = 1 << 21 };

typedef __int128 Wide; /* a stream's operands can be any 64-bit numbers */

typedef struct Bursts {
    int64_t lead_bytes; /* of padding, before each burst in UB */
    int64_t ub_bytes;   /* that a burst covers in UB */
    int64_t ub_pitch;
    int64_t ub_end;
} Bursts;

static int64_t passes_of(const CopyOperands *copy) {
    return (int64_t)copy->inner.passes * copy->outer.passes;
}

static int64_t whole_blocks(Wide bytes) {
    return aiv_align_up(gm_clamp(bytes), UB_BLOCK_BYTES);
}

static int64_t padded_bytes(const CopyOperands *copy, bool inward) {
    int64_t bytes = gm_clamp(copy->bytes);
    return whole_blocks(inward ? (Wide)copy->pad_left + bytes + copy->pad_right : bytes);
}

/* Of one pass. */
static Bursts layout_of(const CopyOperands *copy, bool inward) {
    int64_t address = copy->ub.address, bytes = gm_clamp(copy->bytes);
    if (copy->compact) {
        Wide all = (Wide)bytes * copy->bursts;
        return (Bursts){0, bytes, bytes, address + (inward ? whole_blocks(all) : gm_clamp(all))};
    }
    int64_t padded = padded_bytes(copy, inward);
    Bursts layout = {inward ? copy->pad_left : 0, inward ? padded : bytes,
                     gm_clamp((Wide)padded + copy->ub_gap)};
    layout.ub_end =
        address + gm_clamp(((Wide)copy->bursts - 1) * layout.ub_pitch + layout.ub_bytes);
    return layout;
}

UbSpan dma_span(const Instruction *in) {
    if (in->opcode == OP_COPY_ND)
        return copy_nd_span(in);
    const CopyOperands *copy = &in->copy;
    bool inward = in->opcode == OP_COPY_IN;
    int64_t further = (copy->inner.passes - INT64_C(1)) * copy->inner.ub_stride +
                      (copy->outer.passes - INT64_C(1)) * copy->outer.ub_stride;
    return (UbSpan){copy->ub.address, layout_of(copy, inward).ub_end + gm_clamp(further), inward};
}

static FaultSpec bad_parameter(Severity severity) {
    return (FaultSpec){FAULT_BAD_PARAMETER, severity,
                       severity == SEVERITY_ERROR ? DEVICE_MTE_PARAMETER : DEVICE_SILENT};
}

/* What the hardware does with a field that is too large is not published, so that is a warning. */
static bool check_field(Exec *exec, const char *name, int64_t value, int64_t least, int64_t most) {
    if (value >= least && value <= most)
        return true;
    bool low = value < least;
    exec_fault(exec, bad_parameter(low ? SEVERITY_ERROR : SEVERITY_WARNING),
               "%s has %s=%" PRId64 "\non %s it must be from %" PRId64 " to %" PRId64 "%s",
               instruction_info(exec->instruction)->name, name, value, exec->chip->name, least,
               most,
               low ? ""
                   : "\nhelp: split the copy\n"
                     "note: it is simulated as written; what a device does is not published");
    return !low;
}

static bool check_padding(Exec *exec, const char *side, int64_t bytes) {
    if (bytes >= 0 && bytes <= MOST_PADDING_BYTES)
        return true;
    exec_fault(exec, bad_parameter(SEVERITY_ERROR),
               "copy_in has %" PRId64 " bytes of %s padding\nit can be at most %d bytes a side\n"
               "help: pad only to the end of the 32-byte block, and fill the rest with duplicate\n"
               "note: devices are reported to fault on this; which code they give is not published",
               bytes, side, MOST_PADDING_BYTES);
    return false;
}

/* Otherwise a copy that has no padding length fills its last block with its first element. The 950
 * does as the golden data of the vendor's example has it, and not as the reference's text. */
static bool pads_with_value(const Exec *exec, const CopyOperands *copy) {
    return copy->pad && (exec->chip->arch == AIV_ARCH_950 || copy->pad_left || copy->pad_right);
}

/* The documents forbid these, and do not say what comes of them. */
static void check_elements(Exec *exec, const CopyOperands *copy) {
    AivDtype dtype = exec->instruction->dtype;
    int size = aiv_dtype_bytes(dtype);
    if ((copy->bytes | copy->pad_left | copy->pad_right) & (size - 1))
        exec_fault(
            exec, bad_parameter(SEVERITY_WARNING),
            "%s moves part of an element of %s\n"
            "its length and padding must be multiples of %d bytes\n"
            "help: DataCopyPad's blockLen counts bytes, not elements; so does a stream's padding",
            instruction_info(exec->instruction)->name, aiv_dtype_name(dtype), size);
    if (copy->pad && !pads_with_value(exec, copy) && copy->bytes % UB_BLOCK_BYTES)
        exec_note(exec, "unused padding value",
                  "the copy at %s:%d has a padding value but no padding length, so as on a 910B "
                  "its last block is filled with its first element",
                  exec->site->file, exec->site->line);
    if (size == 8 && copy->pad && copy->pad_value != 0)
        exec_fault(
            exec, bad_parameter(SEVERITY_WARNING),
            "copy_in pads %s with a value other than 0, which an 8-byte type does not allow\n"
            "help: pad with 0, or copy it as a type of 4 bytes",
            aiv_dtype_name(dtype));
}

static bool check_atomic(Exec *exec) {
    const unsigned types = 1U << AIV_INT8 | 1U << AIV_INT16 | 1U << AIV_INT32 | 1U << AIV_FLOAT16 |
                           1U << AIV_BFLOAT16 | 1U << AIV_FLOAT32;
    AivDtype dtype = exec->instruction->dtype;
    if (exec->pipe == AIV_MTE3 && types >> dtype & 1)
        return true;
    exec_fault(exec, (FaultSpec){FAULT_BAD_PARAMETER, SEVERITY_ERROR},
               "%s of %s cannot be atomic\n"
               "only a copy out of int8, int16, int32, float16, bfloat16 or float32 can",
               instruction_info(exec->instruction)->name, aiv_dtype_name(dtype));
    return false;
}

static bool check_loop(Exec *exec, const CopyLoop *loop, bool outer) {
    if (loop->passes == 1)
        return true;
    if (exec->chip->arch != AIV_ARCH_950) {
        exec_fault(exec, bad_parameter(SEVERITY_ERROR), "%s has no loop mode", exec->chip->name);
        return false;
    }
    return check_field(exec, outer ? "outer" : "inner", loop->passes, 0, MOST_PASSES) &&
           check_field(exec, outer ? "outer_ub_stride" : "inner_ub_stride", loop->ub_stride, 0,
                       MOST_PASSES) &&
           check_field(exec, outer ? "outer_gm_stride" : "inner_gm_stride", loop->gm_stride, 0,
                       (INT64_C(1) << 40) - 1);
}

static bool check_loops(Exec *exec, const CopyOperands *copy) {
    if (!check_loop(exec, &copy->inner, false) || !check_loop(exec, &copy->outer, true))
        return false;
    if (passes_of(copy) <= 1 || (Wide)passes_of(copy) * copy->bursts <= MOST_LOOPED_BURSTS)
        return true;
    exec_fault(exec, (FaultSpec){FAULT_BAD_PARAMETER, SEVERITY_ERROR},
               "the copy's loops make more than %d bursts, which is the simulator's limit",
               MOST_LOOPED_BURSTS);
    return false;
}

static bool check_fields(Exec *exec, const CopyOperands *copy) {
    bool is_950 = exec->chip->arch == AIV_ARCH_950;
    if (!check_field(exec, "bursts", copy->bursts, 0, MOST_BURSTS) ||
        !check_field(exec, "bytes", copy->bytes, 0, MOST_BURST_BYTES))
        return false;
    if (exec->chip->copy_granule_bytes > 1 && copy->bytes % exec->chip->copy_granule_bytes) {
        exec_fault(exec, bad_parameter(SEVERITY_ERROR),
                   "a burst has %" PRId64 " bytes\n%s copies only multiples of %" PRId64,
                   copy->bytes, exec->chip->name, exec->chip->copy_granule_bytes);
        return false;
    }
    if (copy->compact && !is_950) {
        exec_fault(exec, bad_parameter(SEVERITY_ERROR), "%s has no compact padding mode",
                   exec->chip->name);
        return false;
    }
    if (exec->pipe == AIV_MTE2 && !copy->compact &&
        !(check_padding(exec, "left", copy->pad_left) &&
          check_padding(exec, "right", copy->pad_right)))
        return false;
    if (!check_loops(exec, copy) || (copy->atomic && !check_atomic(exec)))
        return false;
    check_elements(exec, copy);
    if (copy->bursts <= 1) /* the gaps are not used */
        return true;
    int64_t most_ub_gap = (is_950 ? UINT16_MAX : (int64_t)UINT32_MAX) * UB_BLOCK_BYTES;
    int64_t most_gm_gap = is_950 ? (INT64_C(1) << 40) - 1 : UINT32_MAX;
    /* The 950's fields hold strides, so its bursts may lie on each other. The last one stays. */
    int64_t least_ub_gap =
        is_950 && copy->bursts <= UINT16_MAX ? -padded_bytes(copy, exec->pipe == AIV_MTE2) : 0;
    return check_field(exec, "gm_gap", copy->gm_gap, is_950 ? -copy->bytes : 0, most_gm_gap) &&
           check_field(exec, "ub_gap", copy->ub_gap, least_ub_gap, most_ub_gap);
}

static bool admit(Exec *exec, const CopyOperands *copy, const Bursts *layout) {
    bool inward = exec->pipe == AIV_MTE2;
    UbAccess ub = {UNIT_DMA,
                   inward,
                   NULL,
                   copy->ub.address,
                   alignment_bytes(instruction_info(exec->instruction)->alignment, 1),
                   copy->ub.buffer,
                   copy->ub.address,
                   layout->ub_end};
    if (!ub_admit(exec, &ub))
        return false;
    if (copy->bursts > 1 && !copy->compact && layout->ub_pitch % UB_BLOCK_BYTES != 0) {
        ub.operand = "second burst";
        ub.address += layout->ub_pitch;
        if (!ub_admit(exec, &ub))
            return false;
    }
    int64_t start = gm_clamp(copy->gm.offset);
    Wide length = ((Wide)copy->bursts - 1) * ((Wide)copy->bytes + copy->gm_gap) + copy->bytes;
    return gm_admit(
        exec, &(GmAccess){UNIT_DMA, !inward, copy->gm.tensor, start, gm_clamp(start + length)});
}

static void repeat_element(uint8_t *to, int64_t bytes, const uint8_t *element, int size) {
    for (int64_t i = 0; i < bytes; i++)
        to[i] = element[i % size];
}

/* Fills the bytes of `image` around the `bytes` at `lead`. */
static void pad(const Exec *exec, uint8_t *image, int64_t lead, int64_t bytes, int64_t total) {
    const Instruction *in = exec->instruction;
    const CopyOperands *copy = &in->copy;
    int size = aiv_dtype_bytes(in->dtype);
    uint8_t element[16] = {0};
    if (pads_with_value(exec, copy))
        memcpy(element, &copy->pad_value, sizeof copy->pad_value);
    else if (copy->compact || (copy->pad_left == 0 && copy->pad_right == 0))
        memcpy(element, image + lead, (size_t)aiv_min(size, bytes));
    else
        memset(element, POISON_BYTE, sizeof element);
    repeat_element(image, lead, element, size);
    repeat_element(image + lead + bytes, total - lead - bytes, element, size);
}

static int64_t burst_offset(const CopyOperands *copy, int64_t burst) {
    return copy->gm.offset + (burst ? burst * (copy->bytes + copy->gm_gap) : 0);
}

static void mark_padding(Exec *exec, int64_t address, int64_t bytes) {
    Garbage mark =
        garbage_undefined(exec, "leaves its padding undefined\nhelp: give it a padding value");
    ub_mark_all(exec, address, bytes, mark);
}

static void mark_copied_in(Exec *exec, const CopyOperands *copy, const Bursts *layout) {
    bool undefined = !copy->compact && !copy->pad && (copy->pad_left || copy->pad_right);
    if (!undefined && gm_is_read_only(exec, copy->gm.tensor))
        return;
    for (int64_t burst = 0; burst < copy->bursts; burst++) {
        int64_t address = copy->ub.address + burst * layout->ub_pitch;
        int64_t data_end = layout->lead_bytes + copy->bytes;
        if (gm_garbage(exec, copy->gm.tensor, burst_offset(copy, burst), copy->bytes,
                       exec->scratch_marks))
            ub_mark(exec, address + layout->lead_bytes, copy->bytes, exec->scratch_marks);
        if (undefined) {
            mark_padding(exec, address, layout->lead_bytes);
            mark_padding(exec, address + data_end, layout->ub_bytes - data_end);
        }
    }
}

static void copy_in(Exec *exec, const CopyOperands *copy, const Bursts *layout) {
    uint8_t *image = exec->values ? exec->scratch : NULL;
    int64_t address = copy->ub.address, total = layout->ub_end - address;
    bool reads = image || !gm_is_read_only(exec, copy->gm.tensor);
    for (int64_t burst = 0; reads && burst < copy->bursts; burst++) {
        uint8_t *to = image ? image + burst * layout->ub_pitch : NULL;
        gm_read(exec, copy->gm.tensor, burst_offset(copy, burst), copy->bytes,
                to ? to + layout->lead_bytes : NULL);
        if (to && layout->ub_bytes > copy->bytes)
            pad(exec, to, layout->lead_bytes, copy->bytes, layout->ub_bytes);
    }
    if (image && copy->compact)
        pad(exec, image, 0, copy->bursts * copy->bytes, total);

    if (layout->ub_pitch <= layout->ub_bytes)
        ub_write(exec, address, total, image);
    else
        for (int64_t at = 0; at < total; at += layout->ub_pitch)
            ub_write(exec, address + at, layout->ub_bytes, image ? image + at : NULL);
    mark_copied_in(exec, copy, layout);
}

/* What GM is to hold once the `bytes` at `part` have been combined into it. */
static const uint8_t *combined(Exec *exec, int64_t offset, const uint8_t *part, int64_t bytes) {
    static const Arithmetic operations[] = {[AIV_ATOMIC_ADD] = ARITHMETIC_ADD,
                                            [AIV_ATOMIC_MAX] = ARITHMETIC_MAX,
                                            [AIV_ATOMIC_MIN] = ARITHMETIC_MIN};
    const Instruction *in = exec->instruction;
    gm_peek(exec, in->copy.gm.tensor, offset, bytes, exec->scratch);
    arithmetic_compute((Calculation){operations[in->copy.atomic], in->dtype}, exec->scratch,
                       exec->scratch, part, NULL, (int)(bytes / aiv_dtype_bytes(in->dtype)));
    return exec->scratch;
}

static void copy_out(Exec *exec, const CopyOperands *copy, const Bursts *layout) {
    bool packed = layout->ub_pitch == copy->bytes;
    bool has_garbage =
        ub_has_garbage(exec, ALL_OF_UB, copy->ub.address, layout->ub_end - copy->ub.address);
    if (packed)
        ub_read_own(exec, ALL_OF_UB, copy->ub.address, copy->bursts * copy->bytes);
    for (int64_t burst = 0; burst < copy->bursts; burst++) {
        int64_t address = copy->ub.address + burst * layout->ub_pitch;
        if (!packed)
            ub_read_own(exec, ALL_OF_UB, address, copy->bytes);
        const uint8_t *data = exec->values ? exec->ub + address : NULL;
        if (data && copy->atomic)
            data = combined(exec, burst_offset(copy, burst), data, copy->bytes);
        gm_write(exec, copy->gm.tensor, burst_offset(copy, burst), copy->bytes, data, copy->atomic);
        if (has_garbage && ub_garbage(exec, ALL_OF_UB, address, copy->bytes, exec->scratch_marks))
            gm_mark(exec, copy->gm.tensor, burst_offset(copy, burst), copy->bytes,
                    exec->scratch_marks);
    }
}

static bool move_pass(Exec *exec, int64_t pass) {
    CopyOperands copy = exec->instruction->copy;
    bool inward = exec->pipe == AIV_MTE2;
    if (pass > 0) {
        copy.gm.offset =
            gm_clamp(copy.gm.offset + (Wide)(pass % copy.inner.passes) * copy.inner.gm_stride +
                     (Wide)(pass / copy.inner.passes) * copy.outer.gm_stride);
        copy.ub = ub_address(copy.ub.address + pass % copy.inner.passes * copy.inner.ub_stride +
                                 pass / copy.inner.passes * copy.outer.ub_stride,
                             copy.ub.buffer);
    }
    Bursts layout = layout_of(&copy, inward);
    if (copy.bursts == 1 && !copy.compact)
        layout.ub_pitch = layout.ub_bytes;
    if (!admit(exec, &copy, &layout))
        return false;
    (inward ? copy_in : copy_out)(exec, &copy, &layout);
    return !exec->stopped;
}

bool dma_move(Exec *exec) {
    const CopyOperands *copy = &exec->instruction->copy;
    if (!check_fields(exec, copy) || copy->bursts == 0 || copy->bytes == 0)
        return false;
    for (int64_t pass = 0; pass < passes_of(copy); pass++)
        if (!move_pass(exec, pass))
            return false;
    return passes_of(copy) > 0;
}
