/* A timing-only run shows no wrong value, and only a sample of a vector function's faults. So the
 * point that leads a problem is run again in full, verified and traced. If that finds fault with
 * it, the next is taken, until one holds or none is left.
 *
 * The leader and the operator's own tiling are also timed with all the chip's assumed parameters
 * halved, and with all doubled, to see whether the gain rests on them. Those runs are not stored.
 */
#pragma once

#include "analysis/sweep/sweep.h"

/* Works on the points that are stored, whichever process stored them. */
bool confirm_leaders(const Sweep *sweep, AivError *error);
