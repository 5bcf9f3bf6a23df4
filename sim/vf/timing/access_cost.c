/* The time of a SIMT access: UB's sub-banks, the data cache, and the lines of GM. */
#include <math.h>

#include "sim/chip/banks.h"
#include "sim/vf/timing/cost.h"

enum { LINE_BYTES = DATA_CACHE_LINE_BYTES, STORE_WORD_BYTES = 4 };

/* Lines are numbered by their flat addresses, so each names its tensor too. */
static uint64_t line_of(uint64_t address) {
    return address / LINE_BYTES;
}

/* ---- UB ---- */

/* Evenly spaced warps lie whole words apart, so all of them meet the banks as the first does. */
static void access_ub(SimtCost *cost, const VfOp *op, const Stretch *stretch) {
    const Chip *chip = cost->chip;
    bool atomic = op->code == VF_ATOMIC;
    int turns = 1;
    if (atomic || stretch->lanes || stretch->stride < 0 ||
        stretch->stride > chip->ub_bank_groups * UB_BLOCK_BYTES / WARP_THREADS) {
        uint64_t addresses[WARP_THREADS];
        int count = stretch_addresses(stretch, 0, addresses);
        turns = ub_lane_turns(chip, (const int64_t *)addresses, count, !atomic);
    }
    double extra =
        (turns - 1) * (atomic ? chip->simt_ub_atomic_cycles : chip->simt_conflict_cycles);
    cost->pipe_time += stretch->warp_count * (chip->simt_ub_cycles * (1 + atomic) + extra);
    cost->conflict_cycles += stretch->warp_count * extra;
    if (op->code != VF_STORE)
        simt_cost_deliver(cost, op, stretch->warp, stretch->warp_count,
                          (double)chip->simt_load_latency + extra);
}

/* ---- GM ---- */

static void add_traffic(Exec *exec, Traffic *traffic, uint64_t address, int64_t bytes) {
    int32_t tensor = aiv_flat_tensor(address);
    if (tensor >= 0 && tensor < exec->launch->tensor_count)
        traffic_add(exec, traffic, tensor, aiv_flat_offset(address), bytes);
}

/* A line has two places, so that two arrays do not push each other out while there is room. Gives
 * the one that has it, or else the one that was used longer ago. */
static uint32_t place_of(const DataCache *cache, uint32_t tag) {
    enum { PAIRS = DATA_CACHE_PLACES / 2 };
    uint32_t first = (tag + tag / PAIRS * 0x2F5U) % PAIRS * 2;
    __auto_type pair = &cache->places[first];
    if (pair[0].tag == tag || pair[1].tag == tag)
        return first + (pair[0].tag != tag);
    return first + (cache->filled - pair[1].filled > cache->filled - pair[0].filled);
}

/* True on a hit. */
static bool look_up(SimtCost *cost, const VfOp *op, uint64_t line) {
    DataCache *cache = cost->cache;
    uint32_t tag =
        (uint32_t)line + (uint32_t)(aiv_flat_tensor(line * LINE_BYTES) + 1) * 0x9E3779B1U;
    uint32_t index = place_of(cache, tag);
    bool hit = cache->places[index].tag == tag &&
               cache->filled - cache->places[index].filled < cost->cache_lines;
    uint32_t fetch = hit ? cache->places[index].fetch : cache->fetches;
    if (cache->fetches - fetch - 1 < DATA_CACHE_FETCHES &&
        cache->fetch_cycles[fetch % DATA_CACHE_FETCHES] > cost->awaited_cycle)
        cost->awaited_cycle = cache->fetch_cycles[fetch % DATA_CACHE_FETCHES];
    if (hit || !op->uncached) {
        cache->places[index].fetch = fetch;
        cache->filled += !hit;
        cache->places[index].tag = tag;
        cache->places[index].filled = cache->filled;
    }
    return hit;
}

/* Loads the lines from `first` up to `past`, and returns how many missed. */
static int64_t load_lines(SimtCost *cost, Exec *exec, const VfOp *op, uint64_t first,
                          uint64_t past) {
    int64_t misses = 0;
    for (uint64_t line = first; line <= past; line++) {
        if (line < past && !look_up(cost, op, line))
            continue;
        if (first < line)
            add_traffic(exec, &cost->reads, first * LINE_BYTES,
                        (int64_t)(line - first) * LINE_BYTES);
        misses += (int64_t)(line - first);
        first = line + 1;
    }
    return misses;
}

