/* A resource that moves bytes at a fixed rate, for one request at a time. Its time is in ticks, a
 * fixed fraction of a cycle, so that short requests add up exactly and the same on every host. */
#pragma once

#include <aivsim/types.h>

enum { TICKS_A_CYCLE = 1024, RATE_FRACTION_BITS = 16 };

typedef struct Bandwidth {
    int64_t ticks_a_byte; /* with RATE_FRACTION_BITS below the point */
    int64_t free_tick;
    int64_t busy_ticks;
} Bandwidth;

static inline Bandwidth bandwidth_of(double bytes_a_cycle) {
    return (Bandwidth){
        (int64_t)(TICKS_A_CYCLE * (double)(1 << RATE_FRACTION_BITS) / bytes_a_cycle) + 1};
}

/* Queues a request that arrives at `cycle`, and returns the cycle at which it has been served. */
static inline int64_t bandwidth_serve(Bandwidth *bandwidth, int64_t cycle, int64_t bytes) {
    if (bytes == 0)
        return cycle;
    int64_t ticks = (int64_t)((__int128)bytes * bandwidth->ticks_a_byte >> RATE_FRACTION_BITS) + 1;
    bandwidth->free_tick = aiv_max(bandwidth->free_tick, cycle * TICKS_A_CYCLE) + ticks;
    bandwidth->busy_ticks += ticks;
    return (bandwidth->free_tick + TICKS_A_CYCLE - 1) / TICKS_A_CYCLE;
}
