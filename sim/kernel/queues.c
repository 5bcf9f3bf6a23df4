/* TQue. Its calls become buffer locks on 950, and flags on 910B and in a pool. */
#include "sim/kernel/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The table is used in turn, so that a queue which a reset has ended lasts as long as it can. */
static AivQueue *unused_queue(AivCall at, const char *name) {
    TPipe *pipe = &at.kernel->block.pipe;
    if (pipe->queue_count < MAX_QUEUES)
        return kernel_kept(at.kernel, &at.kernel->queues, pipe->queue_count++, sizeof(AivQueue));
    for (int tries = 0; tries < MAX_QUEUES; tries++) {
        AivQueue *queue = at.kernel->queues.items[pipe->next_queue];
        pipe->next_queue = (pipe->next_queue + 1) % MAX_QUEUES;
        if (!queue->live)
            return queue;
    }
    kernel_misuse(at, FAULT_QUEUE_MISUSE,
                  "%s is one queue too many: %d can be in use at once\n"
                  "help: reset the pools that are done with",
                  name, MAX_QUEUES);
}

static QueueSlot new_slot(AivCall at, const AivQueueSpec *spec, const AivQueue *queue, int index) {
    char name[MAX_NAME_BYTES];
    snprintf(name, sizeof name, "%s[%d]", queue->name, (uint8_t)index);
    const AivPlace *place = spec->places ? &spec->places[index] : NULL;
    QueueSlot slot = {
        place ? (aiv_name_buffer)(at, name, aiv_local(spec->dtype, place->start), place->bytes)
              : tpipe_take_buffer(at, spec->pool, name, spec->dtype, spec->bytes),
        SLOT_FREE, queue->consumer, queue->producer};
    slot.id = queue->uses_locks ? (aiv_alloc_lock)(at) : NO_FLAG;
    return slot;
}

AivQueue *(aiv_new_queue)(AivCall at, const AivQueueSpec *spec) {
    int taken = spec->pool ? 0 : at.kernel->block.pipe.stock.buffer_count;
    if (spec->buffers < 1 || spec->buffers > MAX_PIPE_BUFFERS - taken)
        kernel_misuse(at, FAULT_QUEUE_MISUSE,
                      "queue %s is given %" PRId64
                      " buffers\nit needs one, and a TPipe can have %d in all",
                      spec->name, spec->buffers, MAX_PIPE_BUFFERS);
    AivQueue *queue = unused_queue(at, spec->name);
    memset(queue, 0, offsetof(AivQueue, slots));
    queue->producer = spec->position == AIV_VECOUT ? AIV_V : AIV_MTE2;
    queue->consumer = spec->position == AIV_VECIN ? AIV_V : AIV_MTE3;
    queue->uses_locks = at.kernel->launch->chip->arch == AIV_ARCH_950 && !spec->pool;
    queue->live = true;
    queue->pool = spec->pool ? spec->pool->id : 0;
    queue->depth = spec->depth > 0 ? (int)aiv_min(spec->depth, INT32_MAX) : INT32_MAX;
    queue->site = at.site;
    Totals *totals = &at.kernel->exec->attempt->outcome->totals;
    *(spec->buffers > 1 ? &totals->double_buffered : &totals->single_buffered) = true;
    snprintf(queue->name, sizeof queue->name, "%s", spec->name);
    for (; queue->buffers < spec->buffers; queue->buffers++)
        queue->slots[queue->buffers] = new_slot(at, spec, queue, queue->buffers);
    return queue;
}

AivQueue *(aiv_init_queue)(AivCall at, const char *name, AivPosition position, AivDtype dtype,
                           int64_t buffers, int64_t bytes) {
    return (aiv_new_queue)(at, &(AivQueueSpec){name, position, dtype, buffers, bytes});
}

/* The pipe that the buffer was handed to waits for its last holder. */
static void take(AivCall at, const AivQueue *queue, QueueSlot *slot) {
    if (queue->uses_locks) {
        kernel_pass_lock(at, slot->to, slot->id, false);
    } else if (slot->id != NO_FLAG) {
        kernel_wait_flag(at, slot->from, slot->to, slot->id);
        at.kernel->block.pipe.stock.events[slot->from][slot->to] &= (uint8_t) ~(1U << slot->id);
        slot->id = NO_FLAG;
    }
}

static void hand_over(AivCall at, const AivQueue *queue, QueueSlot *slot, AivPipe from,
                      AivPipe to) {
    slot->from = from;
    slot->to = to;
    if (queue->uses_locks) {
        kernel_pass_lock(at, from, slot->id, true);
    } else {
        slot->id = kernel_free_flag(at, from, to);
        at.kernel->block.pipe.stock.events[from][to] |= (uint8_t)(1U << slot->id);
        kernel_set_flag(at, from, to, slot->id);
    }
}

/* Past the limit on names, only its address tells a buffer. */
static bool is_in(const QueueSlot *slot, AivTensor tensor) {
    return tensor.space == AIV_UB && tensor.region == slot->tensor.region &&
           (tensor.region != NO_BUFFER || tensor.offset_bytes == slot->tensor.offset_bytes);
}

