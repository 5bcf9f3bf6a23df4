/* From a row of a table of board runs to a request: for the row's target, or else for the kernel
 * of its family. */
#pragma once

#include "analysis/validate/row_targets.h"

enum {
#define KERNEL(name, ...) FAMILY_##name,
#include "analysis/validate/kernels/kernels.def"
#undef KERNEL
    FAMILY_COUNT
};

/* Start zeroed. A target is opened when a row first needs it. */
typedef struct Families {
    Target targets[FAMILY_COUNT];
    RowTargets named;
} Families;

/* A timing-only request, which lasts as long as `families`. */
bool family_request(Families *families, const BoardRun *run, Request *request, AivError *error);

/* Closes the targets, and frees what calloc() gave. Takes NULL. */
void families_free(Families *families);

/* Whether the row's pipe times are means over its blocks, and not over its cores. */
bool board_run_is_per_block(const BoardRun *run);
