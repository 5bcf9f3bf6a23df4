/* Instructions that have been issued, and wait in a queue.
 *
 * Those of all cores would overflow the host's cache. So a slot has only the lines of it that its
 * instruction uses, which for a flag or a lock is one, and the latest to be freed is used next. */
#pragma once

#include <string.h>

#include "sim/base/arena.h"
#include "sim/base/hints.h"
#include "sim/base/host_cache.h"
#include "sim/check/clock.h"

typedef struct Slot {
    int64_t number;
    struct Signal *signal; /* that it raises or waits for */
    const Clock *news;     /* what the scalar pipe knew, unless an earlier slot has told its pipe */
    uint8_t lines;
    bool fused;              /* as in Exec */
    Instruction instruction; /* only the member that its opcode uses is there */
} Slot;

enum {
    MOST_SLOT_LINES = (sizeof(Slot) + sizeof(Clock) + MAX_CALL_ARGUMENTS * sizeof(CallArgument)) /
                          HOST_LINE_BYTES +
                      1
};

typedef struct SpareSlot {
    struct SpareSlot *next;
} SpareSlot;

/* Starts zeroed, but for its arena. */
typedef struct SlotPool {
    Arena *arena;
    SpareSlot *spare[MOST_SLOT_LINES + 1]; /* by their lines */
    char *unused;                          /* of the latest slab */
    size_t unused_bytes;
} SlotPool;

static inline bool instruction_is_sync(const Instruction *in) {
    return in->opcode >= OP_SET_FLAG && in->opcode <= OP_SYNC_ALL;
}

#define BYTES_UP_TO(member) (offsetof(Instruction, member) + sizeof((Instruction *)0)->member)

/* These three are the parts of slot_new(). */
RARE void *slot_pool_grow(SlotPool *pool, size_t lines);
Slot *slot_new_call(SlotPool *pool, const Instruction *in, const Clock *news);

/* The news follows the part of the instruction that is used, and `more_bytes` end the slot. */
static inline Slot *slot_fill(SlotPool *pool, const Instruction *in, size_t used_bytes,
                              const Clock *news, size_t more_bytes) {
    size_t news_at = offsetof(Slot, instruction) + used_bytes;
    size_t bytes = news_at + (news ? sizeof *news : 0) + more_bytes;
    size_t lines = (bytes + HOST_LINE_BYTES - 1) / HOST_LINE_BYTES;
    char *room = (char *)pool->spare[lines];
    if (room)
        memcpy(&pool->spare[lines], room, sizeof(SpareSlot));
    else if (!(room = slot_pool_grow(pool, lines)))
        return NULL;
    host_prefetch(pool->spare[lines], 1);
    Slot *slot = (Slot *)room;
    slot->signal = NULL;
    slot->news = news ? memcpy(room + news_at, news, sizeof *news) : NULL;
    slot->lines = (uint8_t)lines;
    memcpy(&slot->instruction, in, used_bytes);
    return slot;
}

/* Copies an instruction, a call's arguments and any news. NULL without memory. */
static inline Slot *slot_new(SlotPool *pool, const Instruction *in, const Clock *news) {
    if (instruction_is_sync(in))
        return slot_fill(pool, in, BYTES_UP_TO(sync), news, 0);
    return in->opcode == OP_CALL ? slot_new_call(pool, in, news)
                                 : slot_fill(pool, in, sizeof *in, news, 0);
}

static inline void slot_release(SlotPool *pool, Slot *slot) {
    SpareSlot **spare = &pool->spare[slot->lines];
    memcpy(slot, &(SpareSlot){*spare}, sizeof(SpareSlot));
    *spare = (SpareSlot *)slot;
}
