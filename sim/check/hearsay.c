#include "sim/check/hearsay.h"

#include <stdlib.h>

#include "sim/check/attempt.h"

static const Report *known_report(const Exec *exec) {
    const Hearsay *hearsay = &exec->attempt->cores[exec->core_index].hearsay;
    int64_t number = aiv_max(exec->clock->heard, hearsay->count - KEPT_REPORTS + 1);
    return &hearsay->kept[number % KEPT_REPORTS];
}

static bool make_room(Exec *exec, Report *report) {
    if (!report->cores &&
        !(report->cores = calloc((size_t)exec->attempt->core_count, sizeof *report->cores)))
        exec_out_of_memory(exec);
    return report->cores != NULL;
}

static void join_lanes(int64_t *lanes, const int64_t *other) {
    for (int lane = 0; lane < CLOCK_LANES; lane++)
        lanes[lane] = aiv_max(lanes[lane], other[lane]);
}

static void join(const Exec *exec, Report *report, const Report *other) {
    for (int core = 0; other->cores && core < exec->attempt->core_count; core++)
        join_lanes(report->cores[core], other->cores[core]);
}

static bool includes(const Exec *exec, const Report *report, const Report *other) {
    for (int core = 0; core < exec->attempt->core_count; core++)
        for (int lane = 0; lane < CLOCK_LANES; lane++)
            if (report->cores[core][lane] < other->cores[core][lane])
                return false;
    return true;
}

void hearsay_release(Exec *exec, Report *report, int64_t number) {
    if (!make_room(exec, report))
        return;
    if (exec->clock->heard)
        join(exec, report, known_report(exec));
    int64_t *own = report->cores[exec->core_index];
    join_lanes(own, exec->clock->done_below);
    own[exec->pipe] = aiv_max(own[exec->pipe], number);
}

void hearsay_acquire(Exec *exec, const Report *report) {
    if (!report->cores)
        return;
    Hearsay *hearsay = &exec->attempt->cores[exec->core_index].hearsay;
    const Report *latest = &hearsay->kept[hearsay->count % KEPT_REPORTS];
    if (!latest->cores || !includes(exec, latest, report)) {
        Report *next = &hearsay->kept[(hearsay->count + 1) % KEPT_REPORTS];
        if (!make_room(exec, next))
            return;
        join(exec, next, latest);
        join(exec, next, report);
        hearsay->count++;
    }
    exec->clock->heard = hearsay->count;
}

const int64_t *hearsay_about(const Exec *exec, int32_t core) {
    return known_report(exec)->cores[core];
}

void hearsay_free(Hearsay *hearsay) {
    for (int i = 0; i < KEPT_REPORTS; i++)
        free(hearsay->kept[i].cores);
}
