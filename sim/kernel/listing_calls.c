/* Calls of SIMT functions from compiled source. A pointer's type does not say which memory it is
 * into, so a listing is built once for each line that calls it and each way its pointers fall. */
#include "sim/kernel/state.h"

#include "sim/base/error.h"
#include "sim/vf/text.h"

/* Any other pointer, such as the null of an absent tensor, is only a number until it is used. */
static VfParameterKind kind_of(const AivKernel *k, uint64_t address) {
    int32_t tensor = aiv_flat_tensor(address);
    if (aiv_flat_in_ub(address))
        return VF_UB_POINTER;
    return tensor >= 0 && tensor < k->launch->tensor_count ? VF_GM_POINTER : VF_INTEGER;
}

static bool suits(const AivKernel *k, const VfSignature *signature, const uint64_t *words) {
    for (int i = 0; i < signature->parameter_count; i++)
        if (signature->parameters[i].flat && signature->parameters[i].kind != kind_of(k, words[i]))
            return false;
    return true;
}

static VfProgram *build(AivCall at, const char *listing, const uint64_t *words, AivError *error) {
    VfBuilder builder;
    VfProgram *program = NULL;
    if (vf_builder_start(&builder, error) &&
        vf_text_parse(&builder, listing, &(AivSite){0}, &(size_t){0})) {
        VfSignature *signature = &builder.program->signature;
        for (int i = 0; i < signature->parameter_count; i++) {
            VfParameter *parameter = &signature->parameters[i];
            parameter->flat = parameter->kind >= VF_UB_POINTER;
            if (parameter->flat)
                parameter->kind = kind_of(at.kernel, words[i]);
        }
        if (!signature->simt)
            vf_builder_refuse(&builder, "a listing that a kernel calls is of a SIMT function");
        vf_set_caller(&builder, at.site);
        program = vf_builder_finish(&builder);
    }
    vf_builder_free(&builder);
    return program;
}

static const VfProgram *program_for(AivCall at, const char *listing, const uint64_t *words) {
    Attempt *attempt = at.kernel->exec->attempt;
    Outcome *outcome = attempt->outcome;
    for (size_t i = 0; i < outcome->functions.count; i++) {
        const CompiledFunction *known = &outcome->functions.items[i];
        if (known->text == listing && known->caller == at.site &&
            suits(at.kernel, vf_signature(known->program), words))
            return known->program;
    }
    VfProgram *program = build(at, listing, words, attempt->error);
    if (program && ARRAY_PUSH(&outcome->functions,
                              (CompiledFunction){listing, AIV_DTYPE_COUNT, program, at.site}))
        return program;
    if (program) {
        vf_free(program);
        error_memory(attempt->error);
    } else if (attempt->error->status == AIV_REFUSED) {
        error_prefix(attempt->error, "%s:%d: ", at.site->file, at.site->line);
    }
    kernel_fail(at.kernel);
}

/* Of those that hold the address, the one that reaches furthest, as for an access that names none.
 */
static int32_t buffer_at(const AivKernel *k, int64_t address) {
    int32_t found = NO_BUFFER;
    int64_t end = address;
    for (int32_t i = 0; i < k->block.buffer_count; i++) {
        const KernelBuffer *buffer = k->buffers.items[i];
        if (buffer->start <= address && buffer->start + buffer->bytes > end) {
            found = i;
            end = buffer->start + buffer->bytes;
        }
    }
    return found;
}

static CallArgument argument_of(const AivKernel *k, VfParameterKind kind, uint64_t word) {
    int64_t offset = aiv_flat_offset(word);
    if (kind == VF_GM_POINTER)
        return (CallArgument){(uint64_t)offset, aiv_flat_tensor(word)};
    if (kind == VF_UB_POINTER)
        return (CallArgument){(uint64_t)offset, buffer_at(k, offset)};
    return (CallArgument){word};
}

void aiv_call_listing(AivCall at, const char *listing, int64_t threads, const uint64_t *words) {
    const VfProgram *program = program_for(at, listing, words);
    const VfSignature *signature = vf_signature(program);
    CallArgument arguments[MAX_CALL_ARGUMENTS];
    for (int i = 0; i < signature->parameter_count; i++)
        arguments[i] = argument_of(at.kernel, signature->parameters[i].kind, words[i]);
    kernel_issue(at, &(Instruction){OP_CALL, AIV_FLOAT32, .call = {program, threads, arguments}});
}
