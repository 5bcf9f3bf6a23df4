/* Recognises a loop that can never end: a pass leaves its threads, and every variable that reaches
 * a branch, as they were. It looks only now and then, and only in a long call.
 *
 * It never mistakes a loop that ends. What it misses, such as a counter that wraps or a loop that
 * tests what it loads, is left to the limit on instructions. */
#pragma once

#include "sim/vf/registers.h"

typedef struct SpinWatch {
    const VfOp *loop; /* the outermost that has closed since looking began; or NULL */
    uint64_t state;   /* a hash, from its last pass */
} SpinWatch;

/* Call it at the end of every pass of every loop, with the operations that the call has executed.
 * If it says so, go on to spin_compare(). */
static inline bool spin_is_looking(SpinWatch *watch, int64_t executed) {
    enum { LOOK_OPS = 1 << 12, PERIOD_OPS = 1 << 16 };
    if (executed % PERIOD_OPS >= PERIOD_OPS - LOOK_OPS)
        return true;
    watch->loop = NULL;
    return false;
}

/* Adds a register of `registers` to a hash. */
typedef uint64_t RegisterHash(void *registers, int reg, uint64_t hash);

/* True if the loop stands still. `state` starts as a hash of the active threads. */
bool spin_compare(SpinWatch *watch, const VfProgram *program, const VfOp *loop, uint64_t state,
                  RegisterHash *hash, void *registers);

/* Both steps, for lanes that are held in Registers. */
bool spin_found(SpinWatch *watch, const VfProgram *program, const VfOp *loop, Registers *registers,
                const Mask *active, int64_t executed);
