#include "sim/core/counting.h"

#include <inttypes.h>
#include <stdlib.h>

int64_t cross_flag_members(const Core *core, const SyncOperands *sync) {
    const Machine *machine = core->machine;
    return sync->pair ? aiv_min(2, machine->core_count - (core->index & ~1))
                      : machine->launch->blocks;
}

static int32_t first_core(const Core *core, const SyncOperands *sync) {
    return sync->pair ? core->index & ~1 : -1;
}

/* Only an id's low bits count, as documented. */
static bool names(const Core *core, const SyncOperands *sync, const CrossFlag *flag) {
    return flag->first_core == first_core(core, sync) &&
           flag->id == (sync->id & (CROSS_FLAG_IDS - 1));
}

static CrossFlag *find(const Core *core, const SyncOperands *sync) {
    const CrossFlags *flags = &core->machine->cross_flags;
    for (size_t i = 0; i < flags->count; i++)
        if (names(core, sync, flags->items[i]))
            return flags->items[i];
    return NULL;
}

static CrossFlag *add(Core *core, const SyncOperands *sync) {
    CrossFlag *flag = calloc(1, sizeof *flag + (size_t)core->machine->core_count * sizeof(Tally));
    if (!flag || !ARRAY_PUSH(&core->machine->cross_flags, flag)) {
        free(flag);
        return NULL;
    }
    flag->first_core = first_core(core, sync);
    flag->id = sync->id & (CROSS_FLAG_IDS - 1);
    return flag;
}

/* The round that the core's next wait takes; NULL if no core has begun it. */
static Round *awaited_round(const Core *core, CrossFlag *flag) {
    int64_t number = flag ? flag->cores[core->index].waits : 0;
    Round *round = flag ? &flag->rounds[number % MOST_PENDING_ROUNDS] : NULL;
    return round && round->number == number ? round : NULL;
}

int64_t cross_flag_arrivals(const Pipe *pipe, const SyncOperands *sync) {
    const Round *round = awaited_round(pipe->exec.core, find(pipe->exec.core, sync));
    return round ? round->sets : 0;
}

static void wake_waiters(Machine *machine, CrossFlag *flag, const Round *round) {
    for (Core *core = machine->cores; core < machine->cores + machine->core_count; core++)
        for (Pipe *pipe = core->pipes; pipe < core->pipes + PIPE_COUNT; pipe++) {
            const Slot *slot = pipe_head(pipe);
            if (pipe->queued == 0 || core->scheduled >> pipe->exec.pipe & 1 ||
                slot->instruction.opcode != OP_WAIT_CORES ||
                !names(core, &slot->instruction.sync, flag) || awaited_round(core, flag) != round)
                continue;
            if (pipe->exec.pipe != AIV_S)
                pipe_hold_for_issue(pipe);
            account_wait(pipe, slot, WAIT_SYNC_ALL, &round->latest);
            events_wake(pipe);
        }
}

/* NULL, having stopped the core, if too many are pending. */
static Round *begin_round(Exec *exec, CrossFlag *flag, int64_t members) {
    int64_t number = flag->cores[exec->core_index].sets++;
    Round *round = &flag->rounds[number % MOST_PENDING_ROUNDS];
    if (round->number == number)
        return round;
    if (round->sets == 0 || round->waits == members) {
        *round = (Round){number, .report = round->report};
        return round;
    }
    exec_fault(exec, (FaultSpec){FAULT_FLAG_MISUSE, SEVERITY_ERROR},
               "cross-core flag %" PRId64
               " is set again, and some block has %d waits for it still to come\n"
               "its counter holds no more, and the device stops\nhelp: follow each set with a wait",
               flag->id, MOST_PENDING_ROUNDS);
    exec->stopped = true;
    return NULL;
}

bool cross_flag_set(Pipe *pipe, Slot *slot) {
    if (!pipe_reach_now(pipe))
        return false;
    Exec *exec = pipe_take(pipe, slot);
    Core *core = exec->core;
    const SyncOperands *sync = &slot->instruction.sync;
    if (exec->pipe == AIV_S)
        exec_fault(exec, (FaultSpec){FAULT_FLAG_MISUSE, SEVERITY_WARNING},
                   "the scalar pipe cannot set a cross-core flag\n"
                   "help: set it on the pipe whose work the other cores need");
    CrossFlag *flag = find(core, sync) ?: add(core, sync);
    if (!flag) {
        exec_out_of_memory(exec);
        return false;
    }
    int64_t members = cross_flag_members(core, sync);
    Round *round = begin_round(exec, flag, members);
    if (!round)
        return false;

    Milestone at = sync_pipe_done(pipe);
    if (at.cycle > round->latest.cycle)
        round->latest = at;
    hearsay_release(exec, &round->report, slot->number);
    account_sync(pipe, slot, at.cycle);
    if (++round->sets == members) {
        milestone_delay(&round->latest, chip_cycles(exec->chip, exec->chip->sync_all_ns));
        wake_waiters(core->machine, flag, round);
    }
    return true;
}

bool cross_flag_wait(Pipe *pipe, Slot *slot) {
    Core *core = pipe->exec.core;
    const SyncOperands *sync = &slot->instruction.sync;
    CrossFlag *flag = find(core, sync);
    Round *round = awaited_round(core, flag);
    if (!round || round->sets < cross_flag_members(core, sync))
        return false;
    account_wait(pipe, slot, WAIT_SYNC_ALL, &round->latest);
    hearsay_acquire(&pipe->exec, &round->report);
    round->waits++;
    flag->cores[core->index].waits++;
    account_sync(pipe, slot, pipe->now);
    return true;
}

void cross_flags_free(CrossFlags *flags) {
    for (size_t i = 0; i < flags->count; i++) {
        for (int round = 0; round < MOST_PENDING_ROUNDS; round++)
            free(flags->items[i]->rounds[round].report.cores);
        free(flags->items[i]);
    }
    free(flags->items);
}
