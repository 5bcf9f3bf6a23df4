#include "sim/vf/simt_cost.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/chip/banks.h"
#include "sim/vf/call.h"
#include "sim/vf/operations.h"

enum { LINE_BYTES = 128, LINE_SHIFT = 7, STORE_WORD_BYTES = 4, QUANTUM_BYTES = 16384 };

static double later(double a, double b) {
    return a > b ? a : b;
}

static void begin_quantum(SimtCost *cost, double time, bool in_step) {
    cost->quantum_time = cost->issue_time = cost->pipe_time = cost->miss_time = time;
    for (int i = 0; i < cost->warp_count; i++) {
        cost->warp_times[i] = time;
        cost->warp_waits[i] = 0;
    }
    cost->passes = 0;
    cost->in_step = in_step;
}

bool simt_cost_start(SimtCost *cost, const Exec *exec, int timed_warps) {
    const Chip *chip = cost->chip = exec->chip;
    const CallOperands *call = &exec->instruction->call;
    size_t times = (size_t)timed_warps * (size_t)call->program->register_count;
    if (!ARRAY_RESERVE(&cost->ready_times, times))
        return false;
    memset(cost->ready_times.items, 0, times * sizeof(double));
    cost->cache_lines = exec_dcache_bytes(exec) / LINE_BYTES;
    cost->program = call->program;
    cost->start_cycle = exec->now;
    cost->warp_count = timed_warps;
    cost->register_count = call->program->register_count;
    begin_quantum(cost, (double)chip->simt_call_cycles, true);
    cost->issue_time +=
        chip->simt_warp_start_cycles * (double)aiv_ceil_div(call->threads, WARP_THREADS);
    cost->uncharged = cost->conflict_cycles = 0;
    cost->reads = (Traffic){.write = false};
    cost->writes = (Traffic){.write = true};
    return true;
}

void simt_cost_free(SimtCost *cost) {
    free(cost->ready_times.items);
}

void simt_cost_begin_turn(SimtCost *cost, int group_count) {
    cost->turn_end_bytes =
        cost->reads.sector_bytes + cost->writes.sector_bytes + QUANTUM_BYTES / group_count;
}

/* ---- Issue ---- */

/* A compiler divides by a constant with a shift, or with a multiply, an add and a shift. */
static double integer_divide(const SimtCost *cost, const VfOp *op) {
    for (size_t i = 0; i < cost->program->constants.count; i++) {
        const VfConstant *constant = &cost->program->constants.items[i];
        if (constant->reg == op->b)
            return __builtin_popcountll(constant->bits) == 1 ? 1 : op->code == VF_DIVIDE ? 3 : 4;
    }
    return cost->chip->simt_integer_divide_factor;
}

/* What an operation is worth, in simple instructions. */
static double instructions(const SimtCost *cost, const VfOp *op) {
    const Chip *chip = cost->chip;
    double wide = vf_size(op->type) == 8 ? chip->simt_wide_factor : 1;
    if (op->costless)
        return 0;
    if (vf_operation(op)->run)
        return wide * vf_variant(op)->instructions;
    switch ((VfCode)op->code) {
    case VF_MULTIPLY:
    case VF_MULHI:
    case VF_FMA: return wide * wide;
    case VF_DIVIDE:
    case VF_REMAINDER:
        if (!vf_is_float(op->type))
            return wide * wide * integer_divide(cost, op);
        return wide * wide * (chip->simt_divide_factor + (op->code == VF_REMAINDER ? 2 : 0));
    case VF_SQRT: return wide * wide * chip->simt_divide_factor;
    case VF_EXP:
    case VF_EXP_SUB: return wide * chip->simt_exp_factor;
    case VF_LOG: return wide * chip->simt_ln_factor;
    case VF_ADVANCE: return 1;
    case VF_LOAD:
    case VF_STORE:
    case VF_ATOMIC: return op->b == NO_REGISTER ? 1 : 2;
    case VF_LABEL:
    case VF_END: return 0;
    default: return wide;
    }
}

static double *ready_times(const SimtCost *cost, const Group *group, int w) {
    return cost->ready_times.items + (group->first_index + w) * cost->register_count;
}

void simt_cost_issue(SimtCost *cost, const Group *group, const VfOp *op) {
    const Chip *chip = cost->chip;
    double own = instructions(cost, op);
    cost->passes += op->code == VF_LOOP && group->first_index == 0;
    if (vf_is_lanewise(op->code) && !op->uses_load) {
        cost->uncharged += own;
        return;
    }
    for (int w = 0; w < group->warp_count; w++) {
        if (!group->active.words[w])
            continue;
        const double *ready = ready_times(cost, group, w);
        double *time = &cost->warp_times[group->first_index + w];
        *time += cost->uncharged * chip->simt_dependent_cycles;
        if (op->uses_load) {
            double go = later(later(*time, ready[op->a]), later(ready[op->b], ready[op->c]));
            cost->warp_waits[group->first_index + w] += go - *time;
            *time = go;
        }
        *time += own * chip->simt_dependent_cycles;
        cost->issue_time +=
            (cost->uncharged + own) * group->warps[w].weight * chip->simt_issue_cycles;
    }
    cost->uncharged = 0;
}

