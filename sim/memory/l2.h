/* What requests take of the shared L2, which is write-back and has lines of four sectors.
 *
 * Requests for one line are served one at a time, whether or not they take a place in L2. A read
 * that hits a line which is still on its way from HBM waits for it. */
#pragma once

#include "sim/memory/l2_tags.h"

/* A line that was asked for lately, and when it can next be served. */
typedef struct LineTurn {
    uint64_t line;
    int64_t free_tick;
    int64_t fill; /* the traffic that last brought some of it in; or 0 */
} LineTurn;

enum { L2_FILLS = 4096 };

typedef struct L2 {
    L2Tags tags;
    bool absent;      /* the chip has none, so every request goes past */
    bool fills_lines; /* a miss brings in its whole line */
    LineTurn *turns;  /* by a hash of the line */
    int64_t turn_ticks, bypass_turn_ticks;
    int64_t fills, fill_cycles[L2_FILLS]; /* how many there were, and when the latest arrive */
} L2;

/* It starts with what the launch before left. False without memory. */
bool l2_init(L2 *l2, const Launch *launch, Arena *arena);

/* Looks up a range of addresses at a tick, and adds to the traffic what that takes of L2 and HBM.
 */
void l2_access(L2 *l2, Traffic *traffic, int64_t tick, int64_t address, int64_t bytes);

/* Says when the lines arrive that the traffic missed. */
static inline void l2_expect(L2 *l2, const Traffic *traffic, int64_t cycle) {
    if (traffic->fill)
        l2->fill_cycles[traffic->fill % L2_FILLS] = cycle;
}

/* Leaves a range in L2, as if it had been read before the launch. */
void l2_warm(L2 *l2, int64_t address, int64_t bytes);
