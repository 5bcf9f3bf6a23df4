/* The time that a SIMT call takes, from the operations and addresses of every one of its warps.
 *
 * A call advances in quanta. Each lasts as long as the slowest of five things: the longest chain of
 * one warp, which issues in order and waits for a load where it uses the value; the schedulers,
 * which all warps share; the load and store pipe, with its sub-bank conflicts and cache lines; the
 * data cache's misses; and the GM traffic. So more warps hide more latency, until a shared resource
 * fills. A warp that waits for its turn at a label keeps its own time, so the chains of warps that
 * take different paths overlap.
 *
 * At the start and after a barrier the warps are in step, so for one pass nothing hides the latency
 * of their loads.
 *
 * Left out: the ways of the data cache, and any limit on the misses in flight. */
#pragma once

#include "sim/exec/traffic.h"
#include "sim/vf/profile.h"
#include "sim/vf/timing/footprint.h"

enum { DATA_CACHE_PLACES = 4096, DATA_CACHE_LINE_BYTES = 128, DATA_CACHE_FETCHES = 256 };

/* A line stays until as many others as the cache holds have come in since its last use. A hit on
 * one that is still on its way waits for it. */
typedef struct DataCache {
    struct {
        uint32_t tag, filled, fetch;
    } places[DATA_CACHE_PLACES];
    uint32_t filled;                         /* lines so far */
    uint32_t fetches;                        /* accesses that have missed */
    double fetch_cycles[DATA_CACHE_FETCHES]; /* when the lines of the latest arrive */
} DataCache;

/* When each warp's load into a register arrives. */
typedef struct Arrivals {
    bool any; /* `times` holds nothing until the call's first load into the register */
    double times[MAX_WARPS];
} Arrivals;

/* Times are in cycles from the start of the call. */
typedef struct SimtCost {
    const Chip *chip;
    const VfProgram *program;
    ARRAY(double) prices; /* of each of its operations, in simple instructions */
    DataCache *cache;
    int64_t cache_lines;
    int64_t start_cycle;
    int warp_count;
    WarpSet issuing;
    double uncharged; /* instructions that those warps have issued since the last look */
    double warp_times[MAX_WARPS];
    double warp_starts[MAX_WARPS],
        warp_waits[MAX_WARPS]; /* of this quantum; the second, for loads */
    ARRAY(Arrivals) arrivals;
    double issue_time, pipe_time, miss_time;
    double quantum_time; /* when the quantum began */
    int passes;          /* through loops, in this quantum */
    bool in_step;
    double conflict_cycles;
    double awaited_cycle; /* when the last line arrives that the access in hand has hit */
    Traffic reads, writes;
    int64_t turn_end_bytes;
    SimtProfile *profile; /* or NULL */
} SimtCost;

/* False without memory. */
bool simt_cost_start(SimtCost *cost, const Exec *exec);
void simt_cost_free(SimtCost *cost);

/* A quantum is one turn of each group of warps that run in step. */
void simt_cost_begin_turn(SimtCost *cost, int group_count);

/* Counts a pass of a loop. True if the turn has had its share of traffic. */
static inline bool simt_cost_end_pass(SimtCost *cost, bool first_group) {
    cost->passes += first_group;
    return cost->reads.sector_bytes + cost->writes.sector_bytes >= cost->turn_end_bytes;
}

/* Says which warps issue the operations that follow. */
void simt_cost_select(SimtCost *cost, WarpSet warps);

void simt_cost_wait_for_operands(SimtCost *cost, const VfOp *op);

void simt_cost_spill(SimtCost *cost, int words);

/* Every operation, before it takes effect; and then its footprint, if it is an access. */
static inline void simt_cost_issue(SimtCost *cost, const VfOp *op, int index) {
    if (__builtin_expect(cost->profile != NULL, 0))
        profile_issue(cost->profile, cost, op, cost->prices.items[index]);
    if (op->uses_load)
        simt_cost_wait_for_operands(cost, op);
    if (op->spills)
        simt_cost_spill(cost, op->spills);
    cost->uncharged += cost->prices.items[index];
}

void simt_cost_access(SimtCost *cost, Exec *exec, const VfOp *op, const Footprint *footprint);

/* For simt_cost_access(): the result of `op` reaches some warps after this many cycles. */
void simt_cost_deliver(SimtCost *cost, const VfOp *op, int warp, int warp_count, double latency);

/* Ends a quantum: posts its traffic, and returns the cycle at which it is over. `running` are the
 * warps that were at work when it ended. */
int64_t simt_cost_settle(SimtCost *cost, Exec *exec, WarpSet running, bool at_barrier,
                         bool finished);