/* ---- Accesses ---- */

/* One warp's part in an access. */
typedef struct WarpAccess {
    const VfOp *op;
    const Warp *warp;
    uint32_t active;
    const uint64_t *addresses;
    int64_t stride;
    int32_t tensor;
} WarpAccess;

static int active_addresses(const WarpAccess *access, int64_t *addresses) {
    int count = 0;
    for (uint32_t left = access->active; left; left &= left - 1)
        addresses[count++] = tame_address(access->addresses[__builtin_ctz(left)]);
    return count;
}

/* Returns the latency. */
static double access_ub(SimtCost *cost, const WarpAccess *access) {
    const Chip *chip = cost->chip;
    bool atomic = access->op->code == VF_ATOMIC;
    int turns = 1;
    if (atomic || access->stride < 0 ||
        access->stride > chip->ub_bank_groups * UB_BLOCK_BYTES / WARP_THREADS) {
        int64_t addresses[WARP_THREADS];
        turns = ub_lane_turns(chip, addresses, active_addresses(access, addresses), !atomic);
    }
    double extra = (turns - 1) * chip->simt_conflict_cycles;
    cost->pipe_time += access->warp->weight * (chip->simt_ub_cycles * (1 + atomic) + extra);
    cost->conflict_cycles += access->warp->weight * extra;
    return (double)chip->simt_load_latency + extra;
}

/* True on a hit. A line that comes in stands for `weight` like it. */
static bool look_up(SimtCost *cost, const WarpAccess *access, int64_t line, int weight) {
    DataCache *cache = cost->cache;
    uint32_t tag = (uint32_t)line + (uint32_t)(access->tensor + 1) * 0x9E3779B1U;
    uint32_t index = (tag + (tag / DATA_CACHE_PLACES) * 0x2F5U) % DATA_CACHE_PLACES;
    bool hit = cache->places[index].tag == tag &&
               cache->filled - cache->places[index].filled < cost->cache_lines;
    if (hit || !access->op->uncached) {
        cache->filled += hit ? 0 : (uint32_t)weight;
        cache->places[index].tag = tag;
        cache->places[index].filled = cache->filled;
    }
    return hit;
}

/* Loads the lines from `first` up to `past`, and returns how many missed. */
static int64_t load_lines(SimtCost *cost, Exec *exec, const WarpAccess *access, int64_t first,
                          int64_t past, int weight) {
    int64_t misses = 0;
    for (int64_t line = first; line <= past; line++) {
        if (line < past && !look_up(cost, access, line, weight))
            continue;
        if (first < line)
            traffic_add(exec, &cost->reads, access->tensor, first * LINE_BYTES,
                        (line - first) * LINE_BYTES, weight);
        misses += line - first;
        first = line + 1;
    }
    return misses * weight;
}

/* Stores `bytes` that lie scattered from `start` up to `end`. */
static void store_range(SimtCost *cost, Exec *exec, const WarpAccess *access, int64_t start,
                        int64_t end, int64_t bytes, int weight) {
    int64_t before = cost->writes.bytes;
    traffic_add(exec, &cost->writes, access->tensor, start, end - start, weight);
    cost->writes.bytes = aiv_min(cost->writes.bytes, before + bytes * weight);
}

typedef struct LineCounts {
    int64_t touched, missed;
} LineCounts;

/* The warps that this one stands for carry on its pattern, so their own lines are known. */
static LineCounts access_even_lines(SimtCost *cost, Exec *exec, const WarpAccess *access) {
    const Warp *warp = access->warp;
    int64_t size = vf_size(access->op->type), own = tame_address(access->addresses[0]);
    int64_t threads = aiv_min(warp->weight * WARP_THREADS,
                              exec->instruction->call.threads - warp->first * WARP_THREADS);
    int64_t start = own - access->stride * (warp->number - warp->first) * WARP_THREADS;
    int64_t end = start + access->stride * (threads - 1) + size;
    int64_t own_last = own + access->stride * (WARP_THREADS - 1) + size - 1;
    LineCounts lines = {((own_last >> LINE_SHIFT) - (own >> LINE_SHIFT) + 1) * warp->weight};
    if (access->op->code == VF_LOAD)
        lines.missed =
            load_lines(cost, exec, access, start >> LINE_SHIFT, ((end - 1) >> LINE_SHIFT) + 1, 1);
    else
        store_range(cost, exec, access, start, end, threads * size, 1);
    lines.touched = aiv_max(lines.touched, lines.missed);
    return lines;
}

