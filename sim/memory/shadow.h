/* A mark for each byte of a UB. A block of 32 bytes that are all alike, as nearly all are, keeps
 * only one. Ranges are not empty. */
#pragma once

#include <string.h>

#include "sim/exec/exec.h"

/* Nothing has written the byte. Whatever reads it becomes the garbage's origin. */
enum { UNWRITTEN = UINT16_MAX - 1 };

/* The mark of a block whose bytes differ. */
enum { MIXED_BLOCK = UINT16_MAX };

typedef struct Shadow {
    Garbage *blocks;
    Garbage *bytes;      /* touched only for the blocks whose bytes differ */
    int64_t kept_blocks; /* those from here up are stale, */
    Garbage rest;        /* and have this mark */
} Shadow;

static inline size_t shadow_block_count(int64_t bytes) {
    return (size_t)aiv_ceil_div(bytes, UB_BLOCK_BYTES);
}

/* Gives all bytes one mark, in constant time. */
void shadow_reset(Shadow *shadow, Garbage mark);

/* A quick look, for short ranges. True only if it has no garbage. */
static inline bool shadow_is_plainly_clean(const Shadow *shadow, int64_t start, int64_t end) {
    enum { FEW_BLOCKS = 8 };
    uint64_t block = (uint64_t)start / UB_BLOCK_BYTES, last = (uint64_t)(end - 1) / UB_BLOCK_BYTES;
    if (last - block >= FEW_BLOCKS || last >= (uint64_t)shadow->kept_blocks)
        return false;
    if (block == last && shadow->blocks[block] == MIXED_BLOCK) {
        while (start < end && shadow->bytes[start] == NO_GARBAGE)
            start++;
        return start == end;
    }
    while (block < last && shadow->blocks[block] == NO_GARBAGE)
        block++;
    return shadow->blocks[block] == NO_GARBAGE;
}

/* The first byte whose mark is not `mark`; or `end`. */
int64_t shadow_find_other(Shadow *shadow, int64_t start, int64_t end, Garbage mark);

void shadow_fill(Shadow *shadow, int64_t start, int64_t end, Garbage mark);
void shadow_get(Shadow *shadow, int64_t start, int64_t end, Garbage *marks);

/* Where the stretch of equal marks ends that starts at marks[0]. */
static inline int64_t marks_alike(const Garbage *marks, int64_t count) {
    int64_t length = 1;
    while (length + 4 <= count &&
           memcmp(marks + length, marks + length - 1, 4 * sizeof *marks) == 0)
        length += 4;
    while (length < count && marks[length] == marks[0])
        length++;
    return length;
}
