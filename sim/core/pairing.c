/* Pairs flags and locks in program order, and reports their misuse. */
#include "sim/core/machine.h"

#include <inttypes.h>
#include <string.h>

/* A flag is one bit. Sets beyond the first are reported, and a few are remembered all the same, so
 * that one mistake does not also look like a deadlock. */
enum { MOST_PENDING_SETS = 64 };

static FaultSpec misuse(Severity severity, const AivSite *related) {
    return (FaultSpec){FAULT_FLAG_MISUSE, severity, .related = related};
}

static Signal *new_signal(Exec *exec) {
    Signal *signal = signal_new(&exec_machine(exec)->signals);
    if (!signal)
        exec_out_of_memory(exec);
    return signal;
}

static bool check_id(Exec *exec, const char *what, int64_t id, int first_reserved, int count) {
    if (id < 0 || id >= count) {
        exec_fault(exec, misuse(SEVERITY_ERROR, NULL),
                   "there is no %s %" PRId64
                   ": they run from 0 to %d\nnote: the instruction is skipped",
                   what, id, count - 1);
        return false;
    }
    if (id >= first_reserved)
        exec_fault(exec, misuse(SEVERITY_WARNING, NULL),
                   "%s %" PRId64 " is reserved for the library\nhelp: use one from 0 to %d", what,
                   id, first_reserved - 1);
    return true;
}

static Signal *pair_flag(Exec *exec, const Instruction *in) {
    const SyncOperands *sync = &in->sync;
    bool set = in->opcode == OP_SET_FLAG;
    if (!check_id(exec, "event id", sync->id, sync->managed ? FLAG_IDS : FIRST_RESERVED_FLAG,
                  FLAG_IDS))
        return NULL;
    if (sync->from == sync->to) {
        if (!set)
            return new_signal(exec);
        exec_fault(exec, misuse(SEVERITY_ERROR, NULL),
                   "there is no flag from pipe %s to itself, so a wait for it never ends\n"
                   "help: drop the pair; a barrier orders the work of one pipe",
                   pipe_name(sync->from));
        return NULL;
    }

    Flag *flag = &exec->core->sync.flags[sync->from][sync->to][sync->id];
    exec->core->sync.used_flags = true;
    if (set && flag->balance > 0) {
        exec_fault(
            exec, misuse(SEVERITY_ERROR, flag->set_site),
            "flag %s to %s, id %" PRId64 ", is set again before it has been waited for\n"
            "a flag is one bit: the second set can be lost, and a later wait or barrier hangs\n"
            "help: wait first, or give each pending set an id of its own",
            pipe_name(sync->from), pipe_name(sync->to), sync->id);
        if (flag->balance == MOST_PENDING_SETS)
            return NULL;
    }

    Signal *signal = flag->first;
    if (signal && set == (flag->balance < 0)) {
        flag->first = signal->next;
    } else {
        if (!(signal = new_signal(exec)))
            return NULL;
        signal->references++;
        *(flag->first ? &flag->last->next : &flag->first) = signal;
        flag->last = signal;
    }
    flag->balance += set ? 1 : -1;
    if (set) {
        signal->has_setter = true;
        flag->set_site = in->site;
    }
    return signal;
}

static Signal *pair_lock(Exec *exec, const Instruction *in) {
    const SyncOperands *sync = &in->sync;
    if (exec->chip->arch != AIV_ARCH_950) {
        exec_fault(exec, misuse(SEVERITY_ERROR, NULL),
                   "%s has no buffer locks\nhelp: order the pipes with set_flag and wait_flag",
                   exec->chip->name);
        return NULL;
    }
    if (!check_id(exec, "lock", sync->id, FIRST_RESERVED_LOCK, LOCK_IDS))
        return NULL;

    Lock *lock = &exec->core->sync.locks[sync->id];
    exec->core->sync.used_locks = true;
    if (in->opcode == OP_GET_BUF) {
        for (AivPipe pipe = AIV_S; pipe < AIV_ALL; pipe++)
            if (lock->held_at[pipe])
                exec_fault(
                    exec, misuse(SEVERITY_ERROR, lock->held_at[pipe]),
                    "pipe %s takes lock %" PRId64 ", which %s has taken and not released\n"
                    "help: follow each get_buf with an rls_buf on the same pipe before the next",
                    pipe_name(sync->on), sync->id, pipe_name(pipe));
        lock->held_at[sync->on] = in->site;
        lock->no_wait = sync->no_wait;
        /* A pipe that takes a lock straight after it released it does not wait for itself. */
        Signal *awaited = lock->released_by == sync->on ? lock->foreign : lock->latest;
        if (sync->no_wait || !awaited)
            return NULL;
        awaited->references++;
        return awaited;
    }

    if (!lock->held_at[sync->on])
        exec_fault(exec, misuse(SEVERITY_ERROR, NULL),
                   "pipe %s releases lock %" PRId64 ", which it has not taken\n"
                   "help: put a get_buf on the same pipe before the work that the lock guards",
                   pipe_name(sync->on), sync->id);
    else if (lock->no_wait != sync->no_wait)
        exec_fault(exec, misuse(SEVERITY_WARNING, lock->held_at[sync->on]),
                   "pipe %s releases lock %" PRId64 " in another mode than it took it in\n"
                   "what a device then does is not defined\n"
                   "help: give no_wait to both the get_buf and the rls_buf, or to neither",
                   pipe_name(sync->on), sync->id);
    lock->held_at[sync->on] = NULL;
    Signal *signal = new_signal(exec);
    if (!signal)
        return NULL;
    if (lock->latest && lock->released_by != sync->on) {
        signal_release(&exec_machine(exec)->signals, lock->foreign);
        lock->foreign = lock->latest;
        lock->foreign->references++;
    }
    signal->references++;
    signal->has_setter = true;
    signal->after = lock->latest;
    lock->latest = signal;
    lock->released_by = sync->on;
    return signal;
}

