/* Cross-core flags, and the barriers that poll words in GM. */
#include <aivsim/cores.h>

#include "sim/kernel/state.h"

static void append_cross_flag(AivCall at, Opcode opcode, int mode, AivPipe pipe, int id) {
    if (mode != 0 && mode != 1)
        kernel_misuse(at, FAULT_FLAG_MISUSE,
                      "a cross-core flag has mode %d\nonly 0 and 1 are among vector cores, and "
                      "cube cores are not modelled",
                      mode);
    kernel_check_pipe(at, pipe, AIV_MTE3);
    kernel_append(at, opcode)->sync = (SyncOperands){.on = pipe, .pair = mode == 1, .id = id};
}

void(aiv_cross_core_set)(AivCall at, int mode, AivPipe pipe, int id) {
    append_cross_flag(at, OP_SET_CORES, mode, pipe, id);
    at.kernel->block.cross_modes[id & (CROSS_FLAG_IDS - 1)] = (uint8_t)mode;
}

void(aiv_cross_core_wait)(AivCall at, int mode, AivPipe pipe, int id) {
    if (at.kernel->launch->chip->arch == AIV_ARCH_910B) {
        mode = at.kernel->block.cross_modes[id & (CROSS_FLAG_IDS - 1)];
        pipe = AIV_S;
    }
    append_cross_flag(at, OP_WAIT_CORES, mode, pipe, id);
}

/* A signal is the first word of a 32-byte slot. */
enum { SLOT_WORDS = UB_BLOCK_BYTES / sizeof(int32_t) };

static AivTensor slot_of(AivTensor tensor, int64_t slot) {
    return aiv_at(aiv_as(tensor, AIV_INT32), gm_clamp((__int128)slot * SLOT_WORDS));
}

static void copy_slots(AivCall at, Opcode opcode, AivTensor words, AivTensor local, int64_t count) {
    Instruction in = {opcode, AIV_INT32,
                      .copy = {kernel_ub_address(at, local, "a barrier's local space"),
                               kernel_gm_address(at, words, "a barrier's words"),
                               gm_clamp((__int128)count * UB_BLOCK_BYTES), 1, .inner = {1},
                               .outer = {1}, .signals = true}};
    kernel_issue(at, &in);
}

static void fetch_slots(AivCall at, AivTensor words, AivTensor local, int64_t count) {
    copy_slots(at, OP_COPY_IN, words, local, count);
    (aiv_sync_pipes)(at, AIV_MTE2, AIV_S);
}

static void send_slot(AivCall at, AivTensor word, AivTensor local, int32_t value) {
    (aiv_set_bits)(at, local, 0, (uint32_t)value);
    (aiv_sync_pipes)(at, AIV_S, AIV_MTE3);
    copy_slots(at, OP_COPY_OUT, word, local, 1);
    (aiv_pipe_barrier)(at, AIV_ALL);
}

static int32_t value_of(AivCall at, AivTensor local, int64_t slot) {
    return (int32_t)(aiv_get_bits)(at, slot_of(local, slot), 0);
}

/* Polls until each of `count` slots holds a value from `least` to `most`. */
static void await_slots(AivCall at, const char *name, AivTensor words, AivTensor local,
                        int64_t count, int32_t least, int32_t most) {
    Exec *exec = at.kernel->exec;
    for (;;) {
        int64_t writes = exec->attempt->polling.writes, slot = 0;
        int32_t value = 0;
        fetch_slots(at, words, local, count);
        while (slot < count && (value = value_of(at, local, slot)) >= least && value <= most)
            slot++;
        if (slot == count)
            return;
        if (polling_is_hopeless(exec, writes))
            kernel_misuse(
                at, FAULT_DEADLOCK,
                "%s polls %s, which holds %d, and no running block will make it %d\n"
                "help: start the words as zeros, launch no more blocks than there are cores, "
                "and see that each block makes its call",
                name, gm_phrase(exec, words.region, slot_of(words, slot).offset_bytes).text, value,
                least);
    }
}

/* Each block counts its arrivals in its own slot. */
void(aiv_soft_sync_all)(AivCall at, AivTensor words, AivTensor local, int64_t blocks) {
    int64_t own = aiv_block_idx(at.kernel);
    (aiv_pipe_barrier)(at, AIV_ALL);
    fetch_slots(at, slot_of(words, own), slot_of(local, own), 1);
    int32_t arrivals = value_of(at, local, own);
    if (arrivals < 0 || arrivals >= INT32_MAX - 1)
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "SyncAll finds %d in this block's word\nhelp: start the words as zeros",
                      arrivals);
    send_slot(at, slot_of(words, own), slot_of(local, own), ++arrivals);
    await_slots(at, "SyncAll", words, local, blocks > 0 ? blocks : aiv_block_num(at.kernel),
                arrivals, INT32_MAX);
}

/* Waits for an event's slot to hold `before`, and turns it to the other of 0 and 1. */
static void flip(AivCall at, const char *name, AivTensor words, AivTensor local, int64_t block,
                 int64_t event, int32_t before) {
    AivTensor word = slot_of(words, gm_clamp((__int128)event * aiv_block_num(at.kernel) + block));
    (aiv_pipe_barrier)(at, AIV_ALL);
    await_slots(at, name, word, local, 1, before, before);
    send_slot(at, word, slot_of(local, 0), !before);
}

void(aiv_ib_set)(AivCall at, AivTensor words, AivTensor local, int64_t block, int64_t event) {
    flip(at, "IBSet", words, local, block, event, 0);
}

void(aiv_ib_wait)(AivCall at, AivTensor words, AivTensor local, int64_t block, int64_t event) {
    flip(at, "IBWait", words, local, block, event, 1);
}

/* ---- Turns. Each block counts in its own slot those that it has had. ---- */

void(aiv_start_turns)(AivCall at, AivTensor words, AivTensor local) {
    (aiv_pipe_barrier)(at, AIV_ALL);
    send_slot(at, slot_of(words, aiv_block_idx(at.kernel)), slot_of(local, 0), 0);
    (aiv_sync_all)(at);
}

static int32_t turns_had(AivCall at, AivTensor words, AivTensor local) {
    (aiv_pipe_barrier)(at, AIV_ALL);
    fetch_slots(at, slot_of(words, aiv_block_idx(at.kernel)), local, 1);
    return value_of(at, local, 0) & INT32_MAX >> 1;
}

void(aiv_await_turn)(AivCall at, AivTensor words, AivTensor local) {
    int64_t own = aiv_block_idx(at.kernel), before = (own ?: aiv_block_num(at.kernel)) - 1;
    await_slots(at, "WaitPreBlock", slot_of(words, before), local, 1,
                turns_had(at, words, local) + (own > 0), INT32_MAX);
}

void(aiv_end_turn)(AivCall at, AivTensor words, AivTensor local) {
    send_slot(at, slot_of(words, aiv_block_idx(at.kernel)), slot_of(local, 0),
              turns_had(at, words, local) + 1);
}
