/* The scalar pipe's loop: takes the kernel's instructions in order, and executes or queues each. */
#include "sim/core/machine.h"

#include <inttypes.h>
#include <string.h>

#include "sim/kernel/fetch.h"
#include "sim/vector/vector.h"
#include "sim/vf/vf.h"

static void report_spin(Core *core, const Instruction *in) {
    Machine *machine = core->machine;
    Slot slot = {.instruction = *in};
    Exec *exec = pipe_take(&core->pipes[AIV_S], &slot);
    exec_fault(exec, (FaultSpec){FAULT_KERNEL_CRASHED},
               "it is still running after %" PRId64 " instructions, and is taken to spin\n"
               "help: if it really is that long, raise --max-instructions",
               machine->max_instructions);
    exec_halt(exec);
}

/* False at the end of the block, or of the run. */
static bool fetch(Core *core) {
    Machine *machine = core->machine;
    const Instruction *in = kernel_fetch(core->kernel);
    if (!in) {
        if (machine->attempt.ending == ENDING_NONE)
            core_enter(core, CORE_DRAINING);
        return false;
    }
    if (machine->outcome->totals.instructions >= machine->max_instructions) {
        report_spin(core, in);
        return false;
    }
    if (machine->sink->emitted && !kernel_awaits_value(core->kernel))
        machine->sink->emitted(machine->sink->context, core->block.block, in);
    core->next = in;
    return true;
}

/* The scalar pipe's time for what another pipe is to do, other than a flag or the like. */
static int64_t issue_cycles(const Chip *chip, const Instruction *in) {
    if (instruction_pipe(in) != AIV_V)
        return chip->issue_cycles;
    return chip->arch == AIV_ARCH_950 ? chip->call_issue_cycles
                                      : chip->issue_cycles + vector_mask_cycles(chip, in);
}

/* Puts the fetched instruction in the pipe's next slot, which is free. */
static void issue(Core *core, Pipe *pipe) {
    const Chip *chip = core->machine->chip;
    const Instruction *in = core->next;
    Pipe *scalar = &core->pipes[AIV_S];
    Slot *slot = &pipe->queue[pipe->tail];
    bool sync = instruction_is_sync(in);

    if (sync) /* most instructions are these, and most of their bytes are unused */
        memcpy(&slot->instruction, in, offsetof(Instruction, sync) + sizeof in->sync);
    else
        slot->instruction = *in;
    if (in->opcode == OP_CALL) {
        size_t count = (size_t)vf_signature(in->call.program)->parameter_count;
        for (size_t i = 0; i < count; i++)
            core->arguments[pipe->tail][i] = in->call.arguments[i];
        slot->instruction.call.arguments = core->arguments[pipe->tail];
    }
    slot->number = core->issued++;
    slot->signal = NULL;
    slot->fused = vector_fuses(&core->fusing, in);
    core->machine->outcome->totals.instructions++;
    core->next = NULL;
    scalar->clock.done_below[SCALAR_LOADS] = slot->number;

    if (pipe != scalar && slot->at.cycle > scalar->now)
        account_wait(scalar, slot, WAIT_QUEUE_FULL, &slot->at);
    if (sync)
        sync_pair(core, slot);
    if (sync || pipe != scalar)
        account_issue(core, in->tile, sync ? chip->sync_issue_cycles : issue_cycles(chip, in));
    pipe->queued++;
    if (pipe == scalar)
        return;
    slot->at = (Milestone){scalar->now, scalar->after};
    slot->issuer = scalar->clock;
    pipe->tail = pipe->tail + 1 == chip->queue_depth ? 0 : pipe->tail + 1;
    core->awake |= 1U << pipe->exec.pipe;
}

static void run_kernel(Core *core) {
    Pipe *scalar = &core->pipes[AIV_S];
    while (core->phase == CORE_ISSUING) {
        if (scalar->queued) {
            Slot *slot = scalar->queue;
            bool sync = instruction_is_sync(&slot->instruction);
            if (!(sync ? sync_execute(scalar, slot) : scalar_execute(scalar, slot)))
                return;
            scalar->queued = 0;
        } else if (core->next || fetch(core)) {
            Pipe *pipe = &core->pipes[instruction_pipe(core->next)];
            if (pipe->queued == core->machine->chip->queue_depth)
                return;
            issue(core, pipe);
        } else {
            return;
        }
    }
}

void scalar_pipe_run(Core *core) {
    Pipe *scalar = &core->pipes[AIV_S];
    run_kernel(core);
    Milestone end;
    if (core->phase == CORE_DRAINING && sync_drained(core, &end)) {
        account_wait(scalar, NULL, WAIT_DRAIN, &end);
        core_enter(core, CORE_ENDING);
    }
    if (core->phase == CORE_ENDING && pipe_reach_now(scalar))
        dispatch_end_block(core);
}
