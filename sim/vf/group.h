/* Up to eight warps of a SIMT call, which the interpreter runs in step.
 *
 * Threads that take a jump wait at its label while the others go on, so those that diverge meet
 * again at the earliest place. A warp executes an operation if any of its threads is active, so
 * what a warp does never depends on which others share its group. */
#pragma once

#include "sim/vf/spin.h"

enum { GROUP_WARPS = MAX_LANES / WARP_THREADS };

/* A warp, and the neighbouring warps that it stands for in a sample, itself among them. */
typedef struct Warp {
    int number;
    int first, weight;
} Warp;

typedef enum GroupState { GROUP_RUNNING, GROUP_AT_BARRIER, GROUP_DONE } GroupState;

typedef struct Group {
    Warp warps[GROUP_WARPS];
    int warp_count;
    int first_index; /* of its warps, among those of its team */
    Registers registers;
    Mask active;
    ARRAY(Mask) waiting; /* at each label */
    GroupState state;
    int next; /* operation */
    int64_t executed;
    SpinWatch watch;
} Group;

static inline int group_thread(const Group *group, int lane) {
    return group->warps[lane / WARP_THREADS].number * WARP_THREADS + lane % WARP_THREADS;
}

#define NO_STRIDE INT64_MIN

/* Where the threads of a group make one access. Those of inactive threads mean nothing. */
typedef struct Addresses {
    bool in_gm;
    int32_t region;               /* the tensor; or the buffer, which may be NO_BUFFER */
    uint64_t of[MAX_LANES];       /* in the tensor, or in UB */
    int64_t strides[GROUP_WARPS]; /* if all of a warp's threads are active and evenly spaced */
} Addresses;
