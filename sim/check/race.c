#include "sim/check/race.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/bitmap.h"
#include "sim/check/attempt.h"
#include "sim/launch/records.h"

/* A page bounds the number of columns that an access has to look through. */
enum { UB_PAGE_BITS = 15, GM_PAGE_BITS = 18 };

/* Where so many cores interleave so many pieces, as in a transpose, searching each core's column is
 * slow. Such a page notes which bytes are touched, so that a first touch needs no search. */
enum { CROWDED_COLUMNS = 16, CROWDED_RUNS = 16, GM_PAGE_BYTES = 1 << GM_PAGE_BITS };

/* A page that has this many runs keeps further tiny ones in a Scatter. */
enum { TINY_BYTES = 16, SCATTERED_RUNS = 1024 };

/* For each kind of touch, a bit for each kind that it conflicts with. */
#define WITH(kind) (1U << TOUCH_##kind)
static const uint8_t conflicts[] = {
    [TOUCH_READ] = WITH(WRITE) | WITH(ATOMIC),
    [TOUCH_WRITE] = WITH(READ) | WITH(WRITE) | WITH(ATOMIC) | WITH(LINE),
    [TOUCH_ATOMIC] = WITH(READ) | WITH(WRITE) | WITH(LINE),
    [TOUCH_LINE] = WITH(WRITE) | WITH(ATOMIC),
};
#undef WITH

static bool gm_holds(const Exec *exec, int32_t tensor, int64_t offset, int64_t bytes,
                     const uint8_t *data) {
    uint8_t piece[256];
    for (int64_t at = 0; at < bytes; at += sizeof piece) {
        int64_t length = aiv_min(bytes - at, sizeof piece);
        gm_peek(exec, tensor, offset + at, length, piece);
        if (memcmp(piece, data + at, (size_t)length) != 0)
            return false;
    }
    return true;
}

bool touch_changes_nothing(const Exec *exec, const Touch *touch, int64_t start, int64_t end) {
    const uint8_t *data = touch->data + (start - touch->start);
    if (touch->tensor == IN_UB)
        return memcmp(exec->ub + start, data, (size_t)(end - start)) == 0;
    return gm_holds(exec, touch->tensor, start, end - start, data);
}

/* A column's accesses that are stamped below these come before the present one. */
typedef struct Ordered {
    int64_t own_block, other_blocks;
} Ordered;

static int64_t done_below(const int64_t *lanes, Toucher by) {
    bool scalar_load = by.pipe == AIV_S && by.kind == TOUCH_READ;
    return aiv_max(lanes[by.pipe], scalar_load ? lanes[SCALAR_LOADS] : 0);
}

static Ordered ordered_below(const Exec *exec, Toucher by) {
    int64_t heard = exec->clock->heard ? done_below(hearsay_about(exec, by.core), by) : 0;
    if (by.core != exec->core_index)
        return (Ordered){heard, heard};
    if (by.pipe == exec->pipe && exec->in_order)
        return (Ordered){INT64_MAX, heard};
    return (Ordered){aiv_max(heard, done_below(exec->clock->done_below, by)), heard};
}

/* Narrows [*start, *end) to the bytes of a run whose stamps are from `least` up, but not `own`. */
static bool unordered_part(const Run *run, int64_t least, int64_t own, int64_t *start,
                           int64_t *end) {
    if (run->step == 0)
        return run->stamp >= least && run->stamp != own;
    if (run_stamp_at(run, *end - 1) < least)
        return false;
    if (least > run->stamp)
        *start = aiv_max(*start, run->origin + aiv_ceil_div(least - run->stamp, run->step) *
                                                   run->piece_bytes);
    if (run_stamp_at(run, *end - 1) == own) /* which is the newest that there is */
        *end = run->origin + (own - run->stamp) / run->step * run->piece_bytes;
    return *start < *end;
}

/* The part of a touch that lies in one page. */
typedef struct Probe {
    const Touch *touch;
    bool changes; /* it writes, and not only what is there already */
    Run run;
} Probe;

static bool is_harmless(const Exec *exec, const Probe *probe, const Column *rival, int64_t start,
                        int64_t end) {
    if (probe->touch->echoes && rival->by.pipe == AIV_S)
        return true;
    if (!probe->touch->data)
        return !rival->by.changes;
    return !probe->changes || touch_changes_nothing(exec, probe->touch, start, end);
}

