/* The passes that finish a verified draft, in their order. Each returns false, with the builder
 * failed, if it refuses the function or runs out of memory. */
#pragma once

#include "sim/vf/builder.h"

#define VF_OPERANDS(op) \
    { &(op)->a, &(op)->b, &(op)->c, &(op)->mask }
enum { VF_OPERAND_COUNT = 4 };

/* Finds each access's root, and what steers. Jumps have been pointed at their operations. */
bool vf_trace_flow(VfBuilder *builder);

/* Lets values whose lifetimes do not meet share a register, so that few are in the host's cache. */
bool vf_pack_registers(VfBuilder *builder);
