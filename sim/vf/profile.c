#include "sim/vf/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/vf/timing/cost.h"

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

/* ---- Tallies ---- */

static bool tally_clear(Tally *tally, size_t count) {
    if (!ARRAY_RESERVE(&tally->lines, count + 1) || !ARRAY_RESERVE(&tally->uses, count + 1))
        return false;
    memset(tally->lines.items, 0, count * sizeof(LineRecord));
    memset(tally->uses.items, 0, count * sizeof(Use));
    tally->lines.count = count;
    return true;
}

static void tally_free(Tally *tally) {
    free(tally->lines.items);
    free(tally->uses.items);
}

static double total_use(const Tally *tally, Usable resource) {
    double total = 0;
    for (size_t i = 0; i < tally->lines.count; i++)
        total += tally->uses.items[i].of[resource];
    return total;
}

/* Returns the cycles that it gave out: all, or none if nothing used the resource. */
static int64_t share(Tally *tally, Usable resource, int64_t cycles) {
    double total = total_use(tally, resource), so_far = 0;
    int64_t given = 0;
    for (size_t i = 0; total > 0 && cycles > 0 && i < tally->lines.count; i++) {
        so_far += tally->uses.items[i].of[resource];
        int64_t due = llround(so_far / total * (double)cycles);
        tally->lines.items[i].cycles += due - given;
        given = due;
    }
    return given;
}

/* ---- Register functions ---- */

bool profile_begin_registers(RegisterProfile *profile, size_t operation_count) {
    if (!ARRAY_RESERVE(&profile->operations, operation_count + 1))
        return false;
    memset(profile->operations.items, 0, operation_count * sizeof(SimdUse));
    return tally_clear(&profile->tally, operation_count);
}

void profile_share_registers(RegisterProfile *profile, const Chip *chip, int64_t cycles,
                             bool first) {
    Tally *tally = &profile->tally;
    for (size_t i = 0; i < tally->lines.count; i++) {
        const SimdUse *use = &profile->operations.items[i];
        if (use->count == 0)
            continue;
        tally->lines.items[i] =
            (LineRecord){use->op->site, use->op->statement ?: simd_info(use->op)->name, use->count,
                         .conflict_cycles = use->conflict_cycles};
        SimdPort port = use->total.port;
        if (port != PORT_NONE)
            tally->uses.items[i].of[USE_PORTS + port] =
                (double)use->total.cycles /
                (double)(port == PORT_ARITHMETIC ? chip->simd_ports : 1);
        tally->uses.items[i].of[USE_WAITS] = (double)use->total.latency;
    }
    Usable busiest = USE_PORTS;
    for (Usable port = USE_PORTS; port < USE_ISSUE; port++)
        busiest = total_use(tally, port) > total_use(tally, busiest) ? port : busiest;
    cycles -= first ? chip->simd_call_cycles : 0;
    cycles -= share(tally, busiest, aiv_min(cycles, (int64_t)total_use(tally, busiest)));
    share(tally, USE_WAITS, cycles);
}

void profile_free_registers(RegisterProfile *profile) {
    free(profile->operations.items);
    tally_free(&profile->tally);
}

/* ---- What a SIMT statement uses ---- */

bool profile_begin_quantum(SimtProfile *profile, const VfProgram *program) {
    size_t count = program->statements.count;
    if (!tally_clear(&profile->tally, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const VfStatement *statement = &program->statements.items[i];
        profile->tally.lines.items[i] = (LineRecord){statement->site, statement->text};
    }
    profile->open = false;
    return true;
}

static Use memory_use(const SimtCost *cost, int warp) {
    return (Use){{[USE_CHAIN] = cost->warp_waits[warp],
                  [USE_PIPE] = cost->pipe_time,
                  [USE_MISSES] = cost->miss_time,
                  [USE_TRAFFIC] = (double)(cost->reads.bytes + cost->writes.bytes),
                  [USE_WAITS] = cost->warp_waits[warp]}};
}

static void close_operation(SimtProfile *profile, const SimtCost *cost) {
    Use now = memory_use(cost, profile->watched_warp);
    for (int i = 0; i < USABLE_COUNT; i++)
        profile->tally.uses.items[profile->statement].of[i] += now.of[i] - profile->before.of[i];
    profile->tally.lines.items[profile->statement].conflict_cycles +=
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
        Use *use = &profile->tally.uses.items[op->statement];
        use->of[USE_ISSUE] += price * warps * cost->chip->simt_issue_cycles;
        use->of[USE_CHAIN] += price * cost->chip->simt_dependent_cycles;
        profile->tally.lines.items[op->statement].operations += warps;
        profile->tally.lines.items[op->statement].threads += profile->threads;
    }
    if (op->uses_load || op->spills || vf_is_access(op->code)) {
        profile->open = true;
        profile->watched_warp = __builtin_ctzll(cost->issuing);
        profile->before = memory_use(cost, profile->watched_warp);
        profile->conflicts_before = (int64_t)cost->conflict_cycles;
    }
}

/* ---- Sharing out a SIMT quantum ---- */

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
    for (Usable resource = USE_ISSUE; resource <= USE_MISSES; resource++) {
        double cycles =
            resource == USE_CHAIN ? longest_chain(cost) : total_use(&profile->tally, resource);
        if (cycles > profile->slowest_cycles) {
            profile->slowest = resource;
            profile->slowest_cycles = cycles;
        }
    }
}

void profile_share(SimtProfile *profile, const SimtCost *cost, int64_t cycles, bool first,
                   bool at_barrier) {
    const Chip *chip = cost->chip;
    cycles -= first ? chip->simt_call_cycles : 0;
    cycles -= share(&profile->tally, profile->slowest,
                    aiv_min(cycles, (int64_t)ceil(profile->slowest_cycles)));
    if (at_barrier && cycles > 0) {
        profile->tally.lines.items[profile->statement].cycles +=
            aiv_min(cycles, chip->simt_barrier_cycles);
        cycles -= chip->simt_barrier_cycles;
    }
    if (first && profile->slowest == USE_ISSUE)
        cycles -= llround(chip->simt_warp_start_cycles * cost->warp_count);
    cycles -= share(&profile->tally, USE_TRAFFIC, cycles);
    share(&profile->tally, USE_WAITS, cycles);
}

void profile_free(SimtProfile *profile) {
    tally_free(&profile->tally);
}
