/* A timing-only run shows no wrong value, and not every fault of a vector function. So the runs
 * that a verdict compares are made again in full: verified, traced, and timed with every warp.
 * First comes the point that leads a problem: if that run finds fault with it, the next is taken,
 * until one holds or none is left. Then comes the operator's own tiling.
 *
 * The leader and the own tiling are also timed under each Condition, to see whether the gain rests
 * on the chip's assumed parameters, or on what L2 holds. Those runs are not stored. */
#pragma once

#include "analysis/sweep/sweep.h"

/* Works on the points that are stored, whichever process stored them. */
bool confirm_leaders(const Sweep *sweep, AivError *error);
