#include "sim/core/slot.h"

#include "sim/base/hints.h"
#include "sim/vf/vf.h"

enum { SLAB_BYTES = 1 << 16 };

#define BYTES_UP_TO(member) (offsetof(Instruction, member) + sizeof((Instruction *)0)->member)

/* A slab's last slot has room behind it to be read as a whole Slot. */
APART static void *cut_from_slab(SlotPool *pool, size_t bytes) {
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

/* The news follows the part of the instruction that is used, and `more_bytes` follow that. */
static inline Slot *fill(SlotPool *pool, const Instruction *in, size_t used_bytes,
                         const Clock *news, size_t more_bytes, void **more) {
    size_t news_at = offsetof(Slot, instruction) + used_bytes;
    size_t more_at = news_at + (news ? sizeof *news : 0);
    size_t lines = (more_at + more_bytes + HOST_LINE_BYTES - 1) / HOST_LINE_BYTES;
    char *room = (char *)pool->spare[lines];
    if (room)
        memcpy(&pool->spare[lines], room, sizeof(SpareSlot));
    else if (!(room = cut_from_slab(pool, lines * HOST_LINE_BYTES)))
        return NULL;
    host_prefetch(pool->spare[lines], 1);
    Slot *slot = (Slot *)room;
    slot->signal = NULL;
    slot->news = news ? memcpy(room + news_at, news, sizeof *news) : NULL;
    slot->lines = (uint8_t)lines;
    memcpy(&slot->instruction, in, used_bytes);
    *more = room + more_at;
    return slot;
}

Slot *slot_new(SlotPool *pool, const Instruction *in, const Clock *news) {
    void *more;
    if (instruction_is_sync(in))
        return fill(pool, in, BYTES_UP_TO(sync), news, 0, &more);
    if (in->opcode != OP_CALL)
        return fill(pool, in, sizeof *in, news, 0, &more);
    size_t count = (size_t)vf_signature(in->call.program)->parameter_count;
    Slot *slot = fill(pool, in, BYTES_UP_TO(call), news, count * sizeof(CallArgument), &more);
    if (slot) {
        for (size_t i = 0; i < count; i++)
            ((CallArgument *)more)[i] = in->call.arguments[i];
        slot->instruction.call.arguments = more;
    }
    return slot;
}
