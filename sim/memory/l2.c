#include "sim/memory/l2.h"

#include <string.h>

#include "sim/base/hash.h"
#include "sim/base/pages.h"

enum { LEAST_WAYS = 16, DIRTY_SHIFT = 4, NUMBER_SHIFT = 8, ALL_SECTORS = 0xF };

static size_t tag_bytes(const L2 *l2) {
    return ((size_t)l2->ways << l2->set_bits) * sizeof *l2->lines;
}

bool l2_init(L2 *l2, int64_t capacity_bytes) {
    int64_t lines = capacity_bytes / L2_LINE_BYTES;
    l2->set_bits = 63 - __builtin_clzll((uint64_t)(lines / LEAST_WAYS));
    l2->ways = (int)(lines >> l2->set_bits);
    l2->lines = pages_new(tag_bytes(l2), true);
    return l2->lines != NULL;
}

void l2_free(L2 *l2) {
    pages_free(l2->lines, tag_bytes(l2));
}

static int64_t sector_bytes(unsigned sectors) {
    static const int8_t counts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return counts[sectors & ALL_SECTORS] * L2_SECTOR_BYTES;
}

static void access_line(L2 *l2, Traffic *traffic, uint64_t line, unsigned sectors, int64_t weight) {
    /* The high bits shift the sets, so that strides of a power of two do not all meet in one. */
    uint64_t index = (line + hash_mix(line >> l2->set_bits)) & ((UINT64_C(1) << l2->set_bits) - 1);
    uint64_t *set = l2->lines + index * (uint64_t)l2->ways, number = line + 1; /* 0 is empty */
    int way = 0;
    while (way < l2->ways - 1 && set[way] && set[way] >> NUMBER_SHIFT != number)
        way++;
    bool present = set[way] >> NUMBER_SHIFT == number;
    uint64_t entry = present ? set[way] : number << NUMBER_SHIFT;

    traffic->sector_bytes += weight * sector_bytes(sectors);
    if (!traffic->write)
        traffic->hbm_read_bytes += weight * sector_bytes(sectors & ~(unsigned)entry);
    if (!present && traffic->bypass_l2) {
        traffic->hbm_write_bytes += traffic->write ? weight * sector_bytes(sectors) : 0;
        return;
    }
    if (!present)
        traffic->hbm_write_bytes += weight * sector_bytes((unsigned)set[way] >> DIRTY_SHIFT);
    if (way > 0)
        memmove(set + 1, set, (size_t)way * sizeof *set);
    set[0] = entry | sectors | (traffic->write ? sectors << DIRTY_SHIFT : 0);
}

void l2_access(L2 *l2, Traffic *traffic, int64_t address, int64_t bytes, int64_t weight) {
    enum { SECTORS = L2_LINE_BYTES / L2_SECTOR_BYTES };
    uint64_t first = (uint64_t)address / L2_SECTOR_BYTES;
    uint64_t last = (uint64_t)(address + bytes - 1) / L2_SECTOR_BYTES;
    for (uint64_t line = first / SECTORS; line <= last / SECTORS; line++) {
        unsigned sectors = ALL_SECTORS;
        if (line == first / SECTORS)
            sectors &= ALL_SECTORS << first % SECTORS;
        if (line == last / SECTORS)
            sectors &= ALL_SECTORS >> (SECTORS - 1 - last % SECTORS);
        access_line(l2, traffic, line, sectors, weight);
    }
}