/* UB passes from block to block only once the core has drained, so there all count as one. */
static bool has_one_block(const Probe *probe, const Column *column) {
    return probe->touch->tensor == IN_UB || column->first_block == probe->run.owner;
}

static void check_run(Exec *exec, const Probe *probe, const Column *column, const Run *run,
                      Ordered ordered) {
    int64_t own = column->by.core == exec->core_index ? exec->number : NO_INSTRUCTION;
    int64_t from = aiv_max(probe->run.start, run->start), to = aiv_min(probe->run.end, run->end);
    bool same_block = probe->touch->tensor == IN_UB || run->owner == probe->run.owner;
    if (!unordered_part(run, same_block ? ordered.own_block : ordered.other_blocks, own, &from,
                        &to))
        return;
    Rival rival = {column, run, from, is_harmless(exec, probe, column, from, to)};
    if (!same_block)
        polling_saw_race(exec, probe->touch, &rival);
    race_report(exec, probe->touch, &rival);
}

static void check_column(Exec *exec, const Probe *probe, const Column *column) {
    Ordered ordered = ordered_below(exec, column->by);
    int64_t least = has_one_block(probe, column) ? ordered.own_block : ordered.other_blocks;
    if (column->latest < least)
        return;
    int64_t start = probe->run.start;
    for (const Run *run; (run = runs_find(&column->runs, start, probe->run.end)); start = run->end)
        if (run->step || run->stamp >= least)
            check_run(exec, probe, column, run, ordered);
}

static void check_scatter(Exec *exec, const Probe *probe, const LedgerPage *page,
                          const Scatter *scatter) {
    Run run = {.end = probe->run.start};
    uint32_t index;
    while (scatter_find(scatter, GM_PAGE_BYTES, run.end, probe->run.end, &run, &index)) {
        const Column *column = &page->columns.items[index];
        if (conflicts[probe->touch->kind] >> column->by.kind & 1)
            check_run(exec, probe, column, &run, ordered_below(exec, column->by));
    }
}

static void check_rivals(Exec *exec, const Probe *probe, const LedgerPage *page) {
    unsigned rivals = conflicts[probe->touch->kind];
    int64_t start = probe->run.start, end = probe->run.end;
    for (size_t i = 0; i < page->columns.count; i++) {
        const Column *column = &page->columns.items[i];
        if (rivals >> column->by.kind & 1 && start < column->end && column->start < end)
            check_column(exec, probe, column);
    }
    for (int kind = probe->touch->kind == TOUCH_READ; page->scatters && kind < 2; kind++)
        check_scatter(exec, probe, page, &page->scatters[kind]);
}

/* Puts a run only where no other block has one. */
static bool put_around_other_blocks(RunMap *runs, Run run) {
    int64_t at = run.start;
    for (const Run *other; (other = runs_find(runs, at, run.end));) {
        at = other->end;
        if (other->owner == run.owner)
            continue;
        Run before = run;
        before.end = other->start;
        run.start = at;
        if (before.start < before.end && !runs_put(runs, &before))
            return false;
    }
    return run.start >= run.end || runs_put(runs, &run);
}

/* NULL without memory. */
static Column *own_column(const Exec *exec, const Probe *probe, LedgerPage *page) {
    Toucher toucher = {exec->core_index, exec->pipe, probe->touch->kind, probe->changes};
    uint32_t index = page->latest_column;
    if (index < page->columns.count &&
        memcmp(&page->columns.items[index].by, &toucher, sizeof toucher) == 0)
        return &page->columns.items[index];
    for (index = 0; index < page->columns.count; index++)
        if (memcmp(&page->columns.items[index].by, &toucher, sizeof toucher) == 0)
            break;
    if (index == page->columns.count &&
        !ARRAY_PUSH(&page->columns, (Column){toucher, probe->run.owner, .start = INT64_MAX}))
        return NULL;
    page->latest_column = index;
    return &page->columns.items[index];
}

/* Gives a page of GM the aids that its use calls for. */
static bool adapt_page(LedgerPage *page, const Column *own, bool tiny) {
    bool scattered = tiny && !page->scatters && ++page->tiny_count % SCATTERED_RUNS == 0 &&
                     ledger_run_count(page) >= SCATTERED_RUNS;
    bool crowded =
        page->columns.count >= CROWDED_COLUMNS && own->runs.items[0].count >= CROWDED_RUNS;
    if ((scattered || crowded) && !page->touched && !ledger_start_marking(page, GM_PAGE_BYTES))
        return false;
    return !scattered || (page->scatters = calloc(2, sizeof *page->scatters));
}

