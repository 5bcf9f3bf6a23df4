#include "sim/vf/timing/crowd.h"

static void set_word(Crowd *crowd, int warp, uint32_t threads) {
    WarpSet bit = (WarpSet)1 << warp;
    crowd->words[warp] = threads;
    crowd->warps = threads ? crowd->warps | bit : crowd->warps & ~bit;
    crowd->whole = threads == UINT32_MAX ? crowd->whole | bit : crowd->whole & ~bit;
}

void crowd_add_word(Crowd *crowd, int warp, uint32_t threads) {
    set_word(crowd, warp, crowd_word(crowd, warp) | threads);
}

void crowd_add_range(Crowd *crowd, int first, int end) {
    int low = first / WARP_THREADS, high = (end - 1) / WARP_THREADS;
    uint32_t from = UINT32_MAX << first % WARP_THREADS;
    uint32_t to = UINT32_MAX >> (WARP_THREADS - 1 - (end - 1) % WARP_THREADS);
    crowd_add_word(crowd, low, low == high ? from & to : from);
    if (high > low)
        crowd_add_word(crowd, high, to);
    if (high > low + 1) {
        crowd->warps |= warp_range(low + 1, high - low - 1);
        crowd->whole |= warp_range(low + 1, high - low - 1);
    }
}

void crowd_add(Crowd *crowd, const Crowd *added) {
    crowd->warps |= added->whole;
    crowd->whole |= added->whole;
    for (WarpSet left = added->warps & ~crowd->whole; left; left &= left - 1)
        crowd_add_word(crowd, __builtin_ctzll(left), added->words[__builtin_ctzll(left)]);
}

void crowd_move(Crowd *from, const Crowd *chosen, Crowd *to) {
    WarpSet whole = from->whole & chosen->whole;
    for (WarpSet left = from->warps & chosen->warps & ~whole; left; left &= left - 1) {
        int warp = __builtin_ctzll(left);
        uint32_t had = crowd_word(from, warp), moving = had & crowd_word(chosen, warp);
        crowd_add_word(to, warp, moving);
        set_word(from, warp, had & ~moving);
    }
    to->warps |= whole;
    to->whole |= whole;
    from->warps &= ~whole;
    from->whole &= ~whole;
}

void crowd_measure(Crowd *crowd) {
    if (!crowd->warps)
        return;
    int low = __builtin_ctzll(crowd->warps), high = MAX_WARPS - 1 - __builtin_clzll(crowd->warps);
    crowd->first = low * WARP_THREADS + __builtin_ctz(crowd_word(crowd, low));
    crowd->end = (high + 1) * WARP_THREADS - __builtin_clz(crowd_word(crowd, high));
    crowd->solid = crowd_find(crowd, crowd->first, false) == crowd->end;
}

int crowd_find(const Crowd *crowd, int thread, bool wanted) {
    if (thread >= crowd->end)
        return crowd->end;
    uint32_t flip = wanted ? 0 : UINT32_MAX;
    int warp = thread / WARP_THREADS;
    uint32_t word = (crowd_word(crowd, warp) ^ flip) & UINT32_MAX << thread % WARP_THREADS;
    if (!word) {
        WarpSet later = (wanted ? crowd->warps : ~crowd->whole) & ~warp_range(0, warp + 1);
        if (!later)
            return crowd->end;
        warp = __builtin_ctzll(later);
        word = crowd_word(crowd, warp) ^ flip;
    }
    return warp * WARP_THREADS + __builtin_ctz(word);
}
