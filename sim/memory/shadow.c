#include "sim/memory/shadow.h"

#include <string.h>

enum { BLOCK = UB_BLOCK_BYTES };

void shadow_reset(Shadow *shadow, Garbage mark) {
    shadow->kept_blocks = 0;
    shadow->rest = mark;
}

static void fill(Garbage *marks, int64_t count, Garbage mark) {
    if (mark == NO_GARBAGE)
        memset(marks, 0, (size_t)count * sizeof *marks);
    else
        for (int64_t i = 0; i < count; i++)
            marks[i] = mark;
}

static void keep_below(Shadow *shadow, int64_t end) {
    int64_t wanted = (end + BLOCK - 1) / BLOCK;
    if (wanted <= shadow->kept_blocks)
        return;
    fill(shadow->blocks + shadow->kept_blocks, wanted - shadow->kept_blocks, shadow->rest);
    shadow->kept_blocks = wanted;
}

static bool all_are(const Garbage *marks, int64_t count, Garbage mark) {
    return marks[0] == mark &&
           (count == 1 || memcmp(marks, marks + 1, (size_t)(count - 1) * sizeof *marks) == 0);
}

int64_t shadow_find_other(Shadow *shadow, int64_t start, int64_t end, Garbage mark) {
    keep_below(shadow, end);
    int64_t first = start / BLOCK, last = (end - 1) / BLOCK;
    if (all_are(shadow->blocks + first, last - first + 1, mark))
        return end;
    for (int64_t block = first; block <= last; block++) {
        if (shadow->blocks[block] == mark)
            continue;
        int64_t at = aiv_max(start, block * BLOCK), stop = aiv_min(end, (block + 1) * BLOCK);
        if (shadow->blocks[block] != MIXED_BLOCK || shadow->bytes[at] != mark)
            return at;
        at += marks_alike(shadow->bytes + at, stop - at);
        if (at < stop)
            return at;
    }
    return end;
}

static void fill_part_of_block(Shadow *shadow, int64_t start, int64_t end, Garbage mark) {
    Garbage *whole = &shadow->blocks[start / BLOCK], *bytes = shadow->bytes + start / BLOCK * BLOCK;
    if (*whole == mark)
        return;
    if (*whole != MIXED_BLOCK)
        fill(bytes, BLOCK, *whole);
    fill(shadow->bytes + start, end - start, mark);
    *whole = all_are(bytes, BLOCK, mark) ? mark : MIXED_BLOCK;
}

void shadow_fill(Shadow *shadow, int64_t start, int64_t end, Garbage mark) {
    keep_below(shadow, end);
    int64_t first = (start + BLOCK - 1) / BLOCK, past = end / BLOCK;
    if (start < first * BLOCK)
        fill_part_of_block(shadow, start, aiv_min(end, first * BLOCK), mark);
    if (first < past)
        fill(shadow->blocks + first, past - first, mark);
    if (first <= past && past * BLOCK < end)
        fill_part_of_block(shadow, past * BLOCK, end, mark);
}

void shadow_get(Shadow *shadow, int64_t start, int64_t end, Garbage *marks) {
    keep_below(shadow, end);
    for (int64_t at = start, stop; at < end; at = stop) {
        Garbage whole = shadow->blocks[at / BLOCK];
        stop = aiv_min(end, (at / BLOCK + 1) * BLOCK);
        if (whole == MIXED_BLOCK)
            memcpy(marks + (at - start), shadow->bytes + at, (size_t)(stop - at) * sizeof *marks);
        else
            fill(marks + (at - start), stop - at, whole);
    }
}
