/* Where the time of a call goes, statement by statement. It only watches the cost model, and only
 * if the sink takes CallRecords.
 *
 * A register operation is charged the cycles by which it delays the end of all before it. So one
 * that runs in another's shadow is free.
 *
 * In a SIMT call many warps overlap, and each quantum lasts as long as its slowest resource
 * (timing/cost.h). Its cycles are shared out by each statement's use of that resource. What is left
 * goes to the barrier that ends it, and then to the statements that reach GM or await a load. */
#pragma once

#include "sim/check/attempt.h"
#include "sim/vf/program.h"

typedef ARRAY(LineRecord) LineRecords;

static inline bool profile_is_wanted(const Exec *exec) {
    return exec->attempt->sink->call != NULL;
}

/* Makes them `count` zeros. False without memory. */
bool profile_clear(LineRecords *lines, size_t count);

/* Sends the lines of a step that lasts `until`, and what they leave of it as the call's own. */
void profile_send(const Exec *exec, const LineRecords *lines, bool resume, int64_t until);

/* ---- SIMT ---- */

typedef enum SimtResource {
    RESOURCE_ISSUE,
    RESOURCE_CHAIN,
    RESOURCE_PIPE,
    RESOURCE_MISSES,
    RESOURCE_TRAFFIC, /* in bytes; the others are in cycles */
    RESOURCE_WAITS,
    RESOURCE_COUNT
} SimtResource;

typedef struct Use {
    double of[RESOURCE_COUNT];
} Use;

typedef struct SimtProfile {
    LineRecords lines; /* of this quantum, by statement */
    ARRAY(Use) uses;   /* likewise */
    int threads;       /* of the warps that issue */
    int statement;     /* the latest */

    /* An operation that reaches memory or awaits it is charged what changes until the next. */
    bool open;
    int watched_warp;
    Use before;
    int64_t conflicts_before;

    SimtResource slowest;
    double slowest_cycles;
} SimtProfile;

struct SimtCost;

/* False without memory. */
bool profile_begin_quantum(SimtProfile *profile, const VfProgram *program);

/* Before the cost model takes the operation. */
void profile_issue(SimtProfile *profile, const struct SimtCost *cost, const VfOp *op, double price);

/* Before the quantum is settled; and after, with its length, which fills in the lines' cycles. */
void profile_end_quantum(SimtProfile *profile, const struct SimtCost *cost);
void profile_share(SimtProfile *profile, const struct SimtCost *cost, int64_t cycles, bool first,
                   bool at_barrier);

void profile_free(SimtProfile *profile);
