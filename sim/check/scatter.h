/* Tiny accesses that are strewn over a page, as a transpose's are. A run for each would take many
 * times the bytes that it stands for, so each byte keeps only the number of its latest access. */
#pragma once

#include "sim/check/runs.h"

/* All that one instruction has touched in the page, for one of its columns. */
typedef struct ScatteredAccess {
    int64_t stamp;
    const AivSite *site;
    int32_t owner;
    uint32_t tag, column;
} ScatteredAccess;

typedef struct Scatter {
    uint16_t *cells; /* for each byte, its access counted from 1; NULL until there is one */
    ARRAY(ScatteredAccess) accesses;
} Scatter;

/* Takes a run of one stamp, unless another column or owner has one of its bytes, or there is no
 * room. `latest` is the column's own note of its last access, and starts as 0. */
bool scatter_put(Scatter *scatter, int64_t page_bytes, const Run *run, uint32_t column,
                 uint16_t *latest);

/* Gives the first run that has a byte from `start` up to `end`, cut to those, and its column. */
bool scatter_find(const Scatter *scatter, int64_t page_bytes, int64_t start, int64_t end, Run *run,
                  uint32_t *column);

void scatter_free(Scatter *scatter);
