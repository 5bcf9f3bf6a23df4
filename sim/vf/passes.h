/* The passes that finish a verified draft, in their order. Each returns false, with the builder
 * failed, if it refuses the function or runs out of memory. */
#pragma once

#include "sim/vf/builder.h"

#define VF_OPERANDS(op) \
    { &(op)->a, &(op)->b, &(op)->c, &(op)->mask }
enum { VF_OPERAND_COUNT = 4 };

/* Finds each access's root, and what steers. Jumps have been pointed at their operations. */
bool vf_trace_flow(VfBuilder *builder);

enum { NOT_COMPUTED = -1 };

/* The operations between which a register of the draft holds a value. */
typedef struct Lifetime {
    int first; /* NOT_COMPUTED if it starts with its value, or is never written */
    int last;
} Lifetime;

/* Gives one for each register, to be freed; or NULL. */
Lifetime *vf_find_lifetimes(VfBuilder *builder);

/* Marks where a SIMT function's values outgrow the registers that a device gives a thread. */
bool vf_find_spills(VfBuilder *builder, const Lifetime *lifetimes);

/* Lets values whose lifetimes do not meet share a register, so that few are in the host's cache. */
bool vf_pack_registers(VfBuilder *builder, const Lifetime *lifetimes);
