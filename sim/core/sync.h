/* Flags, buffer locks, barriers and SyncAll: what orders one pipe's work after another's.
 *
 * Sets pair with waits, and releases with later gets, in program order, so the pairing is settled
 * as the scalar pipe issues them. A Signal then carries the time, and what is known to be done,
 * from one pipe to the other. */
#pragma once

#include "sim/core/slot.h"
#include "sim/launch/records.h"

struct Core;
struct Pipe;

/* A time, and why it is no earlier. */
typedef struct Milestone {
    int64_t cycle;
    Release after;
} Milestone;

/* The time of a signal that takes `cycles` to arrive. */
static inline void milestone_delay(Milestone *at, int64_t cycles) {
    at->cycle += cycles;
    at->after.signal_cycles += cycles;
}

typedef struct Signal {
    int references;
    bool raised, has_setter;
    uint8_t from;         /* the pipe that raised it last */
    struct Signal *after; /* a release counts only once the lock's earlier ones do */
    struct Signal *next;  /* in a flag's list, or in the pool's */
    Milestone at;
    Clock clock;
} Signal;

typedef struct SignalPool {
    Signal *spare;
    Arena *arena;
} SignalPool;

/* Sets that no wait has taken, or waits that no set has: never both. */
typedef struct Flag {
    Signal *first, *last;
    int64_t balance; /* sets less waits */
    const AivSite *set_site;
} Flag;

typedef struct Lock {
    Signal *latest;  /* release */
    Signal *foreign; /* the latest by another pipe than that one's */
    AivPipe released_by;
    bool no_wait; /* the mode in which it was last taken */
    const AivSite *held_at[PIPE_COUNT];
} Lock;

typedef struct CoreSync {
    Flag flags[PIPE_COUNT][PIPE_COUNT][FLAG_IDS];
    Lock locks[LOCK_IDS];
    bool used_flags, used_locks;
} CoreSync;

/* The SyncAll that blocks are arriving at. */
typedef struct Rendezvous {
    int64_t arrived;
    Milestone latest;
} Rendezvous;

/* NULL without memory. */
Signal *signal_new(SignalPool *pool);

static inline void signal_release(SignalPool *pool, Signal *signal) {
    for (; signal && --signal->references == 0; signal = signal->after) {
        signal->next = pool->spare;
        pool->spare = signal;
    }
}

/* Folds into a signal those that it comes after. False if one of them has not been raised. */
bool signal_fold(SignalPool *pool, Signal *signal);

/* True once a signal, and every one that it comes after, has been raised. */
static inline bool signal_ready(SignalPool *pool, Signal *signal) {
    return signal->raised && (!signal->after || signal_fold(pool, signal));
}

/* Checks a flag, a lock or a barrier as it is issued, and finds its signal. */
void sync_pair(struct Core *core, Slot *slot);

/* At the end of a block: reports flags that are still set and locks still held, and forgets them.
 */
void sync_end_block(struct Core *core);

/* Executes a synchronising instruction. False if the pipe is blocked by it. */
bool sync_execute(struct Pipe *pipe, Slot *slot);

/* When all that the pipe has started is done. */
Milestone sync_pipe_done(const struct Pipe *pipe);

/* True once V, MTE2 and MTE3 have nothing queued. Gives the end of their last work. */
bool sync_drained(struct Core *core, Milestone *end);
