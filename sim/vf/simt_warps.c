/* What the threads of a warp do together. a is each thread's value; for a shuffle b is a lane or a
 * distance, and c is the width of the parts into which the warp is cut. */
#include "sim/vf/simt_functions.h"

typedef enum WarpVariant {
    SHUFFLE,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_XOR,
    LANE,
    BALLOT,
    SUM,
    GREATEST,
    LEAST
} WarpVariant;

const VfVariant vf_warp_variants[] = {[SHUFFLE] = {"shuffle", STORED, 1},
                                      [SHUFFLE_UP] = {"shuffle_up", STORED, 1},
                                      [SHUFFLE_DOWN] = {"shuffle_down", STORED, 1},
                                      [SHUFFLE_XOR] = {"shuffle_xor", STORED, 1},
                                      [LANE] = {"lane", 1 << VF_U32, 1},
                                      [BALLOT] = {"ballot", 1 << VF_U32, 1},
                                      [SUM] = {"sum", NUMBERS, 5},
                                      [GREATEST] = {"max", NUMBERS, 5},
                                      [LEAST] = {"min", NUMBERS, 5},
                                      {0}};

static uint32_t source_lane(WarpVariant variant, uint32_t lane, uint32_t given, uint32_t width) {
    if (width == 0 || width > WARP_THREADS || (width & (width - 1)))
        width = WARP_THREADS;
    uint32_t within = lane % width, first = lane - within;
    switch (variant) {
    case SHUFFLE_UP: return given <= within ? lane - given : lane;
    case SHUFFLE_DOWN: return given < width - within ? lane + given : lane;
    case SHUFFLE_XOR: return (lane ^ given) < first + width ? lane ^ given : lane;
    default: return first + given % width;
    }
}

/* A thread that is not active has no value on a device. Here it has all ones, which is a NaN. */
static void shuffle(const Registers *registers, const VfOp *op, int first, uint32_t active,
                    uint64_t *results) {
    const Register *items = registers->items;
    uint64_t missing;
    lanes_unpack(op->type, &missing, &(uint64_t){UINT64_MAX}, 1);
    for (int lane = 0; lane < WARP_THREADS; lane++) {
        uint32_t source = source_lane(op->variant, (uint32_t)lane,
                                      (uint32_t)register_lane(&items[op->b], first + lane),
                                      (uint32_t)register_lane(&items[op->c], first + lane));
        results[lane] =
            active >> source & 1 ? register_lane(&items[op->a], first + (int)source) : missing;
    }
}

/* The vendor's reference says that a sum is taken by halves. Which lanes pair up is assumed. */
static uint64_t reduce(const VfOp *op, const uint64_t *values, uint32_t active, int count) {
    if (count == 1)
        return *values;
    int half = count / 2;
    uint32_t low = active & ((1U << half) - 1), high = active >> half;
    uint64_t a = low ? reduce(op, values, low, half) : 0;
    uint64_t b = high ? reduce(op, values + half, high, half) : 0;
    VfCode code = op->variant == SUM ? VF_ADD : op->variant == GREATEST ? VF_MAX : VF_MIN;
    return low && high ? scalar_compute(&(VfOp){code, op->type}, a, b, 0) : low ? a : b;
}

static uint32_t ballot(const uint64_t *values, uint32_t active) {
    uint32_t votes = 0;
    for (int lane = 0; lane < WARP_THREADS; lane++)
        votes |= (uint32_t)(values[lane] != 0) << lane;
    return votes & active;
}

void vf_run_warp(Registers *registers, const VfOp *op, const Mask *active) {
    const uint64_t *values = registers_read(registers, op->a);
    uint64_t results[MAX_LANES];
    for (int first = 0; first < registers->lanes; first += WARP_THREADS) {
        uint32_t threads = active->words[first / WARP_THREADS];
        if (op->variant < LANE)
            shuffle(registers, op, first, threads, results + first);
        else if (op->variant == LANE)
            for (int lane = 0; lane < WARP_THREADS; lane++)
                results[first + lane] = (uint64_t)lane;
        else
            lanes_fill(results + first,
                       op->variant == BALLOT ? ballot(values + first, threads)
                                             : reduce(op, values + first, threads, WARP_THREADS),
                       WARP_THREADS);
    }
    registers_merge(registers, op, results, active);
}

uint32_t vf_warp_sources(const Registers *registers, const VfOp *op, const Mask *active, int lane,
                         bool known) {
    uint32_t threads = active->words[lane / WARP_THREADS];
    if (op->variant > LANE)
        return threads;
    if (op->variant == LANE || !known)
        return 0;
    return threads & 1U << source_lane(op->variant, (uint32_t)lane % WARP_THREADS,
                                       (uint32_t)register_lane(&registers->items[op->b], lane),
                                       (uint32_t)register_lane(&registers->items[op->c], lane));
}

const VfVariant vf_fence_variants[] = {
    {"block", NO_TYPE, 1}, {"device", NO_TYPE, 1}, [VF_FENCE_WARP] = {"warp", NO_TYPE, 1},
    {"cache", NO_TYPE, 1}, {"idle", NO_TYPE, 1},   {0}};

void vf_run_fence(Registers *registers, const VfOp *op, const Mask *active) {
    (void)registers, (void)op, (void)active;
}
