#include "sim/check/race.h"

#include <string.h>

#include "sim/check/clock.h"
#include "sim/launch/records.h"

/* A page bounds the number of columns that an access has to look through. */
enum { UB_PAGE_BITS = 15, GM_PAGE_BITS = 18 };

/* Where so many cores interleave so many pieces, as in a transpose, searching each core's column is
 * slow. Such a page notes which bytes are touched, so that a first touch needs no search. */
enum { CROWDED_COLUMNS = 16, CROWDED_RUNS = 16, GM_PAGE_BYTES = 1 << GM_PAGE_BITS };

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

/* This block's accesses in the column that are stamped below the result come before this one. */
static int64_t ordered_below(const Exec *exec, const Column *column) {
    if (column->by.core != exec->core_index)
        return 0;
    if (column->by.pipe == exec->pipe && exec->in_order)
        return INT64_MAX;
    const int64_t *done_below = exec->clock->done_below;
    if (column->by.pipe == AIV_S && column->by.kind == TOUCH_READ)
        return aiv_max(done_below[AIV_S], done_below[SCALAR_LOADS]);
    return done_below[column->by.pipe];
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
    if (!probe->touch->data)
        return !rival->by.changes;
    return !probe->changes || touch_changes_nothing(exec, probe->touch, start, end);
}

/* UB passes from block to block only once the core has drained, so there all count as one. */
static bool has_one_block(const Probe *probe, const Column *column) {
    return probe->touch->tensor == IN_UB || column->first_block == probe->run.owner;
}

static void check_column(Exec *exec, const Probe *probe, const Column *column) {
    bool one_block = has_one_block(probe, column);
    int64_t least = ordered_below(exec, column);
    if (one_block && column->latest < least)
        return;
    int64_t own = column->by.core == exec->core_index ? exec->number : NO_INSTRUCTION;
    int64_t start = probe->run.start, end = probe->run.end;
    for (const Run *run; (run = runs_find(&column->runs, start, end)); start = run->end) {
        int64_t from = aiv_max(start, run->start), to = aiv_min(end, run->end);
        bool same_block = one_block || run->owner == probe->run.owner;
        if (unordered_part(run, same_block ? least : 0, own, &from, &to))
            race_report(exec, probe->touch,
                        &(Rival){column, run, from, is_harmless(exec, probe, column, from, to)});
    }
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

static bool check_page(Exec *exec, const Probe *probe, LedgerPage *page) {
    Toucher toucher = {exec->core_index, exec->pipe, probe->touch->kind, probe->changes};
    bool may_meet = !page->touched || ledger_mark(page, GM_PAGE_BYTES, &probe->run);
    unsigned rivals = may_meet ? conflicts[toucher.kind] : 0;
    int64_t start = probe->run.start, end = probe->run.end;
    Column *own = NULL;
    for (size_t i = 0, count = page->columns.count; i < count; i++) {
        Column *column = &page->columns.items[i];
        if (rivals >> column->by.kind & 1 && start < column->end && column->start < end)
            check_column(exec, probe, column);
        if (memcmp(&column->by, &toucher, sizeof toucher) == 0)
            own = column;
    }
    if (!own) {
        if (!ARRAY_PUSH(&page->columns, (Column){toucher, probe->run.owner, start, end}))
            return false;
        own = &page->columns.items[page->columns.count - 1];
    }
    own->start = aiv_min(own->start, start);
    own->end = aiv_max(own->end, end);
    own->latest = exec->number;
    if (!(has_one_block(probe, own) ? runs_put(&own->runs, &probe->run)
                                    : put_around_other_blocks(&own->runs, probe->run)))
        return false;
    bool crowded =
        page->columns.count >= CROWDED_COLUMNS && own->runs.items[0].count >= CROWDED_RUNS;
    return !crowded || page->touched || probe->touch->tensor == IN_UB ||
           ledger_start_marking(page, GM_PAGE_BYTES);
}

void race_check(Exec *exec, Ledger *ledger, const Touch *touch) {
    bool in_ub = touch->tensor == IN_UB;
    int bits = in_ub ? UB_PAGE_BITS : GM_PAGE_BITS;
    int64_t start = aiv_max(touch->start, 0), end = touch->start + touch->bytes;
    if (!in_ub)
        end = aiv_min(end, exec->launch->tensors[touch->tensor].bytes);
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
