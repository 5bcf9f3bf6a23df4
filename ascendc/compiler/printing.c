/* printf, assert and clock, which a kernel calls as the C library's. They become calls that need no
 * knowledge of how the host passes variable arguments. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ascendc/compiler/steps.h"
#include "sim/base/format.h"

static LLVMValueRef word_of(const Unit *unit, LLVMValueRef call, LLVMValueRef value, char *kind) {
    LLVMTypeRef type = LLVMTypeOf(value);
    switch (LLVMGetTypeKind(type)) {
    case LLVMPointerTypeKind:
        *kind = FORMAT_POINTER;
        return LLVMBuildPtrToInt(unit->builder, value, unit->i64, "");
    case LLVMIntegerTypeKind:
        *kind = type == unit->i64 ? FORMAT_LONG : FORMAT_INT;
        return LLVMBuildIntCast2(unit->builder, value, unit->i64, false, "");
    case LLVMHalfTypeKind:
    case LLVMBFloatTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
        *kind = FORMAT_REAL;
        value = LLVMBuildFPCast(unit->builder, value, LLVMDoubleTypeInContext(unit->context), "");
        return LLVMBuildBitCast(unit->builder, value, unit->i64, "");
    default: unit_refuse(unit, call, "printf takes only numbers and pointers");
    }
}

static LLVMValueRef make_room(const Unit *unit, LLVMValueRef call, unsigned words) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
    LLVMPositionBuilderBefore(unit->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    return LLVMBuildAlloca(unit->builder, LLVMArrayType2(unit->i64, words), "");
}

static void arrive(const Unit *unit) {
    LLVMValueRef arguments[] = {unit_state(unit, 0), LLVMConstNull(unit->pointer),
                                unit_integer(unit->i32, 0)};
    unit_call(unit, "aivc_arrive", NULL, arguments, COUNT_OF(arguments));
}

static void replace(const Unit *unit, LLVMValueRef call, const char *name, LLVMValueRef *operands,
                    unsigned count) {
    arrive(unit);
    unit_call(unit, name, NULL, operands, count);
    if (LLVMGetFirstUse(call))
        LLVMReplaceAllUsesWith(call, LLVMConstNull(LLVMTypeOf(call)));
    LLVMInstructionEraseFromParent(call);
}

static void stand_at(const Unit *unit, LLVMValueRef call) {
    LLVMPositionBuilderBefore(unit->builder, call);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(call));
}

static void lower_printf(const Unit *unit, LLVMValueRef call) {
    unsigned count = LLVMGetNumArgOperands(call) - 1;
    if (count > FORMAT_MOST_VALUES)
        unit_refuse(unit, call, "printf takes at most %d values", FORMAT_MOST_VALUES);
    char kinds[FORMAT_MOST_VALUES + 1] = "";
    LLVMValueRef words = make_room(unit, call, count + 1);
    stand_at(unit, call);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef index = unit_integer(unit->i64, i);
        LLVMBuildStore(unit->builder, word_of(unit, call, LLVMGetOperand(call, i + 1), &kinds[i]),
                       LLVMBuildInBoundsGEP2(unit->builder, unit->i64, words, &index, 1, ""));
    }
    LLVMValueRef operands[] = {unit_state(unit, 0), LLVMGetOperand(call, 0),
                               unit_string(unit, kinds), words};
    replace(unit, call, "aivc_print", operands, COUNT_OF(operands));
}

static void lower_failure(const Unit *unit, LLVMValueRef call) {
    stand_at(unit, call);
    replace(unit, call, "aivc_fail", (LLVMValueRef[]){unit_state(unit, 0), LLVMGetOperand(call, 0)},
            2);
}

static void lower_clock(const Unit *unit, LLVMValueRef call) {
    stand_at(unit, call);
    arrive(unit);
    LLVMReplaceAllUsesWith(
        call, unit_call(unit, "aivc_clock", unit->i64, (LLVMValueRef[]){unit_state(unit, 0)}, 1));
    LLVMInstructionEraseFromParent(call);
}

void printing_lower(const Unit *unit) {
    EACH_FUNCTION (function, unit->module)
        EACH_BLOCK (block, function)
            EACH_INSTRUCTION (instruction, block) {
                const char *callee = unit_callee(instruction);
                if (strcmp(callee, "printf") == 0)
                    lower_printf(unit, instruction);
                else if (strcmp(callee, "__assert_fail") == 0)
                    lower_failure(unit, instruction);
                else if (strcmp(callee, "clock") == 0 && LLVMTypeOf(instruction) == unit->i64)
                    lower_clock(unit, instruction);
            }
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
}
