/* The programs that a run's recorded tapes have become. Calls of one function give tapes that
 * differ only in some numbers, such as addresses and counts. Those that have been seen to differ
 * become parameters, so a few programs serve any number of calls. */
#pragma once

#include "sim/simd/tape.h"
#include "sim/vf/vf.h"

enum { SHELF_BUCKETS = 1024, MAX_SHELVED_TAPES = 8192 };

typedef struct Shelved {
    uint64_t shape; /* a hash of all but the numbers */
    const VfProgram *program;
    uint32_t older; /* in its bucket, counted from 1; or 0 */
} Shelved;

/* It starts as zeros. */
typedef struct TapeShelf {
    ARRAY(Shelved) items;
    uint32_t newest[SHELF_BUCKETS];
} TapeShelf;

/* The program that, with `arguments`, does what the tape does; or NULL. */
const VfProgram *shelf_find(const TapeShelf *shelf, const SimdTape *tape, CallArgument *arguments);

/* Makes such a program, for the caller to free once the shelf is no longer used; or NULL. */
VfProgram *shelf_add(TapeShelf *shelf, const SimdTape *tape, const char *name, AivError *error);

/* The program takes over the tape, which is freed on failure. */
VfProgram *vf_from_tape(SimdTape *tape, AivError *error);
