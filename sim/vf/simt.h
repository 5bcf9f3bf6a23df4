/* A SIMT call in progress.
 *
 * Its time comes from a sample of its warps, which runs dry: it works out only addresses and
 * branches, and stores nothing. That is all that a timing-only run does. A full run also runs every
 * warp for real, so both take the same cycles. If an address or a branch depends on memory that a
 * dry run cannot know, there is no sample, and every warp is timed as it runs for real.
 *
 * Left out: register spills, shuffles and votes, and stale lines in the data cache. */
#pragma once

#include "sim/vf/call.h"
#include "sim/vf/group.h"
#include "sim/vf/simt_cost.h"
#include "sim/vf/thread_races.h"

/* The groups that meet at a barrier. */
typedef struct Team {
    Group groups[MAX_WARPS / GROUP_WARPS];
    int group_count;
    bool dry;
    bool timed;   /* it feeds the cost model */
    bool checked; /* its accesses go through the machine's checks */
    bool partial; /* it lacks some of the call's warps */
    bool done;
} Team;

typedef struct SimtCall {
    Exec *exec;
    const CallOperands *operands;
    const VfProgram *program;
    Culprit culprit;
    int warp_count;
    Team sample, whole;
    ARRAY(bool) recorded; /* for each operation: a partial team has recorded one of its accesses */
    RootSet contested_roots; /* a store of this call may reach what these point into */
    ThreadRaces races;
    SimtCost cost;
} SimtCall;

/* As vf_step(). `call` starts as zeros, and may be used again for another call. */
bool simt_step(SimtCall *call, DataCache *cache, Exec *exec, bool resume, int64_t *until);
void simt_free(SimtCall *call);

/* A load, a store or an atomic, by the active threads of a group. */
void simt_access(SimtCall *call, const Team *team, Group *group, const VfOp *op);
