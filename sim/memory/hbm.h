/* HBM, as one channel that serves requests in the order that they arrive.
 *
 * Two effects of its banks are modelled in the mean: it loses time by turning between reads and
 * writes, and a read takes longer the busier it has lately been, even before it is saturated. */
#pragma once

#include "sim/chip/chip.h"
#include "sim/memory/bandwidth.h"

enum { HBM_FRACTION = 1024, HBM_MEMORY_CYCLES = 2048, HBM_REORDER_BYTES = 1 << 20 };

typedef struct Hbm {
    Bandwidth bandwidth;
    int64_t turn_cost; /* of a byte, in 1 / HBM_FRACTION */
    int64_t idle_latency_cycles, load_latency_cycles;
    int64_t unmatched_bytes; /* recent reads that no write has followed; below 0, the reverse */
    int64_t recent_ticks;    /* of work, fading over HBM_MEMORY_CYCLES */
    int64_t recent_cycle;
    bool reads_bypass; /* the latest did, and took no place in L2 */
} Hbm;

static inline Hbm hbm_of(const Chip *chip) {
    return (Hbm){bandwidth_of(chip->hbm_gbps * 1000 / (double)chip->clock_mhz),
                 (int64_t)(chip->hbm_turn_factor * HBM_FRACTION),
                 chip_cycles(chip, chip->hbm_latency_ns), chip_cycles(chip, chip->hbm_load_ns)};
}

/* The bytes that meet recent ones going the other way. */
static inline int64_t hbm_match(Hbm *hbm, int64_t read_bytes, int64_t write_bytes) {
    int64_t reads = read_bytes + aiv_max(hbm->unmatched_bytes, 0);
    int64_t writes = write_bytes + aiv_max(-hbm->unmatched_bytes, 0);
    hbm->unmatched_bytes = aiv_max(-HBM_REORDER_BYTES, aiv_min(reads - writes, HBM_REORDER_BYTES));
    return aiv_min(reads, writes);
}

/* Queues requests that arrive at `cycle`, and returns the cycle at which they have been served.
 * The backlog blocks the paths that all requests share, so reads that hit L2 wait for it too. */
static inline int64_t hbm_serve(Hbm *hbm, int64_t cycle, int64_t read_bytes, int64_t write_bytes) {
    if (cycle > hbm->recent_cycle) {
        int64_t passed = aiv_min(cycle - hbm->recent_cycle, HBM_MEMORY_CYCLES);
        hbm->recent_ticks -= hbm->recent_ticks * passed / HBM_MEMORY_CYCLES;
        hbm->recent_cycle = cycle;
    }
    int64_t turn_bytes = hbm_match(hbm, read_bytes, write_bytes) * hbm->turn_cost / HBM_FRACTION;
    int64_t busy_ticks = hbm->bandwidth.busy_ticks;
    bandwidth_serve(&hbm->bandwidth, cycle, read_bytes + write_bytes + turn_bytes);
    hbm->recent_ticks = aiv_min(hbm->recent_ticks + hbm->bandwidth.busy_ticks - busy_ticks,
                                HBM_MEMORY_CYCLES * TICKS_A_CYCLE);
    return aiv_max(cycle, aiv_ceil_div(hbm->bandwidth.free_tick, TICKS_A_CYCLE));
}

/* What the slowest of some reads takes longer than one from L2. Waits for a bank are random, and
 * the longest of n grows as the logarithm of n. */
static inline int64_t hbm_latency_cycles(const Hbm *hbm, int64_t requests) {
    int64_t load = hbm->recent_ticks / HBM_MEMORY_CYCLES;
    int64_t halves = 2 + 63 - __builtin_clzll((uint64_t)requests | 1);
    return hbm->idle_latency_cycles +
           hbm->load_latency_cycles * halves * load * load / (2 * TICKS_A_CYCLE * TICKS_A_CYCLE);
}
