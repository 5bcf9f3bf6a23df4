#include "sim/vf/spin.h"

#include "sim/base/hash.h"

/* A loop can be entered afresh only through one that closes after it, and that takes the watch. */
bool spin_compare(SpinWatch *watch, const VfProgram *program, const VfOp *loop,
                  const Registers *registers, const Mask *active) {
    if (watch->loop && loop < watch->loop)
        return false;
    uint64_t state = hash_bytes(0, active, sizeof *active);
    for (const VfOp *op = &program->ops.items[loop->target]; op < loop; op++) {
        if (op->decides && vf_is_access(op->code))
            return false;
        if (!op->decides || !op->reassigns)
            continue;
        const Register *reg = &registers->items[op->dst];
        bool differs = reg->holding == HOLDS_LANES;
        state = hash_bytes(state, differs ? reg->lanes : reg->same,
                           (differs ? (size_t)registers->lanes : 1) * sizeof(uint64_t));
    }
    bool unchanged = watch->loop == loop && watch->state == state;
    *watch = (SpinWatch){loop, state};
    return unchanged;
}
