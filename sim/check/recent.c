#include "sim/check/recent.h"

#include <stdlib.h>

enum { FIRST_SIZE = 32, LAST_SIZE = 512 };

/* In touches looked at: what an instruction costs with a ledger, and how far we may fall behind. */
enum { LEDGER_EFFORT = 128, MOST_EFFORT = 1 << 16 };

/* Counted back from the newest, which is 1. */
static RecentTouch *touch_at(const RecentLane *lane, uint64_t age) {
    return &lane->ring[(lane->count - age) & (lane->size - 1)];
}

static AivPipe pipe_of(int index) {
    return index == SCALAR_LOADS ? AIV_S : (AivPipe)index;
}

static int64_t done_below(const Clock *clock, int index) {
    return aiv_max(clock->done_below[index], clock->done_below[pipe_of(index)]);
}

/* ---- Looking ---- */

void recent_meet(Recent *recent, const Exec *exec) {
    unsigned rivals = 0;
#pragma GCC unroll 8
    for (int index = 0; index < CLOCK_LANES; index++)
        rivals |= (unsigned)(recent->latest_below[index] > done_below(exec->clock, index)) << index;
    if (exec->in_order)
        rivals &= ~(1U << exec->pipe | (exec->pipe == AIV_S) << SCALAR_LOADS);
    recent->exec = exec;
    recent->number = exec->number;
    recent->rivals = rivals;
    recent->pieces = 0;
    recent->effort = aiv_max(recent->effort - LEDGER_EFFORT, 0);
    recent->clocks[exec->pipe] = exec->clock;
}

static inline bool may_race(Recent *recent, int index, const RecentTouch *touches, int count) {
    const RecentLane *lane = &recent->lanes[index];
    int64_t least = 2 * done_below(recent->exec->clock, index);
    uint64_t kept = lane->count < lane->size ? lane->count : lane->size, age = 1;
    for (const RecentTouch *other; age <= kept && (other = touch_at(lane, age))->stamp >= least;
         age++)
        for (const RecentTouch *own = touches; own < touches + count; own++)
            if (other->start < own->end && own->start < other->end &&
                (other->stamp | own->stamp) & 1 && other->stamp >> 1 != own->stamp >> 1)
                return true;
    recent->effort += (int64_t)age * count;
    return (age > kept && lane->has_forgotten) || recent->effort > MOST_EFFORT;
}

bool recent_may_race(Recent *recent, RecentTouch touch) {
    for (unsigned left = recent->rivals; left; left &= left - 1)
        if (may_race(recent, __builtin_ctz(left), &touch, 1))
            return true;
    return false;
}

/* ---- Recording ---- */

/* Widens the nearest of the latest touches that has the same stamp. False if none has. */
static bool merge(const RecentLane *lane, RecentTouch touch) {
    RecentTouch *nearest = NULL;
    int64_t least_gap = INT64_MAX;
    for (uint64_t age = 1; age <= RECENT_PIECES && age <= lane->count && least_gap > 0; age++) {
        RecentTouch *own = touch_at(lane, age);
        int64_t gap = aiv_max(own->start - touch.end, touch.start - own->end);
        if (own->stamp == touch.stamp && gap < least_gap) {
            nearest = own;
            least_gap = gap;
        }
    }
    if (nearest)
        *nearest = (RecentTouch){(int32_t)aiv_min(nearest->start, touch.start),
                                 (int32_t)aiv_max(nearest->end, touch.end), touch.stamp};
    return nearest != NULL;
}

static bool grow(RecentLane *lane) {
    RecentLane grown = *lane;
    grown.count = lane->size;
    grown.full_at = grown.size = lane->size ? 2 * lane->size : FIRST_SIZE;
    if (!(grown.ring = calloc(grown.size, sizeof *grown.ring)))
        return false;
    for (uint64_t age = 1; age <= lane->size; age++)
        *touch_at(&grown, age) = *touch_at(lane, age);
    free(lane->ring);
    *lane = grown;
    return true;
}

static bool forget(RecentLane *lane, uint64_t count) {
    lane->full_at += count;
    lane->has_forgotten = true;
    return true;
}

/* A full lane forgets its oldest touches only once every pipe that uses UB is ordered after the
 * next one, at which a search then stops; or else when it can grow no more. */
static bool make_room(Recent *recent, int index) {
    RecentLane *lane = &recent->lanes[index];
    if (lane->size == 0)
        return grow(lane);
    int64_t spent_below = recent->latest_below[index];
    for (AivPipe pipe = AIV_S; pipe < AIV_ALL; pipe++) {
        const Clock *clock = recent->clocks[pipe];
        bool uses_ub = clock || pipe == AIV_V || pipe == AIV_MTE3; /* or is yet to, most likely */
        if (uses_ub && !(pipe == pipe_of(index) && recent->exec->in_order))
            spent_below = aiv_min(spent_below, clock ? done_below(clock, index) : 0);
    }
    for (uint64_t spent = lane->size / 2; spent > 0; spent /= 4)
        if (touch_at(lane, lane->size - spent)->stamp < 2 * spent_below)
            return forget(lane, spent);
    return lane->size < LAST_SIZE ? grow(lane) : forget(lane, lane->size / 8);
}

bool recent_add_apart(Recent *recent, int index, RecentTouch touch) {
    RecentLane *lane = &recent->lanes[index];
    if (recent->pieces > RECENT_PIECES && merge(lane, touch))
        return true;
    if (lane->count == lane->full_at && !make_room(recent, index))
        return false;
    recent_push(recent, index, touch);
    return true;
}

bool recent_add_all(Recent *recent, const Exec *exec, const RecentTouch *touches, int count) {
    recent_meet(recent, exec);
    for (unsigned left = recent->rivals; left; left &= left - 1)
        if (may_race(recent, __builtin_ctz(left), touches, count))
            return false;
    RecentLane *lane = &recent->lanes[exec->pipe];
    for (const RecentTouch *touch = touches; touch < touches + count; touch++) {
        if (lane->count == lane->full_at && !make_room(recent, exec->pipe))
            return false;
        recent_push(recent, exec->pipe, *touch);
    }
    recent->pieces = count;
    return true;
}

void recent_free(Recent *recent) {
    for (int index = 0; index < CLOCK_LANES; index++)
        free(recent->lanes[index].ring);
}
