/* The rule that a masked store to UB must start at a block. */
#include <inttypes.h>

#include "sim/vf/simt_access.h"

/* The threads that are active, or that wait for the active ones without having left a loop. */
static Mask live_threads(const VfProgram *program, const Group *group, const VfOp *op) {
    const VfOp *ops = program->ops.items;
    Mask live = group->active;
    for (op = &ops[op->next_label]; op->code == VF_LABEL; op = &ops[op->next_label])
        if (!op->ends_loop)
            mask_add(&live, &group->waiting.items[op->target]);
    return live;
}

static void report_masked_store(const Access *access, int thread, int64_t address) {
    Exec *exec = access->exec;
    const Culprit *culprit = &access->call->culprit;
    if (exec->launch->masked_simt_stores)
        exec_fault(
            exec,
            (FaultSpec){FAULT_UB_MISALIGNED, SEVERITY_ERROR, DEVICE_VEC_MISALIGNED, true, false,
                        address},
            "masked %s, warp %d: first active thread %d writes %s\n"
            "the address must be a multiple of %d; it is %" PRId64 " past one\n"
            "help: store from every thread and select the value, as in `p[i] = wanted ? v : 0`\n"
            "note: this rule is reported by kernel authors, not confirmed by the vendor's "
            "documents (--simt-stores lane turns it off)",
            culprit_phrase(culprit).text, thread / WARP_THREADS, thread,
            ub_phrase(exec, address, access->region).text, UB_BLOCK_BYTES,
            address & (UB_BLOCK_BYTES - 1));
    else
        exec_note(exec, MASKED_STORE_TOPIC,
                  "with --simt-stores masked, the %s would raise error 340: the first active "
                  "thread of warp %d, thread %d, writes %s",
                  culprit_phrase(culprit).text, thread / WARP_THREADS, thread,
                  ub_phrase(exec, address, access->region).text);
}

void access_check_masked_store(const Access *access, const Addresses *addresses) {
    const Group *group = access->group;
    if (mask_equal(&group->active, &group->registers.all) ||
        (!access->exec->launch->masked_simt_stores &&
         exec_has_note(access->exec, MASKED_STORE_TOPIC)))
        return;
    Mask live = live_threads(access->call->program, group, access->op);
    for (int w = 0; w < group->warp_count; w++) {
        uint32_t active = group->active.words[w];
        if (active == 0 || active == live.words[w])
            continue;
        int lane = w * WARP_THREADS + __builtin_ctz(active);
        /* One that is not even aligned to its element faults under either rule. */
        if (addresses->of[lane] % UB_BLOCK_BYTES && addresses->of[lane] % access->size == 0) {
            report_masked_store(access, group_thread(group, lane), (int64_t)addresses->of[lane]);
            return;
        }
    }
}