static bool check_page(Exec *exec, const Probe *probe, LedgerPage *page) {
    const Run *run = &probe->run;
    if (!page->touched || ledger_mark(page, GM_PAGE_BYTES, run))
        check_rivals(exec, probe, page);
    Column *own = own_column(exec, probe, page);
    if (!own)
        return false;
    bool tiny = run->end - run->start <= TINY_BYTES;
    if (tiny && page->scatters &&
        scatter_put(&page->scatters[probe->touch->kind != TOUCH_READ], GM_PAGE_BYTES, run,
                    page->latest_column, &own->latest_scattered))
        return true;
    own->start = aiv_min(own->start, run->start);
    own->end = aiv_max(own->end, run->end);
    own->latest = exec->number;
    if (!(has_one_block(probe, own) ? runs_put(&own->runs, run)
                                    : put_around_other_blocks(&own->runs, *run)))
        return false;
    return probe->touch->tensor == IN_UB || adapt_page(page, own, tiny);
}

/* Checks the bytes of a touch from `start` up to `end`. */
static void check_part(Exec *exec, const Touch *touch, int64_t start, int64_t end) {
    bool in_ub = touch->tensor == IN_UB;
    Ledger *ledger =
        in_ub ? &exec->attempt->cores[exec->core_index].ub_ledger : &exec->attempt->gm_ledger;
    int bits = in_ub ? UB_PAGE_BITS : GM_PAGE_BITS;
    bool changes = touch->data && start < end && !touch_changes_nothing(exec, touch, start, end);
    while (start < end) {
        int64_t page_number = start >> bits, stop = aiv_min(end, (page_number + 1) << bits);
        Probe probe = {touch, changes, run_of(start, stop - start, exec->number)};
        probe.run.site = exec->site;
        probe.run.owner = exec->block;
        probe.run.tag = exec->instruction->opcode;
        LedgerPage *page = ledger_page(ledger, touch->tensor, page_number);
        if (!page || !check_page(exec, &probe, page)) {
            exec_out_of_memory(exec);
            return;
        }
        start = stop;
    }
}

void race_check(Exec *exec, const Touch *touch) {
    if (exec->self_ordered)
        return;
    int64_t start = aiv_max(touch->start, 0), end = touch->start + touch->bytes;
    if (touch->tensor != IN_UB)
        end = aiv_min(end, exec->launch->tensors[touch->tensor].bytes);
    if (touch->tensor != IN_UB && polling_pass_order(exec, touch))
        for (const GmRange *words;
             start < end && (words = polling_first_words(exec, touch->tensor, start, end));
             start = words->end)
            check_part(exec, touch, start, words->start);
    check_part(exec, touch, start, end);
}

/* Another block's run may stand where this instruction's would. */
static bool may_be_own(const Exec *exec, const Run *run, int64_t end) {
    return run->owner != exec->block ||
           run_stamp_at(run, aiv_min(end, run->end) - 1) == exec->number;
}

static bool page_may_have(const Exec *exec, const LedgerPage *page, int64_t start, int64_t end) {
    int64_t first = start % GM_PAGE_BYTES, past = first + end - start;
    if (page->touched && bitmap_find(page->touched, first, past, true) == past)
        return false;
    for (size_t i = 0; i < page->columns.count; i++) {
        const Column *column = &page->columns.items[i];
        if (column->by.core != exec->core_index || column->latest != exec->number)
            continue;
        int64_t at = start;
        for (const Run *run; (run = runs_find(&column->runs, at, end)); at = run->end)
            if (may_be_own(exec, run, end))
                return true;
    }
    for (int kind = 0; page->scatters && kind < 2; kind++) {
        Run run = {.end = start};
        uint32_t column;
        while (scatter_find(&page->scatters[kind], GM_PAGE_BYTES, run.end, end, &run, &column))
            if (run.owner == exec->block && run.stamp == exec->number)
                return true;
    }
    return false;
}

bool race_may_have_touched(const Exec *exec, const Touch *touch) {
    int64_t start = aiv_max(touch->start, 0), end = touch->start + touch->bytes;
    for (int64_t stop; start < end; start = stop) {
        stop = aiv_min(end, (start / GM_PAGE_BYTES + 1) * GM_PAGE_BYTES);
        const LedgerPage *page =
            ledger_page(&exec->attempt->gm_ledger, touch->tensor, start >> GM_PAGE_BITS);
        if (!page || page_may_have(exec, page, start, stop))
            return true;
    }
    return false;
}
