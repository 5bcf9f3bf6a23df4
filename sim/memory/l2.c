#include "sim/memory/l2.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/hash.h"
#include "sim/base/host_cache.h"
#include "sim/base/pages.h"
#include "sim/memory/bandwidth.h"

enum { LEAST_WAYS = 16, DIRTY_SHIFT = 4, NUMBER_SHIFT = 8, ALL_SECTORS = 0xF };
enum { PAGE_LINE_BITS = 7, TURNS = 4096 };

static size_t tag_bytes(const L2 *l2) {
    return ((size_t)l2->ways << l2->set_bits) * sizeof *l2->lines;
}

static void divide(L2 *l2, const Chip *chip) {
    int64_t lines = aiv_max(chip->l2_bytes / L2_LINE_BYTES, LEAST_WAYS);
    l2->set_bits = 63 - __builtin_clzll((uint64_t)(lines / LEAST_WAYS));
    l2->ways = (int)(lines >> l2->set_bits);
}

size_t l2_tag_bytes(const Chip *chip) {
    L2 l2;
    divide(&l2, chip);
    return tag_bytes(&l2);
}

bool l2_init(L2 *l2, const Chip *chip) {
    divide(l2, chip);
    l2->absent = !chip_has(chip, CHIP_INDEX_l2_bytes);
    l2->fill_sectors = chip->l2_fills_lines ? ALL_SECTORS : 0;
    l2->turn_ticks = chip_cycles(chip, chip->same_line_ns * TICKS_A_CYCLE);
    l2->bypass_turn_ticks = chip_cycles(chip, chip->same_line_bypass_ns * TICKS_A_CYCLE);
    l2->lines = pages_new(tag_bytes(l2), true);
    l2->turns = calloc(TURNS, sizeof *l2->turns);
    return l2->lines && l2->turns;
}

void l2_free(L2 *l2) {
    pages_free(l2->lines, tag_bytes(l2));
    free(l2->turns);
}

static int64_t sector_bytes(unsigned sectors) {
    static const int8_t counts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return counts[sectors & ALL_SECTORS] * L2_SECTOR_BYTES;
}

/* Each page of 64 KiB lands at a place of its own, as physical pages do. So strides of a power of
 * two do not meet in one set, and some sets overflow before L2 is full. */
static uint64_t scatter(uint64_t line) {
    return line + hash_mix(line >> PAGE_LINE_BITS);
}

static uint64_t *set_at(const L2 *l2, uint64_t place) {
    return l2->lines + (place & ((UINT64_C(1) << l2->set_bits) - 1)) * (uint64_t)l2->ways;
}

/* Returns whether the request went past L2 to HBM. */
static bool look_up(const L2 *l2, uint64_t *set, Traffic *traffic, uint64_t line,
                    unsigned sectors) {
    uint64_t number = line + 1; /* 0 is empty */
    int way = 0;
    while (way < l2->ways - 1 && set[way] && set[way] >> NUMBER_SHIFT != number)
        way++;
    bool present = set[way] >> NUMBER_SHIFT == number;
    uint64_t entry = present ? set[way] : number << NUMBER_SHIFT;

    traffic->sector_bytes += sector_bytes(sectors);
    if (!present && (traffic->bypass_l2 || l2->absent)) {
        *(traffic->write ? &traffic->hbm_write_bytes : &traffic->hbm_read_bytes) +=
            sector_bytes(sectors);
        return true;
    }
    if (!traffic->write && sectors & ~(unsigned)entry) {
        sectors |= l2->fill_sectors;
        traffic->hbm_read_bytes += sector_bytes(sectors & ~(unsigned)entry);
    }
    if (!present)
        traffic->hbm_write_bytes += sector_bytes((unsigned)set[way] >> DIRTY_SHIFT);
    if (way > 0)
        memmove(set + 1, set, (size_t)way * sizeof *set);
    set[0] = entry | sectors | (traffic->write ? sectors << DIRTY_SHIFT : 0);
    return false;
}

static void await_fill(const L2 *l2, Traffic *traffic, int64_t tick, int64_t fill) {
    int64_t cycle = l2->fill_cycles[fill % L2_FILLS];
    if (fill && !traffic->write && l2->fills - fill < L2_FILLS && cycle * TICKS_A_CYCLE > tick) {
        traffic->early_hits++;
        traffic->arrival_cycle = aiv_max(traffic->arrival_cycle, cycle);
    }
}

static void access_line(L2 *l2, Traffic *traffic, int64_t tick, uint64_t line, uint64_t place,
                        unsigned sectors) {
    int64_t hbm_read_bytes = traffic->hbm_read_bytes, fill = 0;
    bool bypassed = look_up(l2, set_at(l2, place), traffic, line, sectors);
    LineTurn *turn = &l2->turns[place % TURNS];
    if (turn->line == line) {
        await_fill(l2, traffic, tick, fill = turn->fill);
        traffic->turn_ticks = aiv_max(traffic->turn_ticks, turn->free_tick - tick);
        tick = aiv_max(tick, turn->free_tick);
    }
    if (!bypassed && traffic->hbm_read_bytes > hbm_read_bytes) {
        if (!traffic->fill) {
            traffic->fill = ++l2->fills;
            l2_expect(l2, traffic, 0);
        }
        fill = traffic->fill;
    }
    *turn = (LineTurn){line, tick + (bypassed ? l2->bypass_turn_ticks : l2->turn_ticks), fill};
}

void l2_access(L2 *l2, Traffic *traffic, int64_t tick, int64_t address, int64_t bytes) {
    enum { SECTORS = L2_LINE_BYTES / L2_SECTOR_BYTES };
    uint64_t first = (uint64_t)address / L2_SECTOR_BYTES;
    uint64_t last = (uint64_t)(address + bytes - 1) / L2_SECTOR_BYTES;
    uint64_t count = last / SECTORS - first / SECTORS + 1;
    traffic->requests += (int64_t)count;
    for (uint64_t line = first / SECTORS; line <= last / SECTORS; line++) {
        unsigned sectors = ALL_SECTORS;
        if (line == first / SECTORS)
            sectors &= ALL_SECTORS << first % SECTORS;
        if (line == last / SECTORS)
            sectors &= ALL_SECTORS >> (SECTORS - 1 - last % SECTORS);
        uint64_t place = scatter(line);
        /* The lines that follow are most often the next to be asked for. */
        host_prefetch(set_at(l2, place + count), LEAST_WAYS * sizeof *l2->lines);
        host_prefetch(&l2->turns[(place + count) % TURNS], 1);
        access_line(l2, traffic, tick, line, place, sectors);
    }
}

void l2_warm(L2 *l2, int64_t address, int64_t bytes) {
    l2_access(l2, &(Traffic){0}, 0, address, bytes);
    memset(l2->turns, 0, TURNS * sizeof *l2->turns);
}
