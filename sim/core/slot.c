#include "sim/core/slot.h"

#include "sim/vf/vf.h"

enum { SLAB_BYTES = 1 << 16 };

/* A slab's last slot has room behind it to be read as a whole Slot. */
void *slot_pool_grow(SlotPool *pool, size_t lines) {
    size_t bytes = lines * HOST_LINE_BYTES;
    if (pool->unused_bytes < bytes + sizeof(Slot)) {
        char *slab = arena_take(pool->arena, SLAB_BYTES);
        if (!slab)
            return NULL;
        pool->unused = slab;
        pool->unused_bytes = SLAB_BYTES;
    }
    pool->unused += bytes;
    pool->unused_bytes -= bytes;
    return pool->unused - bytes;
}

Slot *slot_new_call(SlotPool *pool, const Instruction *in, const Clock *news) {
    size_t count = (size_t)vf_signature(in->call.program)->parameter_count;
    Slot *slot = slot_fill(pool, in, BYTES_UP_TO(call), news, count * sizeof(CallArgument));
    if (!slot)
        return NULL;
    CallArgument *arguments =
        (CallArgument *)((char *)slot + slot->lines * HOST_LINE_BYTES) - count;
    for (size_t i = 0; i < count; i++)
        arguments[i] = in->call.arguments[i];
    slot->instruction.call.arguments = arguments;
    return slot;
}
