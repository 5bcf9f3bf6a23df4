/* Inlining, and the optimisation that follows it. */
#include <llvm-c/DebugInfo.h>

#include "ascendc/compiler/steps.h"

/* These never merge two calls, which would lose the line of both. */
#define TIDYING "function(sroa,early-cse,sccp,simplifycfg)"

enum { INLINING_ROUNDS = 3 };

static void make_internal(LLVMValueRef global) {
    const char *name = unit_name(global);
    /* Code generation calls the helpers that convert floats, so they look unused until then. */
    if (!name_starts(name, "aivc") && !name_starts(name, "llvm.") && !name_starts(name, "__trunc"))
        unit_make_internal(global);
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
    EACH_FUNCTION (function, unit->module) {
        make_internal(function);
        if (LLVMGetLinkage(function) == LLVMInternalLinkage)
            unit_force_inlining(unit, function);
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
                    "function(sroa,early-cse<memssa>," INSTCOMBINE
                    ",simplifycfg,reassociate,loop-mssa(loop-rotate,licm),early-cse<memssa>,"
                    "div-rem-pairs,instsimplify,adce,simplifycfg),globaldce");
}
