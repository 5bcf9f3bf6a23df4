/* The scalar pipe's own work: arithmetic, loads and stores, and the instructions that only declare.
 */
#include "sim/core/counting.h"

#include <inttypes.h>
#include <string.h>

#include "sim/base/text.h"
#include "sim/data/dtype.h"
#include "sim/exec/traffic.h"

#define MOST_SCALAR_WORK (INT64_C(1) << 40)

enum { MOST_DUMPED = 1 << 20 }; /* elements */

static int64_t arithmetic(Exec *exec) {
    const Chip *chip = exec->chip;
    const double rates[SCALAR_CLASSES] = {
        [SCALAR_SIMPLE] = (double)chip->scalar_op_cycles,
        [SCALAR_DIVIDE] = (double)chip->scalar_divide_cycles,
        [SCALAR_MULTIPLY] = (double)chip->scalar_multiply_cycles,
        [SCALAR_FLOAT] = chip->scalar_float_cycles,
        [SCALAR_STACK_LOAD] = (double)chip->scalar_cache_hit_cycles,
        [SCALAR_STACK_STORE] = (double)chip->scalar_store_cycles,
        [SCALAR_BRANCH] = (double)chip->scalar_branch_cycles,
        [SCALAR_QUEUE_CALL] = (double)chip->scalar_queue_cycles,
    };
    double cycles = 0;
    for (int i = 0; i < SCALAR_CLASSES; i++) {
        int64_t count = exec->instruction->scalar.counts[i];
        if (count < 0 || count > MOST_SCALAR_WORK) {
            exec_fault(exec, (FaultSpec){FAULT_BAD_PARAMETER},
                       "scalar work of %" PRId64 " operations\n"
                       "each count must be from 0 to %" PRId64,
                       count, MOST_SCALAR_WORK);
            return 0;
        }
        cycles += (double)count * rates[i];
    }
    return (int64_t)(cycles + 0.5);
}

static bool admit(Exec *exec, bool write, int64_t bytes) {
    const AccessOperands *access = &exec->instruction->access;
    int size = aiv_dtype_bytes(exec->instruction->dtype);
    if (!access->in_gm)
        return ub_admit(
            exec, &(UbAccess){UNIT_SCALAR, write, NULL, access->ub.address,
                              alignment_bytes(instruction_info(exec->instruction)->alignment, size),
                              access->ub.buffer, access->ub.address, access->ub.address + bytes});
    int64_t offset = gm_clamp(access->gm.offset);
    if (offset % size != 0) {
        FaultSpec spec = {
            FAULT_BAD_PARAMETER, SEVERITY_ERROR, DEVICE_SCALAR_ADDRESS, true, true, offset};
        exec_fault(exec, spec, "a scalar access to %s\nthe address must be a multiple of %d",
                   gm_phrase(exec, access->gm.tensor, offset).text, size);
    }
    return !exec->stopped && gm_admit(exec, &(GmAccess){UNIT_SCALAR, write, access->gm.tensor,
                                                        offset, offset + bytes});
}

/* A recorded kernel went on as this load told it to, so its stream is wrong for any other value. In
 * writable memory, a fault may be the cause; launch_simulate() decides when the run is over. */
static void check_expected(Exec *exec, uint64_t bits) {
    const AccessOperands *access = &exec->instruction->access;
    Machine *machine = exec_machine(exec);
    if (!access->expected || bits == access->value || machine->unexpected_load)
        return;
    machine->unexpected_load = exec->site;
    if (access->in_gm && gm_is_read_only(exec, access->gm.tensor))
        exec_halt(exec);
}

/* The cycles until an access past the cache is answered. */
static int64_t round_trip(Exec *exec, bool write, int64_t bytes) {
    GmAddress gm = exec->instruction->access.gm;
    Traffic traffic = {.write = write};
    traffic_add(exec, &traffic, gm.tensor, gm.offset, bytes);
    return aiv_max(traffic_post(exec, &traffic).done_cycle - exec->now, 1);
}

/* Had it come before the write that it races with, a load would have found what GM began with. */
static void try_for_a_poll(Exec *exec, uint64_t *bits, int64_t bytes) {
    GmAddress gm = exec->instruction->access.gm;
    const LaunchTensor *tensor = &exec->launch->tensors[gm.tensor];
    if (gm.offset < 0 || gm.offset + bytes > tensor->bytes)
        return;
    uint64_t old = 0;
    contents_read(&tensor->contents, gm.offset, bytes, &old);
    if (old != *bits && polling_tries(exec, (GmRange){gm.tensor, gm.offset, gm.offset + bytes}))
        *bits = old;
}

