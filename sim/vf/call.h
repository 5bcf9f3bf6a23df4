/* What SIMT and SIMD calls have in common: the operation at work, as a fault names it. */
#pragma once

#include "sim/vf/program.h"

enum { NO_LANE = -1 };

/* Of the note that a SIMT store would fault if it were compiled to a masked one. */
#define MASKED_STORE_TOPIC "masked store"

static inline bool vf_is_control(VfCode code) {
    return code >= VF_BARRIER && code <= VF_END;
}

/* True for an access that may reach UB or GM, and not only a thread's own memory. */
static inline bool vf_reaches_device(const VfOp *op) {
    return vf_is_access(op->code) && op->root != VF_ROOT_TABLE && op->root != VF_ROOT_PRIVATE;
}

typedef struct Culprit {
    const VfProgram *program;
    const VfOp *op;
    int lane; /* a SIMT thread or a SIMD lane; or NO_LANE */
} Culprit;

/* Makes `exec` word its faults by the culprit, until culprit_release(). */
void culprit_attach(Culprit *culprit, Exec *exec);
void culprit_release(Exec *exec);

/* "SIMT store `y[i] = v` in negate, warp 3, thread 101" */
Phrase culprit_phrase(const Culprit *culprit);

static inline void culprit_set(Culprit *culprit, Exec *exec, const VfOp *op) {
    const AivSite *site = culprit->program->statements.items[op->statement].site;
    culprit->op = op;
    culprit->lane = NO_LANE;
    if (site)
        exec->site = site;
}

/* Reports that the loop at the culprit is endless, or else has passed the limit on instructions. */
void culprit_report_spin(const Culprit *culprit, Exec *exec, bool endless);

/* An address to which any length can be added. One that changes is far out of range either way. */
static inline int64_t tame_address(uint64_t address) {
    return gm_clamp((int64_t)address);
}
