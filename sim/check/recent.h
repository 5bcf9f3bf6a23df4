/* Shows cheaply that an access to UB is in no race, as nearly none is.
 *
 * Each lane of the clock lists its latest accesses, and an access looks only at those that it is
 * not ordered after, which are few. A race is never missed. But one is suspected where a list does
 * not go back far enough, or where the many pieces of one instruction have been merged into a range
 * that covers more. The run then starts again with a ledger, which alone reports races. */
#pragma once

#include "sim/check/clock.h"
#include "sim/exec/exec.h"

typedef struct RecentTouch {
    int32_t start, end;
    int64_t stamp; /* twice the instruction's number, plus 1 for a write */
} RecentTouch;

typedef struct RecentLane {
    RecentTouch *ring;
    uint64_t count, size; /* of all that it has had; and a power of two, or 0 */
    uint64_t full_at;     /* the count at which it must look for more room */
    bool has_forgotten;
} RecentLane;

/* Starts zeroed. */
typedef struct Recent {
    const Exec *exec;                  /* of the latest access, */
    int64_t number;                    /* whose instruction */
    unsigned rivals;                   /* is not ordered after all of these lanes, */
    int pieces;                        /* and has made so many touches */
    int64_t latest_below[CLOCK_LANES]; /* each lane's accesses are numbered below this */
    int64_t effort;                    /* spent on long lists, less what short ones saved */
    RecentLane lanes[CLOCK_LANES];
    const Clock *clocks[PIPE_COUNT]; /* of the pipes that have made an access */
} Recent;

static inline RecentTouch recent_touch(const Exec *exec, bool write, int64_t start, int64_t end) {
    return (RecentTouch){(int32_t)start, (int32_t)end, 2 * exec->number + write};
}

/* An instruction's touches are merged once it has made so many. */
enum { RECENT_PIECES = 16 };

static inline void recent_push(Recent *recent, int index, RecentTouch touch) {
    RecentLane *lane = &recent->lanes[index];
    lane->ring[lane->count++ & (lane->size - 1)] = touch;
    recent->latest_below[index] = (touch.stamp >> 1) + 1;
}

/* These three are the parts of recent_add(). */
void recent_meet(Recent *recent, const Exec *exec);
bool recent_may_race(Recent *recent, RecentTouch touch);
bool recent_add_apart(Recent *recent, int index, RecentTouch touch);

/* Records an access. False if it may be in a race, if a ledger would be quicker, or without memory.
 */
static inline bool recent_add(Recent *recent, const Exec *exec, bool write, int64_t start,
                              int64_t end) {
    const RecentTouch touch = recent_touch(exec, write, start, end);
    if (recent->exec != exec || recent->number != exec->number)
        recent_meet(recent, exec);
    if (recent->rivals && recent_may_race(recent, touch))
        return false;
    int index = exec->pipe == AIV_S && !write ? SCALAR_LOADS : (int)exec->pipe;
    RecentLane *lane = &recent->lanes[index];
    if (++recent->pieces > RECENT_PIECES || lane->count == lane->full_at)
        return recent_add_apart(recent, index, touch);
    recent_push(recent, index, touch);
    return true;
}

/* The same for all the touches of a queued instruction, of which there are at most RECENT_PIECES.
 */
bool recent_add_all(Recent *recent, const Exec *exec, const RecentTouch *touches, int count);

void recent_free(Recent *recent);