/* Gives the first element's bits, and returns the cycles taken. */
static int64_t load(Exec *exec, uint64_t *bits) {
    const AccessOperands *access = &exec->instruction->access;
    int64_t size = aiv_dtype_bytes(exec->instruction->dtype), kept = aiv_min(size, sizeof *bits);
    int64_t count = aiv_min(aiv_max(access->count, 1), MAX_TENSOR_BYTES);
    bool has_value = exec->values || (access->in_gm && gm_is_read_only(exec, access->gm.tensor));
    memset(bits, POISON_BYTE, (size_t)kept);
    if (!admit(exec, false, count * size))
        return 1;
    if (!has_value && core_awaits_value(exec->core))
        exec_need_values(exec);

    int64_t cycles;
    if (access->in_gm && access->uncached) {
        cycles = round_trip(exec, false, count * size);
        gm_read(exec, access->gm.tensor, access->gm.offset, count * size, NULL);
        if (has_value)
            gm_peek(exec, access->gm.tensor, access->gm.offset, kept, bits);
    } else if (access->in_gm) {
        cycles = count * exec->chip->scalar_cache_hit_cycles +
                 scalar_cache_load(exec, access->gm, count * size, has_value ? bits : NULL, kept);
    } else {
        /* Consecutive loads are in flight together. */
        cycles = exec->chip->scalar_ub_load_cycles + (count - 1) * exec->chip->scalar_store_cycles;
        ub_read_own(exec, ALL_OF_UB, access->ub.address, count * size);
        if (has_value)
            memcpy(bits, exec->ub + access->ub.address, (size_t)kept);
    }
    if (!access->tiling)
        garbage_report(
            exec,
            access->in_gm
                ? gm_garbage(exec, access->gm.tensor, access->gm.offset, count * size, NULL)
                : ub_garbage(exec, ALL_OF_UB, access->ub.address, count * size, NULL),
            GARBAGE_AS_SCALAR);
    PollWatch *watch = &exec->attempt->cores[exec->core_index].poll_watch;
    if (watch->latest_race == exec->number && access->in_gm && exec->values &&
        core_awaits_value(exec->core))
        try_for_a_poll(exec, bits, kept);
    watch->latest_look = exec->number;
    if (has_value)
        check_expected(exec, *bits);
    return cycles;
}

static int64_t read_result(Exec *exec, uint64_t *bits) {
    const VectorRegisters *registers = &exec->core->pipes[AIV_V].exec.registers;
    AivResult result = exec->instruction->access.result;
    *bits = result == AIV_RESULT_CLOCK ? (uint64_t)exec->now : registers->results[result];
    if (exec->values || result == AIV_RESULT_CLOCK)
        check_expected(exec, *bits);
    else if (core_awaits_value(exec->core))
        exec_need_values(exec);
    return exec->chip->scalar_op_cycles;
}

static uint64_t updated(const Instruction *in, uint64_t old) {
    static const Arithmetic operations[] = {[AIV_UPDATE_ADD] = ARITHMETIC_ADD,
                                            [AIV_UPDATE_MAX] = ARITHMETIC_MAX,
                                            [AIV_UPDATE_MIN] = ARITHMETIC_MIN};
    const AccessOperands *access = &in->access;
    if (access->update >= AIV_UPDATE_EXCHANGE)
        return access->update == AIV_UPDATE_EXCHANGE || old == access->compared ? access->given
                                                                                : old;
    arithmetic_compute((Calculation){operations[access->update], in->dtype}, &old, &old,
                       &access->given, NULL, 1);
    return old;
}

static int64_t update(Exec *exec, uint64_t *bits) {
    const Instruction *in = exec->instruction;
    GmAddress gm = in->access.gm;
    int size = aiv_dtype_bytes(in->dtype);
    if (size < 4 || !(dtype_is_integer(in->dtype) || in->dtype == AIV_FLOAT32)) {
        exec_fault(
            exec, (FaultSpec){FAULT_BAD_PARAMETER},
            "scalar_update does not take %s\nit takes float32, and integers of 32 and 64 bits",
            aiv_dtype_name(in->dtype));
        return 1;
    }
    if (!exec->values)
        exec_need_values(exec);
    if (exec->stopped || !admit(exec, true, size))
        return 1;
    gm_peek(exec, gm.tensor, gm.offset, size, bits);
    uint64_t next = updated(in, *bits);
    gm_write(exec, gm.tensor, gm.offset, size, &next, true);
    gm_order_by_atomic(exec, gm.tensor);
    check_expected(exec, *bits);
    /* It takes a turn at its sector as a thread's atomic does, within its own round trip. */
    Traffic turn = {0};
    traffic_add_atomics(exec, &turn, gm.tensor, gm.offset, 1, false);
    return aiv_max(round_trip(exec, true, size), turn.turn_ticks / TICKS_A_CYCLE);
}

