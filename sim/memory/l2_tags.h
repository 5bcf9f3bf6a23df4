/* Which sectors the shared L2 holds, and which of them are dirty. It holds no data.
 *
 * Its ways and its policy are not published. Here any line can lie anywhere, and room is made by
 * dropping the span of 16 lines that was used longest ago. So a long transfer costs the host one
 * look-up for each 8 KiB, and only the lines that were touched take room. */
#pragma once

#include "sim/base/arena.h"
#include "sim/exec/traffic.h"

enum { SPAN_SECTORS = 64, LINE_SECTORS = L2_LINE_BYTES / L2_SECTOR_BYTES };

/* A bit for each sector of a span. */
typedef uint64_t Sectors;

/* All the sectors of each line that has one of these. */
static inline Sectors sectors_whole_lines(Sectors sectors) {
    sectors |= sectors >> 2;
    return ((sectors | sectors >> 1) & UINT64_C(0x1111111111111111)) * 0xF;
}

static inline int64_t sectors_count(Sectors sectors) {
    return sectors == 0 ? 0 : ~sectors == 0 ? SPAN_SECTORS : __builtin_popcountll(sectors);
}

typedef struct Span {
    uint64_t number;
    Sectors valid, dirty;
} Span;

typedef struct L2Tags {
    struct SpanEntry *entries; /* from 1; the first closes the ring of their ages */
    uint32_t *buckets;
    uint32_t bucket_mask, entry_count, spare;
    int64_t free_lines;
} L2Tags;

/* For a run that touches no more different spans than `most_spans`. False without memory. */
bool l2_tags_init(L2Tags *tags, const Chip *chip, int64_t most_spans, Arena *arena);

Sectors l2_tags_valid(const L2Tags *tags, uint64_t number);

/* Adds sectors to a span, which becomes the latest. Returns the dirty bytes that had to leave. */
int64_t l2_tags_add(L2Tags *tags, Span added);

/* What one launch leaves for the next: the oldest span first. It starts as zeros. */
typedef struct L2Contents {
    size_t count;
    Span spans[];
} L2Contents;

size_t l2_contents_bytes(const Chip *chip);
void l2_tags_save(const L2Tags *tags, L2Contents *contents);
void l2_tags_restore(L2Tags *tags, const L2Contents *contents);
