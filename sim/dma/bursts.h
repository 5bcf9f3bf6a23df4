/* The bytes that a copy touches on one side, as equal bursts at the points of a grid. */
#pragma once

#include "sim/exec/exec.h"

typedef struct GridAxis {
    int64_t count, stride;
} GridAxis;

typedef struct BurstGrid {
    int64_t start, bytes; /* of the first burst */
    int64_t bursts;
    GridAxis axes[COPY_AXES]; /* innermost first; the product of their counts is `bursts` */
} BurstGrid;

static inline int64_t burst_grid_start(const BurstGrid *grid, int64_t burst) {
    __int128 start = grid->start;
    const GridAxis *axis = grid->axes;
    for (; burst > 0 && burst >= axis->count; burst /= axis->count, axis++)
        start += (__int128)(burst % axis->count) * axis->stride;
    return gm_clamp(start + (__int128)burst * axis->stride);
}