void sync_pair(Core *core, Slot *slot) {
    const Instruction *in = &slot->instruction;
    Form form = instruction_info(in)->form;
    if (form == FORM_BARRIER && in->sync.on == AIV_S)
        exec_fault(
            pipe_take(&core->pipes[AIV_S], slot), misuse(SEVERITY_WARNING, NULL),
            "there is no barrier on pipe S, which orders its own work\n"
            "help: drop it; to hold up the scalar pipe, use a flag or a barrier on all pipes");
    const Chip *chip = core->machine->chip;
    if ((form == FORM_CORES || in->opcode == OP_SYNC_ALL) &&
        !chip_has(chip, CHIP_INDEX_sync_all_ns))
        exec_fault(pipe_take(&core->pipes[AIV_S], slot), misuse(SEVERITY_ERROR, NULL),
                   "%s has no flags between cores\nhelp: give SyncAll words in GM to poll",
                   chip->name);
    if (form != FORM_FLAG && form != FORM_LOCK)
        return;
    Exec *exec = pipe_take(&core->pipes[AIV_S], slot);
    slot->signal = form == FORM_FLAG ? pair_flag(exec, in) : pair_lock(exec, in);
}

static void end_flag(Core *core, AivPipe from, AivPipe to, int id) {
    Flag *flag = &core->sync.flags[from][to][id];
    if (flag->balance > 0) {
        Slot set = {.instruction = {OP_SET_FLAG, .tile = AIV_NO_TILE, .site = flag->set_site}};
        exec_fault(
            pipe_take(&core->pipes[from], &set), misuse(SEVERITY_WARNING, NULL),
            "flag %s to %s, id %d, is still set when the block ends\n"
            "it carries into the next kernel on this core, whose first wait passes too early\n"
            "help: wait for it before the kernel returns",
            pipe_name(from), pipe_name(to), id);
    }
    for (Signal *next; flag->first; flag->first = next) {
        next = flag->first->next;
        signal_release(&core->machine->signals, flag->first);
    }
    flag->balance = 0;
}

static void end_lock(Core *core, int id) {
    Lock *lock = &core->sync.locks[id];
    for (AivPipe pipe = AIV_S; pipe < AIV_ALL; pipe++) {
        if (!lock->held_at[pipe])
            continue;
        Slot get = {.instruction = {OP_GET_BUF, .tile = AIV_NO_TILE, .site = lock->held_at[pipe]}};
        exec_fault(pipe_take(&core->pipes[pipe], &get), misuse(SEVERITY_ERROR, NULL),
                   "pipe %s still holds lock %d when the block ends\nhelp: release it with rls_buf",
                   pipe_name(pipe), id);
    }
    signal_release(&core->machine->signals, lock->latest);
    signal_release(&core->machine->signals, lock->foreign);
    *lock = (Lock){0};
}

void sync_end_block(Core *core) {
    for (AivPipe from = AIV_S; core->sync.used_flags && from < AIV_ALL; from++)
        for (AivPipe to = AIV_S; to < AIV_ALL; to++)
            for (int id = 0; id < FLAG_IDS; id++)
                end_flag(core, from, to, id);
    for (int id = 0; core->sync.used_locks && id < LOCK_IDS; id++)
        end_lock(core, id);
    core->sync.used_flags = core->sync.used_locks = false;
}
