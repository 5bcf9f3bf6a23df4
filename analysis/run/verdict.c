#include "analysis/run/verdict.h"

#include <inttypes.h>

/* Where one cause is taken to dominate. These choose only the words, and no simulated time. */
static const double MOSTLY_LAUNCH = 0.5; /* of the run lies outside the busiest core's blocks */
static const double MUCH_LAUNCH = 0.25;  /* the same, for a problem too small to pipeline */
static const double SATURATED = 0.75;    /* of that core's time, L2, HBM or a pipe is busy */
static const double CONGESTED = 0.5;     /* the same for L2 or HBM, if a DMA pipe is saturated */
static const double BALANCED = 0.7;      /* the mean core's time, over the busiest core's */
static const double CONFLICTED = 0.1;    /* of the vector pipe's time goes to bank conflicts */

#define SAY(text, ...) snprintf(text, sizeof text, __VA_ARGS__)

typedef struct Load {
    int64_t longest_cycles; /* of any core */
    int64_t active_cycles;  /* this and the next are added over the working cores */
    PipeTotals pipes[PIPE_COUNT];
} Load;

static double share(int64_t part, int64_t whole) {
    return whole > 0 ? (double)aiv_min(part, whole) / (double)whole : 0;
}

static Load add_up_cores(const Outcome *outcome, Verdict *verdict) {
    Load load = {0};
    for (size_t i = 0; i < outcome->cores.count; i++)
        verdict->working_cores +=
            outcome->cores.items[i].blocks > outcome->cores.items[i].idle_blocks;
    for (size_t i = 0; i < outcome->cores.count; i++) {
        const CoreTotals *core = &outcome->cores.items[i];
        load.longest_cycles = aiv_max(load.longest_cycles, core->active_cycles);
        if (core->blocks == core->idle_blocks && verdict->working_cores > 0)
            continue;
        load.active_cycles += core->active_cycles;
        for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
            load.pipes[pipe].busy_cycles += core->pipes[pipe].busy_cycles;
            load.pipes[pipe].conflict_cycles += core->pipes[pipe].conflict_cycles;
        }
    }
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        verdict->pipe_shares[pipe] = share(load.pipes[pipe].busy_cycles, load.active_cycles);
        if (verdict->pipe_shares[pipe] > verdict->pipe_shares[verdict->busiest_pipe])
            verdict->busiest_pipe = pipe;
    }
    return load;
}

static void measure_bandwidth(const Result *result, Verdict *verdict) {
    const MemoryTotals *memory = &result->outcome.totals.memory;
    double ns = result_microseconds(result) * 1000;
    verdict->gm_gbps = (double)(memory->read_bytes + memory->write_bytes) / ns;
    verdict->hbm_gbps = (double)(memory->hbm_read_bytes + memory->hbm_write_bytes) / ns;
    verdict->dirty_bytes = aiv_max(memory->write_bytes - memory->hbm_write_bytes, 0);
}

static const char *pipe_role(AivPipe pipe) {
    static const char *const roles[] = {"the scalar pipe", "the vector pipe", "MTE2 (GM to UB)",
                                        "MTE3 (UB to GM)"};
    return roles[pipe];
}

static bool has_one_tile_a_block(const Result *result) {
    int64_t tiles = result->outcome.totals.tiles;
    return tiles > 0 && tiles <= result->setup.blocks;
}

static bool tiles_can_grow(const Result *result) {
    const Totals *totals = &result->outcome.totals;
    return !has_one_tile_a_block(result) &&
           share(totals->ub_allocated_bytes, totals->ub_available_bytes) < SATURATED;
}

static void blame_memory(const Result *result, Verdict *verdict, bool hbm, double busy) {
    verdict->bottleneck = hbm ? BOTTLENECK_HBM : BOTTLENECK_L2;
    SAY(verdict->sentence,
        "Bound by %s bandwidth, which is in use for %.0f%% of the kernel's time.",
        hbm ? "HBM" : "L2", 100 * busy);
    if (busy < SATURATED && tiles_can_grow(result))
        SAY(verdict->advice, "Use larger tiles, so that more bytes are on their way at once.");
    else
        SAY(verdict->advice, "More cores will not help. Move fewer bytes%s.",
            hbm && !result->setup.warm_l2 ? ", or keep the data in L2" : "");
}

static void blame_atomics(Verdict *verdict, double busy) {
    verdict->bottleneck = BOTTLENECK_ATOMICS;
    SAY(verdict->sentence,
        "Bound by atomics, which take turns at one 128-byte sector of GM for %.0f%% of the "
        "kernel's time.",
        100 * busy);
    SAY(verdict->advice, "Combine the values in UB first, or spread them over more sectors.");
}

/* Advises using the idle cores, if they are at least half of the chip. */
static bool advise_spreading(const Result *result, Verdict *verdict) {
    int64_t idle_cores = result->setup.chip.cores - verdict->working_cores;
    if (idle_cores < verdict->working_cores)
        return false;
    SAY(verdict->advice, "Spread the work: %" PRId64 " cores have none.", idle_cores);
    return true;
}

