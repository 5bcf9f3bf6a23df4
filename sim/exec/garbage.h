/* Garbage: bytes that were never written, were read from past a buffer, or that the hardware leaves
 * undefined. Computing on them is no fault. It is one when they reach an output, an address or a
 * branch, and the report then names where they came from.
 *
 * Each byte of UB and GM has a mark: NO_GARBAGE, or its origin. A unit takes the marks of its
 * sources before it writes, and puts marks on its results after. A result with several garbage
 * sources takes any one's mark. A result that does not depend on the garbage has none: a lane that
 * is masked off or not selected, a byte ANDed with 0 or ORed with 0xFF, an integer times 0. (A
 * float times 0 is garbage, since it may be a NaN.) A timing-only run keeps marks too, and where
 * only a value could tell, takes the result to be no garbage. */
#pragma once

#include "sim/exec/exec.h"

/* The quick test, which also suits the whole span of a strided operand. */
bool ub_has_garbage(const Exec *exec, UbBounds own, int64_t address, int64_t bytes);

/* These return the first garbage among admitted bytes that the instruction reads. Only if there is
 * any do they fill `marks`, one for each byte; it may be NULL. */
Garbage ub_garbage(Exec *exec, UbBounds own, int64_t address, int64_t bytes, Garbage *marks);
Garbage gm_garbage(const Exec *exec, int32_t tensor, int64_t offset, int64_t bytes, Garbage *marks);

/* These put marks on bytes that have just been written. Garbage in an output is reported when the
 * run ends, unless something has overwritten it by then. */
void ub_mark(Exec *exec, int64_t address, int64_t bytes, const Garbage *marks);
void ub_mark_all(Exec *exec, int64_t address, int64_t bytes, Garbage mark);
void gm_mark(Exec *exec, int32_t tensor, int64_t offset, int64_t bytes, const Garbage *marks);

/* The mark for bytes that the instruction itself leaves undefined. `what` is a constant that
 * follows "which", such as "leaves its padding undefined\nhelp: give a padding value". */
Garbage garbage_undefined(Exec *exec, const char *what);

typedef enum GarbageUse { GARBAGE_AS_ADDRESS, GARBAGE_AS_CONDITION, GARBAGE_AS_SCALAR } GarbageUse;

/* Reports that the instruction acts on garbage. It does nothing for NO_GARBAGE. */
void garbage_report(Exec *exec, Garbage garbage, GarbageUse use);
