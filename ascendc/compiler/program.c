/* The host's side of a program's file. */
#include "ascendc/compiler/program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ascendc/compiler/simt.h"
#include "ascendc/include/runtime/aivsim_runtime/calls.h"
#include "sim/base/text.h"

enum { WORD_BYTES = sizeof(uint64_t), MAX_OBJECT_BYTES = 1 << 30 };

LLVMTypeRef program_type_in_memory(LLVMValueRef kernel, unsigned index) {
    LLVMAttributeRef byval =
        LLVMGetEnumAttributeAtIndex(kernel, index + 1, unit_attribute("byval"));
    return byval ? LLVMGetTypeAttributeValue(byval) : NULL;
}

static uint64_t parameter_bytes(const Unit *unit, LLVMValueRef kernel, unsigned index) {
    return LLVMABISizeOfType(unit->layout, program_type_in_memory(kernel, index)
                                               ?: LLVMTypeOf(LLVMGetParam(kernel, index)));
}

uint64_t program_parameter_words(const Unit *unit, LLVMValueRef kernel, unsigned index) {
    return (parameter_bytes(unit, kernel, index) + WORD_BYTES - 1) / WORD_BYTES;
}

LLVMValueRef program_word(const Unit *unit, LLVMValueRef words, uint64_t index) {
    LLVMValueRef offset = unit_integer(unit->i64, index);
    return LLVMBuildInBoundsGEP2(unit->builder, unit->i64, words, &offset, 1, "");
}

/* As AivsimKernel.parameters has them. */
static char *list_parameters(const Unit *unit, LLVMValueRef kernel, uint64_t *words) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *list = open_memstream(&text, &bytes);
    unit_need_memory(list != NULL);
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMValueRef parameter = LLVMGetParam(kernel, i);
        const char *name = unit_name(parameter);
        if (LLVMTypeOf(parameter) == unit->pointer && !program_type_in_memory(kernel, i))
            fprintf(list, "%.*s", (int)strcspn(*name ? name : "unnamed", "."),
                    *name ? name : "unnamed");
        for (uint64_t left = program_parameter_words(unit, kernel, i); left > 0; left--, ++*words)
            fputc(',', list);
    }
    unit_need_memory(fclose(list) == 0);
    return text;
}

/* Without a template's return type. */
static const char *kernel_name(LLVMValueRef kernel) {
    const char *name = unit_plain_name(kernel);
    return text_after_prefix(name, "void ") ?: name;
}

/* Each kernel takes the module apart, so each has a process of its own. */
static LLVMValueRef lower_apart(Unit *unit, LLVMValueRef kernel, bool is_simt, uint64_t words,
                                Lowering *lower, const char *tile_loop, char *scratch) {
    pid_t child = fork();
    if (child == 0) {
        program_isolate(unit, kernel, is_simt, words);
        lower(unit, tile_loop, scratch);
        _Exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 || WIFSIGNALED(status))
        abort();
    if (status != 0)
        _Exit(EXIT_FAILURE);
    AivError error;
    size_t bytes = 0;
    char *object = text_read_bytes(scratch, MAX_OBJECT_BYTES, &bytes, &error);
    if (!object)
        unit_refuse(unit, NULL, "%s", error.message);
    LLVMValueRef constant = LLVMConstStringInContext(unit->context, object, (unsigned)bytes, true);
    free(object);
    return constant;
}

/* An AivsimKernel. */
static LLVMValueRef describe(Unit *unit, LLVMValueRef kernel, Lowering *lower,
                             const char *tile_loop, char *scratch) {
    uint64_t words = 0;
    char *parameters = list_parameters(unit, kernel, &words);
    if (words > AIVSIM_MOST_WORDS)
        unit_refuse(unit, NULL, "the parameters of %s take more than %d bytes", kernel_name(kernel),
                    AIVSIM_MOST_WORDS * WORD_BYTES);
    if (LLVMGetReturnType(LLVMGlobalGetValueType(kernel)) != LLVMVoidTypeInContext(unit->context))
        unit_refuse(unit, NULL, "the kernel %s must return void", kernel_name(kernel));
    bool is_simt = program_is_pure_simt(unit, kernel);
    LLVMValueRef object = lower_apart(unit, kernel, is_simt, words, lower, tile_loop, scratch);
    LLVMValueRef members[] = {unit_string(unit, kernel_name(kernel)),
                              unit_string(unit, basename(unit->own_headers)),
                              unit_string(unit, parameters),
                              unit_constant(unit, object),
                              unit_integer(unit->i64, LLVMGetArrayLength2(LLVMTypeOf(object))),
                              unit_integer(unit->i64, words),
                              unit_integer(unit->i64, is_simt)};
    free(parameters);
    return unit_constant(
        unit, LLVMConstStructInContext(unit->context, members, COUNT_OF(members), false));
}

