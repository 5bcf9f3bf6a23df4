/* TransDataTo5HD, whose operands are lists of addresses. */
#include <aivsim/vector.h>

#include "sim/kernel/state.h"

static int32_t stride_bytes(int64_t blocks) {
    return (int32_t)aiv_max(-1, aiv_min(blocks, UINT16_MAX + 1)) * UB_BLOCK_BYTES;
}

/* An instruction has one address for a list, so a misaligned one is taken for it, and faults. */
static BlockList list_of(AivCall at, const AivBlocks *given, int64_t repeats, const char *name) {
    BlockList list = {kernel_ub_address(at, given->starts[0], name),
                      stride_bytes(given->repeat_stride), .high = given->high_half};
    UbAddress starts[LISTED_BLOCKS];
    bool one_buffer = true;
    for (int i = 0; i < LISTED_BLOCKS; i++) {
        starts[i] = kernel_ub_address(at, given->starts[i], name);
        one_buffer &= starts[i].buffer == starts[0].buffer;
        if (starts[i].address % UB_BLOCK_BYTES && list.at.address % UB_BLOCK_BYTES == 0)
            list.at = starts[i];
    }
    for (int i = 0; i < LISTED_BLOCKS; i++) {
        int64_t blocks = ((int64_t)starts[i].address - list.at.address) / UB_BLOCK_BYTES;
        list.blocks[i] = (int16_t)aiv_max(INT16_MIN, aiv_min(blocks, INT16_MAX));
    }
    /* The hardware takes a step before a repeat that is the only one. */
    int64_t step = repeats == 1 ? list.repeat_stride : 0;
    list.at = ub_address(list.at.address + step, one_buffer ? list.at.buffer : NO_BUFFER);
    return list;
}

void(aiv_transpose_blocks)(AivCall at, const AivBlocks *dst, const AivBlocks *src,
                           int64_t repeats) {
    Instruction in = {OP_TRANSPOSE_BLOCKS, dst->starts[0].dtype,
                      .lists = {list_of(at, dst, repeats, "dst"), list_of(at, src, repeats, "a"),
                                (int32_t)aiv_max(-1, aiv_min(repeats, INT32_MAX))}};
    kernel_issue(at, &in);
}
