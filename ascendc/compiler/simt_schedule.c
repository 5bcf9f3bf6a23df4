/* A warp issues in order and waits for a load where it uses the value, so a device's compiler
 * starts every load that it can before the first such use. Between two side effects, instructions
 * are sorted by the longest chain of loads that they wait for. */
#include <string.h>

#include "ascendc/compiler/simt.h"

enum { LONGEST_STRETCH = 256 }; /* which bounds the search for operands */

typedef struct Stretch {
    LLVMValueRef instructions[LONGEST_STRETCH];
    int waits[LONGEST_STRETCH];
    int count, most_waits;
} Stretch;

static bool can_move(LLVMValueRef instruction) {
    if (LLVMIsALoadInst(instruction))
        return !LLVMGetVolatile(instruction) &&
               LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
    if (LLVMIsACallInst(instruction))
        return strstr(unit_callee(instruction), "aivc_simt_pure") ||
               (name_starts(unit_callee(instruction), "llvm.") &&
                LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind);
    return LLVMIsABinaryOperator(instruction) || LLVMIsAUnaryOperator(instruction) ||
           LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) ||
           LLVMIsASelectInst(instruction) || LLVMIsAGetElementPtrInst(instruction);
}

/* An argument or a thread's number is read from a register. */
static bool is_slow(const Translation *t, LLVMValueRef instruction) {
    if (!LLVMIsALoadInst(instruction))
        return false;
    LLVMValueRef base = simt_strip_offset(t, LLVMGetOperand(instruction, 0), &(int64_t){0});
    return base != t->packed && !simt_is_builtin_variable(base);
}

static void add(const Translation *t, Stretch *stretch, LLVMValueRef instruction) {
    int waits = 0;
    for (int k = 0; k < LLVMGetNumOperands(instruction); k++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, k);
        for (int i = 0; i < stretch->count; i++)
            if (stretch->instructions[i] == operand)
                waits = (int)aiv_max(waits, stretch->waits[i] + is_slow(t, operand));
    }
    stretch->instructions[stretch->count] = instruction;
    stretch->waits[stretch->count++] = waits;
    stretch->most_waits = (int)aiv_max(stretch->most_waits, waits);
}

static void sort(LLVMBuilderRef builder, Stretch *stretch, LLVMValueRef end) {
    LLVMPositionBuilderBefore(builder, end);
    LLVMSetCurrentDebugLocation2(builder, NULL); /* so that each keeps its own */
    for (int waits = 1; waits <= stretch->most_waits; waits++)
        for (int i = 0; i < stretch->count; i++)
            if (stretch->waits[i] == waits) {
                LLVMInstructionRemoveFromParent(stretch->instructions[i]);
                LLVMInsertIntoBuilder(builder, stretch->instructions[i]);
            }
    stretch->count = stretch->most_waits = 0;
}

void simt_schedule(const Translation *t) {
    Stretch stretch = {0};
    EACH_BLOCK (block, t->function)
        EACH_INSTRUCTION (instruction, block)
            if (can_move(instruction) && stretch.count < LONGEST_STRETCH)
                add(t, &stretch, instruction);
            else
                sort(t->unit->builder, &stretch, instruction);
}
