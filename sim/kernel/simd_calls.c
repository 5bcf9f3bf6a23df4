/* A register function of a compiled kernel is recorded as it runs, and then issued as one call.
 *
 * Its scalar loads, stores and prints go to the scalar pipe, ahead of the call. Where one of them
 * may touch what the operations so far have, those are issued first, as a call that is suspended.
 */
#include "sim/kernel/simd_calls.h"

#include <aivsim/address.h>
#include <stdlib.h>

#include "sim/base/error.h"
#include "sim/kernel/state.h"
#include "sim/simd/recorder.h"
#include "sim/vf/simd_shelf.h"

/* One call that is being recorded. */
typedef struct SimdTake {
    struct SimdTake *next_idle;
    const char *name;
    const AivSite *site;
    int64_t beats; /* these two were the kernel's after its latest instruction */
    int count;
    bool waited;     /* the scalar pipe has waited for all that the vector pipe was given */
    UbSpan reach[2]; /* all that the tape may load, and may store */
    TapeRecorder recorder;
} SimdTake;

/* Other cores run only if a function uses the scalar pipe, so one take usually serves them all. */
struct SimdRecording {
    Kept takes;
    SimdTake *idle;
    TapeShelf shelf;
};

void simd_recording_free(SimdRecording *recording) {
    if (!recording)
        return;
    for (size_t i = 0; i < recording->takes.count; i++) {
        SimdTake *take = recording->takes.items[i];
        recorder_free(&take->recorder);
        free(take);
    }
    free(recording->takes.items);
    free(recording->shelf.items.items);
    free(recording);
}

static _Noreturn void fail_at(AivCall at) {
    AivError *error = at.kernel->exec->attempt->error;
    if (error->status == AIV_REFUSED && at.site)
        error_prefix(error, "%s:%d: ", at.site->file, at.site->line);
    kernel_fail(at.kernel);
}

static _Noreturn void fail_memory(AivKernel *k) {
    error_memory(k->exec->attempt->error);
    kernel_fail(k);
}

/* The take of the function that the kernel is in. */
static SimdTake *in_progress(AivCall at) {
    AivKernel *k = at.kernel;
    SimdTake *take = k->block.take;
    if (take->count == k->count && take->beats == (int64_t)k->progress->beats)
        return take;
    aiv_refuse(k->exec->attempt->error,
               "a register function has made a call that is no register operation, no scalar "
               "access and no print");
    fail_at((AivCall){k, k->progress->site ?: at.site});
}

static void note_progress(AivKernel *k) {
    k->block.take->beats = (int64_t)k->progress->beats;
    k->block.take->count = k->count;
}

static void start_part(SimdTake *take) {
    take->waited = false;
    take->reach[0] = take->reach[1] = (UbSpan){INT64_MAX, INT64_MIN};
}

static SimdTake *free_take(AivKernel *k) {
    Attempt *attempt = k->exec->attempt;
    if (!attempt->recording && !(attempt->recording = calloc(1, sizeof(SimdRecording))))
        fail_memory(k);
    SimdRecording *recording = attempt->recording;
    SimdTake *take = recording->idle;
    if (take) {
        recording->idle = take->next_idle;
        return take;
    }
    if (!ARRAY_RESERVE(&recording->takes, recording->takes.count + 1) ||
        !(take = calloc(1, sizeof *take)))
        fail_memory(k);
    return recording->takes.items[recording->takes.count++] = take;
}

void aiv_simd_enter(AivCall at, const char *name) {
    AivKernel *k = at.kernel;
    if (k->block.simd_depth++ > 0) {
        k->block.take->name = k->block.take->name ?: name;
        return;
    }
    SimdTake *take = k->block.take = free_take(k);
    take->name = name;
    take->site = k->progress->site = at.site;
    note_progress(k);
    start_part(take);
    recorder_start(&take->recorder);
}

static const VfProgram *shelve(AivCall at, const SimdTake *take, CallArgument *arguments) {
    Attempt *attempt = at.kernel->exec->attempt;
    TapeShelf *shelf = &attempt->recording->shelf;
    if (!ARRAY_RESERVE(&attempt->outcome->functions, attempt->outcome->functions.count + 1))
        fail_memory(at.kernel);
    VfProgram *program = shelf_add(shelf, &take->recorder.tape, take->name ?: "", attempt->error);
    if (!program)
        fail_at(at);
    attempt->outcome->functions.items[attempt->outcome->functions.count++] =
        (CompiledFunction){.program = program};
    return shelf_find(shelf, &take->recorder.tape, arguments);
}

static void issue_tape(AivKernel *k) {
    AivCall at = {k, k->block.take->site};
    const SimdTake *take = in_progress(at);
    CallArgument arguments[MAX_CALL_ARGUMENTS];
    const VfProgram *program =
        shelf_find(&k->exec->attempt->recording->shelf, &take->recorder.tape, arguments)
            ?: shelve(at, take, arguments);
    kernel_issue(at, &(Instruction){OP_CALL, AIV_UINT8, .call = {program, 0, arguments}});
}

void aiv_simd_leave(AivKernel *k) {
    if (--k->block.simd_depth > 0)
        return;
    issue_tape(k);
    SimdRecording *recording = k->exec->attempt->recording;
    k->block.take->next_idle = recording->idle;
    recording->idle = k->block.take;
}

