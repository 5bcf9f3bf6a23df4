/* One kernel of a program's file, cut out of the host's code around it. */
#include <llvm-c/DebugInfo.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "ascendc/compiler/program.h"
#include "ascendc/compiler/simt.h"

#if LLVM_VERSION_MAJOR >= 19
#define LOWER_INVOKE "lower-invoke"
#else
#define LOWER_INVOKE "lowerinvoke"
#endif

enum { WORD_BYTES = sizeof(uint64_t) };

/* ---- What a function reaches ---- */

typedef struct Reach {
    bool only_calls; /* a function whose address is taken is not followed */
    void *tree;
    Values values; /* constants, among which are the functions and the variables */
} Reach;

static int compare_addresses(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static bool reaches(const Reach *reach, LLVMValueRef value) {
    return tfind(value, &reach->tree, compare_addresses) != NULL;
}

static void add_operands(Reach *reach, LLVMValueRef user) {
    bool calls = LLVMIsACallInst(user) || LLVMIsAInvokeInst(user);
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, (unsigned)i);
        if (!operand || !LLVMIsAConstant(operand) || LLVMIsAConstantInt(operand) ||
            reaches(reach, operand))
            continue;
        if (reach->only_calls && LLVMIsAFunction(operand) &&
            !(calls && operand == LLVMGetCalledValue(user)))
            continue;
        unit_need_memory(tsearch(operand, &reach->tree, compare_addresses) &&
                         ARRAY_PUSH(&reach->values, operand));
    }
}

static void add_body(Reach *reach, LLVMValueRef function) {
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (instruction, block)
            add_operands(reach, instruction);
}

static Reach reach_of(LLVMValueRef function, bool only_calls) {
    Reach reach = {only_calls};
    add_body(&reach, function);
    for (size_t i = 0; i < reach.values.count; i++) {
        LLVMValueRef value = reach.values.items[i];
        (LLVMIsAFunction(value) ? add_body : add_operands)(&reach, value);
    }
    return reach;
}

static void keep_key(void *key) {
    (void)key;
}

static void reach_free(Reach *reach) {
    tdestroy(reach->tree, keep_key);
    free(reach->values.items);
}

static bool is_annotated(const Unit *unit, LLVMValueRef function, const char *annotation) {
    Values functions = program_annotated(unit, annotation);
    bool found = false;
    for (size_t i = 0; i < functions.count; i++)
        found |= functions.items[i] == function;
    free(functions.items);
    return found;
}

bool program_is_pure_simt(const Unit *unit, LLVMValueRef kernel) {
    if (is_annotated(unit, kernel, "aivc_pure_simt"))
        return true;
    Reach reach = reach_of(kernel, true);
    bool threaded = false, starts_threads = false;
    for (size_t i = 0; i < reach.values.count; i++) {
        LLVMValueRef value = reach.values.items[i];
        const char *name = LLVMIsAFunction(value) ? unit_name(value) : "";
        starts_threads |= strcmp(name, "aivc_simt_listing") == 0;
        threaded |= simt_is_builtin_variable(value) || strstr(name, "aivc_simt_act");
    }
    reach_free(&reach);
    return threaded && !starts_threads;
}

/* A row of the list is {function, annotation, file, line, arguments}. */
Values program_annotated(const Unit *unit, const char *annotation) {
    Values functions = {0};
    LLVMValueRef list = LLVMGetNamedGlobal(unit->module, "llvm.global.annotations");
    for (int i = 0; list && i < LLVMGetNumOperands(LLVMGetInitializer(list)); i++) {
        LLVMValueRef row = LLVMGetOperand(LLVMGetInitializer(list), (unsigned)i);
        LLVMValueRef function = LLVMGetOperand(row, 0);
        size_t length = 0;
        const char *name = LLVMGetAsString(LLVMGetInitializer(LLVMGetOperand(row, 1)), &length);
        bool wanted = LLVMIsAFunction(function) && !LLVMIsDeclaration(function) &&
                      (!annotation || strcmp(name, annotation) == 0);
        for (size_t j = 0; j < functions.count; j++) /* each declaration may add a row */
            wanted &= functions.items[j] != function;
        if (wanted)
            unit_need_memory(ARRAY_PUSH(&functions, function));
    }
    return functions;
}

/* ---- The entry ---- */

/* Puts the builder at the placeholder in one of the prelude's functions, and removes that. Returns
 * where it was in the source. */
static LLVMMetadataRef open_placeholder(const Unit *unit, LLVMValueRef function) {
    EACH_BLOCK (block, function)
        EACH_INSTRUCTION (call, block)
            if (strcmp(unit_callee(call), "aivc_call_kernel") == 0) {
                LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call);
                LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(call));
                LLVMSetCurrentDebugLocation2(unit->builder, location);
                LLVMInstructionEraseFromParent(call);
                return location;
            }
    abort();
}

static void call(const Unit *unit, LLVMValueRef function, LLVMValueRef *arguments) {
    LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function, arguments,
                   LLVMCountParams(function), "");
}

static void call_kernel(const Unit *unit, LLVMValueRef kernel, LLVMValueRef words) {
    LLVMValueRef *arguments = unit_allocate(LLVMCountParams(kernel), sizeof(LLVMValueRef));
    uint64_t at = 0;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        arguments[i] = program_word(unit, words, at);
        at += program_parameter_words(unit, kernel, i);
        if (program_type_in_memory(kernel, i))
            continue;
        arguments[i] =
            LLVMBuildLoad2(unit->builder, LLVMTypeOf(LLVMGetParam(kernel, i)), arguments[i], "");
        LLVMSetAlignment(arguments[i], WORD_BYTES);
    }
    call(unit, kernel, arguments);
    free(arguments);
}