static LineCounts access_scattered_lines(SimtCost *cost, Exec *exec, const WarpAccess *access) {
    int64_t addresses[WARP_THREADS], lines[WARP_THREADS];
    int count = active_addresses(access, addresses), line_count = 0;
    int sharers[WARP_THREADS], weight = access->warp->weight, size = vf_size(access->op->type);
    for (int i = 0; i < count; i++) {
        int found = line_count - 1;
        while (found >= 0 && lines[found] != addresses[i] >> LINE_SHIFT)
            found--;
        if (found < 0) {
            lines[found = line_count++] = addresses[i] >> LINE_SHIFT;
            sharers[found] = 0;
        }
        sharers[found]++;
    }
    /* Atomics do not coalesce. */
    LineCounts counts = {(access->op->code == VF_ATOMIC ? count : line_count) * weight};
    for (int i = 0; i < line_count; i++)
        if (access->op->code == VF_LOAD)
            counts.missed += load_lines(cost, exec, access, lines[i], lines[i] + 1, weight);
        else
            store_range(cost, exec, access, lines[i] * LINE_BYTES, (lines[i] + 1) * LINE_BYTES,
                        sharers[i] * size, weight);
    return counts;
}

/* True if a warp's threads are evenly spaced, and its neighbour in the sample carries that on. */
static bool is_even(const Group *group, const Addresses *addresses, int w) {
    int64_t stride = addresses->strides[w];
    if (stride < 0 || stride > LINE_BYTES)
        return false;
    if (group->warps[w].weight == 1)
        return true;
    int other = w > 0 ? w - 1 : 1;
    int64_t threads_apart = (group->warps[other].number - group->warps[w].number) * WARP_THREADS;
    return group->active.words[other] & 1 &&
           addresses->of[other * WARP_THREADS] ==
               addresses->of[w * WARP_THREADS] + (uint64_t)(stride * threads_apart);
}

/* Returns the latency. */
static double access_gm(SimtCost *cost, Exec *exec, const WarpAccess *access, bool even) {
    const Chip *chip = cost->chip;
    int64_t hbm_bytes = cost->reads.hbm_read_bytes;
    bool atomic = access->op->code == VF_ATOMIC;
    LineCounts lines = even && !atomic ? access_even_lines(cost, exec, access)
                                       : access_scattered_lines(cost, exec, access);
    double words = vf_size(access->op->type) > STORE_WORD_BYTES ? 2 : 1;
    cost->miss_time += (double)lines.missed * chip->simt_miss_cycles;
    if (access->op->code == VF_LOAD)
        cost->pipe_time += (double)lines.touched * chip->simt_load_cycles;
    else
        cost->pipe_time += later((double)lines.touched * words * chip->simt_store_cycles,
                                 access->warp->weight * chip->simt_least_store_cycles);
    if (lines.missed == 0 && !atomic)
        return (double)chip->simt_load_latency;
    return (double)(chip->simt_miss_latency +
                    traffic_read_latency_cycles(exec, cost->reads.hbm_read_bytes > hbm_bytes,
                                                lines.missed / access->warp->weight));
}

void simt_cost_access(SimtCost *cost, Exec *exec, const Group *group, const VfOp *op,
                      const Addresses *addresses) {
    for (int w = 0; w < group->warp_count; w++) {
        WarpAccess access = {op,
                             &group->warps[w],
                             group->active.words[w],
                             addresses->of + w * WARP_THREADS,
                             addresses->strides[w],
                             addresses->region};
        if (!access.active)
            continue;
        double latency = addresses->in_gm
                             ? access_gm(cost, exec, &access, is_even(group, addresses, w))
                             : access_ub(cost, &access);
        if (op->code != VF_STORE)
            ready_times(cost, group, w)[op->dst] =
                cost->warp_times[group->first_index + w] + latency;
    }
}

/* ---- The end of a quantum ---- */

int64_t simt_cost_settle(SimtCost *cost, Exec *exec, bool at_barrier, bool finished) {
    double shared = later(cost->issue_time, later(cost->pipe_time, cost->miss_time));
    double chain = cost->quantum_time, waits = 0;
    for (int i = 0; i < cost->warp_count; i++) {
        chain = later(chain, cost->warp_times[i]);
        waits = later(waits, cost->warp_waits[i]);
    }
    double end = later(shared, chain);
    int64_t drain_cycles = 0;
    if (cost->in_step)
        end += later(shared + waits - end, 0) / (double)aiv_max(cost->passes, 1);
    Traffic *directions[] = {&cost->reads, &cost->writes};
    for (int i = 0; i < COUNT_OF(directions); i++) {
        Traffic *traffic = directions[i];
        if (traffic->bytes == 0)
            continue;
        TrafficTimes times = traffic_post(exec, traffic);
        end = later(end, (double)(times.served_cycle - cost->start_cycle));
        if (traffic->write)
            drain_cycles = times.done_cycle - times.served_cycle;
        *traffic = (Traffic){.write = traffic->write};
    }
    end += at_barrier ? (double)cost->chip->simt_barrier_cycles : 0;
    begin_quantum(cost, end, at_barrier);
    if (finished)
        exec->conflict_cycles += (int64_t)cost->conflict_cycles;
    return cost->start_cycle + (int64_t)ceil(end) + (finished ? drain_cycles : 0);
}
