#include "sim/vf/thread_races.h"

#include <stdlib.h>

enum { PAGE_BITS = 12 };

/* Bounds the memory that a long call with scattered accesses can take. */
enum { MOST_ACCESSES = 1 << 20 };

/* A page's columns. The first three go by TouchKind, and hold the latest access of each byte. The
 * other two hold what another thread's read or atomic has pushed out of those. */
enum { DISPLACED_READS = TOUCH_ATOMIC + 1, DISPLACED_ATOMICS, COLUMN_COUNT };

static const TouchKind column_kinds[COLUMN_COUNT] = {TOUCH_READ, TOUCH_WRITE, TOUCH_ATOMIC,
                                                     TOUCH_READ, TOUCH_ATOMIC};

typedef struct Probe {
    ThreadRaces *races;
    Exec *exec;
    const Culprit *culprit;
    const Touch *touch;
    Run run; /* its owner is the statement, and its tag says whether a write changes anything */
} Probe;

/* The first byte from `start` up to `end` that the two runs give to different threads; or `end`. */
static int64_t find_disagreement(const Run *a, const Run *b, int64_t start, int64_t end) {
    bool in_step =
        a->step == b->step && (a->step == 0 || (a->piece_bytes == b->piece_bytes &&
                                                (a->origin - b->origin) % a->piece_bytes == 0));
    for (int64_t at = start; at < end; at++) {
        if (run_stamp_at(a, at) != run_stamp_at(b, at))
            return at;
        if (in_step)
            break;
    }
    return end;
}

static void report(const Probe *probe, const Run *rival, TouchKind rival_kind, int64_t start,
                   int64_t end) {
    Exec *exec = probe->exec;
    const Touch *touch = probe->touch;
    bool harmless = !exec->values ||
                    (touch->data ? touch_changes_nothing(exec, touch, start, end) : !rival->tag);
    Severity severity = harmless ? SEVERITY_WARNING : SEVERITY_ERROR;
    if (probe->races->reported[severity])
        return;
    probe->races->reported[severity] = true;

    Culprit culprit = *probe->culprit;
    culprit.lane = (int)run_stamp_at(&probe->run, start);
    bool in_gm = touch->tensor != IN_UB;
    exec_fault(exec,
               (FaultSpec){FAULT_RACE, severity, DEVICE_SILENT, true, in_gm, start, rival->site},
               "%s %s %s\nthread %d %s it in `%s`, and no barrier orders the two\n"
               "help: put %s() between them, give each thread its own bytes, or use %s%s",
               culprit_phrase(&culprit).text, touch_verb(touch->kind),
               touch_phrase(exec, touch, start).text, (int)run_stamp_at(rival, start),
               touch_verb(rival_kind), culprit.program->statements.items[rival->owner].text,
               exec->launch->from_source ? "asc_syncthreads" : "barrier",
               exec->launch->from_source ? "asc_atomic_add" : "atomic_add",
               race_harmless_note(exec, harmless));
}

/* The first byte that the two runs give to different warps; or `end`. */
static int64_t find_other_warp(const Run *a, const Run *b, int64_t start, int64_t end) {
    while (start < end &&
           run_stamp_at(a, start) / WARP_THREADS == run_stamp_at(b, start) / WARP_THREADS)
        start++;
    return start;
}

/* Goes through the accesses in a column that other threads made to the probe's bytes. */
static bool check_column(Probe *probe, Column *columns, int column) {
    const Run *run = &probe->run;
    const RunMap *map = &columns[column].runs;
    TouchKind kind = probe->touch->kind;
    bool conflicts = kind == TOUCH_WRITE || kind != column_kinds[column];
    if (map->count == 0 || (!conflicts && column != (int)kind))
        return true;
    int64_t at = run->start;
    for (const Run *found; (found = runs_find(map, at, run->end)); at = found->end) {
        Run rival = *found;
        if (column == (int)kind) /* writing a value again does not undo the first write's change */
            probe->run.tag |= rival.tag;
        rival.end = aiv_min(rival.end, run->end);
        rival.start = find_disagreement(run, &rival, aiv_max(rival.start, run->start), rival.end);
        if (conflicts && probe->races->warps_meet)
            rival.start = find_other_warp(run, &rival, rival.start, rival.end);
        if (rival.start == rival.end)
            continue;
        if (conflicts)
            report(probe, &rival, column_kinds[column], rival.start, rival.end);
        else if (!runs_put(&columns[kind == TOUCH_READ ? DISPLACED_READS : DISPLACED_ATOMICS].runs,
                           &rival))
            return false;
    }
    return true;
}

