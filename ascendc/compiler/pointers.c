/* Raw pointers. `__gm__` and `__ubuf__` mean nothing to Clang, so an access is told to be the
 * device's by its address, as it runs. */
#include <llvm-c/DebugInfo.h>

#include "ascendc/compiler/places.h"
#include "ascendc/compiler/steps.h"
#include "ascendc/include/device/aivsim_device/boundary.h"

enum { SEARCH_DEPTH = 4, LEADING_ARGUMENTS = 3, MOST_ARGUMENTS = 7 };

/* An index that is only known as it runs may leave its array, and then is checked too. */
static bool is_own_memory(LLVMValueRef pointer, int depth) {
    if (LLVMIsAAllocaInst(pointer) || LLVMIsAGlobalVariable(pointer))
        return true;
    if (depth == 0 || !(LLVMIsAInstruction(pointer) || LLVMIsAConstantExpr(pointer)))
        return false;
    LLVMOpcode opcode = LLVMIsAInstruction(pointer) ? LLVMGetInstructionOpcode(pointer)
                                                    : LLVMGetConstOpcode(pointer);
    if (opcode == LLVMSelect)
        return is_own_memory(LLVMGetOperand(pointer, 1), depth - 1) &&
               is_own_memory(LLVMGetOperand(pointer, 2), depth - 1);
    if (opcode != LLVMGetElementPtr)
        return false;
    for (int i = 1; i < LLVMGetNumOperands(pointer); i++)
        if (!LLVMIsConstant(LLVMGetOperand(pointer, i)))
            return false;
    return is_own_memory(LLVMGetOperand(pointer, 0), depth);
}

static bool is_foreign(LLVMValueRef instruction, unsigned operand) {
    return !is_own_memory(LLVMGetOperand(instruction, operand), SEARCH_DEPTH);
}

bool pointers_may_reach_device(LLVMValueRef instruction) {
    if (LLVMIsALoadInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
        LLVMIsAAtomicCmpXchgInst(instruction))
        return is_foreign(instruction, 0);
    if (LLVMIsAStoreInst(instruction))
        return is_foreign(instruction, 1);
    return LLVMIsAMemIntrinsic(instruction) &&
           (is_foreign(instruction, 0) || !LLVMIsAConstantInt(LLVMGetOperand(instruction, 2)) ||
            (!LLVMIsAMemSetInst(instruction) && is_foreign(instruction, 1)));
}

/* The element that a value is; or AIV_DTYPE_COUNT if it is wider than a word, or has parts. */
static AivDtype dtype_of(const Unit *unit, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind: return AIV_FLOAT16;
    case LLVMBFloatTypeKind: return AIV_BFLOAT16;
    case LLVMFloatTypeKind: return AIV_FLOAT32;
    case LLVMDoubleTypeKind: return AIV_FLOAT64;
    case LLVMPointerTypeKind: return AIV_UINT64;
    case LLVMIntegerTypeKind: break;
    default: return AIV_DTYPE_COUNT;
    }
    switch (LLVMStoreSizeOfType(unit->layout, type)) {
    case 1: return AIV_UINT8;
    case 2: return AIV_UINT16;
    case 4: return AIV_UINT32;
    case 8: return AIV_UINT64;
    default: return AIV_DTYPE_COUNT;
    }
}

static LLVMTypeRef bits_type(const Unit *unit, LLVMTypeRef type) {
    return LLVMIntTypeInContext(unit->context, (unsigned)LLVMSizeOfTypeInBits(unit->layout, type));
}

/* An access belongs to the tile that is open, and opens none. */
static LLVMValueRef call_simulator(const Unit *unit, LLVMValueRef access, const char *name,
                                   LLVMTypeRef result, const LLVMValueRef *rest, unsigned count) {
    Place place = place_of(unit, access);
    bool ours = place_is_ours(unit, LLVMInstructionGetDebugLoc(access));
    LLVMValueRef arguments[MOST_ARGUMENTS] = {
        unit_state(unit, 0), place_site(unit, &place),
        unit_integer(unit->i32, AIVC_KEEPS_TILE | (ours ? 0 : AIVC_USERS_ACCESS))};
    for (unsigned i = 0; i < count; i++)
        arguments[LEADING_ARGUMENTS + i] = rest[i];
    return unit_call(unit, name, result, arguments, LEADING_ARGUMENTS + count);
}

static void call_move(const Unit *unit, LLVMValueRef access, LLVMValueRef to, LLVMValueRef from,
                      LLVMTypeRef type) {
    LLVMValueRef rest[] = {to, from,
                           unit_integer(unit->i64, LLVMStoreSizeOfType(unit->layout, type)),
                           unit_integer(unit->i32, LLVMGetAlignment(access))};
    call_simulator(unit, access, "aivc_move", NULL, rest, COUNT_OF(rest));
}

