/* The kernel's variables, and what the simulator is told of them. */
#include <stdlib.h>
#include <string.h>

#include "ascendc/compiler/steps.h"

/* The linker gives a section of such a name symbols for its start and its end. */
#define STATICS_SECTION "aivc_statics"

/* Loads and copies from it are the scalar pipe's affair; any other use may make a tensor of it. */
static bool escapes(LLVMValueRef pointer) {
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        const char *callee = unit_callee(user);
        bool offset = LLVMIsAGetElementPtrInst(user) ||
                      (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr);
        bool read = LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user) ||
                    strcmp(callee, "aivc_load") == 0 || strcmp(callee, "aivc_move") == 0;
        if (offset ? escapes(user) : !read)
            return true;
    }
    return false;
}

/* A compiler's own constants, such as strings, are private and have no name in the source. */
static bool may_be_tensor(LLVMValueRef global) {
    return LLVMIsGlobalConstant(global) && LLVMGetLinkage(global) == LLVMInternalLinkage &&
           LLVMGetTypeKind(LLVMGlobalGetValueType(global)) != LLVMPointerTypeKind &&
           escapes(global);
}

static LLVMValueRef describe_constant(const Unit *unit, LLVMValueRef global) {
    const char *name = unit_plain_name(global), *colon = strrchr(name, ':');
    uint64_t bytes = LLVMABISizeOfType(unit->layout, LLVMGlobalGetValueType(global));
    LLVMValueRef members[] = {unit_string(unit, colon ? colon + 1 : name), global,
                              unit_integer(unit->i64, bytes)};
    return LLVMConstStructInContext(unit->context, members, COUNT_OF(members), false);
}

/* The marks are added last, so that they are not among the statics: all cores share them. */
static void define_findings(const Unit *unit, const char *tiles, LLVMValueRef *constants,
                            size_t count) {
    LLVMValueRef members[] = {
        unit_string(unit, tiles),
        count ? unit_constant(unit, LLVMConstArray2(LLVMTypeOf(constants[0]), constants, count))
              : LLVMConstNull(unit->pointer),
        unit_integer(unit->i64, count), coverage_add(unit)};
    LLVMValueRef declared = LLVMGetNamedGlobal(unit->module, "aivc_findings");
    LLVMValueRef findings = LLVMConstStructInContext(unit->context, members, COUNT_OF(members), 0);
    LLVMReplaceAllUsesWith(declared, unit_constant(unit, findings));
    LLVMDeleteGlobal(declared);
}

void image_finish(const Unit *unit, const char *tiles) {
    ARRAY(LLVMValueRef) constants = {0};
    for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module); global;
         global = LLVMGetNextGlobal(global)) {
        const char *name = unit_name(global);
        if (name_starts(name, "llvm."))
            continue;
        if (LLVMIsDeclaration(global)) {
            if (LLVMGetVisibility(global) != LLVMHiddenVisibility &&
                !name_starts(name, "aiv_operation_"))
                unit_refuse(unit, NULL, "the kernel uses the variable %s, which it does not define",
                            unit_plain_name(global));
        } else if (!LLVMIsGlobalConstant(global)) {
            LLVMSetThreadLocal(global, false);
            LLVMSetSection(global, STATICS_SECTION);
        } else if (may_be_tensor(global)) {
            unit_need_memory(ARRAY_PUSH(&constants, describe_constant(unit, global)));
        }
    }
    /* A program is compiled with exceptions, and its kernels link to no C++ library. */
    EACH_FUNCTION (function, unit->module)
        if (LLVMHasPersonalityFn(function))
            LLVMSetPersonalityFn(function, NULL);
    define_findings(unit, tiles, constants.items, constants.count);
    free(constants.items);
}
