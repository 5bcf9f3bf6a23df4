/* The tags of the shared L2: set-associative, write-back, least recently used, with lines of four
 * sectors. It holds no data. Its ways and its policy are not published, and are assumed. */
#pragma once

#include "sim/memory/traffic.h"

typedef struct L2 {
    uint64_t
        *lines; /* by set, most recent first: the line's number, then dirty and valid sectors */
    int set_bits, ways;
} L2;

/* False without memory. */
bool l2_init(L2 *l2, int64_t capacity_bytes);
void l2_free(L2 *l2);

/* Looks up a range of addresses, and adds to the traffic what that takes of L2 and of HBM. */
void l2_access(L2 *l2, Traffic *traffic, int64_t address, int64_t bytes, int64_t weight);
