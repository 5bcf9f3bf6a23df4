/* The unit in L2 that does atomics. Each 128-byte sector serves one turn at a time, whichever of
 * its words the turns are for. The more sectors are at work, the longer each turn takes: the
 * published runs show that, and do not show why. */
#pragma once

#include "sim/exec/traffic.h"

enum { ATOMIC_PLACES = 4096 };

/* Starts zeroed. A spell lasts for as long as some sector is at work. */
typedef struct Atomics {
    struct {
        uint64_t sector;
        int64_t free_tick, busy_ticks;
    } places[ATOMIC_PLACES]; /* of the sectors that were used lately */
    int64_t spell_start_tick, spell_end_tick, spell_sectors;
    int64_t most_busy_ticks; /* of any one sector */
} Atomics;

/* Queues turns that arrive at `tick`, and returns the tick at which the last has been served. */
int64_t atomics_serve(Atomics *atomics, const Chip *chip, int64_t tick, int64_t address, int turns,
                      bool posted);
