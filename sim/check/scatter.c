#include "sim/check/scatter.h"

#include <stdlib.h>

static bool is_of(const Scatter *scatter, uint16_t cell, uint32_t column, int32_t owner) {
    const ScatteredAccess *access = &scatter->accesses.items[cell - 1];
    return access->column == column && access->owner == owner;
}

static bool is_same(const ScatteredAccess *access, const Run *run) {
    return access->stamp == run->stamp && access->site == run->site && access->owner == run->owner;
}

bool scatter_put(Scatter *scatter, int64_t page_bytes, const Run *run, uint32_t column,
                 uint16_t *latest) {
    if (!scatter->cells && !(scatter->cells = calloc((size_t)page_bytes, sizeof *scatter->cells)))
        return false;
    uint16_t *cells = scatter->cells + (run->start & (page_bytes - 1));
    int64_t bytes = run->end - run->start;
    for (int64_t i = 0; i < bytes; i++)
        if (cells[i] && !is_of(scatter, cells[i], column, run->owner))
            return false;
    if (!*latest || !is_same(&scatter->accesses.items[*latest - 1], run)) {
        if (scatter->accesses.count == UINT16_MAX ||
            !ARRAY_PUSH(&scatter->accesses,
                        (ScatteredAccess){run->stamp, run->site, run->owner, run->tag, column}))
            return false;
        *latest = (uint16_t)scatter->accesses.count;
    }
    for (int64_t i = 0; i < bytes; i++)
        cells[i] = *latest;
    return true;
}

bool scatter_find(const Scatter *scatter, int64_t page_bytes, int64_t start, int64_t end, Run *run,
                  uint32_t *column) {
    if (!scatter->cells)
        return false;
    int64_t mask = page_bytes - 1;
    while (start < end && !scatter->cells[start & mask])
        start++;
    if (start == end)
        return false;
    uint16_t cell = scatter->cells[start & mask];
    int64_t past = start + 1;
    while (past < end && scatter->cells[past & mask] == cell)
        past++;
    const ScatteredAccess *access = &scatter->accesses.items[cell - 1];
    *run = run_of(start, past - start, access->stamp);
    run->site = access->site;
    run->owner = access->owner;
    run->tag = access->tag;
    *column = access->column;
    return true;
}

void scatter_free(Scatter *scatter) {
    free(scatter->cells);
    free(scatter->accesses.items);
}
