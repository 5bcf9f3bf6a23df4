/* The kernel API's flags, locks and barriers. */
#include "sim/kernel/state.h"

static void check_pipe(AivCall at, AivPipe pipe, AivPipe last) {
    if (pipe > last)
        kernel_misuse(at, FAULT_FLAG_MISUSE,
                      "a flag or a lock needs one of AIV_S, AIV_V, AIV_MTE2 and AIV_MTE3");
}

static uint8_t id_bit(int id) {
    return id >= 0 && id < FLAG_IDS ? (uint8_t)(1U << id) : 0;
}

void kernel_set_flag(AivCall at, AivPipe from, AivPipe to, int id) {
    kernel_append(at, OP_SET_FLAG)->sync = (SyncOperands){from, to, .id = id};
    at.kernel->block.flags_in_use[from][to] |= id_bit(id);
    auto_sync_saw_set(&at.kernel->block.auto_sync, from, to);
}

void kernel_wait_flag(AivCall at, AivPipe from, AivPipe to, int id) {
    kernel_append(at, OP_WAIT_FLAG)->sync = (SyncOperands){from, to, .id = id};
    at.kernel->block.flags_in_use[from][to] &= (uint8_t)~id_bit(id);
    auto_sync_saw_wait(&at.kernel->block.auto_sync, from, to);
}

void kernel_lock(AivCall at, Opcode opcode, AivPipe pipe, int id, bool no_wait) {
    kernel_append(at, opcode)->sync = (SyncOperands){.on = pipe, .no_wait = no_wait, .id = id};
}

int kernel_free_flag(AivCall at, AivPipe from, AivPipe to) {
    int id = __builtin_ctz(~(unsigned)at.kernel->block.flags_in_use[from][to]);
    if (id == FLAG_IDS)
        kernel_misuse(at, FAULT_FLAG_MISUSE,
                      "all %d event ids from %s to %s are in use\nhelp: use fewer buffers",
                      FLAG_IDS, pipe_name(from), pipe_name(to));
    return id;
}

void(aiv_set_flag)(AivCall at, AivPipe from, AivPipe to, int id) {
    check_pipe(at, aiv_max(from, to), AIV_MTE3);
    kernel_set_flag(at, from, to, id);
}

void(aiv_wait_flag)(AivCall at, AivPipe from, AivPipe to, int id) {
    check_pipe(at, aiv_max(from, to), AIV_MTE3);
    kernel_wait_flag(at, from, to, id);
}

void(aiv_sync_pipes)(AivCall at, AivPipe from, AivPipe to) {
    check_pipe(at, aiv_max(from, to), AIV_MTE3);
    int id = kernel_free_flag(at, from, to);
    kernel_set_flag(at, from, to, id);
    kernel_wait_flag(at, from, to, id);
}

void(aiv_pipe_barrier)(AivCall at, AivPipe pipe) {
    check_pipe(at, pipe, AIV_ALL);
    if (pipe == AIV_V && at.kernel->launch->chip->arch == AIV_ARCH_950)
        return; /* that pipe orders itself, and the call compiles to nothing */
    kernel_append(at, OP_BARRIER)->sync = (SyncOperands){.on = pipe};
    auto_sync_saw_barrier(&at.kernel->block.auto_sync, pipe);
}

void(aiv_lock)(AivCall at, AivPipe pipe, int id) {
    check_pipe(at, pipe, AIV_MTE3);
    kernel_lock(at, OP_GET_BUF, pipe, id, false);
}

void(aiv_unlock)(AivCall at, AivPipe pipe, int id) {
    check_pipe(at, pipe, AIV_MTE3);
    kernel_lock(at, OP_RLS_BUF, pipe, id, false);
}

void(aiv_sync_all)(AivCall at) {
    kernel_append(at, OP_SYNC_ALL)->sync = (SyncOperands){0};
    auto_sync_saw_barrier(&at.kernel->block.auto_sync, AIV_ALL);
}
