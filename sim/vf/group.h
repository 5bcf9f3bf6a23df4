/* Up to eight warps of a SIMT call, which the interpreter runs in step.
 *
 * Threads that take a jump wait at its label while the others go on, so those that diverge meet
 * again at the earliest place. A warp executes an operation if any of its threads is active, so
 * what a warp does never depends on which others share its group. In a function
 * that polls memory, one warp may wait for another, so each is a group of its own. */
#pragma once

#include "sim/vf/spin.h"
#include "sim/vf/stains.h"

enum { GROUP_WARPS = MAX_LANES / WARP_THREADS };

typedef enum GroupState { GROUP_RUNNING, GROUP_AT_BARRIER, GROUP_DONE } GroupState;

typedef struct Group {
    int first_warp, warp_count;
    Registers registers;
    Stains stains;
    Mask active;
    ARRAY(Mask) waiting; /* at each label */
    GroupState state;
    int next; /* operation */
    int64_t executed;
    SpinWatch watch;
    const VfOp *polled; /* the loop of which its latest turn was one vain pass; or NULL */
} Group;

static inline int group_thread(const Group *group, int lane) {
    return group->first_warp * WARP_THREADS + lane;
}
