#include "sim/vf/timing/footprint.h"

#include <string.h>

#include "sim/base/vectorise.h"

void footprint_add_even(Footprint *footprint, int warp, int warp_count, uint64_t first,
                        int64_t stride) {
    if (footprint->count > 0) {
        Stretch *last = &footprint->stretches[footprint->count - 1];
        if (!last->lanes && last->warp + last->warp_count == warp && last->stride == stride &&
            last->first + (uint64_t)(stride * last->warp_count * WARP_THREADS) == first) {
            last->warp_count += warp_count;
            return;
        }
    }
    footprint->stretches[footprint->count++] =
        (Stretch){warp, warp_count, NULL, UINT32_MAX, first, stride};
}

VECTORISED static bool is_even(const uint64_t *lanes) {
    uint64_t stride = lanes[1] - lanes[0], expected = lanes[0], uneven = 0;
    for (int i = 0; i < WARP_THREADS; i++, expected += stride)
        uneven |= lanes[i] ^ expected;
    return uneven == 0;
}

void footprint_add_warp(Footprint *footprint, int warp, uint32_t active, const uint64_t *lanes) {
    int64_t stride = (int64_t)(lanes[1] - lanes[0]);
    if (active == UINT32_MAX && footprint_takes_stride(stride) && is_even(lanes))
        footprint_add_even(footprint, warp, 1, lanes[0], stride);
    else
        footprint->stretches[footprint->count++] =
            (Stretch){warp, 1, lanes, active, lanes[__builtin_ctz(active)]};
}

int stretch_addresses(const Stretch *stretch, int warp, uint64_t addresses[WARP_THREADS]) {
    if (!stretch->lanes) {
        for (int i = 0; i < WARP_THREADS; i++)
            addresses[i] = stretch->first + (uint64_t)(stretch->stride * (warp * WARP_THREADS + i));
        return WARP_THREADS;
    }
    if (stretch->active == UINT32_MAX) {
        memcpy(addresses, stretch->lanes, WARP_THREADS * sizeof *addresses);
        return WARP_THREADS;
    }
    int count = 0;
    for (uint32_t left = stretch->active; left; left &= left - 1)
        addresses[count++] = stretch->lanes[__builtin_ctz(left)];
    return count;
}
