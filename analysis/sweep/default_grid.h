/* The grid of a sweep that was given none: values round the operator's own tiling, for those of
 * cores, tile, buffers, threads and variant that it has and the user did not fix. */
#pragma once

#include "analysis/sweep/grid.h"

/* What the operator's own tilings of all the problems span. Start with {0}. */
typedef struct Survey {
    int64_t fewest_blocks, most_blocks;
    int64_t chip_cores;   /* of the largest chip */
    bool spares_cores;    /* some problem launches fewer blocks than its chip has cores */
    int64_t largest_tile; /* for which UB has room, and the output has elements */
} Survey;

void survey_add(Survey *survey, const Setup *setup);

/* Adds the axes, which have fewer than 64 values in all. */
bool default_grid_add(Grid *grid, const Survey *survey, AivError *error);