static LLVMValueRef temporary(const Unit *unit, LLVMValueRef access, LLVMTypeRef type) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(access));
    LLVMPositionBuilderBefore(unit->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef room = LLVMBuildAlloca(unit->builder, type, "");
    LLVMPositionBuilderBefore(unit->builder, access);
    return room;
}

static LLVMValueRef checked_load(const Unit *unit, LLVMValueRef load) {
    LLVMTypeRef type = LLVMTypeOf(load);
    AivDtype dtype = dtype_of(unit, type);
    if (dtype == AIV_DTYPE_COUNT) {
        LLVMValueRef room = temporary(unit, load, type);
        call_move(unit, load, room, LLVMGetOperand(load, 0), type);
        return LLVMBuildLoad2(unit->builder, type, room, "");
    }
    LLVMValueRef rest[] = {LLVMGetOperand(load, 0), unit_integer(unit->i32, dtype),
                           unit_integer(unit->i32, LLVMGetAlignment(load))};
    LLVMValueRef bits = call_simulator(unit, load, "aivc_load", unit->i64, rest, COUNT_OF(rest));
    if (type == unit->pointer)
        return LLVMBuildIntToPtr(unit->builder, bits, type, "");
    bits = LLVMBuildTruncOrBitCast(unit->builder, bits, bits_type(unit, type), "");
    return LLVMBuildBitCast(unit->builder, bits, type, "");
}

static void checked_store(const Unit *unit, LLVMValueRef store) {
    LLVMValueRef value = LLVMGetOperand(store, 0), to = LLVMGetOperand(store, 1);
    LLVMTypeRef type = LLVMTypeOf(value);
    AivDtype dtype = dtype_of(unit, type);
    if (dtype == AIV_DTYPE_COUNT) {
        LLVMValueRef room = temporary(unit, store, type);
        LLVMBuildStore(unit->builder, value, room);
        call_move(unit, store, to, room, type);
        return;
    }
    LLVMValueRef bits = type == unit->pointer
                            ? LLVMBuildPtrToInt(unit->builder, value, unit->i64, "")
                            : LLVMBuildBitCast(unit->builder, value, bits_type(unit, type), "");
    LLVMValueRef rest[] = {to, LLVMBuildZExtOrBitCast(unit->builder, bits, unit->i64, ""),
                           unit_integer(unit->i32, dtype),
                           unit_integer(unit->i32, LLVMGetAlignment(store))};
    call_simulator(unit, store, "aivc_store", NULL, rest, COUNT_OF(rest));
}

static uint64_t argument_alignment(LLVMValueRef call, unsigned index) {
    unsigned kind = LLVMGetEnumAttributeKindForName("align", sizeof "align" - 1);
    LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, index + 1, kind);
    return alignment ? LLVMGetEnumAttributeValue(alignment) : 1;
}

static void checked_block(const Unit *unit, LLVMValueRef call) {
    bool fill = LLVMIsAMemSetInst(call);
    LLVMValueRef source = LLVMGetOperand(call, 1);
    uint64_t alignment = argument_alignment(call, 0);
    if (!fill)
        alignment = aiv_min(alignment, argument_alignment(call, 1));
    LLVMValueRef rest[] = {
        LLVMGetOperand(call, 0),
        fill ? LLVMBuildZExt(unit->builder, source, unit->i32, "") : source,
        LLVMBuildZExtOrBitCast(unit->builder, LLVMGetOperand(call, 2), unit->i64, ""),
        unit_integer(unit->i32, alignment)};
    call_simulator(unit, call, fill ? "aivc_fill" : "aivc_move", NULL, rest, COUNT_OF(rest));
}

static void check(const Unit *unit, LLVMValueRef access) {
    LLVMPositionBuilderBefore(unit->builder, access);
    if (LLVMIsALoadInst(access))
        LLVMReplaceAllUsesWith(access, checked_load(unit, access));
    else if (LLVMIsAStoreInst(access))
        checked_store(unit, access);
    else if (LLVMIsAMemIntrinsic(access))
        checked_block(unit, access);
    else
        unit_refuse(unit, access, "C++'s atomic operations are not modelled in scalar code");
    LLVMInstructionEraseFromParent(access);
}

void pointers_check(const Unit *unit) {
    EACH_FUNCTION (function, unit->module)
        EACH_BLOCK (block, function)
            EACH_INSTRUCTION (instruction, block)
                if (pointers_may_reach_device(instruction))
                    check(unit, instruction);
}
