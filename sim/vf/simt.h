/* A SIMT call in progress. Every one of its warps is timed, in one of two ways:
 *
 * - By a walk (timing/walk.h), if addresses and branches follow from the arguments and the threads'
 *   numbers. A full run takes the real threads, the team, along beside it. A timing-only run
 * screens the walk's accesses instead, and calls in the team only for what looks like a fault.
 * - Otherwise from the team, as it runs.
 *
 * The choice never depends on whether the run has values, so both kinds take the same cycles.
 * Without values the team works out only addresses and branches, and stores nothing.
 *
 * Left out: stale lines in the data cache. */
#pragma once

#include "sim/vf/group.h"
#include "sim/vf/thread_races.h"
#include "sim/vf/timing/walk.h"

/* The groups that meet at a barrier. */
typedef struct Team {
    Group groups[MAX_WARPS];
    int group_count;
    bool done;
    int64_t hopeful_cycle; /* of the latest round after which some wait could still end */
    int64_t scalar_look;   /* PollWatch.latest_look, as the last round found it */
} Team;

typedef struct SimtCall {
    Exec *exec;
    const CallOperands *operands;
    const VfProgram *program;
    Culprit culprit;
    int warp_count;
    int64_t start_cycle;
    bool resumed; /* this is not its first step */
    bool walks;
    bool screens; /* the team has not started */
    Walk walk;
    Screen screen;
    Team team;
    RootSet contested_roots; /* a store of this call may reach what these point into */
    ThreadRaces races;
    SimtCost cost;
    SimtProfile profile;
} SimtCall;

/* As vf_step(). `call` starts as zeros, and may be used again for another call. */
bool simt_step(SimtCall *call, DataCache *cache, Exec *exec, bool resume, int64_t *until);
void simt_free(SimtCall *call);

/* False without memory. */
bool team_start(SimtCall *call);
void team_free(Team *team);

/* Gives each group a turn. Returns true if they then passed a barrier. */
bool team_run_round(SimtCall *call, int64_t until_executed);

/* The operations of the group that has come farthest. */
int64_t team_most_executed(const Team *team);

WarpSet team_running_warps(const Team *team);

/* A load, a store or an atomic, by the active threads of a group. */
void simt_access(SimtCall *call, Group *group, const VfOp *op);

/* Prints for each active thread in turn, or reports its failed assertion. */
void simt_print(SimtCall *call, const Group *group, const VfOp *op);
void simt_read_clock(SimtCall *call, Group *group, const VfOp *op);
