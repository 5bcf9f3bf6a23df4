/* The time that a SIMT call takes, from the operations and addresses of its timed warps.
 *
 * A call advances in quanta. Each lasts as long as the slowest of five things: the longest chain of
 * one warp, which issues in order and waits for a load where it uses the value; the schedulers,
 * which all warps share; the load and store pipe, with its sub-bank conflicts and cache lines; the
 * data cache's misses; and the GM traffic. So more warps hide more latency, until a shared resource
 * fills.
 *
 * At the start and after a barrier the warps are in step, so for one pass nothing hides the latency
 * of their loads.
 *
 * Left out: the ways of the data cache, and any limit on the misses in flight. */
#pragma once

#include "sim/exec/traffic.h"
#include "sim/vf/group.h"

enum { DATA_CACHE_PLACES = 2048 };

/* A line stays until as many others as the cache holds have come in since its last use. */
typedef struct DataCache {
    struct {
        uint32_t tag, filled;
    } places[DATA_CACHE_PLACES];
    uint32_t filled; /* lines so far */
} DataCache;

/* Times are in cycles from the start of the call. */
typedef struct SimtCost {
    const Chip *chip;
    const VfProgram *program;
    DataCache *cache;
    int64_t cache_lines;
    int64_t start_cycle;
    int warp_count, register_count;
    double warp_times[MAX_WARPS], warp_waits[MAX_WARPS]; /* the second, for loads in this quantum */
    ARRAY(double) ready_times;                           /* of each warp's registers */
    double issue_time, pipe_time, miss_time;
    double quantum_time; /* when the quantum began */
    int passes;          /* through loops, in this quantum */
    bool in_step;
    double uncharged; /* instructions that the active warps have issued since the last look */
    double conflict_cycles;
    Traffic reads, writes;
    int64_t turn_end_bytes;
} SimtCost;

/* False without memory. */
bool simt_cost_start(SimtCost *cost, const Exec *exec, int timed_warps);
void simt_cost_free(SimtCost *cost);

/* A quantum is one turn of each group. */
void simt_cost_begin_turn(SimtCost *cost, int group_count);

static inline bool simt_cost_turn_is_over(const SimtCost *cost) {
    return cost->reads.sector_bytes + cost->writes.sector_bytes >= cost->turn_end_bytes;
}

/* Every operation, before it takes effect; and then the addresses, if it is an access. */
void simt_cost_issue(SimtCost *cost, const Group *group, const VfOp *op);
void simt_cost_access(SimtCost *cost, Exec *exec, const Group *group, const VfOp *op,
                      const Addresses *addresses);

/* Ends a quantum: posts its traffic, and returns the cycle at which it is over. */
int64_t simt_cost_settle(SimtCost *cost, Exec *exec, bool at_barrier, bool finished);
