/* The parts of account.h that nearly every instruction passes through. Each does its usual case
 * inline. */
#pragma once

#include "sim/core/machine.h"

void account_issue_apart(Core *core, int32_t tile, int64_t cycles);
void account_send_sync(const Pipe *pipe, const Slot *slot, int64_t end_cycle);

/* The scalar pipe spends time on issuing. */
static inline void account_issue(Core *core, int32_t tile, int64_t cycles) {
    Pipe *scalar = &core->pipes[AIV_S];
    if (scalar->now == scalar->done_cycle && tile <= core->account.highest_tile &&
        !core->account.tiles)
        scalar->done_cycle += cycles;
    else
        account_issue_apart(core, tile, cycles);
    scalar->now += cycles;
    scalar->after.issuing_cycles += cycles;
}

/* An instruction that does no work starts now, and takes effect at `end_cycle`. */
static inline void account_sync(const Pipe *pipe, const Slot *slot, int64_t end_cycle) {
    if (pipe->reasons && exec_machine(&pipe->exec)->sink->instruction)
        account_send_sync(pipe, slot, end_cycle);
}

/* As account_wait() until a later cycle, for a pipe that keeps no reasons. */
static inline void account_hold(Pipe *pipe, int64_t cycle) {
    pipe->exec.core->account.totals.pipes[pipe->exec.pipe].wait_cycles +=
        aiv_max(cycle - aiv_max(pipe->now, pipe->done_cycle), 0);
    pipe->now = cycle;
}
