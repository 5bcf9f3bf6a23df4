#include "sim/check/race.h"

#include <string.h>

#include "sim/core/machine.h"

/* A page bounds the length of the arrays that an access has to search and shift. */
enum { UB_PAGE_BITS = 15, GM_PAGE_BITS = 18, TENSOR_KEY_SHIFT = 48 };

/* Where so many cores interleave so many pieces, as in a transpose, searching each core's column is
 * slow. Such a page notes which bytes are touched, so that a first touch needs no search. */
enum { CROWDED_COLUMNS = 16, CROWDED_RUNS = 16, GM_PAGE_BYTES = 1 << GM_PAGE_BITS };

/* A run's tag is its opcode, above a bit that says whether the write changed anything. */
enum { TAG_CHANGED = 1, TAG_OPCODE_SHIFT = 1 };

static bool conflict(TouchKind a, TouchKind b) {
    if (a == TOUCH_WRITE || b == TOUCH_WRITE)
        return true;
    return (a == TOUCH_ATOMIC) != (b == TOUCH_ATOMIC);
}

static bool memory_holds(const Exec *exec, const Touch *touch, int64_t start, int64_t end) {
    const uint8_t *data = touch->data + (start - touch->start);
    if (touch->tensor == IN_UB)
        return memcmp(exec->ub + start, data, (size_t)(end - start)) == 0;
    return gm_equals(&exec_machine(exec)->gm->tensors[touch->tensor], start, end - start, data);
}

/* This block's accesses in the column that are stamped below the result come before this one. */
static int64_t ordered_below(const Exec *exec, const Column *column) {
    if (column->core != exec->core->index)
        return 0;
    bool in_order =
        exec->pipe == AIV_S || (exec->pipe == AIV_V && exec->chip->arch == AIV_ARCH_950);
    if (column->pipe == exec->pipe && in_order)
        return INT64_MAX;
    const int64_t *done_below = exec->core->pipes[exec->pipe].clock.done_below;
    if (column->pipe == AIV_S && column->kind == TOUCH_READ)
        return aiv_max(done_below[AIV_S], done_below[SCALAR_LOADS]);
    return done_below[column->pipe];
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

static void check_column(Exec *exec, const Touch *touch, const Column *column, int64_t start,
                         int64_t end) {
    int32_t block = exec->core->block.block;
    /* UB passes from block to block only once the core has drained. */
    bool one_block = touch->tensor == IN_UB || column->first_block == block;
    int64_t least = ordered_below(exec, column);
    const RunMap *runs = &column->runs;
    if ((one_block && column->latest < least) || runs->count == 0 || runs->items[0].start >= end ||
        runs->items[runs->count - 1].end <= start)
        return;
    int64_t own = column->core == exec->core->index ? exec->number : NO_INSTRUCTION;
    for (size_t i = runs_find(runs, start); i < runs->count && runs->items[i].start < end; i++) {
        const Run *run = &runs->items[i];
        int64_t from = aiv_max(start, run->start), to = aiv_min(end, run->end);
        if (!unordered_part(run, one_block || run->owner == block ? least : 0, own, &from, &to))
            continue;
        bool harmless = !exec->values || (touch->data ? memory_holds(exec, touch, from, to)
                                                      : !(run->tag & TAG_CHANGED));
        race_report(exec, touch,
                    &(Rival){column, run, run->tag >> TAG_OPCODE_SHIFT, from, harmless});
    }
}

static bool check_page(Exec *exec, const Touch *touch, LedgerPage *page, const Run *run) {
    bool may_meet = !page->touched || ledger_mark(page, GM_PAGE_BYTES, run);
    Column *own = NULL;
    for (size_t i = 0; i < page->columns.count; i++) {
        Column *column = &page->columns.items[i];
        if (may_meet && conflict(touch->kind, column->kind))
            check_column(exec, touch, column, run->start, run->end);
        if (column->kind == touch->kind && column->pipe == exec->pipe &&
            column->core == exec->core->index)
            own = column;
    }
    if (!own) {
        if (!ARRAY_PUSH(&page->columns,
                        (Column){exec->core->index, exec->pipe, touch->kind, run->owner}))
            return false;
        own = &page->columns.items[page->columns.count - 1];
    }
    own->latest = exec->number;
    if (!runs_put(&own->runs, run))
        return false;
    bool crowded = page->columns.count >= CROWDED_COLUMNS && own->runs.count >= CROWDED_RUNS;
    return !crowded || page->touched || touch->tensor == IN_UB ||
           ledger_start_marking(page, GM_PAGE_BYTES);
}

void race_check(Exec *exec, const Touch *touch) {
    bool in_ub = touch->tensor == IN_UB;
    Ledger *ledger = in_ub ? &exec->core->ub.ledger : &exec_machine(exec)->gm_ledger;
    int bits = in_ub ? UB_PAGE_BITS : GM_PAGE_BITS;
    int64_t start = aiv_max(touch->start, 0), end = touch->start + touch->bytes;
    if (!in_ub)
        end = aiv_min(end, exec->launch->tensors[touch->tensor].bytes);
    bool changes = touch->data && start < end && !memory_holds(exec, touch, start, end);

    while (start < end) {
        int64_t page_number = start >> bits, stop = aiv_min(end, (page_number + 1) << bits);
        Run run = run_of(start, stop - start, exec->number);
        run.site = exec->site;
        run.owner = exec->core->block.block;
        run.tag =
            (uint32_t)exec->instruction->opcode << TAG_OPCODE_SHIFT | (changes ? TAG_CHANGED : 0);
        LedgerPage *page = ledger_page(ledger, (uint64_t)(touch->tensor + 2) << TENSOR_KEY_SHIFT |
                                                   (uint64_t)page_number);
        if (!page || !check_page(exec, touch, page, &run)) {
            exec_out_of_memory(exec);
            return;
        }
        start = stop;
    }
}
