/* The loop of V, MTE2 and MTE3: each starts the instructions of its queue in order. */
#include "sim/core/machine.h"

#include "sim/routine/routine.h"
#include "sim/vector/block_transpose.h"
#include "sim/vector/vector.h"
#include "sim/vf/vf.h"

static bool step_call(Pipe *pipe, bool resume) {
    Exec *exec = &pipe->exec;
    Core *core = exec->core;
    const VfSignature *function = vf_signature(exec->instruction->call.program);
    if (!resume && !ub_partition_admit_call(exec, function->simt, function->name))
        return true;
    if (!core->vf && !(core->vf = vf_unit_new(core->machine->vf_shared))) {
        exec_out_of_memory(exec);
        return true;
    }
    int64_t until = pipe->now;
    bool finished = vf_step(core->vf, exec, resume, &until);
    pipe->now = aiv_max(pipe->now, until);
    return finished;
}

/* One step of an instruction that does work. Moves the pipe's time to that of its next step, and
 * once the instruction has no more, returns true with the time at which its results are complete.
 */
static bool step(Pipe *pipe, bool resume, int64_t *end_cycle) {
    Exec *exec = &pipe->exec;
    if (exec->pipe != AIV_V)
        return dma_step(&pipe->dma, exec, resume, &pipe->now, end_cycle);
    if (exec->instruction->opcode == OP_CALL) {
        bool finished = step_call(pipe, resume);
        *end_cycle = pipe->now;
        return finished;
    }
    if (exec->instruction->opcode == OP_ROUTINE) {
        *end_cycle = pipe->now += routine_execute(exec);
        return true;
    }
    VectorTime time = exec->instruction->opcode == OP_TRANSPOSE_BLOCKS
                          ? block_transpose_execute(exec)
                          : vector_execute(exec_machine(exec)->vector_shared, exec);
    *end_cycle = pipe->now + time.latency_cycles;
    pipe->now += time.busy_cycles;
    return true;
}

static bool work(Pipe *pipe, const Slot *slot) {
    while (pipe_reach_now(pipe)) {
        bool resume = pipe->working;
        if (!resume) {
            pipe_take(pipe, slot);
            pipe->start_cycle = pipe->now;
            pipe->working = true;
        }
        pipe->exec.now = pipe->now;
        int64_t end_cycle;
        bool finished = step(pipe, resume, &end_cycle);
        if (pipe->exec.stopped)
            return false;
        if (finished) {
            account_work(pipe, end_cycle);
            return true;
        }
    }
    return false;
}

static void learn_from_issuer(Pipe *pipe, const Slot *slot) {
    int64_t *loads = &pipe->clock.done_below[SCALAR_LOADS];
    *loads = aiv_max(*loads, slot->number);
    if (slot->news)
        clock_join(&pipe->clock, slot->news);
}

void queued_pipe_run(Pipe *pipe) {
    Core *core = pipe->exec.core;
    while (pipe->queued > 0) {
        Slot *slot = pipe_head(pipe);
        pipe_hold_for_issue(pipe);
        learn_from_issuer(pipe, slot);
        bool sync = instruction_is_sync(&slot->instruction);
        if (!(sync ? sync_execute(pipe, slot) : work(pipe, slot)))
            return;
        pipe_stamp_seat(pipe, pipe->head, pipe);
        pipe_retire(pipe);
        if (!core->next ||
            core->next_pipe == pipe) /* or the scalar pipe waits for another's seat */
            core->awake |= 1U << AIV_S;
    }
}
