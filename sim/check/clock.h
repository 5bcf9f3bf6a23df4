/* What is known to be done before an instruction starts, whatever the timing. */
#pragma once

#include "sim/isa/instruction.h"

/* A scalar load is over before the next instruction issues, but a scalar store is not. So the loads
 * have a lane of their own, after one for each pipe. */
enum { SCALAR_LOADS = PIPE_COUNT, CLOCK_LANES };

/* A vector clock. The instructions of a lane that are numbered below its entry are done. */
typedef struct Clock {
    int64_t done_below[CLOCK_LANES];
    int64_t heard; /* how many of its core's reports of other cores it knows: see hearsay.h */
} Clock;

static inline void clock_join(Clock *clock, const Clock *other) {
    for (int lane = 0; lane < CLOCK_LANES; lane++)
        clock->done_below[lane] = aiv_max(clock->done_below[lane], other->done_below[lane]);
    clock->heard = aiv_max(clock->heard, other->heard);
}
