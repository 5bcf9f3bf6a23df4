/* Arrays and other variables that the source declares in UB. As on a device they lie at its start,
 * one after another, and a TPipe's buffers or an `extern __ubuf__ T rest[]` come after them. Each
 * is there once for the block, so the threads of a SIMT function share it.
 *
 * `__ubuf__` expands to nothing, so a declaration is known by its text. */
#include <aivsim/address.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ascendc/compiler/source.h"
#include "ascendc/compiler/steps.h"

enum { ARRAY_ALIGNMENT = 32 };

static LLVMValueRef whose_life(LLVMValueRef marker) {
    return LLVMGetOperand(marker, LLVMGetNumArgOperands(marker) - 1);
}

static LLVMValueRef ub_pointer(const Unit *unit, int64_t offset) {
    return LLVMConstIntToPtr(unit_integer(unit->i64, AIV_FLAT_UB + (uint64_t)offset),
                             unit->pointer);
}

/* The qualifier comes before the name, and is not that of what a pointer points to. A temporary
 * has a line too, and no name in it. */
static bool declares_in_ub(const Place *place, LLVMValueRef variable) {
    ShortText text = source_from(&place->frames[0], true);
    text.text[strcspn(text.text, "[=;{")] = '\0';
    const char *qualifier = strstr(text.text, "__ubuf__");
    if (!qualifier || strpbrk(qualifier, "*&"))
        return false;
    const char *name = unit_name(variable); /* which Clang may have numbered */
    ShortText stem = text_short("%.*s", (int)strcspn(name, "0123456789"), name);
    return LLVMGetTypeKind(LLVMGetAllocatedType(variable)) == LLVMArrayTypeKind ||
           (!strchr(text.text, '(') && strstr(qualifier, stem.text));
}

static void name_at_entry(const Unit *unit, const Place *place, const char *name, int64_t start,
                          int64_t bytes) {
    LLVMValueRef entry = LLVMGetNamedFunction(unit->module, ENTRY_NAME);
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(entry));
    while (LLVMIsAAllocaInst(first) || strcmp(unit_callee(first), "aivc_name_array") == 0)
        first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(unit->builder, first);
    LLVMValueRef arguments[] = {unit_state(unit, 0), place_site(unit, place),
                                unit_string(unit, name), unit_integer(unit->i64, (uint64_t)start),
                                unit_integer(unit->i64, (uint64_t)bytes)};
    unit_call(unit, "aivc_name_array", NULL, arguments, COUNT_OF(arguments));
}

/* Clang marks where a variable's life starts, at its declaration. Returns the bytes used so far. */
static int64_t place_variable(const Unit *unit, LLVMValueRef life_starts, int64_t used) {
    LLVMValueRef variable = whose_life(life_starts);
    if (!LLVMIsAAllocaInst(variable))
        return used;
    Place place = place_at(unit, LLVMInstructionGetDebugLoc(life_starts));
    if (place.depth == 0 || !declares_in_ub(&place, variable))
        return used;
    int64_t start = aiv_align_up(used, aiv_max(LLVMGetAlignment(variable), ARRAY_ALIGNMENT));
    int64_t bytes = (int64_t)LLVMABISizeOfType(unit->layout, LLVMGetAllocatedType(variable));
    name_at_entry(unit, &place, unit_name(variable), start, bytes);
    LLVMReplaceAllUsesWith(variable, ub_pointer(unit, start));
    LLVMInstructionEraseFromParent(variable);
    return aiv_align_up(start + bytes, ARRAY_ALIGNMENT);
}

/* An array of no stated length that nothing defines, and that is not one of the linker's. */
static bool is_rest_of_ub(LLVMValueRef global) {
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    return LLVMIsDeclaration(global) && LLVMGetVisibility(global) != LLVMHiddenVisibility &&
           !LLVMIsGlobalConstant(global) && LLVMGetTypeKind(type) == LLVMArrayTypeKind &&
           LLVMGetArrayLength2(type) == 0;
}

void ub_arrays_place(const Unit *unit) {
    int64_t used = 0;
    EACH_FUNCTION (function, unit->module)
        EACH_BLOCK (block, function)
            EACH_INSTRUCTION (instruction, block) {
                const char *callee = unit_callee(instruction);
                if (name_starts(callee, "llvm.lifetime.start"))
                    used = place_variable(unit, instruction, used);
                if (name_starts(callee, "llvm.lifetime.") &&
                    LLVMIsConstant(whose_life(instruction)))
                    LLVMInstructionEraseFromParent(instruction);
            }
    for (LLVMValueRef global = LLVMGetFirstGlobal(unit->module); global;
         global = LLVMGetNextGlobal(global))
        if (is_rest_of_ub(global))
            LLVMReplaceAllUsesWith(global, ub_pointer(unit, used));
}
