/* Garbage (sim/exec/garbage.h) in the registers of a group of SIMT threads. It is followed bit by
 * bit, so a thread may load a word and use only the bytes that were written. Until a thread loads
 * some, this takes no memory and no time. */
#pragma once

#include "sim/exec/garbage.h"
#include "sim/vf/registers.h"

/* Of one lane of a register. */
typedef struct Stain {
    uint64_t bits;  /* those that mean nothing, held as the lane holds its value */
    Garbage origin; /* if there are any */
} Stain;

typedef struct RegisterStains {
    bool any; /* if not, `lanes` holds nothing */
    Stain lanes[MAX_LANES];
} RegisterStains;

typedef struct Stains {
    int count;                       /* of the registers that have any */
    ARRAY(RegisterStains) registers; /* empty until one has */
} Stains;

static inline void stains_clear(Stains *stains) {
    stains->count = 0;
    stains->registers.count = 0;
}

static inline bool stains_in(const Stains *stains, int reg) {
    return stains->count > 0 && stains->registers.items[reg].any;
}

static inline Stain stain_of(const Stains *stains, int reg, int lane) {
    return stains_in(stains, reg) ? stains->registers.items[reg].lanes[lane] : (Stain){0};
}

/* Between the stain of an element, and the marks of its bytes in memory. */
Stain stain_from_marks(VfType type, const Garbage *marks);
void stain_to_marks(VfType type, Stain stain, Garbage *marks);

/* Gives the result of an operation its stains, for the active lanes; none if `lanes` is NULL. */
void stains_put(Stains *stains, Exec *exec, const VfOp *op, const Mask *active, const Stain *lanes);

/* Passes the stains of an operation's operands to its result. Call it before the operation. */
void stains_compute(Stains *stains, Exec *exec, const Registers *registers, const VfOp *op,
                    const Mask *active);

/* The same for an access of private memory. A load puts its stains into `loaded`. */
void stains_access_private(Stains *stains, Exec *exec, const Registers *registers, const VfOp *op,
                           const Mask *active, Stain *loaded);

/* The first active lane of a register that has a stain; or MAX_LANES. */
int stains_find(const Stains *stains, int reg, const Mask *active);
