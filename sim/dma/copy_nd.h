/* The 950's copy of a box of elements from GM to UB, with a stride and padding on each of five
 * axes. So it transposes, broadcasts, slices and pads.
 *
 * Left out: the engine's cache of 32 KiB. Every copy reads GM as it is, and reads each byte once.
 */
#pragma once

#include "sim/dma/bursts.h"

/* Checks the copy and moves its data. False if there is nothing to send. */
bool copy_nd_move(Exec *exec);

/* What it reads of GM. Elements that lie up to `slack` bytes apart share a burst. */
BurstGrid copy_nd_source(const Instruction *in, int64_t slack);

/* How many runs of consecutive elements it writes to UB, each from one place in GM. */
int64_t copy_nd_runs(const Instruction *in);

UbSpan copy_nd_span(const Instruction *in);
