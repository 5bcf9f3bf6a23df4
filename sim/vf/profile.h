/* Where the time of a call goes, statement by statement. It only watches the cost model, and only
 * if the sink takes CallRecords.
 *
 * Statements overlap, and a step of a call lasts at least as long as its busiest resource. So that
 * many cycles are shared out by each statement's use of that resource. In a register function the
 * resources are the ports, and the rest goes by the operations' latencies. In a SIMT function they
 * are those of timing/cost.h, and the rest goes to the barrier that ends the step, and then to the
 * statements that reach GM or await a load. */
#pragma once

#include "sim/check/attempt.h"
#include "sim/simd/unit.h"
#include "sim/vf/program.h"

typedef ARRAY(LineRecord) LineRecords;

static inline bool profile_is_wanted(const Exec *exec) {
    return exec->attempt->sink->call != NULL;
}

/* Sends the lines of a step that lasts `until`, and what they leave of it as the call's own. */
void profile_send(const Exec *exec, const LineRecords *lines, bool resume, int64_t until);

typedef enum Usable {
    USE_PORTS, /* the first of PORT_COUNT */
    USE_ISSUE = PORT_COUNT,
    USE_CHAIN,
    USE_PIPE,
    USE_MISSES,
    USE_TRAFFIC, /* in bytes; the others are in cycles */
    USE_WAITS,
    USABLE_COUNT
} Usable;

typedef struct Use {
    double of[USABLE_COUNT];
} Use;

/* Of one step. Each line has its use. */
typedef struct Tally {
    LineRecords lines;
    ARRAY(Use) uses;
} Tally;

/* ---- Register functions ---- */

typedef struct RegisterProfile {
    ARRAY(SimdUse) operations; /* for the unit to fill in */
    Tally tally;
} RegisterProfile;

/* False without memory. */
bool profile_begin_registers(RegisterProfile *profile, size_t operation_count);

/* Fills in the lines of a step that took so many cycles. */
void profile_share_registers(RegisterProfile *profile, const Chip *chip, int64_t cycles,
                             bool first);

void profile_free_registers(RegisterProfile *profile);

/* ---- SIMT functions ---- */

typedef struct SimtProfile {
    Tally tally;   /* by statement */
    int threads;   /* of the warps that issue */
    int statement; /* the latest */

    /* An operation that reaches memory or awaits it is charged what changes until the next. */
    bool open;
    int watched_warp;
    Use before;
    int64_t conflicts_before;

    Usable slowest;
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
