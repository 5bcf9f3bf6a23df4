/* A set of the threads of a SIMT call. */
#pragma once

#include "sim/vf/program.h"

/* A bit for each warp. */
typedef uint64_t WarpSet;

typedef struct Crowd {
    WarpSet warps;             /* those that have a thread in it */
    WarpSet whole;             /* those that have all 32 */
    int first, end;            /* its first thread, and the one after its last */
    bool solid;                /* it has every thread between those */
    uint32_t words[MAX_WARPS]; /* the threads of each warp in `warps` but not in `whole` */
} Crowd;

/* `count` warps, at least one, from `first`. */
static inline WarpSet warp_range(int first, int count) {
    return UINT64_MAX >> (MAX_WARPS - count) << first;
}

/* How many warps of the set follow one another from `first`. */
static inline int warp_run(WarpSet warps, int first) {
    WarpSet gaps = ~(warps >> first);
    return gaps ? __builtin_ctzll(gaps) : MAX_WARPS;
}

static inline uint32_t crowd_word(const Crowd *crowd, int warp) {
    if (crowd->whole >> warp & 1)
        return UINT32_MAX;
    return crowd->warps >> warp & 1 ? crowd->words[warp] : 0;
}

/* Of a measured crowd, in a call of this many threads. */
static inline bool crowd_is_all(const Crowd *crowd, int threads) {
    return crowd->solid && crowd->end - crowd->first == threads;
}

static inline void crowd_clear(Crowd *crowd) {
    crowd->warps = crowd->whole = 0;
}

/* These change a crowd's threads, and leave `first`, `end` and `solid` for crowd_measure(). */
void crowd_add_word(Crowd *crowd, int warp, uint32_t threads);
void crowd_add_range(Crowd *crowd, int first, int end);
void crowd_add(Crowd *crowd, const Crowd *added);

/* Moves to another crowd those of its threads that are in `chosen`, which may be itself. */
void crowd_move(Crowd *from, const Crowd *chosen, Crowd *to);

void crowd_measure(Crowd *crowd);

static inline int crowd_size(const Crowd *crowd) {
    int size = __builtin_popcountll(crowd->whole) * WARP_THREADS;
    for (WarpSet left = crowd->warps & ~crowd->whole; left; left &= left - 1)
        size += __builtin_popcount(crowd->words[__builtin_ctzll(left)]);
    return size;
}

/* The first thread from `thread` on that is in a measured crowd, or with `wanted` false is not; or
 * its end. */
int crowd_find(const Crowd *crowd, int thread, bool wanted);
