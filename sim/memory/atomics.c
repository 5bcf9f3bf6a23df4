#include "sim/memory/atomics.h"

#include "sim/base/hash.h"
#include "sim/memory/bandwidth.h"

int64_t atomics_serve(Atomics *atomics, const Chip *chip, int64_t tick, int64_t address, int turns,
                      bool posted) {
    enum { RUN_BITS = 10 }; /* so many neighbouring sectors never share a place */
    uint64_t sector = (uint64_t)address / L2_SECTOR_BYTES;
    __auto_type place = &atomics->places[(sector + hash_mix(sector >> RUN_BITS)) % ATOMIC_PLACES];
    if (tick >= atomics->spell_end_tick) {
        atomics->spell_start_tick = tick;
        atomics->spell_sectors = 0;
    }
    if (place->sector != sector)
        place->busy_ticks = 0;
    if (place->sector != sector || place->free_tick <= atomics->spell_start_tick) {
        place->sector = sector;
        place->free_tick = tick;
        atomics->spell_sectors = aiv_min(atomics->spell_sectors + 1, ATOMIC_PLACES);
    }
    int doublings = 63 - __builtin_clzll((uint64_t)atomics->spell_sectors | 1);
    double turn_ns = (posted ? chip->simt_posted_atomic_ns : chip->simt_atomic_ns) *
                     (1 + doublings * chip->simt_atomic_crowd_factor);
    int64_t ticks = turns * chip_cycles(chip, turn_ns * TICKS_A_CYCLE);
    place->free_tick = aiv_max(place->free_tick, tick) + ticks;
    place->busy_ticks += ticks;
    atomics->most_busy_ticks = aiv_max(atomics->most_busy_ticks, place->busy_ticks);
    atomics->spell_end_tick = aiv_max(atomics->spell_end_tick, place->free_tick);
    return place->free_tick;
}
