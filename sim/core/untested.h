/* Notes a run whose time rests mostly on something that no published board run tests. The list
 * follows the table that docs/timing.md scores, and changes with it. */
#pragma once

#include "sim/isa/instruction.h"

typedef enum Untested {
    UNTESTED_SCALAR_WORK,
    UNTESTED_MASKED_CALLS,
    UNTESTED_ROUTINES,
    UNTESTED_SHORT_WRITES,
    UNTESTED_DMA_ATOMICS,
    UNTESTED_VECTOR_CLASS,
    UNTESTED_SYNC_ALL,
    UNTESTED_SHORT_BLOCKS,
    UNTESTED_ONLY_WRITING,
    UNTESTED_950DT,
    UNTESTED_COUNT /* and for what is tested */
} Untested;

/* What the time of an instruction that does work counts towards. */
Untested untested_subject(const Chip *chip, const Instruction *in);

struct Machine;

/* At the end of a run that finished. */
void untested_note(struct Machine *machine);