/* Clang gives each variable that needs code to start with a function of its own. Those with
 * destructors all name __dso_handle, which is only declared. */
static void call_initialisers(const Unit *unit, const Reach *kernels) {
    EACH_FUNCTION (function, unit->module) {
        if (!name_starts(unit_name(function), "__cxx_global_var_init"))
            continue;
        Reach own = {0};
        add_body(&own, function);
        bool needed = false;
        for (size_t i = 0; i < own.values.count; i++) {
            LLVMValueRef value = own.values.items[i];
            needed |= LLVMIsAGlobalVariable(value) && !LLVMIsGlobalConstant(value) &&
                      !LLVMIsDeclaration(value) && !name_starts(unit_name(value), "aivc_") &&
                      reaches(kernels, value);
        }
        if (needed)
            call(unit, function, NULL);
        reach_free(&own);
    }
}

/* The call of the threads stands at the kernel's first line, as a call of the user's would. */
static void call_threads(const Unit *unit, LLVMValueRef kernel, uint64_t words, LLVMValueRef entry,
                         LLVMMetadataRef location) {
    LLVMMetadataRef scope = LLVMGetSubprogram(kernel);
    if (scope)
        LLVMSetCurrentDebugLocation2(
            unit->builder, LLVMDIBuilderCreateDebugLocation(
                               unit->context, LLVMDISubprogramGetLine(scope), 0, scope, location));
    call(unit, LLVMGetNamedFunction(unit->module, "aivc_threads"),
         (LLVMValueRef[]){LLVMGetParam(entry, 0)});

    LLVMValueRef thread = LLVMGetNamedFunction(unit->module, "aivc_thread");
    open_placeholder(unit, thread);
    call_kernel(unit, kernel, LLVMGetParam(thread, 0));
    LLVMReplaceAllUsesWith(LLVMGetNamedFunction(unit->module, "aivc_kernel"), kernel);
    LLVMValueRef count = LLVMGetNamedFunction(unit->module, "aivc_kernel_words");
    while (LLVMGetFirstUse(count)) {
        LLVMValueRef asks = LLVMGetUser(LLVMGetFirstUse(count));
        LLVMReplaceAllUsesWith(asks, unit_integer(unit->i64, words));
        LLVMInstructionEraseFromParent(asks);
    }
}

/* Both the entry and the image keep their names, and with them all that they reach. */
static void drop_the_rest(const Unit *unit, LLVMValueRef kernel, const Reach *reach) {
    Values annotated = program_annotated(unit, NULL);
    for (size_t i = 0; i < annotated.count; i++)
        if (annotated.items[i] != kernel && !reaches(reach, annotated.items[i]))
            LLVMReplaceAllUsesWith(annotated.items[i], LLVMConstNull(unit->pointer));
    free(annotated.items);
    for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module), next; global; global = next) {
        const char *name = unit_name(global);
        next = LLVMGetNextGlobal(global);
        if (!name_starts(name, "llvm.") && !name_starts(name, "aivc_"))
            unit_make_internal(global);
        else if (name_starts(name, "llvm.") && strcmp(name, "llvm.global.annotations") != 0)
            LLVMDeleteGlobal(global);
    }
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(unit->module); alias;
         alias = LLVMGetNextGlobalAlias(alias)) {
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        LLVMSetLinkage(alias, LLVMInternalLinkage);
    }
    EACH_FUNCTION (function, unit->module) {
        const char *name = unit_name(function);
        if (strcmp(name, ENTRY_NAME) != 0 && !name_starts(name, "__trunc"))
            unit_make_internal(function);
    }
    unit_run_passes(unit, unit->module, "globaldce,function(" LOWER_INVOKE ")");
}

/* A program is compiled for a host, with threads and an exit. A kernel's static needs no lock, and
 * is never destroyed. */
static void simplify_statics(const Unit *unit) {
    static const char *const names[] = {"__cxa_guard_acquire", "__cxa_guard_release",
                                        "__cxa_guard_abort", "__cxa_atexit"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        LLVMValueRef function = LLVMGetNamedFunction(unit->module, names[i]);
        while (function && LLVMGetFirstUse(function)) {
            LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(function));
            LLVMPositionBuilderBefore(unit->builder, call);
            if (strstr(names[i], "release"))
                LLVMBuildStore(unit->builder, unit_integer(LLVMInt8TypeInContext(unit->context), 1),
                               LLVMGetOperand(call, 0));
            if (LLVMGetFirstUse(call))
                LLVMReplaceAllUsesWith(call, unit_integer(LLVMTypeOf(call), 1));
            LLVMInstructionEraseFromParent(call);
        }
    }
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
}

void program_isolate(const Unit *unit, LLVMValueRef kernel, bool is_simt, uint64_t words) {
    LLVMValueRef entry = LLVMGetNamedFunction(unit->module, ENTRY_NAME);
    Reach reach = reach_of(kernel, false);
    LLVMMetadataRef location = open_placeholder(unit, entry);
    call_initialisers(unit, &reach);
    if (is_simt)
        call_threads(unit, kernel, words, entry, location);
    else
        call_kernel(unit, kernel, LLVMGetParam(entry, 0));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    drop_the_rest(unit, kernel, &reach);
    simplify_statics(unit);
    reach_free(&reach);
}
