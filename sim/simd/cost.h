/* The time that register operations take: they pass through an out-of-order window, and each starts
 * when its operands are ready and a port is free. So the passes of a loop overlap as far as the
 * window and their dependency chains let them. Scalars cost nothing.
 *
 * Left out: conflicts in UB between a load and a store of the same cycle, and the length of the
 * software sequences for 64-bit and complex types and for subnormals. */
#pragma once

#include "sim/chip/chip.h"
#include "sim/simd/operation.h"

enum { MAX_SIMD_WINDOW = 256, CALENDAR_CYCLES = 1024 };

typedef enum SimdPort { PORT_ARITHMETIC, PORT_LOAD, PORT_STORE, PORT_COUNT, PORT_NONE } SimdPort;

typedef struct SimdTiming {
    SimdPort port;
    int64_t cycles, latency; /* for which it holds the port; and until its result */
} SimdTiming;

/* How many of a kind of port are taken in each of the cycles around the present. */
typedef struct Calendar {
    struct {
        int64_t cycle;
        int64_t taken;
    } days[CALENDAR_CYCLES];
    int64_t full_below;
} Calendar;

/* It starts as zeros. Times count on from one call to the next, so that the calendars need no
 * clearing. */
typedef struct SimdCost {
    const Chip *chip;
    int64_t start_time;
    int64_t issued;
    int64_t dispatch_time, dispatched; /* the latest, and how many entered the window then */
    int64_t retire_times[MAX_SIMD_WINDOW], retire_time;
    int64_t barrier_time;
    int64_t conflict_cycles;
    SimdTiming latest; /* of the last operation that was not free */
    int64_t *ready_times;
    Calendar calendars[PORT_COUNT];
} SimdCost;

/* `ready_times` has a zero for each register, and lasts for the call. */
void simd_cost_start(SimdCost *cost, const Chip *chip, int64_t *ready_times);

/* An access holds UB's banks for `bank_cycles`, if that is the longer. */
void simd_cost_issue(SimdCost *cost, const SimdOp *op, int bank_cycles);

/* From the start of the call until all that has been issued is done. */
int64_t simd_cost_cycles(const SimdCost *cost);
