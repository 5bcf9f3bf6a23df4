/* With no event left and work still to do, says who waits for what. */
#include "sim/core/machine.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The instruction that blocks a pipe; or NULL. */
static const Slot *blocker(const Pipe *pipe) {
    return pipe->queued > 0 ? pipe_head(pipe) : NULL;
}

static bool never_set(const Slot *slot) {
    return slot && slot->instruction.opcode == OP_WAIT_FLAG && !slot->signal->has_setter;
}

static void describe_sync_all(FILE *out, const Machine *machine) {
    int64_t blocks = machine->launch->blocks;
    fprintf(out, "pipe S waits in sync_all, which %" PRId64 " of %" PRId64 " blocks have reached\n",
            machine->rendezvous.arrived, blocks);
    if (blocks > machine->chip->cores)
        fprintf(out, "help: all blocks must be running at once; launch at most %" PRId64 "\n",
                machine->chip->cores);
    else if (machine->blocks_done > 0)
        fprintf(out, "help: %" PRId64 " returned without it; every block must call it as often\n",
                machine->blocks_done);
}

static void describe_pipe(FILE *out, const Pipe *pipe) {
    const Core *core = pipe->exec.core;
    const Slot *slot = blocker(pipe);
    const char *name = pipe_name(pipe->exec.pipe);
    if (!slot) {
        if (pipe->exec.pipe == AIV_S && core->next)
            fprintf(out, "pipe S waits for room in the queue of %s\n",
                    pipe_name(instruction_pipe(core->next)));
        return;
    }
    const SyncOperands *sync = &slot->instruction.sync;
    if (slot->instruction.opcode == OP_WAIT_FLAG)
        fprintf(out, "pipe %s waits for flag %s to %s, id %" PRId64 ", %s%s\n", name,
                pipe_name(sync->from), name, sync->id,
                never_set(slot) ? "and no set has been issued for it" : "whose set is held up on ",
                never_set(slot) ? "" : pipe_name(sync->from));
    else if (slot->instruction.opcode == OP_GET_BUF)
        fprintf(out, "pipe %s waits for lock %" PRId64 ", whose release is held up\n", name,
                sync->id);
    else if (slot->instruction.opcode == OP_WAIT_CORES)
        fprintf(out,
                "pipe %s waits for cross-core flag %" PRId64 ", which %" PRId64 " of %" PRId64
                " blocks have set\n",
                name, sync->id, cross_flag_arrivals(pipe, sync), cross_flag_members(core, sync));
    else if (core->phase == CORE_AT_SYNC_ALL)
        describe_sync_all(out, core->machine);
    else
        fprintf(out, "pipe S waits for the other pipes to drain\n");
}

/* A set that nothing waits for was probably meant for the wait that has none. */
static void describe_stray_sets(FILE *out, const Core *core, const SyncOperands *wait) {
    for (AivPipe from = AIV_S; from < AIV_ALL; from++)
        for (AivPipe to = AIV_S; to < AIV_ALL; to++)
            for (int id = 0; id < FLAG_IDS; id++) {
                bool other_id = from == wait->from && to == wait->to;
                bool swapped = from == wait->to && to == wait->from && id == wait->id;
                if ((other_id || swapped) && core->sync.flags[from][to][id].balance > 0)
                    fprintf(out, "flag %s to %s, id %d, has a set and no wait\n", pipe_name(from),
                            pipe_name(to), id);
            }
}

/* The pipe most likely to be the cause: one whose flag is never set, and else the earliest. */
static Pipe *culprit(Core *core) {
    Pipe *found = NULL;
    for (Pipe *pipe = core->pipes; pipe < core->pipes + PIPE_COUNT; pipe++) {
        const Slot *slot = blocker(pipe), *best = found ? blocker(found) : NULL;
        if (slot && (!best || (never_set(slot) != never_set(best) ? never_set(slot)
                                                                  : slot->number < best->number)))
            found = pipe;
    }
    return found;
}

static void report_core(Core *core) {
    Pipe *first = culprit(core);
    char *text = NULL;
    size_t length;
    FILE *out = first ? open_memstream(&text, &length) : NULL;
    if (!out) {
        attempt_out_of_memory(&core->machine->attempt);
        return;
    }
    FaultSpec spec = {FAULT_DEADLOCK};
    describe_pipe(out, first);
    for (const Pipe *pipe = core->pipes; pipe < core->pipes + PIPE_COUNT; pipe++) {
        if (pipe == first)
            continue;
        describe_pipe(out, pipe);
        if (blocker(pipe) && (!spec.related || blocker(pipe)->instruction.opcode == OP_WAIT_FLAG))
            spec.related = blocker(pipe)->instruction.site;
    }
    if (never_set(blocker(first)))
        describe_stray_sets(out, core, &blocker(first)->instruction.sync);
    if (core->phase != CORE_AT_SYNC_ALL)
        fprintf(out,
                "help: every wait needs a set with the same pipes and id, that does not itself "
                "come behind the wait\n");
    if (fclose(out) == 0)
        exec_fault(pipe_take(first, blocker(first)), spec,
                   "%snote: a device hangs until the runtime gives up with 507034", text);
    else
        attempt_out_of_memory(&core->machine->attempt);
    free(text);
}

void deadlock_report(Machine *machine) {
    /* Blocks at sync_all are only the victims if another core is stopped or stuck. */
    bool other_cause = false;
    for (int i = 0; i < machine->core_count; i++)
        other_cause |=
            machine->cores[i].phase != CORE_FREE && machine->cores[i].phase != CORE_AT_SYNC_ALL;
    for (int i = 0; i < machine->core_count; i++) {
        Core *core = &machine->cores[i];
        if (core->phase == CORE_AT_SYNC_ALL && other_cause)
            exec_note(&core->pipes[AIV_S].exec, "sync_all",
                      "%" PRId64
                      " blocks were left waiting in sync_all for a core that never got there",
                      machine->rendezvous.arrived);
        else if (core->phase != CORE_FREE && core->phase != CORE_STOPPED)
            report_core(core);
    }
}
