/* Each basic block sets a byte when it runs. A block's lines are those of its calls alone, since
 * optimisation moves other instructions to where they run whether or not their line would. */
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

#include "ascendc/compiler/places.h"
#include "ascendc/compiler/steps.h"

typedef ARRAY(LLVMValueRef) Values;

static void list_calls(const Unit *unit, LLVMBasicBlockRef block, uint64_t mark, Values *calls) {
    LLVMValueRef previous = NULL;
    EACH_INSTRUCTION (instruction, block) {
        if (!name_starts(unit_callee(instruction), "aiv"))
            continue;
        Place place = place_at(unit, LLVMInstructionGetDebugLoc(instruction));
        LLVMValueRef members[] = {place.depth > 0 ? place_site(unit, &place) : previous,
                                  unit_integer(unit->i64, mark)};
        if (members[0] != previous)
            unit_need_memory(ARRAY_PUSH(
                calls, LLVMConstStructInContext(unit->context, members, COUNT_OF(members), false)));
        previous = members[0];
    }
}

static void set_mark(const Unit *unit, LLVMBasicBlockRef block, LLVMValueRef marks, uint64_t mark) {
    LLVMValueRef first = LLVMGetFirstInstruction(block), offset = unit_integer(unit->i64, mark);
    while (LLVMIsAPHINode(first) || LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(unit->builder, first);
    LLVMBuildStore(unit->builder, unit_integer(unit->i8, 1),
                   LLVMConstGEP2(unit->i8, marks, &offset, 1));
}

LLVMValueRef coverage_add(const Unit *unit) {
    uint64_t count = 0, mark = 0;
    EACH_FUNCTION (function, unit->module) {
        count += LLVMCountBasicBlocks(function);
    }
    LLVMTypeRef type = LLVMArrayType2(unit->i8, count);
    LLVMValueRef marks = LLVMAddGlobal(unit->module, type, "aivc_marks");
    LLVMSetInitializer(marks, LLVMConstNull(type));
    LLVMSetLinkage(marks, LLVMPrivateLinkage);
    Values calls = {0};
    EACH_FUNCTION (function, unit->module) {
        EACH_BLOCK (block, function) {
            list_calls(unit, block, mark, &calls);
            set_mark(unit, block, marks, mark++);
        }
    }
    LLVMValueRef members[] = {marks, unit_integer(unit->i64, count),
                              calls.count
                                  ? unit_constant(unit, LLVMConstArray2(LLVMTypeOf(calls.items[0]),
                                                                        calls.items, calls.count))
                                  : LLVMConstNull(unit->pointer),
                              unit_integer(unit->i64, calls.count)};
    free(calls.items);
    return LLVMConstStructInContext(unit->context, members, COUNT_OF(members), false);
}
