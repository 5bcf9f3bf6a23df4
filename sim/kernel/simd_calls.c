/* A register function of a compiled kernel is recorded as it runs, and then issued as one call. No
 * instruction comes from within it, so no other core runs meanwhile, and one recorder serves all.
 */
#include "sim/kernel/simd_calls.h"

#include <aivsim/address.h>
#include <stdlib.h>

#include "sim/base/error.h"
#include "sim/kernel/state.h"
#include "sim/simd/recorder.h"
#include "sim/vf/simd_shelf.h"

struct SimdRecording {
    const char *name;
    const AivSite *site;
    int64_t beats; /* these two were the kernel's when the function began */
    int count;
    TapeRecorder recorder;
    TapeShelf shelf;
};

void simd_recording_free(SimdRecording *recording) {
    if (!recording)
        return;
    recorder_free(&recording->recorder);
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

/* The recording of the function that the kernel is in. */
static SimdRecording *in_progress(AivCall at) {
    AivKernel *k = at.kernel;
    SimdRecording *recording = k->exec->attempt->recording;
    if (recording->count == k->count && recording->beats == (int64_t)k->progress->beats)
        return recording;
    aiv_refuse(k->exec->attempt->error,
               "a register function has made a scalar access to UB or GM, or a call that is no "
               "register operation, and that is not modelled");
    fail_at((AivCall){k, k->progress->site ?: at.site});
}

void aiv_simd_enter(AivCall at, const char *name) {
    AivKernel *k = at.kernel;
    Attempt *attempt = k->exec->attempt;
    if (k->block.simd_depth++ > 0) {
        attempt->recording->name = attempt->recording->name ?: name;
        return;
    }
    if (!attempt->recording && !(attempt->recording = calloc(1, sizeof(SimdRecording))))
        fail_memory(k);
    SimdRecording *recording = attempt->recording;
    recording->name = name;
    recording->site = k->progress->site = at.site;
    recording->beats = (int64_t)k->progress->beats;
    recording->count = k->count;
    recorder_start(&recording->recorder);
}

static const VfProgram *shelve(AivCall at, SimdRecording *recording, CallArgument *arguments) {
    Attempt *attempt = at.kernel->exec->attempt;
    const SimdTape *tape = &recording->recorder.tape;
    if (!ARRAY_RESERVE(&attempt->outcome->functions, attempt->outcome->functions.count + 1))
        fail_memory(at.kernel);
    VfProgram *program = shelf_add(&recording->shelf, tape, recording->name ?: "", attempt->error);
    if (!program)
        fail_at(at);
    attempt->outcome->functions.items[attempt->outcome->functions.count++] =
        (CompiledFunction){.program = program};
    return shelf_find(&recording->shelf, tape, arguments);
}

void aiv_simd_leave(AivKernel *k) {
    if (--k->block.simd_depth > 0)
        return;
    AivCall at = {k, k->exec->attempt->recording->site};
    SimdRecording *recording = in_progress(at);
    CallArgument arguments[MAX_CALL_ARGUMENTS];
    const VfProgram *program = shelf_find(&recording->shelf, &recording->recorder.tape, arguments)
                                   ?: shelve(at, recording, arguments);
    kernel_issue(at, &(Instruction){OP_CALL, AIV_UINT8, .call = {program, 0, arguments}});
}

/* A pointer may also have been made from a bare offset. */
static int64_t ub_offset(AivCall at, const SimdOp *op, uint64_t address) {
    if (address > UINT32_MAX && !aiv_flat_in_ub(address))
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "register %s is given a pointer that is not into UB\n"
                      "help: copy the data to UB first, and pass that tensor's GetPhyAddr()",
                      simd_info(op)->name);
    return aiv_flat_offset(address);
}

bool aiv_simd_casts_choose(const AivKernel *k) {
    return k->block.casts_choose;
}

void aiv_simd_let_casts_choose(AivKernel *k, bool choose) {
    k->block.casts_choose = choose;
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
    TapeRecorder *recorder = &in_progress(at)->recorder;
    if (!at.kernel->block.casts_choose)
        form.flags &= (uint8_t) ~(AIV_SIMD_WRAPS | AIV_SIMD_SATURATES);
    SimdOp op = {form, .site = at.site};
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
    if (!recorder_add(recorder, &op, ub_offset(at, &op, operands->address), operands->value))
        fail_memory(at.kernel);
}
