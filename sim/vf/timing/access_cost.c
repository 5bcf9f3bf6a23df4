/* The time of a SIMT access: UB's sub-banks, the data cache, and the lines of GM. */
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
    double extra = (turns - 1) * chip->simt_conflict_cycles;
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

/* True on a hit. */
static bool look_up(SimtCost *cost, const VfOp *op, uint64_t line) {
    DataCache *cache = cost->cache;
    uint32_t tag =
        (uint32_t)line + (uint32_t)(aiv_flat_tensor(line * LINE_BYTES) + 1) * 0x9E3779B1U;
    uint32_t index = (tag + (tag / DATA_CACHE_PLACES) * 0x2F5U) % DATA_CACHE_PLACES;
    bool hit = cache->places[index].tag == tag &&
               cache->filled - cache->places[index].filled < cost->cache_lines;
    if (hit || !op->uncached) {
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
    /* Atomics do not coalesce. */
    LineCounts counts = {op->code == VF_ATOMIC ? count : line_count};
    for (int i = 0; i < line_count; i++)
        if (op->code == VF_LOAD)
            counts.missed += load_lines(cost, exec, op, lines[i], lines[i] + 1);
        else
            store_range(cost, exec, lines[i] * LINE_BYTES, LINE_BYTES,
                        sharers[i] * vf_size(op->type));
    return counts;
}

static void access_gm(SimtCost *cost, Exec *exec, const VfOp *op, const Stretch *stretch) {
    const Chip *chip = cost->chip;
    bool atomic = op->code == VF_ATOMIC;
    bool even = !atomic && !stretch->lanes && stretch->stride >= 0 && stretch->stride <= LINE_BYTES;
    double words = vf_size(op->type) > STORE_WORD_BYTES ? 2 : 1;
    for (int w = 0, warps = even ? stretch->warp_count : 1; w < stretch->warp_count; w += warps) {
        int64_t hbm_bytes = cost->reads.hbm_read_bytes;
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
        if (op->code == VF_STORE)
            continue;
        int64_t latency = chip->simt_load_latency;
        if (lines.missed > 0 || atomic)
            latency = chip->simt_miss_latency +
                      traffic_read_latency_cycles(exec, cost->reads.hbm_read_bytes > hbm_bytes,
                                                  lines.missed / warps);
        simt_cost_deliver(cost, op, stretch->warp + w, warps, (double)latency);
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