static int64_t load_for_kernel(Exec *exec, Slot *slot) {
    Core *core = exec->core;
    uint64_t bits = 0;
    Opcode opcode = exec->instruction->opcode;
    int64_t cycles = (opcode == OP_READ_RESULT     ? read_result
                      : opcode == OP_SCALAR_UPDATE ? update
                                                   : load)(exec, &bits);
    if (core_awaits_value(core)) {
        const Sink *sink = core->machine->sink;
        kernel_give_value(core->kernel, bits);
        slot->instruction.access.value = bits;
        slot->instruction.access.expected = true;
        if (sink->emitted)
            sink->emitted(sink->context, core->block.block, &slot->instruction);
    }
    return cycles;
}

static int64_t store(Exec *exec) {
    const AccessOperands *access = &exec->instruction->access;
    int size = aiv_dtype_bytes(exec->instruction->dtype);
    const uint64_t element[2] = {access->value, 0};
    if (!admit(exec, true, size))
        return 1;
    if (access->in_gm && access->uncached) {
        gm_write(exec, access->gm.tensor, access->gm.offset, size, exec->values ? element : NULL,
                 false);
        return round_trip(exec, true, size);
    }
    if (access->in_gm)
        scalar_cache_store(exec, access->gm, size, exec->values ? element : NULL);
    else
        ub_write(exec, access->ub.address, size, exec->values ? element : NULL);
    return exec->chip->scalar_store_cycles;
}

static void dump(Exec *exec) {
    const AccessOperands *access = &exec->instruction->access;
    AivDtype dtype = exec->instruction->dtype, part = dtype_part(dtype);
    int64_t size = aiv_dtype_bytes(part), count = aiv_min(aiv_max(access->count, 0), MOST_DUMPED);
    int64_t start = access->in_gm ? access->gm.offset : access->ub.address;
    int64_t bytes = count * aiv_dtype_bytes(dtype);
    if (!exec->values)
        exec_need_values(exec);
    if (exec->stopped || !admit(exec, false, bytes))
        return;
    exec_print(exec,
               text_short("addr=%#" PRIx64 ", data_type=%s, position=%s, dump_size=%" PRId64 "\n[",
                          start, aiv_dtype_name(dtype), access->in_gm ? "GM" : "UB", count)
                   .text);
    for (int64_t at = 0; at < bytes; at += size) {
        uint64_t bits = 0;
        if (access->in_gm)
            gm_peek(exec, access->gm.tensor, start + at, size, &bits);
        else
            memcpy(&bits, exec->ub + start + at, (size_t)size);
        exec_print_element(exec, part, bits, at == 0);
    }
    exec_print(exec, "]\n");
}

static void report_misuse(Exec *exec) {
    const MisuseOperands *misuse = &exec->instruction->misuse;
    Severity severity = misuse->warning ? SEVERITY_WARNING : SEVERITY_ERROR;
    exec_fault(exec, (FaultSpec){misuse->kind, severity}, "%s", misuse->message);
    if (misuse->stops)
        exec->stopped = true;
}

bool scalar_execute(Pipe *scalar, Slot *slot) {
    const Instruction *in = &slot->instruction;
    if (in->opcode != OP_BUFFER && !pipe_reach_now(scalar))
        return false;
    Exec *exec = pipe_take(scalar, slot);
    if (in->opcode == OP_BUFFER) {
        ub_declare_buffer(exec);
        account_sync(scalar, slot, scalar->now);
        return true;
    }

    scalar->start_cycle = scalar->now;
    scalar->working = true;
    int64_t cycles = 0;
    switch (in->opcode) {
    case OP_SCALAR: cycles = arithmetic(exec); break;
    case OP_READ_RESULT:
    case OP_SCALAR_UPDATE:
    case OP_SCALAR_LOAD: cycles = load_for_kernel(exec, slot); break;
    case OP_SCALAR_STORE: cycles = store(exec); break;
    case OP_PRELOAD: cycles = scalar_cache_preload(exec); break;
    case OP_FLUSH:
        exec->attempt->cores[exec->core_index].poll_watch.latest_flush = exec->number;
        cycles = scalar_cache_flush(exec);
        break;
    case OP_PRINT: exec_print(exec, in->text); break;
    case OP_DUMP: dump(exec); break;
    default: report_misuse(exec);
    }
    if (exec->stopped)
        return false;
    scalar->now += cycles;
    account_work(scalar, scalar->now);
    return true;
}
