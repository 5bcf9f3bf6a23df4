#include "sim/simd/cost.h"

#include "sim/data/dtype.h"

void simd_cost_start(SimdCost *cost, const Chip *chip, int64_t *ready_times) {
    cost->chip = chip;
    cost->ready_times = ready_times;
    /* Each call starts at the same place in the calendars, and so takes the same time. */
    cost->start_time = aiv_align_up(cost->retire_time + 1, CALENDAR_CYCLES);
    cost->dispatch_time = cost->retire_time = cost->start_time;
    cost->issued = cost->dispatched = cost->conflict_cycles = 0;
}

/* The 256-byte registers that the operation's lanes fill. */
static int64_t register_count(const SimdOp *op, int lane_bytes) {
    return aiv_ceil_div(op->lanes * lane_bytes, SIMD_REGISTER_BYTES);
}

static SimdTiming class_timing(const Chip *chip, SimdClass cost, bool integer) {
#define TIMING(name, factor)                                                              \
    (SimdTiming) {                                                                        \
        PORT_ARITHMETIC, (factor)*chip->simd_##name##_cycles, chip->simd_##name##_latency \
    }
    int for_integers = integer ? 2 : 1;
    switch (cost) {
    case SIMD_MOVE: return TIMING(move, 1);
    case SIMD_SIGN: return TIMING(logic, for_integers);
    case SIMD_ADD: return TIMING(add, for_integers);
    case SIMD_MULTIPLY: return TIMING(multiply, for_integers);
    case SIMD_MULTIPLY_ADD: return TIMING(multiply_add, for_integers);
    case SIMD_CAST: return TIMING(cast, 1);
    case SIMD_REDUCE: return TIMING(reduce, 1);
    case SIMD_DIVIDE:
        if (!integer)
            return TIMING(divide, 1);
        return (SimdTiming){PORT_ARITHMETIC, chip->simd_integer_divide_cycles,
                            chip->simd_integer_divide_cycles};
    case SIMD_EXP: return TIMING(exp, 1);
    case SIMD_LN: return TIMING(ln, 1);
    case SIMD_SQRT: return TIMING(sqrt, 1);
    default: return TIMING(logic, 1);
    }
#undef TIMING
}

static SimdTiming arithmetic_timing(const Chip *chip, const SimdOp *op) {
    const SimdInfo *info = simd_info(op);
    SimdTiming timing = class_timing(chip, info->cost, dtype_is_integer(op->form.type));
    int least_bytes = simd_is_iterative(info->cost) ? (int)sizeof(float) : 1;
    int size = simd_size(info->flow == FLOW_REDUCED ? op->form.from : op->form.type);
    int64_t passes = info->weight * register_count(op, (int)aiv_max(size, least_bytes));
    int64_t extra = timing.cycles * (passes - 1);
    /* Only a move merges by itself. Anything else is followed by a select. */
    if (op->form.flags & AIV_SIMD_MERGES && !op->statement && info->cost != SIMD_MOVE)
        return (SimdTiming){timing.port, timing.cycles + extra + chip->simd_logic_cycles,
                            timing.latency + extra + chip->simd_logic_latency};
    return (SimdTiming){timing.port, timing.cycles + extra, timing.latency + extra};
}

static SimdTiming access_timing(SimdCost *cost, const SimdOp *op, int bank_cycles) {
    const Chip *chip = cost->chip;
    const SimdInfo *info = simd_info(op);
    bool loads = simd_loads(op);
    int64_t cycles = loads ? chip->simd_load_cycles : chip->simd_store_cycles;
    if (info->cost == SIMD_LOAD_APART || info->cost == SIMD_STORE_APART)
        cycles = chip->simd_strided_cycles;
    if (info->cost != SIMD_LOAD_ONE && info->cost != SIMD_STORE_ONE)
        cycles *= register_count(op, simd_size(op->form.type) * info->weight);
    cost->conflict_cycles += aiv_max(0, bank_cycles - cycles);
    cycles = aiv_max(cycles, bank_cycles);
    return (SimdTiming){loads ? PORT_LOAD : PORT_STORE, cycles,
                        cycles - 1 + chip->simd_load_latency};
}

static SimdTiming timing_of(SimdCost *cost, const SimdOp *op, int bank_cycles) {
    const Chip *chip = cost->chip;
    switch (simd_info(op)->cost) {
    case SIMD_PRIME:
        return (SimdTiming){PORT_LOAD, chip->simd_prime_cycles, chip->simd_prime_cycles};
    case SIMD_FLUSH:
        return (SimdTiming){PORT_STORE, chip->simd_prime_cycles, chip->simd_prime_cycles};
    case SIMD_MASK: return (SimdTiming){PORT_NONE, 0, 1};
    default:
        return simd_info(op)->flow == FLOW_ACCESS ? access_timing(cost, op, bank_cycles)
                                                  : arithmetic_timing(chip, op);
    }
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

static int64_t operand_time(const SimdCost *cost, const SimdOp *op, AivSimdOperand operand) {
    const int64_t *times = cost->ready_times + op->registers[operand];
    return aiv_max(times[0], times[simd_is_pair(op, operand)]);
}

static int64_t issue(SimdCost *cost, const SimdOp *op, int64_t ready, int bank_cycles) {
    const Chip *chip = cost->chip;
    int64_t entered = dispatch(cost), done;
    if (op->form.code == AIV_SIMD_BARRIER) {
        done = cost->barrier_time = aiv_max(entered, cost->retire_time) + chip->simd_barrier_cycles;
        cost->latest = (SimdTiming){PORT_NONE, 0, chip->simd_barrier_cycles};
    } else {
        SimdTiming timing = cost->latest = timing_of(cost, op, bank_cycles);
        ready = aiv_max(ready, entered);
        if (timing.port == PORT_LOAD || timing.port == PORT_STORE)
            ready = aiv_max(ready, cost->barrier_time);
        if (timing.port != PORT_NONE) {
            Calendar *calendar = &cost->calendars[timing.port];
            calendar->full_below = aiv_max(calendar->full_below, entered);
            ready = reserve(calendar, timing.port == PORT_ARITHMETIC ? chip->simd_ports : 1, ready,
                            timing.cycles);
        }
        done = ready + aiv_max(timing.latency, timing.cycles);
    }
    cost->retire_time = aiv_max(cost->retire_time, done);
    cost->retire_times[cost->issued++ % chip->simd_window] = cost->retire_time;
    return done;
}

void simd_cost_issue(SimdCost *cost, const SimdOp *op, int bank_cycles) {
    int64_t time = 0;
    for (AivSimdOperand source = AIV_SIMD_A; source <= AIV_SIMD_MASK; source++)
        time = aiv_max(time, operand_time(cost, op, source));
    /* Every assignment of the dialect merges, where its Ascend C would seldom need to. */
    if (op->form.flags & AIV_SIMD_MERGES && !op->statement)
        time = aiv_max(time, operand_time(cost, op, AIV_SIMD_DST));
    if (!(op->form.flags & AIV_SIMD_FREE))
        time = issue(cost, op, time, bank_cycles);
    for (AivSimdOperand result = AIV_SIMD_DST; result <= AIV_SIMD_DST2; result++) {
        int64_t *times = cost->ready_times + op->registers[result];
        if (op->registers[result] != SIMD_NONE)
            times[0] = times[simd_is_pair(op, result)] = time;
    }
}

int64_t simd_cost_cycles(const SimdCost *cost) {
    return cost->chip->simd_call_cycles + cost->retire_time - cost->start_time;
}
