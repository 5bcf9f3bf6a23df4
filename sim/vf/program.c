/* A program's life, and what follows from it and a call's arguments. */
#include "sim/vf/program.h"

#include <stdlib.h>

#include "sim/vf/dialect/compiler.h"
#include "sim/vf/lanes.h"
#include "sim/vf/simd_lower.h"
#include "sim/vf/simd_shelf.h"
#include "sim/vf/text.h"

VfProgram *vf_compile(const char *text, const AivSite *site, AivDtype dtype, size_t *error_offset,
                      AivError *error) {
    if (tape_is_text(text)) {
        SimdTape *tape = tape_parse(text, site, error_offset, error);
        return tape ? vf_from_tape(tape, error) : NULL;
    }
    VfProgram *program = vf_text_is_listing(text)
                             ? vf_text_compile(text, site, error_offset, error)
                             : dialect_compile(text, site, dtype, error_offset, error);
    if (!program || program->signature.simt || simd_lower(program, error))
        return program;
    vf_free(program);
    return NULL;
}

const VfSignature *vf_signature(const VfProgram *program) {
    return &program->signature;
}

void vf_free(VfProgram *program) {
    if (!program)
        return;
    for (size_t i = 0; i < program->statements.count; i++)
        free(program->statements.items[i].site);
    for (size_t i = 0; i < program->file_names.count; i++)
        free(program->file_names.items[i]);
    simd_lowered_free(program->lowered);
    tape_free(program->tape);
    free(program->text);
    free(program->ops.items);
    free(program->constants.items);
    free(program->statements.items);
    free(program->tables.items);
    free(program->file_names.items);
    free(program);
}

uint64_t vf_argument_bits(const CallOperands *call, int parameter) {
    const VfProgram *program = call->program;
    const CallArgument *given = &call->arguments[parameter];
    VfParameterKind kind = program->signature.parameters[parameter].kind;
    VfType type = program->parameter_types[parameter];
    if (kind == VF_GM_POINTER)
        return aiv_flat_gm(given->region) + given->bits;
    if (kind == VF_UB_POINTER && program->signature.simt)
        return AIV_FLAT_UB + given->bits;
    if (type == VF_BOOL)
        return given->bits != 0;
    if (vf_size(type) == 8)
        return given->bits;
    return scalar_compute(&(VfOp){VF_CAST, type, vf_is_float(type) ? VF_F64 : VF_I64}, given->bits,
                          0, 0);
}

static bool roots_may_meet(const CallOperands *call, int a, int b) {
    if (a == VF_ROOT_ANY || b == VF_ROOT_ANY)
        return true;
    bool in_gm = vf_root_in_gm(call->program, a);
    /* UB buffers may overlap, so any two pointers into UB may meet. */
    return in_gm == vf_root_in_gm(call->program, b) &&
           (!in_gm || call->arguments[a].region == call->arguments[b].region);
}

RootSet vf_contested_roots(const CallOperands *call) {
    const VfProgram *program = call->program;
    RootSet contested = program->stored_roots;
    for (RootSet loads = program->loaded_roots; loads; loads &= loads - 1)
        for (RootSet stores = program->stored_roots; stores; stores &= stores - 1)
            if (roots_may_meet(call, __builtin_ctz(loads), __builtin_ctz(stores)))
                contested |= loads & -loads;
    return contested;
}
