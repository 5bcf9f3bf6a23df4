/* The time of a routine's steps, at the chip's rates for basic instructions and with no bank
 * conflicts.
 *
 * 910B: each step is an instruction that waits for the one before. With less than the most
 * temporary space, all of them are gone through once for each piece of the data that fits.
 *
 * 950: the steps are the body of one SIMD loop, whose busiest port sets its pace. */
#include "sim/routine/run.h"

/* A SIMD loop is in full flow after that many plain steps. */
enum { FILLING_STEPS = 8 };

/* Of all the steps together, for one repeat. */
typedef struct Chain {
    int64_t cycles, latency;
} Chain;

static Chain chain_of(const Chip *chip, Steps steps, int casts) {
    bool simd = chip->arch == AIV_ARCH_950;
#define RATE(name, what) (simd ? chip->simd_##name##_##what : chip->vector_##name##_##what)
#define SUM(what)                                                                                 \
    (steps.plain * RATE(multiply, what) + steps.divides * RATE(divide, what) +                    \
     steps.exps * RATE(exp, what) + steps.lns * RATE(ln, what) + steps.roots * RATE(sqrt, what) + \
     steps.reductions * RATE(reduce, what) + casts * RATE(cast, what))
    return (Chain){SUM(cycles), SUM(latency)};
#undef SUM
#undef RATE
}

static int count_matrices(const Layout *layout, bool written) {
    int count = 0;
    for (int i = 0; i < layout->count; i++) {
        const Parameter *parameter = &layout->routine->parameters[i];
        count += layout->tensors[i].rows && parameter->kind == PARAMETER_MATRIX &&
                 parameter->writes == written;
    }
    return count;
}

static int64_t pieces_of(const Chip *chip, const Layout *layout) {
    AivRoutineSpace space = routine_space(layout, chip->arch);
    int64_t room = aiv_max(layout->in->routine.tmp_bytes, space.least_bytes);
    return space.most_bytes > 0 ? aiv_ceil_div(space.most_bytes, room) : 1;
}

int64_t routine_cycles(const Chip *chip, const Layout *layout) {
    const Routine *routine = layout->routine;
    Steps steps = routine->steps;
    if (chip->arch == AIV_ARCH_950 && steps.plain_on_950)
        steps.plain = steps.plain_on_950;
    steps.plain += layout->precise ? routine->precise_steps : 0;
    AivDtype dtype = layout->in->dtype;
    int size = aiv_dtype_bytes(dtype), loads = count_matrices(layout, false),
        stores = count_matrices(layout, true);
    bool widens = size == 2 && dtype_is_float(dtype) && !(routine->rules & ROUTINE_NARROW);
    int64_t lanes = REPEAT_BYTES / (widens ? 4 : size);
    int64_t repeats = layout->data.rows * aiv_ceil_div(layout->data.columns, lanes);
    Chain totals = chain_of(chip, (Steps){.reductions = steps.reductions}, 0);
    Chain chain = chain_of(chip, steps, widens ? loads + stores : 0);
    int64_t work = repeats * (chain.cycles - totals.cycles) + layout->data.rows * totals.cycles;
    work *= layout->passes;
    if (chip->arch == AIV_ARCH_910B)
        return work + pieces_of(chip, layout) * chain.latency +
               layout->links * chip->vector_multiply_latency;
    int64_t memory = aiv_max(aiv_max(loads, 1) * chip->simd_load_cycles,
                             aiv_max(stores, 1) * chip->simd_store_cycles);
    int64_t loop = aiv_max(aiv_ceil_div(work, chip->simd_ports), repeats * memory);
    int64_t overlapped = aiv_max(steps.plain - FILLING_STEPS, 0) * chip->simd_multiply_latency;
    return chip->simd_call_cycles + chip->simd_load_latency + chain.latency - overlapped + loop +
           chip->simd_store_cycles;
}
