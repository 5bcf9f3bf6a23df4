#include "sim/vf/spin.h"

#include "sim/base/hash.h"

/* A loop can be entered afresh only through one that closes after it, and that takes the watch. */
bool spin_compare(SpinWatch *watch, const VfProgram *program, const VfOp *loop, uint64_t state,
                  RegisterHash *hash, void *registers) {
    if (watch->loop && loop < watch->loop)
        return false;
    for (const VfOp *op = &program->ops.items[loop->target]; op < loop; op++) {
        if (op->decides && vf_is_access(op->code))
            return false;
        if (op->decides && op->reassigns)
            state = hash(registers, op->dst, state);
    }
    bool unchanged = watch->loop == loop && watch->state == state;
    *watch = (SpinWatch){loop, state};
    return unchanged;
}

static uint64_t hash_lanes(void *context, int number, uint64_t hash) {
    Registers *registers = context;
    const Register *reg = &registers->items[number];
    bool differs = !register_is_uniform(reg);
    return hash_bytes(hash, differs ? registers_read(registers, number) : reg->same,
                      (differs ? (size_t)registers->lanes : 1) * sizeof(uint64_t));
}

bool spin_found(SpinWatch *watch, const VfProgram *program, const VfOp *loop, Registers *registers,
                const Mask *active, int64_t executed) {
    return spin_is_looking(watch, executed) &&
           spin_compare(watch, program, loop, hash_bytes(0, active, sizeof *active), hash_lanes,
                        registers);
}
