/* Hands blocks to cores: one at a time, in order, each to the core that was free first. */
#include "sim/core/counting.h"

static int64_t code_arrival_cycle(const Launch *launch) {
    const Chip *chip = launch->chip;
    return chip_cycles(chip, chip->launch_ns + chip->code_fetch_ns +
                                 (launch->first_launch ? chip->first_launch_ns : 0));
}

void dispatch_block(Core *core, int64_t free_cycle) {
    Machine *machine = core->machine;
    const Chip *chip = machine->chip;
    core_enter(core, CORE_FREE);
    if (machine->next_block == machine->launch->blocks)
        return;

    bool first = machine->next_block < machine->core_count;
    if (first)
        machine->dispatch_after = (Release){NO_INSTRUCTION};
    else if (free_cycle * TICKS_A_CYCLE >= machine->next_dispatch)
        machine->dispatch_after = core->block.after;
    int64_t tick = aiv_max(machine->next_dispatch, free_cycle * TICKS_A_CYCLE);
    machine->next_dispatch = tick + chip_cycles(chip, chip->dispatch_ns * TICKS_A_CYCLE);
    int64_t dispatch_cycle = tick / TICKS_A_CYCLE;
    int64_t start_cycle = aiv_max(dispatch_cycle + chip_cycles(chip, chip->block_start_ns),
                                  code_arrival_cycle(machine->launch));
    core->block = (BlockRecord){core->index, (int32_t)machine->next_block++, dispatch_cycle,
                                start_cycle, .idle = true};
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        core->pipes[pipe].now = core->pipes[pipe].done_cycle = start_cycle;
        core->pipes[pipe].busy_since = start_cycle;
        core->pipes[pipe].after = machine->dispatch_after;
        core->pipes[pipe].last_work.cycle = NOWHERE;
        core->pipes[pipe].exec.block = core->block.block;
    }
    account_issue(core, AIV_NO_TILE,
                  chip_cycles(chip, chip->prologue_ns + (first ? chip->first_block_ns : 0)));
    core->fusing = false;
    ub_begin_block(&machine->memory.cores[core->index].ub);
    core->informed = 0;
    kernel_begin_block(core->kernel, core->block.block);
    core_enter(core, CORE_ISSUING);
    events_wake(&core->pipes[AIV_S]);
}

void dispatch_end_block(Core *core) {
    const Chip *chip = core->machine->chip;
    sync_end_block(core);
    Pipe *scalar = &core->pipes[AIV_S];
    scalar->exec.now = scalar->now;
    scalar_cache_end_block(&scalar->exec);
    account_end_block(core);
    core->machine->attempt.progress->blocks_done = ++core->machine->blocks_done;
    dispatch_block(core, core->block.end_cycle + chip_cycles(chip, chip->completion_ns));
}

void core_stop(Core *core) {
    if (core->phase == CORE_STOPPED || core->phase == CORE_FREE)
        return;
    core_enter(core, CORE_STOPPED);
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        core->pipes[pipe].exec.stopped = true;
}
