/* Counts the user's scalar instructions by class. The counts of a stretch of code, up to a call of
 * the API or the end of its block, are added to the core's state as it runs, and that call charges
 * them to the scalar pipe. Our headers' own code is not counted: a call has its own cost. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ascendc/compiler/places.h"
#include "ascendc/compiler/steps.h"
#include "ascendc/include/device/aivsim_device/boundary.h"

enum { FREE = -1, WORD_BYTES = 8 };

typedef struct Stretch {
    uint64_t counts[AIVC_WORK_CLASSES];
    LLVMValueRef dearest; /* whose line is charged */
    int dearest_rank;
} Stretch;

static bool is_power_of_two(LLVMValueRef value) {
    return LLVMIsAConstantInt(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) <= 64 &&
           __builtin_popcountll(LLVMConstIntGetZExtValue(value)) == 1;
}

static bool is_float(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind || kind == LLVMFloatTypeKind ||
           kind == LLVMDoubleTypeKind;
}

/* A constant offset is part of the access that uses it. */
static int class_of_address(LLVMValueRef address) {
    for (int i = 1; i < LLVMGetNumOperands(address); i++)
        if (!LLVMIsConstant(LLVMGetOperand(address, i)))
            return AIVC_SIMPLE;
    return FREE;
}

static bool has_quotient(LLVMValueRef remainder) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(remainder);
    if (opcode != LLVMURem && opcode != LLVMSRem)
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMGetOperand(remainder, 1)); use;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user) &&
            LLVMGetInstructionOpcode(user) == (opcode == LLVMURem ? LLVMUDiv : LLVMSDiv) &&
            LLVMGetInstructionParent(user) == LLVMGetInstructionParent(remainder) &&
            LLVMGetOperand(user, 0) == LLVMGetOperand(remainder, 0) &&
            LLVMGetOperand(user, 1) == LLVMGetOperand(remainder, 1))
            return true;
    }
    return false;
}

/* A compiler divides by a constant with a shift or a multiplication, and multiplies a quotient back
 * for its remainder. */
static int class_of_division(LLVMValueRef division) {
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    return is_power_of_two(divisor)                            ? AIVC_SIMPLE
           : LLVMIsConstant(divisor) || has_quotient(division) ? AIVC_MULTIPLY
                                                               : AIVC_DIVIDE;
}

static int class_of_call(LLVMValueRef call) {
    const char *callee = unit_callee(call);
    bool has_result = LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind;
    if (name_starts(callee, "aiv") || (name_starts(callee, "llvm.") && !has_result))
        return FREE;
    if (name_starts(callee, "llvm.sqrt") || name_starts(callee, "sqrt"))
        return AIVC_DIVIDE;
    if (is_float(LLVMTypeOf(call)))
        return AIVC_FLOAT;
    return name_starts(callee, "llvm.") ? AIVC_SIMPLE : AIVC_BRANCH;
}

static int class_of(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMICmp:
    case LLVMSelect: return AIVC_SIMPLE;
    case LLVMGetElementPtr: return class_of_address(instruction);
    case LLVMMul: return AIVC_MULTIPLY;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem: return class_of_division(instruction);
    case LLVMFDiv:
    case LLVMFRem: return AIVC_DIVIDE;
    case LLVMFNeg:
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFCmp:
    case LLVMFPExt:
    case LLVMFPTrunc:
    case LLVMFPToSI:
    case LLVMFPToUI:
    case LLVMSIToFP:
    case LLVMUIToFP: return AIVC_FLOAT;
    case LLVMLoad: return AIVC_LOAD;
    case LLVMStore: return AIVC_STORE;
    case LLVMBr: return LLVMIsConditional(instruction) ? AIVC_BRANCH : FREE;
    case LLVMSwitch: return AIVC_BRANCH;
    case LLVMCall: return class_of_call(instruction);
    default: return FREE;
    }
}

static void count(Stretch *stretch, LLVMValueRef instruction, int class, uint64_t times) {
    int rank = class == AIVC_DIVIDE ? 3 : class == AIVC_SIMPLE ? 1 : 2;
    stretch->counts[class] += times;
    if (rank > stretch->dearest_rank) {
        stretch->dearest = instruction;
        stretch->dearest_rank = rank;
    }
}

static bool touches_state(const Unit *unit, LLVMValueRef instruction) {
    return LLVMIsAStoreInst(instruction) &&
           LLVMGetOperand(instruction, 1) == unit_state(unit, offsetof(AivcState, tile_open));
}

static void consider(const Unit *unit, Stretch *stretch, LLVMValueRef instruction) {
    if (place_is_ours(unit, LLVMInstructionGetDebugLoc(instruction)) ||
        touches_state(unit, instruction))
        return;
    if (LLVMIsAMemIntrinsic(instruction)) { /* of a known length, or it would have been checked */
        uint64_t bytes = LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 2));
        uint64_t words = (bytes + WORD_BYTES - 1) / WORD_BYTES;
        count(stretch, instruction, AIVC_STORE, words);
        count(stretch, instruction, AIVC_LOAD, LLVMIsAMemSetInst(instruction) ? 0 : words);
    } else if (class_of(instruction) != FREE) {
        count(stretch, instruction, class_of(instruction), 1);
    }
}

static void close_stretch(const Unit *unit, Stretch *stretch, LLVMValueRef before) {
    if (!stretch->dearest)
        return;
    LLVMPositionBuilderBefore(unit->builder, before);
    for (size_t i = 0; i < AIVC_WORK_CLASSES; i++) {
        if (stretch->counts[i] == 0)
            continue;
        LLVMValueRef counter = unit_state(unit, offsetof(AivcState, work) + i * sizeof(int64_t));
        LLVMValueRef old = LLVMBuildLoad2(unit->builder, unit->i64, counter, "");
        LLVMValueRef sum =
            LLVMBuildAdd(unit->builder, old, unit_integer(unit->i64, stretch->counts[i]), "");
        LLVMBuildStore(unit->builder, sum, counter);
    }
    Place place = place_of(unit, stretch->dearest);
    if (place.depth > 0)
        LLVMBuildStore(unit->builder, place_site(unit, &place),
                       unit_state(unit, offsetof(AivcState, work_site)));
    *stretch = (Stretch){0};
}

void scalar_count(const Unit *unit) {
    EACH_FUNCTION (function, unit->module)
        EACH_BLOCK (block, function) {
            Stretch stretch = {0};
            EACH_INSTRUCTION (instruction, block) {
                /* A checked access counts itself, once it knows whose memory it is. */
                bool checked = pointers_may_reach_device(instruction);
                if (!checked)
                    consider(unit, &stretch, instruction);
                if (checked || LLVMIsATerminatorInst(instruction) ||
                    name_starts(unit_callee(instruction), "aivc_"))
                    close_stretch(unit, &stretch, instruction);
            }
        }
}
