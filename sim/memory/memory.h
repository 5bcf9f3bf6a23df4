/* The chip's memories: what all cores share, and what each has to itself. Instructions reach them
 * through sim/exec. */
#pragma once

#include "sim/check/attempt.h"
#include "sim/memory/atomics.h"
#include "sim/memory/bandwidth.h"
#include "sim/memory/gm.h"
#include "sim/memory/gm_garbage.h"
#include "sim/memory/hbm.h"
#include "sim/memory/l2.h"
#include "sim/memory/scalar_cache.h"
#include "sim/memory/ub.h"

typedef struct CoreMemory {
    struct Memory *shared;
    Ub ub;
    ScalarCache cache;
    Bandwidth read_link, write_link;
} CoreMemory;

typedef struct Memory {
    CoreMemory *cores;
    int core_count;

    UbPartition partition;
    uint8_t *ub_values; /* of all cores; NULL without values */
    size_t ub_values_bytes;
    Garbage *ub_marks; /* of all cores */
    size_t ub_marks_bytes;
    uint8_t *scratch;
    Garbage *scratch_marks;

    Gm *gm; /* the outcome's */
    GmGarbage gm_garbage;
    L2 l2;
    Bandwidth l2_bandwidth;
    Hbm hbm;
    Atomics atomics;
    int64_t dirty_scalar_lines;
} Memory;

/* Starts from a zeroed one. False without memory; free it all the same. */
bool memory_init(Memory *memory, const Launch *launch, Attempt *attempt, int core_count);
void memory_free(Memory *memory);

/* Gives an Exec the memories of its core. */
void memory_attach(Memory *memory, Exec *exec);

/* Fills in the memories' part of the totals. */
void memory_count(const Memory *memory, Totals *totals);
