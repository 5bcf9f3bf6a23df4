/* The kernel API's flags, locks and barriers, and the stock of their ids. */
#include "sim/kernel/state.h"

void kernel_check_pipe(AivCall at, AivPipe pipe, AivPipe last) {
    if (pipe > last)
        kernel_misuse(at, FAULT_FLAG_MISUSE,
                      "a flag or a lock needs one of AIV_S, AIV_V, AIV_MTE2 and AIV_MTE3");
}

static uint8_t id_bit(int id) {
    return id >= 0 && id < FLAG_IDS ? (uint8_t)(1U << id) : 0;
}

static SyncOperands flag_operands(AivCall at, AivPipe from, AivPipe to, int id) {
    bool managed =
        id >= FIRST_RESERVED_FLAG && at.kernel->block.events_given[from][to] & id_bit(id);
    return (SyncOperands){from, to, .managed = managed, .id = id};
}

void kernel_set_flag(AivCall at, AivPipe from, AivPipe to, int id) {
    kernel_append(at, OP_SET_FLAG)->sync = flag_operands(at, from, to, id);
    at.kernel->block.flags_set[from][to] |= id_bit(id);
    auto_sync_saw_set(&at.kernel->block.auto_sync, from, to);
}

void kernel_wait_flag(AivCall at, AivPipe from, AivPipe to, int id) {
    kernel_append(at, OP_WAIT_FLAG)->sync = flag_operands(at, from, to, id);
    at.kernel->block.flags_set[from][to] &= (uint8_t)~id_bit(id);
    auto_sync_saw_wait(&at.kernel->block.auto_sync, from, to);
}

static void append_lock(AivCall at, Opcode opcode, AivPipe pipe, int id, bool no_wait) {
    kernel_append(at, opcode)->sync = (SyncOperands){.on = pipe, .no_wait = no_wait, .id = id};
}

void kernel_pass_lock(AivCall at, AivPipe pipe, int id, bool no_wait) {
    append_lock(at, OP_GET_BUF, pipe, id, no_wait);
    append_lock(at, OP_RLS_BUF, pipe, id, no_wait);
}

static int lowest_event(AivCall at, AivPipe from, AivPipe to, unsigned avoided) {
    int id = __builtin_ctz(~(at.kernel->block.pipe.stock.events[from][to] | avoided));
    if (id == FLAG_IDS)
        kernel_misuse(at, FAULT_FLAG_MISUSE,
                      "all %d event ids from %s to %s are in use\nhelp: use fewer buffers, or "
                      "release ids sooner",
                      FLAG_IDS, pipe_name(from), pipe_name(to));
    at.kernel->block.events_given[from][to] |= id_bit(id);
    return id;
}

int kernel_free_flag(AivCall at, AivPipe from, AivPipe to) {
    return lowest_event(at, from, to, at.kernel->block.flags_set[from][to]);
}

int(aiv_fetch_event)(AivCall at, AivPipe from, AivPipe to) {
    kernel_check_pipe(at, aiv_max(from, to), AIV_MTE3);
    return lowest_event(at, from, to, 0);
}

int(aiv_alloc_event)(AivCall at, AivPipe from, AivPipe to) {
    int id = (aiv_fetch_event)(at, from, to);
    at.kernel->block.pipe.stock.events[from][to] |= id_bit(id);
    return id;
}

void(aiv_release_event)(AivCall at, AivPipe from, AivPipe to, int id) {
    kernel_check_pipe(at, aiv_max(from, to), AIV_MTE3);
    at.kernel->block.pipe.stock.events[from][to] &= (uint8_t)~id_bit(id);
}

/* Ids past the hardware's are given out too, and are a fault where they are used. */
int(aiv_alloc_lock)(AivCall at) {
    uint64_t *locks = &at.kernel->block.pipe.stock.locks;
    int id = __builtin_ctzll(~*locks | UINT64_C(1) << 63);
    *locks |= UINT64_C(1) << id;
    return id;
}

void(aiv_release_lock)(AivCall at, int id) {
    if (id >= 0 && id < 64)
        at.kernel->block.pipe.stock.locks &= ~(UINT64_C(1) << id);
}

void(aiv_set_flag)(AivCall at, AivPipe from, AivPipe to, int id) {
    kernel_check_pipe(at, aiv_max(from, to), AIV_MTE3);
    kernel_set_flag(at, from, to, id);
}

void(aiv_wait_flag)(AivCall at, AivPipe from, AivPipe to, int id) {
    kernel_check_pipe(at, aiv_max(from, to), AIV_MTE3);
    kernel_wait_flag(at, from, to, id);
}

void(aiv_sync_pipes)(AivCall at, AivPipe from, AivPipe to) {
    kernel_check_pipe(at, aiv_max(from, to), AIV_MTE3);
    int id = kernel_free_flag(at, from, to);
    kernel_set_flag(at, from, to, id);
    kernel_wait_flag(at, from, to, id);
}

void(aiv_pipe_barrier)(AivCall at, AivPipe pipe) {
    kernel_check_pipe(at, pipe, AIV_ALL);
    if (pipe == AIV_V && at.kernel->launch->chip->arch == AIV_ARCH_950)
        return; /* that pipe orders itself, and the call compiles to nothing */
    kernel_append(at, OP_BARRIER)->sync = (SyncOperands){.on = pipe};
    auto_sync_saw_barrier(&at.kernel->block.auto_sync, pipe);
}

void aiv_lock_as(AivCall at, AivPipe pipe, int id, bool no_wait, bool releases) {
    kernel_check_pipe(at, pipe, AIV_MTE3);
    append_lock(at, releases ? OP_RLS_BUF : OP_GET_BUF, pipe, id, no_wait);
}

void(aiv_lock)(AivCall at, AivPipe pipe, int id) {
    aiv_lock_as(at, pipe, id, false, false);
}

void(aiv_unlock)(AivCall at, AivPipe pipe, int id) {
    aiv_lock_as(at, pipe, id, false, true);
}

void(aiv_sync_all)(AivCall at) {
    kernel_append(at, OP_SYNC_ALL)->sync = (SyncOperands){0};
    auto_sync_saw_barrier(&at.kernel->block.auto_sync, AIV_ALL);
}