/* Stores `bytes` that lie scattered over `range_bytes`. */
static void store_range(SimtCost *cost, Exec *exec, uint64_t start, int64_t range_bytes,
                        int64_t bytes) {
    int64_t before = cost->writes.bytes;
    add_traffic(exec, &cost->writes, start, range_bytes);
    cost->writes.bytes = aiv_min(cost->writes.bytes, before + bytes);
}

typedef struct LineCounts {
    int64_t touched; /* by each warp, added up */
    int64_t missed;
} LineCounts;

/* The warps of a stretch that skips no line make their requests together. */
static LineCounts access_even_lines(SimtCost *cost, Exec *exec, const VfOp *op,
                                    const Stretch *stretch) {
    int64_t size = vf_size(op->type), threads = stretch->warp_count * WARP_THREADS;
    int64_t bytes = stretch->stride * (threads - 1) + size;
    uint64_t stride = (uint64_t)stretch->stride,
             reach = stride * (WARP_THREADS - 1) + (uint64_t)size - 1;
    LineCounts lines = {0};
    /* Every fourth warp starts at the same place in its line, and most often every one does. */
    enum { PERIOD = LINE_BYTES / WARP_THREADS };
    if (stride % PERIOD == 0)
        lines.touched =
            (int64_t)(line_of(stretch->first % LINE_BYTES + reach) + 1) * stretch->warp_count;
    for (int w = 0; stride % PERIOD != 0 && w < PERIOD; w++) {
        uint64_t place = (stretch->first + stride * WARP_THREADS * (uint64_t)w) % LINE_BYTES;
        lines.touched += (int64_t)(line_of(place + reach) + 1) *
                         ((stretch->warp_count + PERIOD - 1 - w) / PERIOD);
    }
    uint64_t first = line_of(stretch->first);
    if (op->code == VF_LOAD)
        lines.missed =
            load_lines(cost, exec, op, first,
                       first + line_of(stretch->first % LINE_BYTES + (uint64_t)bytes - 1) + 1);
    else
        store_range(cost, exec, stretch->first, bytes, threads * size);
    return lines;
}

/* The most threads of a warp that have one address in a line. */
static int most_sharers(const uint64_t *addresses, int count, uint64_t line) {
    uint8_t sharers[LINE_BYTES] = {0};
    int most = 0;
    for (int i = 0; i < count; i++)
        if (line_of(addresses[i]) == line)
            most = (int)aiv_max(most, ++sharers[addresses[i] % LINE_BYTES]);
    return most;
}

/* An atomic that needs no answer, and is narrow enough, is posted: a warp's threads then take one
 * turn at a line together, unless they share an address. Otherwise each takes its own. */
static void queue_atomics(SimtCost *cost, Exec *exec, const VfOp *op, uint64_t line, int threads,
                          const uint64_t *addresses, int count) {
    const Chip *chip = cost->chip;
    bool posted = !op->used && vf_size(op->type) <= STORE_WORD_BYTES;
    int turns = posted ? most_sharers(addresses, count, line) : threads;
    int32_t tensor = aiv_flat_tensor(line * LINE_BYTES);
    if (posted)
        cost->pipe_time += (double)chip_cycles(chip, (turns - 1) * chip->simt_atomic_replay_ns);
    if (tensor >= 0 && tensor < exec->launch->tensor_count)
        traffic_add_atomics(exec, &cost->writes, tensor, aiv_flat_offset(line * LINE_BYTES), turns,
                            posted);
}