static bool check_page(Probe *probe) {
    LedgerPage *page =
        ledger_page(&probe->races->ledger, probe->touch->tensor, probe->run.start >> PAGE_BITS);
    if (!page)
        return false;
    while (page->columns.count < COLUMN_COUNT)
        if (!ARRAY_PUSH(&page->columns, (Column){0}))
            return false;
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (!check_column(probe, page->columns.items, column))
            return false;
    return runs_put(&page->columns.items[probe->touch->kind].runs, &probe->run);
}

static bool check_bytes(Probe *probe, int64_t start, int64_t end) {
    for (; start < end; start = probe->run.end) {
        probe->run.start = start;
        probe->run.end = aiv_min(end, ((start >> PAGE_BITS) + 1) << PAGE_BITS);
        if (!check_page(probe))
            return false;
    }
    return true;
}

static Comb *last_comb(const ThreadRaces *races) {
    return races->pending.count ? &races->pending.items[races->pending.count - 1] : NULL;
}

/* The latest access may not have reached the machine's own record yet. */
static bool may_meet_earlier(const Probe *probe) {
    const Touch *touch = probe->touch;
    const Comb *last = last_comb(probe->races);
    return (last && last->start + (last->count - 1) * last->stride == touch->start) ||
           race_may_have_touched(probe->exec, touch);
}

static bool postpone(const Probe *probe) {
    const Touch *touch = probe->touch;
    const Run *run = &probe->run;
    Comb *last = last_comb(probe->races);
    if (last && last->statement == run->owner && last->site == run->site &&
        last->tensor == touch->tensor && last->kind == touch->kind &&
        last->element_bytes == touch->bytes && last->changes == run->tag &&
        last->first_thread + last->count == run->stamp &&
        (last->count == 1 || touch->start == last->start + last->count * last->stride)) {
        last->stride = (touch->start - last->start) / last->count;
        last->count++;
        return true;
    }
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an array with a count has items
    return ARRAY_PUSH(&probe->races->pending, (Comb){touch->start, 0, run->site, touch->tensor,
                                                     run->owner, (uint16_t)run->stamp, 1,
                                                     touch->kind, (uint8_t)touch->bytes, run->tag});
}

/* They meet nothing, so this only records them. */
static bool enter_pending(Probe probe) {
    ThreadRaces *races = probe.races;
    for (size_t index = 0; index < races->pending.count; index++) {
        const Comb *comb = &races->pending.items[index];
        for (int i = 0; i < comb->count; i++) {
            Touch touch = {comb->kind, comb->tensor, comb->start + i * comb->stride,
                           comb->element_bytes};
            probe.touch = &touch;
            probe.run = run_of(touch.start, touch.bytes, comb->first_thread + i);
            probe.run.site = comb->site;
            probe.run.owner = comb->statement;
            probe.run.tag = comb->changes;
            if (!check_bytes(&probe, touch.start, touch.start + touch.bytes))
                return false;
        }
    }
    races->pending.count = 0;
    return true;
}

static bool check_or_postpone(Probe *probe, bool single) {
    const Touch *touch = probe->touch;
    bool in_gm = touch->tensor != IN_UB;
    bool can_wait =
        single && in_gm && touch->start >= 0 &&
        touch->start + touch->bytes <= probe->exec->launch->tensors[touch->tensor].bytes;
    if (in_gm && (can_wait || probe->races->pending.count > 0)) {
        if (may_meet_earlier(probe)) {
            if (!enter_pending(*probe))
                return false;
        } else if (can_wait) {
            return postpone(probe);
        }
    }
    return check_bytes(probe, aiv_max(touch->start, 0), touch->start + touch->bytes);
}

void thread_races_check(ThreadRaces *races, Exec *exec, const Culprit *culprit, const Touch *touch,
                        int first_thread, int element_bytes) {
    if (races->access_count == MOST_ACCESSES) {
        exec_note(exec, "thread races",
                  "a SIMT call makes over %d separate accesses between two barriers; races between "
                  "its threads are found only within each such stretch",
                  MOST_ACCESSES);
        thread_races_forget(races);
    }
    races->access_count++;
    int64_t start = aiv_max(touch->start, 0), end = touch->start + touch->bytes;
    Probe probe = {races, exec, culprit, touch, run_of(touch->start, element_bytes, first_thread)};
    probe.run.step = touch->bytes > element_bytes;
    probe.run.site = exec->site;
    probe.run.owner = culprit->op->statement;
    probe.run.tag = races->sees_reads && touch->data && start < end &&
                    !touch_changes_nothing(exec, touch, start, end);
    if (!check_or_postpone(&probe, touch->bytes == element_bytes))
        exec_out_of_memory(exec);
}

void thread_races_forget(ThreadRaces *races) {
    ledger_clear(&races->ledger);
    free(races->pending.items);
    *races = (ThreadRaces){.sees_reads = races->sees_reads};
}
