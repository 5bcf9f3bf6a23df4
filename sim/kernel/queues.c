/* TPipe and TQue. A queue's calls become buffer locks on 950, and flags on 910B. */
#include "sim/kernel/state.h"

#include <inttypes.h>
#include <stdio.h>

static bool uses_locks(AivCall at) {
    return at.kernel->launch->chip->arch == AIV_ARCH_950;
}

static KernelBuffer *add_buffer(AivCall at, const char *name, AivDtype dtype, int64_t bytes) {
    BlockState *block = &at.kernel->block;
    if (block->buffer_count == MAX_BUFFERS)
        kernel_misuse(at, FAULT_QUEUE_MISUSE, "%s is one buffer too many: a kernel can have %d",
                      name, MAX_BUFFERS);
    if (bytes < 0 || dtype >= AIV_DTYPE_COUNT)
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "buffer %s is given %" PRId64 " bytes, or no known type", name, bytes);
    bytes = aiv_align_up(gm_clamp(bytes), UB_BLOCK_BYTES);
    KernelBuffer *buffer = &at.kernel->buffers[block->buffer_count];
    *buffer =
        (KernelBuffer){{block->next_address, block->buffer_count++, AIV_UB, dtype}, .id = NO_FLAG};
    snprintf(buffer->name, sizeof buffer->name, "%s", name);
    kernel_append(at, OP_BUFFER)->buffer =
        (BufferOperands){buffer->name, block->next_address, bytes};
    block->next_address = gm_clamp(block->next_address + bytes);
    return buffer;
}

AivTensor(aiv_init_buffer)(AivCall at, const char *name, AivDtype dtype, int64_t bytes) {
    return add_buffer(at, name, dtype, bytes)->tensor;
}

AivQueue *(aiv_init_queue)(AivCall at, const char *name, AivPosition position, AivDtype dtype,
                           int64_t buffers, int64_t bytes) {
    BlockState *block = &at.kernel->block;
    int room = MAX_BUFFERS - block->buffer_count;
    if (buffers < 1 || buffers > room)
        kernel_misuse(at, FAULT_QUEUE_MISUSE,
                      "queue %s is given %" PRId64
                      " buffers\nit needs one, and a kernel can have %d in all",
                      name, buffers, MAX_BUFFERS);
    AivQueue *queue = &at.kernel->queues[block->queue_count++];
    *queue = (AivQueue){position == AIV_VECOUT ? AIV_V : AIV_MTE2,
                        position == AIV_VECIN ? AIV_V : AIV_MTE3, block->buffer_count, (int)buffers,
                        .site = at.site};
    snprintf(queue->name, sizeof queue->name, "%s", name);
    for (int i = 0; i < queue->buffers; i++) {
        char indexed[MAX_NAME_BYTES];
        snprintf(indexed, sizeof indexed, "%s[%d]", queue->name, (uint8_t)i);
        KernelBuffer *buffer = add_buffer(at, indexed, dtype, bytes);
        buffer->queue = queue;
        if (uses_locks(at))
            buffer->id = block->lock_count++;
    }
    return queue;
}

/* Pipe `to` waits for the buffer's last holder, which was `from`. */
static AivTensor take(AivCall at, KernelBuffer *buffer, AivPipe from, AivPipe to) {
    if (uses_locks(at)) {
        kernel_lock(at, OP_GET_BUF, to, buffer->id, false);
        kernel_lock(at, OP_RLS_BUF, to, buffer->id, false);
    } else if (buffer->id != NO_FLAG) {
        kernel_wait_flag(at, from, to, buffer->id);
        buffer->id = NO_FLAG;
    }
    buffer->state = BUFFER_HELD;
    return buffer->tensor;
}

static void hand_over(AivCall at, KernelBuffer *buffer, AivPipe from, AivPipe to) {
    if (uses_locks(at)) {
        kernel_lock(at, OP_GET_BUF, from, buffer->id, true);
        kernel_lock(at, OP_RLS_BUF, from, buffer->id, true);
    } else {
        buffer->id = kernel_free_flag(at, from, to);
        kernel_set_flag(at, from, to, buffer->id);
    }
}

static KernelBuffer *held_buffer(AivCall at, const AivQueue *queue, AivTensor tensor,
                                 const char *call) {
    if (tensor.space != AIV_UB || tensor.region < queue->first_buffer ||
        tensor.region >= queue->first_buffer + queue->buffers)
        kernel_misuse(at, FAULT_QUEUE_MISUSE,
                      "%s on queue %s is given a tensor that is not from it", call, queue->name);
    KernelBuffer *buffer = &at.kernel->buffers[tensor.region];
    if (buffer->state != BUFFER_HELD)
        kernel_misuse(
            at, FAULT_QUEUE_MISUSE,
            "%s is given %s, which is %s\n"
            "help: a buffer goes through AllocTensor, EnQue, DeQue and FreeTensor, in that order",
            call, buffer->name, buffer->state == BUFFER_FREE ? "free" : "still in the queue");
    return buffer;
}

AivTensor(aiv_alloc_tensor)(AivCall at, AivQueue *queue) {
    for (int tries = 0; tries < queue->buffers; tries++) {
        KernelBuffer *buffer = &at.kernel->buffers[queue->first_buffer + queue->rotation];
        queue->rotation = queue->rotation + 1 == queue->buffers ? 0 : queue->rotation + 1;
        if (buffer->state == BUFFER_FREE)
            return take(at, buffer, queue->consumer, queue->producer);
    }
    kernel_misuse(at, FAULT_QUEUE_MISUSE,
                  "AllocTensor finds no free buffer among the %d of queue %s\n"
                  "help: call FreeTensor when done with one, or give the queue more\n"
                  "note: a 910B spins here for ever",
                  queue->buffers, queue->name);
}

void(aiv_enque)(AivCall at, AivQueue *queue, AivTensor tensor) {
    KernelBuffer *buffer = held_buffer(at, queue, tensor, "EnQue");
    hand_over(at, buffer, queue->producer, queue->consumer);
    buffer->state = BUFFER_QUEUED;
    *(queue->queued++ ? &at.kernel->buffers[queue->newest].next_queued : &queue->oldest) =
        tensor.region;
    queue->newest = tensor.region;
}

AivTensor(aiv_deque)(AivCall at, AivQueue *queue) {
    if (queue->queued == 0)
        kernel_misuse(at, FAULT_QUEUE_MISUSE, "DeQue finds queue %s empty\nhelp: call EnQue first",
                      queue->name);
    KernelBuffer *buffer = &at.kernel->buffers[queue->oldest];
    queue->oldest = buffer->next_queued;
    queue->queued--;
    return take(at, buffer, queue->producer, queue->consumer);
}

void(aiv_free_tensor)(AivCall at, AivQueue *queue, AivTensor tensor) {
    KernelBuffer *buffer = held_buffer(at, queue, tensor, "FreeTensor");
    hand_over(at, buffer, queue->consumer, queue->producer);
    buffer->state = BUFFER_FREE;
}

void kernel_destroy_queues(AivKernel *k) {
    if (k->block.queue_count == 0 || uses_locks((AivCall){k}))
        return;
    aiv_tile(k, AIV_NO_TILE);
    for (KernelBuffer *buffer = k->buffers; buffer < k->buffers + k->block.buffer_count; buffer++)
        if (buffer->queue && buffer->state == BUFFER_FREE)
            take((AivCall){k, buffer->queue->site}, buffer, buffer->queue->consumer,
                 buffer->queue->producer);
    (aiv_pipe_barrier)((AivCall){k, k->queues[0].site}, AIV_ALL);
}
