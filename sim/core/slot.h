/* Instructions that have been issued, and wait in a queue.
 *
 * Those of all cores would overflow the host's cache. So a slot has only the lines of it that its
 * instruction uses, which for a flag or a lock is one, and the latest to be freed is used next. */
#pragma once

#include <string.h>

#include "sim/base/arena.h"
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

/* Copies an instruction, a call's arguments and any news. NULL without memory. */
Slot *slot_new(SlotPool *pool, const Instruction *in, const Clock *news);

static inline void slot_release(SlotPool *pool, Slot *slot) {
    SpareSlot **spare = &pool->spare[slot->lines];
    memcpy(slot, &(SpareSlot){*spare}, sizeof(SpareSlot));
    *spare = (SpareSlot *)slot;
}

static inline bool instruction_is_sync(const Instruction *in) {
    return in->opcode >= OP_SET_FLAG && in->opcode <= OP_SYNC_ALL;
}