static QueueSlot *find_slot(AivCall at, AivQueue *queue, AivTensor tensor, const char *call) {
    int index = 0;
    while (index < queue->buffers && !is_in(&queue->slots[index], tensor))
        index++;
    if (index == queue->buffers)
        kernel_misuse(at, FAULT_QUEUE_MISUSE,
                      "%s on queue %s is given a tensor that is not from it", call, queue->name);
    return &queue->slots[index];
}

static void check_held(AivCall at, const AivQueue *queue, const QueueSlot *slot, const char *call) {
    if (slot->state != SLOT_HELD)
        kernel_misuse(
            at, FAULT_QUEUE_MISUSE,
            "%s is given %s[%d], which is %s\n"
            "help: a buffer goes through AllocTensor, EnQue, DeQue and FreeTensor, in that order",
            call, queue->name, (int)(slot - queue->slots),
            slot->state == SLOT_FREE ? "free" : "still in the queue");
}

AivTensor(aiv_alloc_tensor)(AivCall at, AivQueue *queue) {
    queue->live = true;
    for (int tries = 0; tries < queue->buffers; tries++) {
        QueueSlot *slot = &queue->slots[queue->rotation];
        queue->rotation = queue->rotation + 1 == queue->buffers ? 0 : queue->rotation + 1;
        if (slot->state != SLOT_FREE)
            continue;
        take(at, queue, slot);
        slot->state = SLOT_HELD;
        slot->to = queue->consumer;
        return slot->tensor;
    }
    kernel_misuse(at, FAULT_QUEUE_MISUSE,
                  "AllocTensor finds no free buffer among the %d of queue %s\n"
                  "help: call FreeTensor when done with one, or give the queue more\n"
                  "note: a 910B spins here for ever",
                  queue->buffers, queue->name);
}

void(aiv_enque_between)(AivCall at, AivQueue *queue, AivTensor tensor, AivPipe from, AivPipe to) {
    kernel_check_pipe(at, aiv_max(from, to), AIV_MTE3);
    QueueSlot *slot = find_slot(at, queue, tensor, "EnQue");
    check_held(at, queue, slot, "EnQue");
    if (!aiv_queue_has_room(queue))
        kernel_misuse(
            at, FAULT_QUEUE_MISUSE,
            "EnQue finds queue %s full\nhelp: call DeQue first, or give it a depth above %d",
            queue->name, queue->depth);
    hand_over(at, queue, slot, from, to);
    slot->state = SLOT_QUEUED;
    int index = (int)(slot - queue->slots);
    if (queue->queued++)
        queue->slots[queue->newest].next_queued = (uint8_t)index;
    else
        queue->oldest = index;
    queue->newest = index;
}

void(aiv_enque)(AivCall at, AivQueue *queue, AivTensor tensor) {
    (aiv_enque_between)(at, queue, tensor, queue->producer, queue->consumer);
}

AivTensor(aiv_deque_between)(AivCall at, AivQueue *queue, AivPipe from, AivPipe to) {
    kernel_check_pipe(at, aiv_max(from, to), AIV_MTE3);
    if (queue->queued == 0)
        kernel_misuse(at, FAULT_QUEUE_MISUSE, "DeQue finds queue %s empty\nhelp: call EnQue first",
                      queue->name);
    QueueSlot *slot = &queue->slots[queue->oldest];
    queue->oldest = slot->next_queued;
    queue->queued--;
    slot->from = from;
    slot->to = to;
    take(at, queue, slot);
    slot->state = SLOT_HELD;
    return slot->tensor;
}

AivTensor(aiv_deque)(AivCall at, AivQueue *queue) {
    return (aiv_deque_between)(at, queue, queue->producer, queue->consumer);
}

void(aiv_free_tensor)(AivCall at, AivQueue *queue, AivTensor tensor) {
    QueueSlot *slot = find_slot(at, queue, tensor, "FreeTensor");
    /* A flag would be lost, but a lock is only passed on once more. */
    if (queue->uses_locks && slot->state != SLOT_HELD)
        kernel_append(at, OP_MISUSE)->misuse = (MisuseOperands){
            FAULT_QUEUE_MISUSE, .warning = true,
            .message = slot->state == SLOT_FREE
                           ? "FreeTensor is given a buffer that is free already\n"
                             "help: free it once for each AllocTensor"
                           : "FreeTensor is given a buffer that is still in its queue\n"
                             "AllocTensor may hand it out again before it is used\n"
                             "help: free it after DeQue"};
    else
        check_held(at, queue, slot, "FreeTensor");
    AivPipe holder = slot->to == queue->producer ? queue->consumer : slot->to;
    hand_over(at, queue, slot, holder, queue->producer);
    slot->state = SLOT_FREE;
}

void(aiv_free_queue_events)(AivCall at, AivQueue *queue) {
    for (int i = 0; !queue->uses_locks && i < queue->buffers; i++)
        if (queue->slots[i].state == SLOT_FREE)
            take(at, queue, &queue->slots[i]);
}

int64_t aiv_queue_count(const AivQueue *queue) {
    return queue->queued;
}

bool aiv_queue_has_room(const AivQueue *queue) {
    return queue->queued < queue->depth;
}

bool aiv_queue_has_idle_buffer(const AivQueue *queue) {
    for (int i = 0; i < queue->buffers; i++)
        if (queue->slots[i].state == SLOT_FREE)
            return true;
    return false;
}
