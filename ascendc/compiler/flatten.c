/* Inlining, and the optimisation that follows it. */
#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

#include "ascendc/compiler/steps.h"

/* These never merge two calls, which would lose the line of both. */
#define TIDYING "function(sroa,early-cse,sccp,simplifycfg)"

enum { INLINING_ROUNDS = 3 };

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static void make_internal(LLVMValueRef global) {
    const char *name = unit_name(global);
    /* Code generation calls the helpers that convert floats, so they look unused until then. */
    if (LLVMIsDeclaration(global) || name_starts(name, "aivc_") || name_starts(name, "llvm.") ||
        name_starts(name, "__trunc"))
        return;
    LLVMSetComdat(global, NULL);
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    LLVMSetLinkage(global, LLVMInternalLinkage);
}

/* Constructors of statics run at the start of each block, and not when the object is loaded. */
static void move_constructors(const Unit *unit) {
    LLVMValueRef list = LLVMGetNamedGlobal(unit->module, "llvm.global_ctors");
    if (!list)
        return;
    LLVMValueRef entry = LLVMGetNamedFunction(unit->module, ENTRY_NAME);
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(entry));
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(unit->builder, first);
    LLVMSetCurrentDebugLocation2(
        unit->builder,
        LLVMDIBuilderCreateDebugLocation(unit->context, 1, 1, LLVMGetSubprogram(entry), NULL));
    LLVMValueRef rows = LLVMGetInitializer(list);
    for (int i = 0; i < LLVMGetNumOperands(rows); i++) {
        LLVMValueRef constructor = LLVMGetOperand(LLVMGetOperand(rows, i), 1);
        LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(constructor), constructor, NULL, 0,
                       "");
    }
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMDeleteGlobal(list);
}

static int count_definitions(LLVMModuleRef module) {
    int count = 0;
    EACH_FUNCTION (function, module)
        count += !LLVMIsDeclaration(function);
    return count;
}

void flatten(const Unit *unit) {
    move_constructors(unit);
    LLVMValueRef annotations = LLVMGetNamedGlobal(unit->module, "llvm.global.annotations");
    if (annotations)
        LLVMDeleteGlobal(annotations);
    for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module); global;
         global = LLVMGetNextGlobal(global))
        make_internal(global);
    LLVMAttributeRef always =
        LLVMCreateEnumAttribute(unit->context, attribute_kind("alwaysinline"), 0);
    EACH_FUNCTION (function, unit->module) {
        make_internal(function);
        if (LLVMGetLinkage(function) != LLVMInternalLinkage)
            continue;
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       attribute_kind("optnone"));
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       attribute_kind("noinline"));
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, always);
    }
    unit_run_passes(unit, unit->module, "globaldce," TIDYING);
    /* A call through a pointer may become a plain one, and be inlined in the next round. */
    for (int round = 0; round < INLINING_ROUNDS; round++) {
        int before = count_definitions(unit->module);
        unit_run_passes(unit, unit->module, "always-inline,globaldce");
        if (round > 0 && count_definitions(unit->module) == before)
            break;
        unit_run_passes(unit, unit->module, TIDYING);
    }
}

/* Nothing is unrolled or vectorised, and no loop becomes a memset. */
void optimise(const Unit *unit) {
    unit_run_passes(unit, unit->module,
                    "function(sroa,early-cse<memssa>,"
#if LLVM_VERSION_MAJOR >= 18
                    "instcombine<no-verify-fixpoint>,"
#else
                    "instcombine,"
#endif
                    "simplifycfg,reassociate,loop-mssa(loop-rotate,licm),early-cse<memssa>,"
                    "div-rem-pairs,instsimplify,adce,simplifycfg),globaldce");
}