/* The old body stays behind the new one, where nothing reaches it. */
static void make_stub(const Unit *unit, LLVMValueRef kernel, LLVMValueRef description) {
    LLVMBasicBlockRef block =
        LLVMInsertBasicBlockInContext(unit->context, LLVMGetEntryBasicBlock(kernel), "");
    LLVMPositionBuilderAtEnd(unit->builder, block);
    uint64_t count = 0;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
        count += program_parameter_words(unit, kernel, i);
    LLVMValueRef words = LLVMBuildAlloca(unit->builder, LLVMArrayType2(unit->i64, count + 1), "");
    LLVMBuildMemSet(unit->builder, words, unit_integer(unit->i8, 0),
                    unit_integer(unit->i64, count * WORD_BYTES), WORD_BYTES);
    uint64_t at = 0;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMValueRef to = program_word(unit, words, at), parameter = LLVMGetParam(kernel, i);
        if (program_type_in_memory(kernel, i))
            LLVMBuildMemCpy(unit->builder, to, WORD_BYTES, parameter, 1,
                            unit_integer(unit->i64, parameter_bytes(unit, kernel, i)));
        else
            LLVMSetAlignment(LLVMBuildStore(unit->builder, parameter, to), WORD_BYTES);
        at += program_parameter_words(unit, kernel, i);
    }
    unit_call(unit, "aivsim_note_call", NULL, (LLVMValueRef[]){description, words}, 2);
    LLVMBuildRetVoid(unit->builder);
}

static bool is_simulators(LLVMValueRef value) {
    const char *name = unit_name(value);
    return name_starts(name, "aiv_") || name_starts(name, "aivc_") ||
           (name_starts(name, "_Z") && strstr(name, "aivc_"));
}

/* A function for the device that is not inline stays in the host's object, and must link. */
static void cut_off_simulator(const Unit *unit) {
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(unit->context), NULL, 0, false);
    LLVMValueRef refusal = LLVMAddFunction(unit->module, "aivsim_outside_kernel", type);
    EACH_FUNCTION (function, unit->module) {
        if (name_starts(unit_name(function), "__trunc") && !LLVMIsDeclaration(function))
            LLVMSetLinkage(function, LLVMWeakAnyLinkage);
        else if (is_simulators(function) && LLVMIsDeclaration(function))
            LLVMReplaceAllUsesWith(function, refusal);
        else if (is_simulators(function))
            unit_make_internal(function);
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module); global;
         global = LLVMGetNextGlobal(global)) {
        bool ours = is_simulators(global) && !name_starts(unit_name(global), "aiv_host_");
        if (LLVMIsDeclaration(global) && (ours || simt_is_builtin_variable(global)))
            LLVMSetLinkage(global, LLVMExternalWeakLinkage);
        else if (ours)
            unit_make_internal(global);
    }
}

void program_split(Unit *unit, Lowering *lower, const char *tile_loop, char *scratch) {
    Values kernels = program_annotated(unit, "aivc_kernel");
    LLVMValueRef *descriptions = unit_allocate(kernels.count, sizeof(LLVMValueRef));
    for (size_t i = 0; i < kernels.count; i++)
        descriptions[i] = describe(unit, kernels.items[i], lower, tile_loop, scratch);
    for (size_t i = 0; i < kernels.count; i++)
        make_stub(unit, kernels.items[i], descriptions[i]);
    free(descriptions);
    free(kernels.items);
    LLVMValueRef annotations = LLVMGetNamedGlobal(unit->module, "llvm.global.annotations");
    if (annotations)
        LLVMDeleteGlobal(annotations);
    cut_off_simulator(unit);
    unit_run_passes(unit, unit->module, "function(simplifycfg),globaldce");
}
