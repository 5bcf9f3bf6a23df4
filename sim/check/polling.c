#include "sim/check/polling.h"

#include <stdlib.h>

#include "sim/base/site.h"
#include "sim/check/attempt.h"

/* Further ranges are not taken for signals, and so race. */
enum { MOST_POLLED_RANGES = 4096 };

bool polling_init(Polling *polling, const Polls *known) {
    for (size_t i = 0; i < known->ranges.count; i++)
        if (!ARRAY_PUSH(&polling->words, (SignalWords){known->ranges.items[i]}))
            return false;
    return true;
}

void polling_free(Polling *polling) {
    for (size_t i = 0; i < polling->words.count; i++)
        free(polling->words.items[i].report.cores);
    for (size_t i = 0; i < polling->atomics.count; i++)
        free(polling->atomics.items[i].report.cores);
    free(polling->words.items);
    free(polling->atomics.items);
}

static GmRange range_of(const Touch *touch) {
    return (GmRange){touch->tensor, touch->start, touch->start + touch->bytes};
}

static bool overlap(GmRange a, GmRange b) {
    return a.tensor == b.tensor && a.start < b.end && b.start < a.end;
}

static bool holds(GmRange outer, GmRange inner) {
    return outer.tensor == inner.tensor && outer.start <= inner.start && inner.end <= outer.end;
}

static bool has_line(const AivSite *const *sites, size_t count, const AivSite *site) {
    for (size_t i = 0; i < count; i++)
        if (site_same_line(sites[i], site))
            return true;
    return false;
}

static bool polls_at(const Polls *polls, const AivSite *site) {
    return has_line(polls->sites.items, polls->sites.count, site);
}

static void learn_range(Exec *exec, GmRange range) {
    Polls *polls = &exec->attempt->needs->polls;
    exec_note(
        exec, "polling",
        "the kernel waits for another block by polling %s, so a write there is taken to order "
        "the two blocks, and not to race",
        gm_phrase(exec, range.tensor, range.start).text);
    for (size_t i = 0; i < polls->ranges.count; i++)
        if (holds(polls->ranges.items[i], range))
            return;
    if (polls->ranges.count == MOST_POLLED_RANGES)
        return;
    if (!ARRAY_PUSH(&polls->ranges, range))
        exec_out_of_memory(exec);
    exec->attempt->polling.found_more = true;
}

static void declare(Exec *exec, GmRange range) {
    Polling *polling = &exec->attempt->polling;
    for (size_t i = 0; i < polling->words.count; i++)
        if (holds(polling->words.items[i].range, range))
            return;
    if (polling->words.count < 2 * MOST_POLLED_RANGES &&
        !ARRAY_PUSH(&polling->words, (SignalWords){range}))
        exec_out_of_memory(exec);
}

bool polling_pass_order(Exec *exec, const Touch *touch) {
    Polling *polling = &exec->attempt->polling;
    GmRange range = range_of(touch);
    if (touch->signals)
        declare(exec, range);
    else if (touch->kind == TOUCH_READ && polls_at(&exec->attempt->needs->polls, exec->site))
        learn_range(exec, range);
    bool covers = false;
    for (size_t i = 0; i < polling->words.count; i++) {
        SignalWords *words = &polling->words.items[i];
        if (!overlap(words->range, range))
            continue;
        covers = true;
        if (touch->kind == TOUCH_READ)
            hearsay_acquire(exec, &words->report);
        else
            hearsay_release(exec, &words->report, exec->in_order ? exec->number : 0);
    }
    polling->writes += covers && touch->kind != TOUCH_READ;
    return covers;
}

const GmRange *polling_first_words(const Exec *exec, int32_t tensor, int64_t start, int64_t end) {
    const Polling *polling = &exec->attempt->polling;
    const GmRange *first = NULL;
    for (size_t i = 0; i < polling->words.count; i++) {
        const GmRange *range = &polling->words.items[i].range;
        if (overlap(*range, (GmRange){tensor, start, end}) &&
            (!first || range->start < first->start))
            first = range;
    }
    return first;
}

static bool is_waiting(const Exec *exec, const Touch *touch) {
    const PollWatch *watch = &exec->attempt->cores[exec->core_index].poll_watch;
    return overlap(watch->overtaken_range, range_of(touch)) &&
           site_same_line(watch->overtaken_site, exec->site) &&
           watch->latest_traffic <= watch->overtaken && watch->overtaken <= watch->latest_look;
}

void polling_saw_race(Exec *exec, const Touch *touch, const Rival *rival) {
    Polls *polls = &exec->attempt->needs->polls;
    Toucher by = rival->column->by;
    if (touch->kind == TOUCH_READ)
        exec->attempt->cores[exec->core_index].poll_watch.latest_race = exec->number;
    if (by.kind == TOUCH_READ && by.pipe != AIV_V && !rival->harmless) {
        PollWatch *watch = &exec->attempt->cores[by.core].poll_watch;
        watch->overtaken = run_stamp_at(rival->run, rival->address);
        watch->overtaken_site = rival->run->site;
        watch->overtaken_range = range_of(touch);
    } else if (touch->kind == TOUCH_READ && is_waiting(exec, touch) &&
               !polls_at(polls, exec->site)) {
        if (!ARRAY_PUSH(&polls->sites, exec->site))
            exec_out_of_memory(exec);
        learn_range(exec, range_of(touch));
    }
}

bool polling_tries(Exec *exec, GmRange range) {
    Polls *polls = &exec->attempt->needs->polls;
    PollWatch *watch = &exec->attempt->cores[exec->core_index].poll_watch;
    bool reaches_gm =
        exec->instruction->access.uncached || watch->latest_flush > watch->latest_look;
    if (!reaches_gm || polls_at(polls, exec->site) ||
        has_line(polls->tried.items, polls->tried.count, exec->site))
        return false;
    if (!ARRAY_PUSH(&polls->tried, exec->site))
        exec_out_of_memory(exec);
    watch->overtaken = exec->number;
    watch->overtaken_site = exec->site;
    watch->overtaken_range = range;
    return exec->attempt->polling.found_more = true;
}

void polling_note_progress(const Exec *exec) {
    exec->attempt->polling.writes++;
}

bool polling_is_hopeless(const Exec *exec, int64_t writes) {
    Attempt *attempt = exec->attempt;
    attempt->cores[exec->core_index].poll_watch.stuck_at = writes + 1;
    for (int i = 0; i < attempt->core_count; i++) {
        const PollWatch *watch = &attempt->cores[i].poll_watch;
        if (watch->can_write && watch->stuck_at != attempt->polling.writes + 1)
            return false;
    }
    return true;
}

void gm_order_by_atomic(Exec *exec, int32_t tensor) {
    Polling *polling = &exec->attempt->polling;
    while (polling->atomics.count <= (size_t)tensor)
        if (!ARRAY_PUSH(&polling->atomics, (AtomicOrder){.core = NOWHERE})) {
            exec_out_of_memory(exec);
            return;
        }
    AtomicOrder *order = &polling->atomics.items[tensor];
    if (order->core == exec->core_index && order->number == exec->number)
        return;
    order->core = exec->core_index;
    order->number = exec->number;
    hearsay_acquire(exec, &order->report);
    hearsay_release(exec, &order->report, exec->in_order ? exec->number + 1 : 0);
}
