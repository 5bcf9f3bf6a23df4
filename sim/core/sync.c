/* What synchronising instructions do to the pipe that executes them. */
#include "sim/core/counting.h"

Milestone sync_pipe_done(const Pipe *pipe) {
    return pipe->last_work.cycle >= pipe->now ? (Milestone){pipe->last_work.cycle, pipe->last_work}
                                              : (Milestone){pipe->now, pipe->after};
}

APART static bool raise_signal(Pipe *pipe, Slot *slot) {
    Core *core = pipe->exec.core;
    Milestone at = sync_pipe_done(pipe);
    Signal *signal = slot->signal;
    if (signal) {
        signal->raised = true;
        signal->from = pipe->exec.pipe;
        signal->at = at;
        signal->clock = pipe->clock;
        signal->clock.done_below[pipe->exec.pipe] = slot->number;
        signal_ready(&core->machine->signals, signal);
        signal_release(&core->machine->signals, signal);
        core->awake |= core->blocked;
    }
    account_sync(pipe, slot, at.cycle);
    return true;
}

APART static bool await_signal(Pipe *pipe, Slot *slot, WaitCause cause) {
    Machine *machine = exec_machine(&pipe->exec);
    Signal *signal = slot->signal;
    if (signal) {
        if (!signal_ready(&machine->signals, signal)) {
            pipe->exec.core->blocked |= 1U << pipe->exec.pipe;
            return false;
        }
        pipe->exec.core->blocked &= ~(1U << pipe->exec.pipe);
        int64_t delay = signal->from != pipe->exec.pipe ? machine->chip->signal_cycles : 0;
        if (signal->at.cycle + delay > pipe->now && !pipe->reasons) {
            account_hold(pipe, signal->at.cycle + delay);
        } else if (signal->at.cycle + delay > pipe->now) {
            Milestone at = signal->at;
            milestone_delay(&at, delay);
            account_wait(pipe, slot, cause, &at);
        }
        clock_join(&pipe->clock, &signal->clock);
        signal_release(&machine->signals, signal);
    }
    account_sync(pipe, slot, pipe->now);
    return true;
}

bool sync_drained(Core *core, Milestone *end) {
    *end = sync_pipe_done(&core->pipes[AIV_S]);
    for (AivPipe index = AIV_V; index < AIV_ALL; index++) {
        const Pipe *pipe = &core->pipes[index];
        if (pipe->queued > 0)
            return false;
        Milestone at = sync_pipe_done(pipe);
        if (at.cycle > end->cycle)
            *end = at;
    }
    for (AivPipe index = AIV_V; index < AIV_ALL; index++)
        clock_join(&core->pipes[AIV_S].clock, &core->pipes[index].clock);
    for (int lane = 0; lane < CLOCK_LANES; lane++)
        core->pipes[AIV_S].clock.done_below[lane] = core->issued;
    return true;
}

static bool barrier_all(Pipe *scalar, const Slot *slot) {
    Milestone end;
    if (!sync_drained(scalar->exec.core, &end))
        return false;
    milestone_delay(&end, scalar->exec.chip->barrier_all_cycles);
    account_wait(scalar, slot, WAIT_BARRIER, &end);
    return true;
}

/* Every block is here and every pipe is idle, so all that came before is ordered before all that
 * follows. */
static void release_rendezvous(Machine *machine) {
    Milestone release = machine->rendezvous.latest;
    int64_t latency = chip_cycles(machine->chip, machine->chip->sync_all_ns);
    milestone_delay(&release, latency);
    machine->cores[0].untested_cycles[UNTESTED_SYNC_ALL] += latency;
    machine->rendezvous = (Rendezvous){0};
    ledger_clear(&machine->attempt.gm_ledger);
    for (int i = 0; i < machine->core_count; i++) {
        Core *core = &machine->cores[i];
        Pipe *scalar = &core->pipes[AIV_S];
        account_wait(scalar, pipe_head(scalar), WAIT_SYNC_ALL, &release);
        account_sync(scalar, pipe_head(scalar), scalar->now);
        pipe_retire(scalar);
        core_enter(core, CORE_ISSUING);
        events_wake(scalar);
    }
}

static void arrive_at_sync_all(Pipe *scalar) {
    Core *core = scalar->exec.core;
    Rendezvous *rendezvous = &core->machine->rendezvous;
    Milestone at = sync_pipe_done(scalar);
    if (at.cycle > rendezvous->latest.cycle)
        rendezvous->latest = at;
    core_enter(core, CORE_AT_SYNC_ALL);
    if (++rendezvous->arrived == core->machine->launch->blocks)
        release_rendezvous(core->machine);
}

APART static bool execute_for_all_pipes(Pipe *pipe, Slot *slot) {
    if (!barrier_all(pipe, slot))
        return false;
    if (slot->instruction.opcode == OP_SYNC_ALL) {
        arrive_at_sync_all(pipe);
        return false; /* the release moves every block on */
    }
    account_sync(pipe, slot, pipe->now);
    return true;
}

static bool barrier(Pipe *pipe, Slot *slot) {
    AivPipe on = slot->instruction.sync.on;
    if (on == AIV_ALL)
        return execute_for_all_pipes(pipe, slot);
    if (on != AIV_S) { /* the scalar pipe takes no barrier */
        if (pipe->last_work.cycle > pipe->now) {
            pipe->now = pipe->last_work.cycle;
            pipe->after = pipe->last_work;
        }
        pipe->clock.done_below[on] = slot->number;
    }
    account_sync(pipe, slot, pipe->now);
    return true;
}

bool sync_execute(Pipe *pipe, Slot *slot) {
    switch (slot->instruction.opcode) {
    case OP_SET_FLAG:
    case OP_RLS_BUF: return raise_signal(pipe, slot);
    case OP_WAIT_FLAG: return await_signal(pipe, slot, WAIT_FLAG);
    case OP_GET_BUF: return await_signal(pipe, slot, WAIT_LOCK);
    case OP_SET_CORES: return cross_flag_set(pipe, slot);
    case OP_WAIT_CORES: return cross_flag_wait(pipe, slot);
    case OP_SYNC_ALL: return execute_for_all_pipes(pipe, slot);
    default: return barrier(pipe, slot);
    }
}
