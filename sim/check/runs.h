/* A map from bytes to the latest access of each, as sorted, disjoint intervals.
 *
 * An access has a stamp: an instruction's number, or a thread's. Neighbouring accesses of one size
 * whose stamps rise evenly, as a loop's do, make one interval, and no stamp is lost by it. */
#pragma once

#include "sim/base/array.h"

#include <aivsim/types.h>

typedef struct Run {
    int64_t start, end;
    int64_t origin;      /* the piece that starts here has the stamp `stamp`, */
    int64_t piece_bytes; /* and each further piece of this length */
    int64_t stamp, step; /* has `step` more */
    const AivSite *site; /* only runs that agree in these last three are joined */
    int32_t owner;
    uint32_t tag;
} Run;

enum { HINT_BITS = 6 };

/* The runs lie in short chunks, none empty, so that accesses in any order shift only a few. */
typedef struct RunChunk {
    Run *items;
    size_t count, capacity;
    /* A loop comes back to the same addresses. By their hashes, where a search last ended. */
    uint8_t hints[1 << HINT_BITS];
} RunChunk;

typedef ARRAY(RunChunk) RunMap;

/* One access, of one stamp. */
static inline Run run_of(int64_t start, int64_t bytes, int64_t stamp) {
    return (Run){start, start + bytes, start, bytes, stamp, 0};
}

static inline int64_t run_stamp_at(const Run *run, int64_t address) {
    return run->step ? run->stamp + (address - run->origin) / run->piece_bytes * run->step
                     : run->stamp;
}

/* The first run that has a byte from `start` up to `end`; or NULL. It lasts until the next put. */
const Run *runs_find(const RunMap *map, int64_t start, int64_t end);

/* Puts `run` over whatever held its bytes. False if memory runs out. */
bool runs_put(RunMap *map, const Run *run);

void runs_free(RunMap *map);
