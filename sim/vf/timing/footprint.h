/* Where the warps of a SIMT call make one access, as flat addresses. It comes out the same whether
 * it is given warp by warp or in bulk, and so does the time that follows from it. */
#pragma once

#include "sim/vf/timing/crowd.h"

/* Neighbouring whole warps whose threads are evenly spaced; or any one warp. */
typedef struct Stretch {
    int warp, warp_count;
    const uint64_t *lanes; /* the one warp's addresses; NULL if they are evenly spaced */
    uint32_t active;
    uint64_t first; /* the address of the first active thread */
    int64_t stride;
} Stretch;

typedef struct Footprint {
    int count;
    Stretch stretches[MAX_WARPS];
} Footprint;

/* Warps are added in order. `lanes` must last as long as the footprint. */
void footprint_add_warp(Footprint *footprint, int warp, uint32_t active, const uint64_t *lanes);
void footprint_add_even(Footprint *footprint, int warp, int warp_count, uint64_t first,
                        int64_t stride);

/* Threads farther apart than this are not taken as evenly spaced, so no stretch spans 2^44 bytes.
 */
static inline bool footprint_takes_stride(int64_t stride) {
    return stride > -(INT64_C(1) << 32) && stride < INT64_C(1) << 32;
}

/* Lists the addresses of the active threads of a stretch's warp, counted from its first. Returns
 * their number. */
int stretch_addresses(const Stretch *stretch, int warp, uint64_t addresses[WARP_THREADS]);
