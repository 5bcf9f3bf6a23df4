/* An instruction's way into GM. */
#include "sim/memory/memory.h"

#include <inttypes.h>
#include <stdio.h>

#include "sim/check/race.h"

/* The device's allocator rounds a size up to a multiple of this, and adds as much again. */
enum { HIDDEN_BYTES = 32, ADDRESS_BITS = 48 };

static GmTensor *tensor_of(const Exec *exec, int32_t tensor) {
    return &exec->memory->shared->gm->tensors[tensor];
}

Phrase gm_phrase(const Exec *exec, int32_t tensor, int64_t offset) {
    Phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "GM %s %c %" PRIu64,
             exec->launch->tensors[tensor].name, offset < 0 ? '-' : '+',
             offset < 0 ? -(uint64_t)offset : (uint64_t)offset);
    return phrase;
}

static bool overflows(const GmAccess *access) {
    return aiv_max(access->end, -gm_clamp(access->start)) >> ADDRESS_BITS;
}

static DeviceError device_error(const GmAccess *access) {
    if (access->unit == UNIT_DMA)
        return DEVICE_MTE_BAD_GM;
    if (access->unit == UNIT_SCALAR)
        return DEVICE_SCALAR_BAD_GM;
    return overflows(access) ? DEVICE_SIMT_GM_OVERFLOW : DEVICE_SIMT_BAD_GM;
}

/* True if it happens all the same: it strays so little that a device would let it, or it is a copy
 * that the user has waived, whose part inside the tensor may well be needed. */
static bool report_range(Exec *exec, const GmAccess *access, int64_t size) {
    int64_t start = gm_clamp(access->start), end = gm_clamp(access->end);
    bool before = start < 0;
    int64_t allocated = (aiv_ceil_div(size, HIDDEN_BYTES) + 1) * HIDDEN_BYTES;
    bool hidden = size > 0 && start >= -HIDDEN_BYTES && end <= allocated;
    FaultSpec spec = {FAULT_GM_OUT_OF_RANGE,
                      hidden ? SEVERITY_WARNING : SEVERITY_ERROR,
                      hidden ? DEVICE_SILENT : device_error(access),
                      true,
                      true,
                      before ? start : aiv_max(start, size)};
    bool happens = hidden || (access->unit == UNIT_DMA && !overflows(access) &&
                              exec_fault_is_waived(exec, spec));
    if (exec_fault_is_repeat(exec, spec))
        return happens;
    int64_t stray = before ? -start : end - size;
    const char *advice =
        size == 0                  ? "help: do not touch an empty tensor; test its length first"
        : access->unit != UNIT_DMA ? "help: check the index against the tensor's length, and that "
                                     "no offset has wrapped in 32 bits"
        : hidden                   ? "help: copy the exact length with DataCopyPad"
                 : "help: check the block's offset, the last tile's length and the gaps, and "
                   "that no offset has wrapped in 32 bits";
    exec_fault(
        exec, spec,
        "%s %s %" PRId64 " bytes from %s\n%s has %" PRId64 " bytes; this %s %" PRId64 " %s\n%s%s",
        exec_subject(exec, NULL).text, access->write ? "writes" : "reads", end - start,
        gm_phrase(exec, access->tensor, start).text, exec->launch->tensors[access->tensor].name,
        size, before ? "starts" : "ends", stray, before ? "before it" : "past its end", advice,
        hidden ? "\nnote: the device's allocator pads tensors, so a device will probably not notice"
               : "");
    return happens;
}

bool gm_admit(Exec *exec, const GmAccess *access) {
    const GmTensor *tensor = tensor_of(exec, access->tensor);
    if (access->write || (!tensor->writable && access->unit != UNIT_SCALAR))
        exec->attempt->cores[exec->core_index].poll_watch.latest_traffic = exec->number;
    if (access->write && !tensor->writable) {
        /* Its reads so far went unrecorded, so races with them would be missed. */
        bitmap_set(exec->attempt->needs->written_tensors, access->tensor, access->tensor + 1);
        exec_restart(exec);
        return false;
    }
    if (access->start >= 0 && access->end <= tensor->bytes)
        return true;
    return !access->quiet && report_range(exec, access, tensor->bytes);
}

static bool signals(const Exec *exec) {
    return instruction_info(exec->instruction)->form == FORM_COPY &&
           exec->instruction->copy.signals;
}

void gm_read(Exec *exec, int32_t tensor, int64_t offset, int64_t bytes, void *to) {
    const GmTensor *from = tensor_of(exec, tensor);
    if (from->writable) {
        race_check(exec, &(Touch){TOUCH_READ, tensor, offset, bytes, NULL, signals(exec)});
        if (exec->memory->shared->dirty_scalar_lines > 0 &&
            !polling_first_words(exec, tensor, offset, offset + bytes))
            scalar_cache_check_unflushed(exec, (GmAddress){offset, tensor}, bytes);
    }
    if (to)
        gm_load(from, offset, bytes, to);
}

void gm_write(Exec *exec, int32_t tensor, int64_t offset, int64_t bytes, const void *data,
              bool atomic) {
    race_check(exec, &(Touch){atomic ? TOUCH_ATOMIC : TOUCH_WRITE, tensor, offset, bytes, data,
                              signals(exec)});
    if (!atomic)
        gm_garbage_erase(exec, tensor, offset, bytes);
    if (data)
        gm_store(tensor_of(exec, tensor), offset, bytes, data);
}

bool gm_is_read_only(const Exec *exec, int32_t tensor) {
    return !tensor_of(exec, tensor)->writable;
}

const uint8_t *gm_direct(const Exec *exec, int32_t tensor) {
    return tensor_of(exec, tensor)->direct;
}

void gm_peek(const Exec *exec, int32_t tensor, int64_t offset, int64_t bytes, void *to) {
    gm_load(tensor_of(exec, tensor), offset, bytes, to);
}