static void blame_imbalance(const Result *result, double balance, Verdict *verdict) {
    int64_t blocks = result->setup.blocks, cores = result->setup.chip.cores;
    verdict->bottleneck = BOTTLENECK_IMBALANCE;
    SAY(verdict->sentence, "Bound by the slowest core: the average one works only %.0f%% as long.",
        100 * balance);
    if (blocks > cores && blocks % cores != 0)
        SAY(verdict->advice, "Launch a multiple of %" PRId64 " blocks, so that no core gets more.",
            cores);
    else
        SAY(verdict->advice, "Share the work out more evenly.");
}

static const char *how_to_overlap(const Result *result) {
    const Totals *totals = &result->outcome.totals;
    if (has_one_tile_a_block(result))
        return "With one tile a block the pipes take turns; with several they can overlap.";
    if (!totals->double_buffered || totals->single_buffered)
        return "Let the pipes overlap, with two buffers a queue and fewer barriers.";
    return tiles_can_grow(result) ? "Use larger tiles, so that each wait is paid for less often."
                                  : "See what the pipes wait for, with `aivsim query stalls`.";
}

static void blame_pipe(const Result *result, const Load *load, Verdict *verdict) {
    static const char *const remedies[] = {
        "Issue fewer, larger instructions: use larger tiles, and less scalar work for each.",
        "Do less vector work for each element, in fewer and longer calls.",
        "Read in fewer, longer and aligned bursts, or read less.",
        "Write in fewer, longer and aligned bursts, or write less."};
    AivPipe pipe = verdict->busiest_pipe;
    double conflicts = share(load->pipes[pipe].conflict_cycles, load->pipes[pipe].busy_cycles);
    verdict->bottleneck = BOTTLENECK_PIPE;
    SAY(verdict->sentence, "Bound by %s, which is busy for %.0f%% of a core's time.",
        pipe_role(pipe), 100 * verdict->pipe_shares[pipe]);
    if (conflicts >= CONFLICTED)
        SAY(verdict->advice, "UB bank conflicts take %.0f%% of that: move or pad the buffers.",
            100 * conflicts);
    else if (!advise_spreading(result, verdict))
        SAY(verdict->advice, "%s",
            pipe == AIV_S && !tiles_can_grow(result) ? "Do less scalar work for each tile."
                                                     : remedies[pipe]);
}

static void blame_waiting(const Result *result, bool small, Verdict *verdict) {
    verdict->bottleneck = BOTTLENECK_WAITING;
    SAY(verdict->sentence,
        "Bound by waiting: even the busiest pipe, %s, works for only %.0f%% of a core's time.",
        pipe_name(verdict->busiest_pipe), 100 * verdict->pipe_shares[verdict->busiest_pipe]);
    if (small && has_one_tile_a_block(result))
        SAY(verdict->advice,
            "The problem is too small to hide any latency: fuse it with a neighbour.");
    else if (!advise_spreading(result, verdict))
        SAY(verdict->advice, "%s", how_to_overlap(result));
}

static void find_bottleneck(const Result *result, const Load *load, Verdict *verdict) {
    const Totals *totals = &result->outcome.totals;
    double outside = 1 - share(load->longest_cycles, totals->cycles);
    double hbm = share(totals->memory.hbm_busy_cycles, load->longest_cycles);
    double l2 = share(totals->memory.l2_busy_cycles, load->longest_cycles);
    double atomics = share(totals->memory.atomic_busy_cycles, load->longest_cycles);
    double memory = hbm > l2 ? hbm : l2, busiest = verdict->pipe_shares[verdict->busiest_pipe];
    double balance = share(load->active_cycles, load->longest_cycles * verdict->working_cores);
    bool dma_saturated = verdict->busiest_pipe >= AIV_MTE2 && busiest >= SATURATED;
    if (outside >= MOSTLY_LAUNCH) {
        verdict->bottleneck = BOTTLENECK_LAUNCH;
        SAY(verdict->sentence,
            "Bound by the launch: starting and ending the task takes %.0f%% of "
            "the time.",
            100 * outside);
        SAY(verdict->advice, "The problem is small: %sfuse it with a neighbouring operator.",
            result->setup.blocks > 1 ? "try fewer blocks, or " : "");
    } else if (atomics >= SATURATED) {
        blame_atomics(verdict, atomics);
    } else if (memory >= (dma_saturated ? CONGESTED : SATURATED)) {
        blame_memory(result, verdict, hbm > l2, memory);
    } else if (verdict->working_cores > 0 && balance < BALANCED) {
        blame_imbalance(result, balance, verdict);
    } else if (busiest >= SATURATED) {
        blame_pipe(result, load, verdict);
    } else {
        blame_waiting(result, outside >= MUCH_LAUNCH, verdict);
    }
}

Verdict verdict_of(const Result *result) {
    Verdict verdict = {0};
    Load load = add_up_cores(&result->outcome, &verdict);
    if (!result->outcome.totals.finished || load.longest_cycles == 0)
        return verdict;
    measure_bandwidth(result, &verdict);
    find_bottleneck(result, &load, &verdict);
    return verdict;
}
