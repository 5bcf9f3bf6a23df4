/* The three forms of GET_TILING_DATA. The kernel gets the record's bytes at once, since they cannot
 * change; the instructions are what bringing them costs, and what it overwrites. */
#include "sim/kernel/state.h"

#include <inttypes.h>

enum { WORD_BYTES = 8, STACK_PRELOAD_BYTES = 512, TAIL_BYTES = 8192 };

static void copy_to_ub(AivCall at, int64_t address, GmAddress from, int64_t bytes) {
    kernel_append(at, OP_COPY_IN)->copy = (CopyOperands){
        ub_address(address, NO_BUFFER), from, bytes, 1, .inner = {1}, .outer = {1}, .tiling = true};
}

static void read_words(AivCall at, AccessOperands from, int64_t bytes) {
    from.count = aiv_ceil_div(bytes, WORD_BYTES);
    from.tiling = true;
    Instruction *in = kernel_append(at, OP_SCALAR_LOAD);
    in->dtype = AIV_UINT64;
    in->access = from;
}

static void read_from_ub(AivCall at, int64_t address, int64_t bytes) {
    kernel_set_flag(at, AIV_MTE2, AIV_S, 0);
    kernel_wait_flag(at, AIV_MTE2, AIV_S, 0);
    read_words(at, (AccessOperands){.ub = ub_address(address, NO_BUFFER)}, bytes);
}

static void preload_every(AivCall at, GmAddress from, int64_t count, int64_t step_bytes) {
    for (; count > 0; count--, from.offset += step_bytes)
        kernel_append(at, OP_PRELOAD)->access =
            (AccessOperands){.in_gm = true, .gm = from, .tiling = true};
}

static void preload(AivCall at, GmAddress from, int64_t bytes) {
    preload_every(at, from, bytes / STACK_PRELOAD_BYTES, STACK_PRELOAD_BYTES);
    preload_every(at, from, aiv_ceil_div(bytes, SCALAR_LINE_BYTES), SCALAR_LINE_BYTES);
}

static void load_through_ub(AivCall at, GmAddress from, int64_t bytes) {
    const Launch *launch = at.kernel->launch;
    int64_t rest = launch->tensors[from.tensor].bytes - from.offset;
    copy_to_ub(at, 0, from, aiv_min(aiv_align_up(bytes, UB_BLOCK_BYTES), rest));
    if (launch->chip->arch == AIV_ARCH_950)
        preload(at, from, bytes);
    read_from_ub(at, 0, bytes);
    (aiv_pipe_barrier)(at, AIV_ALL);
}

static void load_through_tail(AivCall at, GmAddress from, int64_t bytes) {
    int64_t address = at.kernel->launch->chip->ub_bytes - TAIL_BYTES;
    preload(at, from, bytes);
    for (; bytes > 0; bytes -= TAIL_BYTES, from.offset += TAIL_BYTES) {
        copy_to_ub(at, address, from, aiv_min(bytes, TAIL_BYTES));
        read_from_ub(at, address, aiv_min(bytes, TAIL_BYTES));
        kernel_set_flag(at, AIV_S, AIV_MTE2, 0);
        kernel_wait_flag(at, AIV_S, AIV_MTE2, 0);
    }
    (aiv_pipe_barrier)(at, AIV_ALL);
}

void aiv_load_tiling(AivCall at, void *to, size_t offset, size_t bytes) {
    int tensor = launch_find_tensor(at.kernel->launch, "tiling");
    aiv_load_record(at, to, (AivTensor){(int64_t)offset, tensor, AIV_GM, AIV_UINT8}, bytes);
}

void aiv_load_record(AivCall at, void *to, AivTensor record, size_t bytes) {
    AivKernel *k = at.kernel;
    int tensor = record.region < k->launch->tensor_count ? record.region : -1;
    size_t offset = (size_t)record.offset_bytes;
    uint64_t record_bytes = tensor < 0 ? 0 : (uint64_t)k->launch->tensors[tensor].bytes;
    if (tensor < 0 || offset > record_bytes || bytes > record_bytes - offset)
        kernel_misuse(
            at, FAULT_GM_OUT_OF_RANGE,
            "the kernel loads %zu bytes from offset %zu of a tiling record that has %" PRIu64
            "\nhelp: %s the same structure that the kernel loads",
            bytes, offset, record_bytes,
            k->launch->from_source ? "have the tiling fill" : "give aiv_set_record()");
    contents_read(&k->launch->tensors[tensor].contents, (int64_t)offset, (int64_t)bytes, to);
    if (k->launch->tiling_load == TILING_LOAD_NONE) /* it came with the launch's arguments */
        return;

    int32_t tile = k->block.tile;
    k->block.tile = AIV_NO_TILE;
    GmAddress from = {(int64_t)offset, tensor}, word = {from.offset & -WORD_BYTES, tensor};
    if (k->launch->tiling_load == TILING_LOAD_DIRECT)
        read_words(at, (AccessOperands){.in_gm = true, .gm = word},
                   from.offset - word.offset + (int64_t)bytes);
    else if (k->launch->tiling_load == TILING_LOAD_TAIL)
        load_through_tail(at, from, (int64_t)bytes);
    else
        load_through_ub(at, from, (int64_t)bytes);
    k->block.tile = tile;
}
