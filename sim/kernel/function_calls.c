/* Calls of vector functions, which are compiled when first called. */
#include "sim/kernel/state.h"

#include <string.h>

#include "sim/base/error.h"
#include "sim/vf/vf.h"

enum { EXCERPT_BYTES = 48 };

static const VfProgram *compiled(AivCall at, const AivFunction *function, AivDtype dtype) {
    Attempt *attempt = at.kernel->exec->attempt;
    Outcome *outcome = attempt->outcome;
    for (size_t i = 0; i < outcome->functions.count; i++) {
        const CompiledFunction *known = &outcome->functions.items[i];
        if (known->text == function->text && known->dtype == dtype)
            return known->program;
    }
    if (dtype >= AIV_DTYPE_COUNT)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "the call gives no known type for T");

    size_t offset = 0;
    VfProgram *program =
        vf_compile(function->text, &function->site, dtype, &offset, attempt->error);
    if (program &&
        ARRAY_PUSH(&outcome->functions, (CompiledFunction){function->text, dtype, program}))
        return program;
    if (program) {
        vf_free(program);
        error_memory(attempt->error);
    } else if (attempt->error->status == AIV_REFUSED) {
        const AivSite *site = function->site.file ? &function->site : at.site;
        error_prefix(attempt->error, "%s:%d: in a vector function, at `%.*s`: ", site->file,
                     site->line, EXCERPT_BYTES, function->text + offset);
    }
    kernel_fail(at.kernel);
}

static CallArgument convert(AivCall at, const VfSignature *function, int index,
                            const AivArgument *given) {
    const VfParameter *parameter = &function->parameters[index];
    bool is_tensor = given->kind == AIV_TENSOR_ARGUMENT, is_real = given->kind == AIV_REAL_ARGUMENT;
    if (parameter->kind == VF_UB_POINTER && is_tensor) {
        UbAddress address = kernel_ub_address(at, given->tensor, parameter->name);
        return (CallArgument){(uint64_t)(int64_t)address.address, address.buffer};
    }
    if (parameter->kind == VF_GM_POINTER && is_tensor) {
        GmAddress address = kernel_gm_address(at, given->tensor, parameter->name);
        return (CallArgument){(uint64_t)address.offset, address.tensor};
    }
    if (parameter->kind == VF_INTEGER && given->kind == AIV_INTEGER_ARGUMENT)
        return (CallArgument){(uint64_t)given->integer};
    if (parameter->kind == VF_REAL && !is_tensor) {
        double real = is_real ? given->real : (double)given->integer;
        CallArgument argument = {0};
        memcpy(&argument.bits, &real, sizeof real);
        return argument;
    }
    static const char *const wanted[] = {"an integer", "a number", "a tensor in UB",
                                         "a tensor in GM"};
    kernel_misuse(at, FAULT_BAD_PARAMETER, "parameter %s of %s takes %s", parameter->name,
                  function->name, wanted[parameter->kind]);
}

void aiv_call_function(AivCall at, const AivFunction *function, AivDtype dtype, int64_t threads,
                       const AivArgument *arguments) {
    const VfProgram *program = compiled(at, function, dtype);
    const VfSignature *signature = vf_signature(program);
    int count = 0;
    while (arguments[count].kind != AIV_END_ARGUMENT)
        count++;
    if (count != signature->parameter_count)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "%s takes %d arguments, and is given %d",
                      signature->name, signature->parameter_count, count);
    CallArgument converted[MAX_CALL_ARGUMENTS];
    for (int i = 0; i < count; i++)
        converted[i] = convert(at, signature, i, &arguments[i]);
    kernel_issue(at, &(Instruction){OP_CALL, dtype,
                                    .call = {program, signature->simt ? threads : 0, converted}});
}
