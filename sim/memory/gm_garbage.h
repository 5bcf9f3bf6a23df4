/* The garbage that has been written to GM. It does no harm in the workspace, past a tensor's end,
 * or where a later write covers it; so outputs are judged only when the run is over. */
#pragma once

#include "sim/check/runs.h"
#include "sim/exec/garbage.h"

/* A write of garbage. */
typedef struct Spill {
    const AivSite *site, *instruction_site;
    int64_t number, cycle;
    int32_t core, block, tile;
    Garbage garbage;
    uint8_t pipe, opcode;
} Spill;

typedef struct GmGarbage {
    ARRAY(RunMap) tensors; /* a run's tag counts the spills from 1; 0 is for overwritten bytes */
    ARRAY(Spill) spills;
} GmGarbage;

void gm_garbage_free(GmGarbage *garbage);

/* The bytes have been overwritten. */
void gm_garbage_erase(Exec *exec, int32_t tensor, int64_t offset, int64_t bytes);

/* Reports what is left in every tensor but the workspace. The Exec may be any core's. */
void gm_garbage_report(const Exec *any);
