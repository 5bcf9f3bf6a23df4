#include "sim/vf/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/vf/timing/cost.h"

bool profile_clear(LineRecords *lines, size_t count) {
    if (!ARRAY_RESERVE(lines, count + 1))
        return false;
    memset(lines->items, 0, count * sizeof *lines->items);
    lines->count = count;
    return true;
}

void profile_send(const Exec *exec, const LineRecords *lines, bool resume, int64_t until) {
    const Sink *sink = exec->attempt->sink;
    const VfSignature *function = &exec->instruction->call.program->signature;
    CallRecord call = {exec->instruction->site, function->name, function->simt,
                       exec->core_index,        lines->items,   lines->count};
    sink->call(sink->context, &call);

    LineRecord own = {.operations = !resume, .cycles = aiv_max(until - exec->now, 0)};
    for (size_t i = 0; i < lines->count; i++)
        own.cycles -= lines->items[i].cycles;
    call.lines = &own;
    call.line_count = 1;
    sink->call(sink->context, &call);
}

/* ---- What a SIMT statement uses ---- */

bool profile_begin_quantum(SimtProfile *profile, const VfProgram *program) {
    size_t count = program->statements.count;
    if (!profile_clear(&profile->lines, count) || !ARRAY_RESERVE(&profile->uses, count + 1))
        return false;
    memset(profile->uses.items, 0, count * sizeof(Use));
    for (size_t i = 0; i < count; i++) {
        const VfStatement *statement = &program->statements.items[i];
        profile->lines.items[i] = (LineRecord){statement->site, statement->text};
    }
    profile->open = false;
    return true;
}

static Use memory_use(const SimtCost *cost, int warp) {
    return (Use){{[RESOURCE_CHAIN] = cost->warp_waits[warp],
                  [RESOURCE_PIPE] = cost->pipe_time,
                  [RESOURCE_MISSES] = cost->miss_time,
                  [RESOURCE_TRAFFIC] = (double)(cost->reads.bytes + cost->writes.bytes),
                  [RESOURCE_WAITS] = cost->warp_waits[warp]}};
}

static void close_operation(SimtProfile *profile, const SimtCost *cost) {
    Use now = memory_use(cost, profile->watched_warp);
    for (int i = 0; i < RESOURCE_COUNT; i++)
        profile->uses.items[profile->statement].of[i] += now.of[i] - profile->before.of[i];
    profile->lines.items[profile->statement].conflict_cycles +=
        (int64_t)cost->conflict_cycles - profile->conflicts_before;
    profile->open = false;
}

void profile_issue(SimtProfile *profile, const SimtCost *cost, const VfOp *op, double price) {
    if (profile->open)
        close_operation(profile, cost);
    if (!cost->issuing)
        return;
    profile->statement = op->statement;
    if (price > 0) {
        int warps = __builtin_popcountll(cost->issuing);
        Use *use = &profile->uses.items[op->statement];
        use->of[RESOURCE_ISSUE] += price * warps * cost->chip->simt_issue_cycles;
        use->of[RESOURCE_CHAIN] += price * cost->chip->simt_dependent_cycles;
        profile->lines.items[op->statement].operations += warps;
        profile->lines.items[op->statement].threads += profile->threads;
    }
    if (op->uses_load || vf_is_access(op->code)) {
        profile->open = true;
        profile->watched_warp = __builtin_ctzll(cost->issuing);
        profile->before = memory_use(cost, profile->watched_warp);
        profile->conflicts_before = (int64_t)cost->conflict_cycles;
    }
}

/* ---- Sharing out a quantum ---- */

static double total_use(const SimtProfile *profile, SimtResource resource) {
    double total = 0;
    for (size_t i = 0; i < profile->lines.count; i++)
        total += profile->uses.items[i].of[resource];
    return total;
}

/* The chains of several warps overlap, so only the longest counts. */
static double longest_chain(const SimtCost *cost) {
    double longest = 0, uncharged = cost->uncharged * cost->chip->simt_dependent_cycles;
    for (int w = 0; w < cost->warp_count; w++)
        longest = fmax(longest, cost->warp_times[w] + (cost->issuing >> w & 1 ? uncharged : 0) -
                                    cost->quantum_time);
    return longest;
}

void profile_end_quantum(SimtProfile *profile, const SimtCost *cost) {
    if (profile->open)
        close_operation(profile, cost);
    profile->slowest_cycles = -1;
    for (SimtResource resource = RESOURCE_ISSUE; resource <= RESOURCE_MISSES; resource++) {
        double cycles =
            resource == RESOURCE_CHAIN ? longest_chain(cost) : total_use(profile, resource);
        if (cycles > profile->slowest_cycles) {
            profile->slowest = resource;
            profile->slowest_cycles = cycles;
        }
    }
}

/* Returns the cycles that it gave out: all, or none if nothing used the resource. */
static int64_t share(SimtProfile *profile, SimtResource resource, int64_t cycles) {
    double total = total_use(profile, resource), so_far = 0;
    int64_t given = 0;
    for (size_t i = 0; total > 0 && cycles > 0 && i < profile->lines.count; i++) {
        so_far += profile->uses.items[i].of[resource];
        int64_t due = llround(so_far / total * (double)cycles);
        profile->lines.items[i].cycles += due - given;
        given = due;
    }
    return given;
}

void profile_share(SimtProfile *profile, const SimtCost *cost, int64_t cycles, bool first,
                   bool at_barrier) {
    const Chip *chip = cost->chip;
    cycles -= first ? chip->simt_call_cycles : 0;
    cycles -=
        share(profile, profile->slowest, aiv_min(cycles, (int64_t)ceil(profile->slowest_cycles)));
    if (at_barrier && cycles > 0) {
        profile->lines.items[profile->statement].cycles +=
            aiv_min(cycles, chip->simt_barrier_cycles);
        cycles -= chip->simt_barrier_cycles;
    }
    if (first && profile->slowest == RESOURCE_ISSUE)
        cycles -= llround(chip->simt_warp_start_cycles * cost->warp_count);
    cycles -= share(profile, RESOURCE_TRAFFIC, cycles);
    share(profile, RESOURCE_WAITS, cycles);
}

void profile_free(SimtProfile *profile) {
    free(profile->lines.items);
    free(profile->uses.items);
}
