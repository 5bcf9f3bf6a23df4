#include "sim/memory/l2.h"

#include <string.h>

#include "sim/base/hash.h"
#include "sim/memory/bandwidth.h"

enum { PAGE_LINE_BITS = 7, TURNS = 4096 };

static int64_t most_spans(const Launch *launch) {
    int64_t spans = launch->l2_contents ? (int64_t)launch->l2_contents->count : 0;
    for (int i = 0; i < launch->tensor_count; i++)
        spans += launch->tensors[i].bytes / (SPAN_SECTORS * L2_SECTOR_BYTES) + 2;
    return spans;
}

bool l2_init(L2 *l2, const Launch *launch, Arena *arena) {
    const Chip *chip = launch->chip;
    l2->absent = !chip_has(chip, CHIP_INDEX_l2_bytes);
    l2->fills_lines = chip->l2_fills_lines;
    l2->turn_ticks = chip_cycles(chip, chip->same_line_ns * TICKS_A_CYCLE);
    l2->bypass_turn_ticks = chip_cycles(chip, chip->same_line_bypass_ns * TICKS_A_CYCLE);
    l2->turns = ARENA_NEW(arena, LineTurn, TURNS);
    if (!l2->turns || !l2_tags_init(&l2->tags, chip, most_spans(launch), arena))
        return false;
    if (launch->l2_contents)
        l2_tags_restore(&l2->tags, launch->l2_contents);
    return true;
}

/* What became of the sectors that a request asked of one span. */
typedef struct Lookup {
    Sectors passed;  /* these went past L2, to HBM */
    Sectors fetched; /* these are on their way into it */
} Lookup;

static Lookup look_up(L2 *l2, Traffic *traffic, uint64_t span, Sectors asked) {
    bool passes = traffic->bypass_l2 || l2->absent;
    Sectors valid = passes || !traffic->write ? l2_tags_valid(&l2->tags, span) : 0;
    Lookup found = {passes ? asked & ~sectors_whole_lines(valid) : 0};
    Sectors kept = asked & ~found.passed, missed = traffic->write ? 0 : kept & ~valid;
    found.fetched = l2->fills_lines ? sectors_whole_lines(missed) & ~valid : missed;

    traffic->sector_bytes += sectors_count(asked) * L2_SECTOR_BYTES;
    *(traffic->write ? &traffic->hbm_write_bytes : &traffic->hbm_read_bytes) +=
        sectors_count(found.passed | found.fetched) * L2_SECTOR_BYTES;
    if (kept)
        traffic->hbm_write_bytes +=
            l2_tags_add(&l2->tags, (Span){span, kept | found.fetched, traffic->write ? kept : 0});
    if (found.fetched && !traffic->fill) {
        traffic->fill = ++l2->fills;
        l2_expect(l2, traffic, 0);
    }
    return found;
}

static void await_fill(const L2 *l2, Traffic *traffic, int64_t tick, int64_t fill) {
    int64_t cycle = l2->fill_cycles[fill % L2_FILLS];
    if (fill && !traffic->write && l2->fills - fill < L2_FILLS && cycle * TICKS_A_CYCLE > tick) {
        traffic->early_hits++;
        traffic->arrival_cycle = aiv_max(traffic->arrival_cycle, cycle);
    }
}

/* The lines lie in one span. Each page of 64 KiB has its turns at a place of its own, so that
 * strides of a power of two do not meet. */
static void take_turns(L2 *l2, Traffic *traffic, int64_t tick, uint64_t first, uint64_t last,
                       Lookup found) {
    uint64_t shift = hash_mix(first >> PAGE_LINE_BITS);
    for (uint64_t line = first; line <= last; line++) {
        Sectors own = (Sectors)0xF << line * LINE_SECTORS % SPAN_SECTORS;
        LineTurn *turn = &l2->turns[(line + shift) % TURNS];
        int64_t start_tick = tick, fill = 0;
        if (turn->line == line) {
            await_fill(l2, traffic, tick, fill = turn->fill);
            traffic->turn_ticks = aiv_max(traffic->turn_ticks, turn->free_tick - tick);
            start_tick = aiv_max(tick, turn->free_tick);
        }
        *turn = (LineTurn){
            line, start_tick + (found.passed & own ? l2->bypass_turn_ticks : l2->turn_ticks),
            found.fetched & own ? traffic->fill : fill};
    }
}

void l2_access(L2 *l2, Traffic *traffic, int64_t tick, int64_t address, int64_t bytes) {
    uint64_t first = (uint64_t)address / L2_SECTOR_BYTES;
    uint64_t end = (uint64_t)(address + bytes - 1) / L2_SECTOR_BYTES;
    traffic->requests += (int64_t)(end / LINE_SECTORS - first / LINE_SECTORS + 1);
    for (uint64_t last; first <= end; first = last + 1) {
        last = (first | (SPAN_SECTORS - 1)) < end ? first | (SPAN_SECTORS - 1) : end;
        Sectors asked = UINT64_MAX >> (SPAN_SECTORS - 1 - (last - first)) << first % SPAN_SECTORS;
        Lookup found = look_up(l2, traffic, first / SPAN_SECTORS, asked);
        take_turns(l2, traffic, tick, first / LINE_SECTORS, last / LINE_SECTORS, found);
    }
}

void l2_warm(L2 *l2, int64_t address, int64_t bytes) {
    l2_access(l2, &(Traffic){0}, 0, address, bytes);
    memset(l2->turns, 0, TURNS * sizeof *l2->turns);
}
