/* The warps' chains of instructions, the schedulers, and the quanta. */
#include "sim/vf/timing/cost.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/vectorise.h"
#include "sim/vf/operations.h"

enum { QUANTUM_BYTES = 16384 };

static double later(double a, double b) {
    return a > b ? a : b;
}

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
    if (vf_is_far_angle(op))
        return chip->simt_far_angle_factor;
    if (vf_operation(op)->run)
        return wide * vf_variant(op)->instructions;
    switch ((VfCode)op->code) {
    case VF_MULTIPLY:
    case VF_MULHI:
    case VF_FMA: return wide * wide;
    case VF_DIVIDE:
    case VF_REMAINDER:
    case VF_MODULO:
        if (!vf_is_float(op->type))
            return wide * wide * integer_divide(cost, op);
        return wide * wide * (chip->simt_divide_factor + (op->code != VF_DIVIDE ? 2 : 0));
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

static void begin_quantum(SimtCost *cost, double time, bool in_step) {
    cost->quantum_time = cost->issue_time = cost->pipe_time = cost->miss_time = time;
    for (int w = 0; in_step && w < cost->warp_count; w++)
        cost->warp_times[w] = time;
    memcpy(cost->warp_starts, cost->warp_times, (size_t)cost->warp_count * sizeof(double));
    memset(cost->warp_waits, 0, (size_t)cost->warp_count * sizeof(double));
    cost->passes = 0;
    cost->in_step = in_step;
}

bool simt_cost_start(SimtCost *cost, const Exec *exec) {
    const Chip *chip = cost->chip = exec->chip;
    const CallOperands *call = &exec->instruction->call;
    const VfProgram *program = call->program;
    if (!ARRAY_RESERVE(&cost->arrivals, (size_t)program->register_count) ||
        !ARRAY_RESERVE(&cost->prices, program->ops.count))
        return false;
    for (int reg = 0; reg < program->register_count; reg++)
        cost->arrivals.items[reg].any = false;
    if (cost->program != program) {
        cost->program = program;
        for (size_t i = 0; i < program->ops.count; i++)
            cost->prices.items[i] = instructions(cost, &program->ops.items[i]);
    }
    cost->start_cycle = exec->now;
    cost->warp_count = (int)aiv_ceil_div(call->threads, WARP_THREADS);
    cost->cache_lines = exec_dcache_bytes(exec) / DATA_CACHE_LINE_BYTES;
    begin_quantum(cost, (double)chip->simt_call_cycles, true);
    cost->issue_time += chip->simt_warp_start_cycles * cost->warp_count;
    cost->issuing = warp_range(0, cost->warp_count);
    cost->uncharged = cost->conflict_cycles = 0;
    cost->reads = (Traffic){.write = false};
    cost->writes = (Traffic){.write = true};
    return true;
}

void simt_cost_free(SimtCost *cost) {
    free(cost->prices.items);
    free(cost->arrivals.items);
}

void simt_cost_begin_turn(SimtCost *cost, int group_count) {
    cost->turn_end_bytes =
        cost->reads.sector_bytes + cost->writes.sector_bytes + QUANTUM_BYTES / group_count;
}

/* ---- Issue ---- */

/* Takes the first run of neighbouring warps out of a set. */
static bool take_run(WarpSet *warps, int *first, int *count) {
    if (!*warps)
        return false;
    *first = __builtin_ctzll(*warps);
    *count = warp_run(*warps, *first);
    *warps &= ~warp_range(*first, *count);
    return true;
}

VECTORISED static void add_to_each(double *to, const double *from, double cycles, int count) {
    for (int i = 0; i < count; i++)
        to[i] = from[i] + cycles;
}

static void charge(SimtCost *cost) {
    const Chip *chip = cost->chip;
    WarpSet left = cost->uncharged > 0 ? cost->issuing : 0;
    for (int first, count; take_run(&left, &first, &count);) {
        double *times = cost->warp_times + first;
        add_to_each(times, times, cost->uncharged * chip->simt_dependent_cycles, count);
        cost->issue_time += cost->uncharged * count * chip->simt_issue_cycles;
    }
    cost->uncharged = 0;
}

void simt_cost_select(SimtCost *cost, WarpSet warps) {
    if (warps != cost->issuing)
        charge(cost);
    cost->issuing = warps;
}

VECTORISED static void wait_each(double *restrict times, double *restrict waits,
                                 const double *arrivals, int count) {
    for (int i = 0; i < count; i++) {
        double go = later(times[i], arrivals[i]);
        waits[i] += go - times[i];
        times[i] = go;
    }
}

void simt_cost_wait_for_operands(SimtCost *cost, const VfOp *op) {
    const int operands[] = {op->a, op->b, op->c};
    charge(cost);
    for (int k = 0; k < COUNT_OF(operands); k++) {
        const Arrivals *arrivals = &cost->arrivals.items[operands[k]];
        WarpSet left = arrivals->any ? cost->issuing : 0;
        for (int first, count; take_run(&left, &first, &count);)
            wait_each(cost->warp_times + first, cost->warp_waits + first, arrivals->times + first,
                      count);
    }
}

void simt_cost_deliver(SimtCost *cost, const VfOp *op, int warp, int warp_count, double latency) {
    Arrivals *arrivals = &cost->arrivals.items[op->dst];
    if (!arrivals->any)
        memset(arrivals->times, 0, (size_t)cost->warp_count * sizeof(double));
    arrivals->any = true;
    charge(cost);
    add_to_each(arrivals->times + warp, cost->warp_times + warp, latency, warp_count);
}

/* The stack is in GM, where a word of each of a warp's threads fills a line. It is stored, and is
 * still in the data cache when the warp loads it and waits for it. */
void simt_cost_spill(SimtCost *cost, int words) {
    const Chip *chip = cost->chip;
    cost->uncharged += 2 * words;
    cost->pipe_time += words * __builtin_popcountll(cost->issuing) *
                       (chip->simt_store_cycles + chip->simt_load_cycles);
    WarpSet left = cost->issuing;
    for (int first, count; take_run(&left, &first, &count);)
        add_to_each(cost->warp_times + first, cost->warp_times + first,
                    (double)(words * chip->simt_load_latency), count);
}

/* ---- The end of a quantum ---- */

/* Returns when the traffic has been served, or `end` if that is later. */
static double post_traffic(SimtCost *cost, Exec *exec, double end, int64_t *drain_cycles) {
    Traffic *directions[] = {&cost->reads, &cost->writes};
    for (int i = 0; i < COUNT_OF(directions); i++) {
        Traffic *traffic = directions[i];
        if (traffic->bytes == 0)
            continue;
        TrafficTimes times = traffic_post(exec, traffic);
        end = later(end, (double)(times.served_cycle - cost->start_cycle));
        if (traffic->write)
            *drain_cycles = times.done_cycle - times.served_cycle;
        *traffic = (Traffic){.write = traffic->write};
    }
    return end;
}

int64_t simt_cost_settle(SimtCost *cost, Exec *exec, WarpSet running, bool at_barrier,
                         bool finished) {
    charge(cost);
    double shared = later(cost->issue_time, later(cost->pipe_time, cost->miss_time));
    double chain = cost->quantum_time, waits = 0;
    for (int w = 0; w < cost->warp_count; w++) {
        chain = later(chain, cost->warp_times[w]);
        waits = later(waits, cost->warp_waits[w]);
    }
    double end = later(shared, chain);
    if (cost->in_step)
        end += later(shared + waits - end, 0) / (double)aiv_max(cost->passes, 1);
    int64_t drain_cycles = 0;
    end = post_traffic(cost, exec, end, &drain_cycles);
    if (finished) {
        exec->conflict_cycles += (int64_t)cost->conflict_cycles;
        return cost->start_cycle + (int64_t)ceil(end) + drain_cycles;
    }
    end += at_barrier ? (double)cost->chip->simt_barrier_cycles : 0;
    for (int w = 0; w < cost->warp_count; w++)
        if (running >> w & 1)
            cost->warp_times[w] =
                later(cost->warp_times[w], end - (cost->quantum_time - cost->warp_starts[w]));
    begin_quantum(cost, end, at_barrier);
    return cost->start_cycle + (int64_t)ceil(end);
}