/* ---- The scalar pipe's part ---- */

static bool overlap(const UbSpan *a, const UbSpan *b) {
    return a->start < b->end && b->start < a->end;
}

void simd_before_scalar(AivCall at, const UbSpan *ub) {
    if (at.kernel->block.simd_depth == 0)
        return;
    SimdTake *take = in_progress(at);
    if (ub && (overlap(ub, &take->reach[1]) || (ub->write && overlap(ub, &take->reach[0])))) {
        aiv_simd(at, (AivSimdForm){AIV_SIMD_SUSPEND, .flags = AIV_SIMD_FREE},
                 &(AivSimdOperands){0});
        issue_tape(at.kernel);
        recorder_continue(&take->recorder);
        start_part(take);
    }
    if (ub && !take->waited)
        (aiv_sync_pipes)(at, AIV_V, AIV_S);
    take->waited |= ub != NULL;
}

void simd_after_scalar(AivCall at, const UbSpan *ub) {
    if (at.kernel->block.simd_depth == 0)
        return;
    if (ub && ub->write)
        (aiv_sync_pipes)(at, AIV_S, AIV_V);
    note_progress(at.kernel);
}

static void widen_reach(SimdTake *take, const SimdOp *op, int64_t address) {
    if (!simd_loads(op) && !simd_stores(op))
        return;
    bool roams = op->registers[AIV_SIMD_B] != SIMD_NONE || op->form.code == AIV_SIMD_LOAD_STRIDED ||
                 op->form.code == AIV_SIMD_STORE_STRIDED || op->form.code == AIV_SIMD_STORE_COUNTED;
    UbSpan *reach = &take->reach[simd_stores(op)];
    /* A carrier may hold the start of the block from an earlier part. */
    reach->start = aiv_min(reach->start, address & -UB_BLOCK_BYTES);
    reach->end = roams ? INT64_MAX : aiv_max(reach->end, address + 2 * SIMD_REGISTER_BYTES);
}

/* ---- Operations ---- */

/* A pointer may also have been made from a bare offset. */
static int64_t ub_offset(AivCall at, const SimdOp *op, uint64_t address) {
    if (address > UINT32_MAX && !aiv_flat_in_ub(address))
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "register %s is given a pointer that is not into UB\n"
                      "help: copy the data to UB first, and pass that tensor's GetPhyAddr()",
                      simd_info(op)->name);
    return aiv_flat_offset(address);
}

static AivSimdForm under_control(AivCall at, AivSimdForm form) {
    uint64_t changes = at.kernel->block.control_changes;
    if (changes >> AIV_CTRL_RULES_CASTS & 1 && form.code == AIV_SIMD_CAST)
        return form;
    form.flags &= (uint8_t) ~(AIV_SIMD_WRAPS | AIV_SIMD_SATURATES);
    Overflow overflow =
        changes ? control_overflow(at.kernel, form.type, form.code == AIV_SIMD_CAST) : 0;
    if (overflow && form.code == AIV_SIMD_CAST)
        form.flags |= overflow == OVERFLOW_WRAPS ? AIV_SIMD_WRAPS : AIV_SIMD_SATURATES;
    else if (overflow)
        exec_note(at.kernel->exec, "saturation",
                  "CTRL asks arithmetic to saturate, which in a register function is modelled only "
                  "for casts");
    return form;
}

uint64_t aiv_simd_tensor_mask(const AivKernel *k, bool upper) {
    return ~k->block.modes.masked_off[upper];
}

void aiv_simd(AivCall at, AivSimdForm form, const AivSimdOperands *operands) {
    AivError *error = at.kernel->exec->attempt->error;
    if (at.kernel->block.simd_depth == 0 && form.flags & AIV_SIMD_FREE)
        return; /* a variable was copied that holds nothing yet */
    const char *mistake = simd_form_mistake(form);
    if (at.kernel->block.simd_depth == 0 || mistake)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "%s",
                      mistake
                          ?: "a register operation is called outside any register function\n"
                             "help: put it in a __VEC_SCOPE__ block or a __simd_vf__ function");
    SimdTake *take = in_progress(at);
    TapeRecorder *recorder = &take->recorder;
    SimdOp op = {under_control(at, form), .site = at.site};
    simd_op_shape(&op);
    for (int i = 0; i < AIV_SIMD_OPERAND_COUNT; i++)
        if (operands->registers[i] &&
            !(op.registers[i] = recorder_register(recorder, operands->registers[i]))) {
            aiv_refuse(error, "a register function may have at most %d register variables",
                       TAPE_MAX_REGISTERS / 2 - 1);
            fail_at(at);
        }
    if (recorder->tape.entries.count == TAPE_MAX_ENTRIES) {
        aiv_refuse(error,
                   "a call of a register function may have at most %d operations, besides those "
                   "that repeat with even steps",
                   TAPE_MAX_ENTRIES);
        fail_at(at);
    }
    int64_t address = ub_offset(at, &op, operands->address);
    widen_reach(take, &op, address);
    if (!recorder_add(recorder, &op, address, operands->value))
        fail_memory(at.kernel);
}
