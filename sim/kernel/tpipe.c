#include "sim/kernel/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The library keeps the top of UB for its messages. */
enum { MESSAGE_BYTES = 64, ALL_POOLS = -1 };

/* ---- Buffers ---- */

static void check_buffer(AivCall at, const char *name, AivDtype dtype, int64_t bytes) {
    if (bytes < 0 || dtype >= AIV_DTYPE_COUNT)
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "buffer %s is given %" PRId64 " bytes, or no known type", name, bytes);
}

static int64_t whole_blocks(int64_t bytes) {
    return aiv_align_up(gm_clamp(bytes), UB_BLOCK_BYTES);
}

static int32_t declare(AivCall at, const char *name, int64_t start, int64_t bytes) {
    AivKernel *k = at.kernel;
    for (int32_t i = k->block.buffer_count; i-- > 0;) {
        const KernelBuffer *known = k->buffers.items[i];
        if (known->start == start && known->bytes == bytes &&
            strncmp(known->name, name, sizeof known->name - 1) == 0)
            return i;
    }
    if (k->block.buffer_count == MAX_NAMED_BUFFERS) {
        exec_note(
            k->exec, "named buffers",
            "a block names its first %d different buffers; an access to a later one is held to "
            "whichever of those lies at its address",
            MAX_NAMED_BUFFERS);
        return NO_BUFFER;
    }
    KernelBuffer *buffer = kernel_kept(k, &k->buffers, k->block.buffer_count, sizeof *buffer);
    *buffer = (KernelBuffer){start, bytes};
    snprintf(buffer->name, sizeof buffer->name, "%s", name);
    kernel_append(at, OP_BUFFER)->buffer = (BufferOperands){buffer->name, start, bytes};
    return k->block.buffer_count++;
}

AivTensor(aiv_name_buffer)(AivCall at, const char *name, AivTensor start, int64_t bytes) {
    check_buffer(at, name, start.dtype, bytes);
    kernel_ub_address(at, start, name);
    start.region = declare(at, name, gm_clamp(start.offset_bytes), whole_blocks(bytes));
    return start;
}

int64_t aiv_buffer_bytes(const AivKernel *k, AivTensor tensor) {
    if (tensor.space != AIV_UB || tensor.region < 0 || tensor.region >= k->block.buffer_count)
        return 0;
    const KernelBuffer *buffer = k->buffers.items[tensor.region];
    return buffer->start + buffer->bytes - gm_clamp(tensor.offset_bytes);
}

/* As on a device, nothing is refused for its size: the fault comes where the excess is touched. */
static int64_t take_room(TPipe *pipe, AivPool *pool, int64_t bytes) {
    int64_t *used = pool ? &pool->used : &pipe->stock.used_bytes;
    int64_t start = gm_clamp((pool ? pool->start : pipe->first_address) + *used);
    *used = gm_clamp(*used + whole_blocks(bytes));
    return start;
}

AivTensor tpipe_take_buffer(AivCall at, AivPool *pool, const char *name, AivDtype dtype,
                            int64_t bytes) {
    TPipe *pipe = &at.kernel->block.pipe;
    check_buffer(at, name, dtype, bytes);
    if (!pool && pipe->stock.buffer_count++ == MAX_PIPE_BUFFERS)
        kernel_misuse(at, FAULT_QUEUE_MISUSE, "%s is one buffer too many: a TPipe can have %d",
                      name, MAX_PIPE_BUFFERS);
    int64_t start = take_room(pipe, pool, bytes);
    return (aiv_name_buffer)(at, name, aiv_local(dtype, start), bytes);
}

AivTensor(aiv_init_buffer)(AivCall at, const char *name, AivDtype dtype, int64_t bytes) {
    return tpipe_take_buffer(at, NULL, name, dtype, bytes);
}

AivTensor(aiv_pool_buffer)(AivCall at, AivPool *pool, const char *name, AivDtype dtype,
                           int64_t bytes) {
    return tpipe_take_buffer(at, pool, name, dtype, bytes);
}

AivTensor(aiv_rest_of_ub)(AivCall at, AivDtype dtype) {
    const Chip *chip = at.kernel->launch->chip;
    int64_t start = take_room(&at.kernel->block.pipe, NULL, 0);
    int64_t end = chip->ub_bytes - aiv_max(chip->ub_reserve_bytes, MESSAGE_BYTES);
    return (aiv_name_buffer)(at, "stack", aiv_local(dtype, start), aiv_max(0, end - start));
}

AivPool(aiv_init_pool)(AivCall at, AivPool *parent, int64_t bytes, const AivPool *shared) {
    TPipe *pipe = &at.kernel->block.pipe;
    check_buffer(at, "pool", AIV_UINT8, bytes);
    return (AivPool){shared ? shared->start : take_room(pipe, parent, bytes), whole_blocks(bytes),
                     .id = ++pipe->pool_count};
}

/* ---- Resets ---- */

/* Ends the queues of a pool, or of all. Returns the first that there was. */
static const AivQueue *end_queues(AivCall at, int64_t pool, bool settle) {
    const AivQueue *first = NULL;
    for (int i = 0; i < at.kernel->block.pipe.queue_count; i++) {
        AivQueue *queue = at.kernel->queues.items[i];
        if (!queue->live || (pool != ALL_POOLS && queue->pool != pool))
            continue;
        if (settle)
            (aiv_free_queue_events)((AivCall){at.kernel, at.site ?: queue->site}, queue);
        queue->live = false;
        first = first ?: queue;
    }
    return first;
}

void(aiv_reset_pool)(AivCall at, AivPool *pool) {
    end_queues(at, pool->id, true);
    pool->used = 0;
}

void(aiv_open_pipe)(AivCall at, int64_t first_address) {
    BlockState *block = &at.kernel->block;
    end_queues(at, ALL_POOLS, false);
    block->pipe.stock = (PipeStock){0};
    block->pipe.first_address = gm_clamp(first_address);
    block->modes = (Modes){0};
}

void(aiv_reset_pipe)(AivCall at) {
    end_queues(at, ALL_POOLS, true);
    /* Locks leave no flag to wait for. MTE3 waits for V, and each DMA pipe for its own copies. */
    if (at.kernel->launch->chip->arch == AIV_ARCH_950) {
        kernel_pass_lock(at, AIV_V, 0, true);
        kernel_pass_lock(at, AIV_MTE3, 0, false);
        (aiv_pipe_barrier)(at, AIV_MTE2);
        (aiv_pipe_barrier)(at, AIV_MTE3);
    }
    (aiv_open_pipe)(at, at.kernel->block.pipe.first_address);
}

void(aiv_destroy_pipe)(AivCall at, bool barrier) {
    end_queues(at, ALL_POOLS, true);
    if (barrier)
        (aiv_pipe_barrier)(at, AIV_ALL);
    at.kernel->block.pipe.stock = (PipeStock){0};
}

void tpipe_end_block(AivKernel *k) {
    aiv_tile(k, AIV_NO_TILE);
    const AivQueue *first = end_queues((AivCall){k}, ALL_POOLS, true);
    if (first && k->launch->chip->arch == AIV_ARCH_910B)
        (aiv_pipe_barrier)((AivCall){k, first->site}, AIV_ALL);
}