static LineCounts access_scattered_lines(SimtCost *cost, Exec *exec, const VfOp *op,
                                         const Stretch *stretch, int warp) {
    uint64_t addresses[WARP_THREADS], lines[WARP_THREADS], highest = 0;
    int count = stretch_addresses(stretch, warp, addresses), line_count = 0, sharers[WARP_THREADS];
    for (int i = 0, end = 0; i < count; i = end) {
        uint64_t line = line_of(addresses[i]);
        while (end < count && line_of(addresses[end]) == line)
            end++;
        int found = line > highest ? -1 : line_count - 1;
        while (found >= 0 && lines[found] != line)
            found--;
        if (found < 0) {
            lines[found = line_count++] = line;
            sharers[found] = 0;
            highest = line > highest ? line : highest;
        }
        sharers[found] += end - i;
    }
    LineCounts counts = {line_count};
    for (int i = 0; op->code == VF_ATOMIC && i < line_count; i++)
        queue_atomics(cost, exec, op, lines[i], sharers[i], addresses, count);
    for (int i = 0; i < line_count; i++)
        if (op->code == VF_LOAD)
            counts.missed += load_lines(cost, exec, op, lines[i], lines[i] + 1);
        else
            store_range(cost, exec, lines[i] * LINE_BYTES, LINE_BYTES,
                        sharers[i] * vf_size(op->type));
    return counts;
}

/* Grows with each read that waits for HBM, whoever asked for its line. */
static int64_t slow_reads(const SimtCost *cost) {
    return cost->reads.hbm_read_bytes + cost->reads.early_hits;
}

static void deliver_from_gm(SimtCost *cost, const Exec *exec, const VfOp *op, int warp, int warps,
                            int64_t missed, bool from_hbm) {
    const Chip *chip = cost->chip;
    bool leaves_core = missed > 0 || op->code == VF_ATOMIC;
    int64_t latency = leaves_core ? chip->simt_miss_latency +
                                        traffic_read_latency_cycles(exec, from_hbm, missed / warps)
                                  : chip->simt_load_latency;
    simt_cost_deliver(cost, op, warp, warps, (double)latency);

    double *times = cost->arrivals.items[op->dst].times + warp;
    double awaited = cost->awaited_cycle - (double)cost->start_cycle;
    if (missed > 0)
        cost->cache->fetch_cycles[cost->cache->fetches++ % DATA_CACHE_FETCHES] =
            (double)cost->start_cycle + times[0];
    /* A warp that is ahead of the one that missed would have missed itself, and waits no longer. */
    for (int w = 0; !leaves_core && w < warps; w++)
        if (awaited > times[w])
            times[w] = fmin(awaited, cost->warp_times[warp + w] + (double)chip->simt_miss_latency +
                                         (double)traffic_read_latency_cycles(exec, true, 0));
}

static void access_gm(SimtCost *cost, Exec *exec, const VfOp *op, const Stretch *stretch) {
    const Chip *chip = cost->chip;
    bool atomic = op->code == VF_ATOMIC;
    bool even = !atomic && !stretch->lanes && stretch->stride >= 0 && stretch->stride <= LINE_BYTES;
    double words = vf_size(op->type) > STORE_WORD_BYTES ? 2 : 1;
    for (int w = 0, warps = even ? stretch->warp_count : 1; w < stretch->warp_count; w += warps) {
        int64_t slow = slow_reads(cost);
        cost->awaited_cycle = 0;
        LineCounts lines = even ? access_even_lines(cost, exec, op, stretch)
                                : access_scattered_lines(cost, exec, op, stretch, w);
        cost->miss_time += (double)lines.missed * chip->simt_miss_cycles;
        if (op->code == VF_LOAD) {
            cost->pipe_time += (double)lines.touched * chip->simt_load_cycles;
        } else {
            double cycles = (double)lines.touched * words * chip->simt_store_cycles;
            double least = warps * chip->simt_least_store_cycles;
            cost->pipe_time += cycles > least ? cycles : least;
        }
        if (op->code != VF_STORE)
            deliver_from_gm(cost, exec, op, stretch->warp + w, warps, lines.missed,
                            slow_reads(cost) > slow);
    }
}

void simt_cost_access(SimtCost *cost, Exec *exec, const VfOp *op, const Footprint *footprint) {
    for (const Stretch *at = footprint->stretches; at < footprint->stretches + footprint->count;
         at++)
        if (aiv_flat_in_ub(at->first))
            access_ub(cost, op, at);
        else if (!aiv_flat_in_private(at->first))
            access_gm(cost, exec, op, at);
}
