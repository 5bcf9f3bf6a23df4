/* What a vector instruction may ask for: its types, the ranges of its fields, and how its operands
 * may overlap. Alignment, the bounds of UB and races are checked in sim/exec/exec.h.
 *
 * The device is not known to report any of these, so none stops the core. */
#pragma once

#include "sim/exec/exec.h"
#include "sim/vector/layout.h"

typedef enum Ruling {
    RULING_FINE,
    RULING_FLAWED, /* reported; the instruction runs as written */
    RULING_VOID    /* reported; it has no meaning, and does nothing */
} Ruling;

Ruling check_vector_fields(Exec *exec, const Geometry *geometry);

/* The parts of it that are about types. False if the instruction has no meaning for its own. */
bool check_vector_meaning(Exec *exec);
Ruling check_vector_types(Exec *exec, const Geometry *geometry);

/* The next two are for an instruction whose operands lie in UB. */

Ruling check_vector_length(Exec *exec, const Geometry *geometry);

/* `marks` is scratch space of the size of UB. Sets `feedback` if a repeat reads what an earlier
 * one wrote, legally or not. */
Ruling check_vector_overlap(Exec *exec, const Geometry *geometry, uint8_t *marks, bool *feedback);

/* "int32, float16 and float32" */
Phrase types_phrase(TypeSet types);
