#include "sim/vf/simd_cost.h"

#include <stdlib.h>
#include <string.h>

typedef struct Timing {
    SimdPort port;
    int64_t cycles, latency;
} Timing;

bool simd_cost_start(SimdCost *cost, const Exec *exec) {
    const VfProgram *program = exec->instruction->call.program;
    if (!ARRAY_RESERVE(&cost->ready_times, (size_t)program->register_count))
        return false;
    memset(cost->ready_times.items, 0, (size_t)program->register_count * sizeof(int64_t));
    cost->chip = exec->chip;
    cost->lanes = program->lanes;
    cost->start_cycle = exec->now;
    /* Each call starts at the same place in the calendars, and so takes the same time. */
    cost->start_time = aiv_align_up(cost->retire_time + 1, CALENDAR_CYCLES);
    cost->dispatch_time = cost->retire_time = cost->start_time;
    cost->issued = cost->dispatched = cost->conflict_cycles = 0;
    return true;
}

void simd_cost_free(SimdCost *cost) {
    free(cost->ready_times.items);
}

/* The 256-byte registers that the lanes of a type fill. */
static int64_t register_count(const SimdCost *cost, int lane_bytes) {
    return aiv_ceil_div(cost->lanes * lane_bytes, SIMD_REGISTER_BYTES);
}

static Timing arithmetic_timing(const Chip *chip, const VfOp *op) {
#define TIMING(name)                                                             \
    (Timing) {                                                                   \
        PORT_ARITHMETIC, chip->simd_##name##_cycles, chip->simd_##name##_latency \
    }
    switch ((VfCode)op->code) {
    case VF_MOVE:
    case VF_BROADCAST:
    case VF_ARANGE: return TIMING(move);
    case VF_ADD:
    case VF_SUBTRACT: return TIMING(add);
    case VF_MULTIPLY:
    case VF_MULHI: return TIMING(multiply);
    case VF_FMA: return TIMING(multiply_add);
    case VF_DIVIDE:
    case VF_REMAINDER:
        if (vf_is_float(op->type))
            return TIMING(divide);
        return (Timing){PORT_ARITHMETIC, chip->simd_integer_divide_cycles,
                        chip->simd_integer_divide_cycles};
    case VF_EXP:
    case VF_EXP_SUB: return TIMING(exp);
    case VF_LOG: return TIMING(ln);
    case VF_SQRT: return TIMING(sqrt);
    case VF_CAST:
    case VF_FLOOR:
    case VF_CEIL:
    case VF_TRUNC:
    case VF_RINT: return TIMING(cast);
    case VF_REDUCE_SUM:
    case VF_REDUCE_MAX:
    case VF_REDUCE_MIN: return TIMING(reduce);
    default: return TIMING(logic);
    }
#undef TIMING
}

/* Divides, roots, exp and log take a fixed number of lanes a cycle, whatever their size. */
static bool goes_by_lanes(const VfOp *op) {
    return op->code == VF_DIVIDE || op->code == VF_REMAINDER ||
           (op->code >= VF_SQRT && op->code <= VF_LOG);
}

static Timing access_timing(SimdCost *cost, const VfOp *op, int bank_cycles) {
    const Chip *chip = cost->chip;
    bool loads = op->code == VF_LOAD;
    int64_t cycles = loads ? chip->simd_load_cycles : chip->simd_store_cycles;
    if (op->form == FORM_INDEXED || op->form == FORM_STRIDED || op->form == FORM_UNALIGNED)
        cycles = chip->simd_strided_cycles;
    if (op->form != FORM_ELEMENT)
        cycles *= register_count(cost, vf_size(op->type) * (op->form == FORM_PAIRS ? 2 : 1));
    cost->conflict_cycles += aiv_max(0, bank_cycles - cycles);
    cycles = aiv_max(cycles, bank_cycles);
    return (Timing){loads ? PORT_LOAD : PORT_STORE, cycles, cycles - 1 + chip->simd_load_latency};
}

