/* A quick look at every thread's accesses, for a run without values. It says whether any of them
 * may be at fault, and leaves it to the threads themselves to say which and why.
 *
 * It records what it can of them for the race checks, and never a byte that was not touched: of
 * each operation in a quantum, the lowest element, the highest, and one range without a gap. */
#pragma once

#include "sim/vf/call.h"
#include "sim/vf/timing/footprint.h"

/* What one operation has touched in this quantum, as flat addresses. */
typedef struct Reach {
    const VfOp *op;
    uint64_t lowest, highest, bits; /* the last, of all addresses together */
    uint64_t start, end;            /* the range without a gap */
} Reach;

typedef struct Screen {
    ARRAY(Reach) reaches;
    ARRAY(uint16_t) places; /* of each operation in `reaches`, if the one there is its own */
    bool suspects;
} Screen;

/* False without memory. */
bool screen_start(Screen *screen, const VfProgram *program);
void screen_free(Screen *screen);

/* `index` is the operation's. */
void screen_access(Screen *screen, const VfOp *op, int index, const Footprint *footprint);

/* Ends a quantum. Sets `suspects`, or else records the accesses. */
void screen_settle(Screen *screen, Exec *exec, Culprit *culprit);
