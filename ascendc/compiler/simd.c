/* A __simd_vf__ function may be called as any other is, so it opens its own register function. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ascendc/compiler/steps.h"
#include "ascendc/include/device/aivsim_device/boundary.h"

static void enclose(const Unit *unit, LLVMValueRef function) {
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    LLVMMetadataRef heading =
        subprogram ? LLVMDIBuilderCreateDebugLocation(
                         unit->context, LLVMDISubprogramGetLine(subprogram), 1, subprogram, NULL)
                   : NULL;
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(unit->builder, first);
    LLVMSetCurrentDebugLocation2(unit->builder, heading);
    LLVMValueRef state = unit_state(unit, 0);
    unit_call(unit, "aivc_arrive", NULL,
              (LLVMValueRef[]){state, LLVMConstNull(unit->pointer),
                               unit_integer(unit->i32, AIVC_COMPUTE)},
              3);
    unit_call(unit, "aivc_simd_enter", NULL,
              (LLVMValueRef[]){state, unit_string(unit, unit_short_name(unit, function).text)}, 2);
    EACH_BLOCK (block, function) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAReturnInst(last))
            continue;
        LLVMPositionBuilderBefore(unit->builder, last);
        LLVMSetCurrentDebugLocation2(unit->builder, heading);
        unit_call(unit, "aivc_simd_leave", NULL, &state, 1);
    }
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
}

/* An annotation is {function, name, file, line, arguments}. */
void simd_enclose(const Unit *unit) {
    LLVMValueRef list = LLVMGetNamedGlobal(unit->module, "llvm.global.annotations");
    for (int i = 0; list && i < LLVMGetNumOperands(LLVMGetInitializer(list)); i++) {
        LLVMValueRef row = LLVMGetOperand(LLVMGetInitializer(list), i);
        LLVMValueRef function = LLVMGetOperand(row, 0);
        size_t length = 0;
        const char *name = LLVMGetAsString(LLVMGetInitializer(LLVMGetOperand(row, 1)), &length);
        if (strcmp(name, "aivc_simd") == 0 && LLVMIsAFunction(function) &&
            !LLVMIsDeclaration(function))
            enclose(unit, function);
    }
}
