#include "sim/vf/call.h"

#include <inttypes.h>
#include <stdio.h>

static const char *op_noun(const VfOp *op) {
    switch ((VfCode)op->code) {
    case VF_LOAD: return "load";
    case VF_STORE: return "store";
    case VF_ATOMIC: return "atomic";
    case VF_LOOP: return "loop";
    default: return "statement";
    }
}

static void describe(const void *context, char *text, size_t size) {
    const Culprit *culprit = context;
    const VfProgram *program = culprit->program;
    char lane[48] = "";
    if (culprit->lane != NO_LANE && program->signature.simt)
        snprintf(lane, sizeof lane, ", warp %d, thread %d", culprit->lane / WARP_THREADS,
                 culprit->lane);
    else if (culprit->lane != NO_LANE)
        snprintf(lane, sizeof lane, ", lane %d", culprit->lane);
    snprintf(text, size, "%s %s `%s` in %s%s", program->signature.simt ? "SIMT" : "SIMD",
             op_noun(culprit->op), program->statements.items[culprit->op->statement].text,
             program->signature.name, lane);
}

void culprit_attach(Culprit *culprit, Exec *exec) {
    culprit->program = exec->instruction->call.program;
    exec->describe = describe;
    exec->describe_context = culprit;
}

void culprit_release(Exec *exec) {
    exec->describe = NULL;
    exec->site = exec->instruction->site;
}

Phrase culprit_phrase(const Culprit *culprit) {
    Phrase phrase;
    describe(culprit, phrase.text, sizeof phrase.text);
    return phrase;
}

void culprit_report_spin(const Culprit *culprit, Exec *exec, bool endless) {
    FaultSpec spec = {FAULT_KERNEL_CRASHED, SEVERITY_ERROR, DEVICE_VEC_TIMEOUT};
    if (endless)
        exec_fault(exec, spec,
                   "%s never ends: a pass changes nothing that its condition depends on\n"
                   "help: check that the counter moves, and that its step is not 0",
                   culprit_phrase(culprit).text);
    else
        exec_fault(exec, spec,
                   "%s is still running after %" PRId64 " instructions, and is taken to spin\n"
                   "help: check the loop's condition; if it really is that long, raise "
                   "--max-instructions, which the cores at work share",
                   culprit_phrase(culprit).text, exec->max_instructions);
    exec_halt(exec);
}
