/* A thread's private memory, which holds its arrays and structures, and the function's constant
 * tables. Both are taken to be as quick as registers. Private memory starts as zeros. */
#pragma once

#include "sim/vf/call.h"
#include "sim/vf/registers.h"

/* The flat address of one lane of an access. */
static inline uint64_t registers_address(const Registers *registers, const VfOp *op, int lane) {
    return register_lane(&registers->items[op->a], lane) +
           (register_lane(&registers->items[op->b], lane) << vf_size_shift(op->type));
}

/* Makes the access for the active lanes, and puts what they load into `results`. Returns the first
 * lane whose access is not allowed, and is left out; or NO_LANE. */
int simt_private_access(const VfProgram *program, Registers *registers, const VfOp *op,
                        const Mask *active, uint64_t *results);

/* Says why the culprit may not make its access at `address`. */
void simt_private_report(Exec *exec, const Culprit *culprit, uint64_t address);

/* A byte of a lane's private memory or of the tables; 0 for any other address. */
uint8_t simt_private_peek(const VfProgram *program, const Registers *registers, int lane,
                          uint64_t address);
