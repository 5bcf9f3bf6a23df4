/* The scalar pipe's loop: takes the kernel's instructions in order, and executes or queues each. */
#include "sim/core/counting.h"

#include <inttypes.h>

#include "sim/vector/vector.h"

RARE static void report_spin(Core *core, const Instruction *in) {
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
    if (core->fetched.next == core->fetched.end)
        core->fetched = kernel_fetch(core->kernel);
    const Instruction *in = core->fetched.next;
    if (!in) {
        if (machine->attempt.ending == ENDING_NONE)
            core_enter(core, CORE_DRAINING);
        return false;
    }
    core->fetched.next++;
    if (machine->outcome->totals.instructions >= machine->max_instructions) {
        report_spin(core, in);
        return false;
    }
    if (machine->sink->emitted && !core_awaits_value(core))
        machine->sink->emitted(machine->sink->context, core->block.block, in);
    core->next = in;
    core->next_pipe = &core->pipes[instruction_pipe(in)];
    return true;
}

/* The scalar pipe's time for what another pipe is to do, other than a flag or the like. A call
 * that follows straight on one with the same count does not work out the mask again. */
static int64_t issue_cycles(Core *core, const Pipe *pipe, const Slot *slot) {
    const Chip *chip = core->machine->chip;
    const Instruction *in = &slot->instruction;
    if (pipe->exec.pipe != AIV_V)
        return chip->issue_cycles;
    if (chip->arch == AIV_ARCH_950)
        return chip->call_issue_cycles;
    if (!instruction_is_vector(in))
        return chip->issue_cycles;
    bool shares_mask = slot->fused && in->vector.count == core->mask_count;
    core->mask_count = in->vector.count;
    return chip->issue_cycles +
           (shares_mask ? 0 : (int64_t)(vector_mask_writes(in) * chip->mask_issue_cycles + 0.5));
}

static void wait_for_seat(Pipe *scalar, const Pipe *pipe, const Slot *slot) {
    int64_t free_cycle = pipe->queue[pipe->tail].cycle;
    if (free_cycle <= scalar->now)
        return;
    if (pipe->reasons)
        account_wait(scalar, slot, WAIT_QUEUE_FULL,
                     &(Milestone){free_cycle, pipe->reasons[pipe->tail]});
    else
        account_hold(scalar, free_cycle);
}

/* Puts the fetched instruction in the pipe's next seat, which is free. */
static void issue(Core *core, Pipe *pipe) {
    Machine *machine = core->machine;
    const Chip *chip = machine->chip;
    const Instruction *in = core->next;
    Pipe *scalar = &core->pipes[AIV_S];
    bool sync = instruction_is_sync(in), own = pipe == scalar;
    unsigned bit = 1U << pipe->exec.pipe;

    scalar->clock.done_below[SCALAR_LOADS] = core->issued;
    Slot *slot = slot_new(&machine->slots, in, own || core->informed & bit ? NULL : &scalar->clock);
    if (!slot) {
        exec_out_of_memory(&scalar->exec);
        core_stop(core);
        return;
    }
    slot->number = core->issued++;
    slot->fused = vector_fuses(&core->fusing, in);
    machine->outcome->totals.instructions++;
    core->next = NULL;

    if (!own)
        wait_for_seat(scalar, pipe, slot);
    if (sync && (own || in->opcode != OP_BARRIER))
        sync_pair(core, slot);
    if (sync || !own)
        account_issue(core, in->tile,
                      sync ? chip->sync_issue_cycles : issue_cycles(core, pipe, slot));
    pipe->queue[pipe->tail].slot = slot;
    pipe->queued++;
    if (!own) {
        pipe_stamp_seat(pipe, pipe->tail, scalar);
        pipe->tail = pipe_next_index(pipe, pipe->tail);
        core->informed |= bit;
        core->awake |= bit;
    } else if (in->opcode != OP_SCALAR) { /* any other may teach it something */
        core->informed = 0;
    }
}

static void run_kernel(Core *core) {
    Pipe *scalar = &core->pipes[AIV_S];
    while (core->phase == CORE_ISSUING) {
        if (scalar->queued) {
            Slot *slot = pipe_head(scalar);
            bool sync = instruction_is_sync(&slot->instruction);
            if (!(sync ? sync_execute(scalar, slot) : scalar_execute(scalar, slot)))
                return;
            pipe_retire(scalar);
        } else if (core->next || fetch(core)) {
            Pipe *pipe = core->next_pipe;
            if (pipe->queued == pipe->depth)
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