static Timing timing_of(SimdCost *cost, const VfOp *op, int bank_cycles) {
    const Chip *chip = cost->chip;
    switch ((VfCode)op->code) {
    case VF_LOAD:
    case VF_STORE: return access_timing(cost, op, bank_cycles);
    case VF_PRIME: return (Timing){PORT_LOAD, chip->simd_prime_cycles, chip->simd_prime_cycles};
    case VF_FLUSH: return (Timing){PORT_STORE, chip->simd_prime_cycles, chip->simd_prime_cycles};
    case VF_MASK_FIRST: return (Timing){PORT_NONE, 0, 1};
    default: break;
    }
    Timing timing = arithmetic_timing(chip, op);
    int lane_bytes = (int)aiv_max(vf_size(op->type), goes_by_lanes(op) ? (int)sizeof(float) : 1);
    int64_t extra = timing.cycles * (register_count(cost, lane_bytes) - 1);
    return (Timing){timing.port, timing.cycles + extra, timing.latency + extra};
}

/* Takes one port for `cycles` of the cycles from `ready` on. Returns when an unbroken stretch that
 * ends with the last of them would start. */
static int64_t reserve(Calendar *calendar, int64_t ports, int64_t ready, int64_t cycles) {
    int64_t cycle = aiv_max(ready, calendar->full_below);
    for (int64_t left = cycles; left > 0; cycle++) {
        int64_t *taken = &calendar->days[cycle % CALENDAR_CYCLES].taken;
        if (calendar->days[cycle % CALENDAR_CYCLES].cycle != cycle)
            *taken = 0;
        calendar->days[cycle % CALENDAR_CYCLES].cycle = cycle;
        if (*taken < ports) {
            ++*taken;
            left--;
        }
        if (*taken == ports && cycle == calendar->full_below)
            calendar->full_below++;
    }
    return cycle - cycles;
}

/* An instruction enters the window in order, once the one a window before it has left. */
static int64_t dispatch(SimdCost *cost) {
    const Chip *chip = cost->chip;
    int64_t time = cost->dispatch_time + (cost->dispatched == chip->simd_dispatch_width);
    if (cost->issued >= chip->simd_window)
        time = aiv_max(time, cost->retire_times[cost->issued % chip->simd_window]);
    cost->dispatched = time == cost->dispatch_time ? cost->dispatched + 1 : 1;
    return cost->dispatch_time = time;
}

void simd_cost_issue(SimdCost *cost, const VfOp *op, int bank_cycles) {
    const Chip *chip = cost->chip;
    int64_t *ready_times = cost->ready_times.items;
    if (!op->vec) { /* a scalar may take the place of a register that was late */
        ready_times[op->dst] = 0;
        return;
    }
    int64_t ready = aiv_max(aiv_max(ready_times[op->a], ready_times[op->b]),
                            aiv_max(ready_times[op->c], ready_times[op->mask]));
    if (op->costless || op->code == VF_MASK_WHERE || op->form == FORM_ODD) {
        ready_times[op->dst] = op->form == FORM_ODD ? cost->loaded_time : ready;
        return;
    }
    int64_t entered = dispatch(cost), done;
    if (op->code == VF_BARRIER) {
        done = cost->barrier_time = aiv_max(entered, cost->retire_time) + chip->simd_barrier_cycles;
    } else {
        Timing timing = timing_of(cost, op, bank_cycles);
        ready = aiv_max(ready, entered);
        if (timing.port == PORT_LOAD || timing.port == PORT_STORE)
            ready = aiv_max(ready, cost->barrier_time);
        if (timing.port != PORT_NONE) {
            Calendar *calendar = &cost->calendars[timing.port];
            calendar->full_below = aiv_max(calendar->full_below, entered);
            ready = reserve(calendar, timing.port == PORT_ARITHMETIC ? chip->simd_ports : 1, ready,
                            timing.cycles);
        }
        done = cost->loaded_time = ready + aiv_max(timing.latency, timing.cycles);
    }
    if (op->dst != NO_REGISTER)
        ready_times[op->dst] = done;
    cost->retire_time = aiv_max(cost->retire_time, done);
    cost->retire_times[cost->issued++ % chip->simd_window] = cost->retire_time;
}

int64_t simd_cost_cycles(const SimdCost *cost) {
    return cost->chip->simd_call_cycles + cost->retire_time - cost->start_time;
}
