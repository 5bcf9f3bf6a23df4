/* LLVM's instructions, as operations. Most are one for one. */
#include <string.h>

#include "ascendc/compiler/simt.h"
#include "sim/base/text.h"

#define OPERAND(index) LLVMGetOperand(value, index)

typedef enum Sign {
    SIGN_IGNORED, /* the low bits of the result follow from those of the operands */
    SIGN_EITHER,  /* but the same for both operands */
    SIGN_SIGNED,
    SIGN_UNSIGNED
} Sign;

static const struct {
    VfCode code;
    Sign sign;
} binaries[] = {[LLVMAdd] = {VF_ADD, SIGN_IGNORED},
                [LLVMSub] = {VF_SUBTRACT, SIGN_IGNORED},
                [LLVMMul] = {VF_MULTIPLY, SIGN_IGNORED},
                [LLVMShl] = {VF_SHIFT_LEFT, SIGN_IGNORED},
                [LLVMAnd] = {VF_AND, SIGN_EITHER},
                [LLVMOr] = {VF_OR, SIGN_EITHER},
                [LLVMXor] = {VF_XOR, SIGN_EITHER},
                [LLVMSDiv] = {VF_DIVIDE, SIGN_SIGNED},
                [LLVMSRem] = {VF_MODULO, SIGN_SIGNED},
                [LLVMAShr] = {VF_SHIFT_RIGHT, SIGN_SIGNED},
                [LLVMUDiv] = {VF_DIVIDE, SIGN_UNSIGNED},
                [LLVMURem] = {VF_MODULO, SIGN_UNSIGNED},
                [LLVMLShr] = {VF_SHIFT_RIGHT, SIGN_UNSIGNED},
                [LLVMFAdd] = {VF_ADD, SIGN_UNSIGNED},
                [LLVMFSub] = {VF_SUBTRACT, SIGN_UNSIGNED},
                [LLVMFMul] = {VF_MULTIPLY, SIGN_UNSIGNED},
                [LLVMFDiv] = {VF_DIVIDE, SIGN_UNSIGNED},
                [LLVMFRem] = {VF_REMAINDER, SIGN_UNSIGNED}};

static int width_of(const Translation *t, LLVMValueRef value) {
    return simt_width(t, LLVMTypeOf(value));
}

static Held boolean(uint16_t reg) {
    return (Held){reg, false, true};
}

/* The result of an operation on `type`, which may be wider than the value. */
static Held fitted(Translation *t, LLVMValueRef value, uint16_t reg, VfType type) {
    int width = width_of(t, value);
    return width == 8 * vf_size(type) ? simt_held_as(reg, type)
                                      : (Held){simt_field(t, reg, 0, width), false, true};
}

static uint16_t negation(Translation *t, uint16_t condition) {
    return simt_emit(
        t, (VfOp){VF_XOR, VF_BOOL, .costless = true, .a = condition, .b = simt_constant(t, 1)});
}

static Held binary(Translation *t, LLVMValueRef value, LLVMOpcode opcode) {
    VfCode code = binaries[opcode].code;
    Sign sign = binaries[opcode].sign;
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind)
        simt_refuse(t, "arithmetic on a vector type");
    bool is_signed = sign == SIGN_SIGNED || (sign < SIGN_SIGNED && simt_prefers_signed(value));
    uint16_t operands[2];
    for (int i = 0; i < 2; i++)
        operands[i] = sign == SIGN_IGNORED && !LLVMIsConstant(OPERAND(i))
                          ? simt_value(t, OPERAND(i)).reg
                          : simt_operand(t, OPERAND(i), is_signed);
    if (width_of(t, value) == 1 && sign == SIGN_EITHER)
        return boolean(code == VF_XOR && LLVMIsConstant(OPERAND(1)) && !LLVMIsNull(OPERAND(1))
                           ? negation(t, operands[0])
                           : simt_binary(t, code, VF_BOOL, operands[0], operands[1]));
    VfType type = simt_type(t, value, is_signed);
    return fitted(t, value, simt_binary(t, code, type, operands[0], operands[1]), type);
}

static Held compare_integers(Translation *t, LLVMValueRef value) {
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(value);
    bool orders = predicate >= LLVMIntUGT;
    bool is_signed = orders ? predicate >= LLVMIntSGT : !simt_value(t, OPERAND(0)).zero_extended;
    /* Each sign has >, >=, < and <=, in that order. */
    int relation = orders ? (int)(predicate - LLVMIntUGT) % 4 : 0;
    VfCode code = !orders        ? (predicate == LLVMIntEQ ? VF_EQUAL : VF_UNEQUAL)
                  : relation % 2 ? VF_AT_MOST
                                 : VF_LESS;
    int swaps = orders && relation < 2;
    uint16_t a = simt_operand(t, OPERAND(swaps), is_signed);
    uint16_t b = simt_operand(t, OPERAND(!swaps), is_signed);
    return boolean(simt_binary(t, code, simt_type(t, OPERAND(0), is_signed), a, b));
}

/* A predicate that holds for NaN is the opposite of one that does not. */
static uint16_t compare_floats(Translation *t, LLVMRealPredicate predicate, VfType type, uint16_t a,
                               uint16_t b) {
    switch (predicate) {
    case LLVMRealPredicateFalse: return NO_REGISTER;
    case LLVMRealOEQ: return simt_binary(t, VF_EQUAL, type, a, b);
    case LLVMRealUNE: return simt_binary(t, VF_UNEQUAL, type, a, b);
    case LLVMRealOGT: return simt_binary(t, VF_LESS, type, b, a);
    case LLVMRealOGE: return simt_binary(t, VF_AT_MOST, type, b, a);
    case LLVMRealOLT: return simt_binary(t, VF_LESS, type, a, b);
    case LLVMRealOLE: return simt_binary(t, VF_AT_MOST, type, a, b);
    case LLVMRealONE:
    case LLVMRealORD: {
        VfOp below = {predicate == LLVMRealONE ? VF_LESS : VF_AT_MOST, type, .a = a, .b = b};
        VfOp either = {VF_OR, VF_BOOL, .costless = true, .a = simt_emit(t, below)};
        either.b = simt_emit(t, (VfOp){VF_LESS, type, .costless = true, .a = b, .b = a});
        return simt_emit(t, either);
    }
    default: return negation(t, compare_floats(t, LLVMRealPredicateTrue - predicate, type, a, b));
    }
}

static Held choose(Translation *t, LLVMValueRef value) {
    if (width_of(t, OPERAND(0)) != 1)
        simt_refuse(t, "a choice by a vector of conditions");
    bool is_signed = simt_prefers_signed(value), is_bool = width_of(t, value) == 1;
    VfType type = is_bool ? VF_BOOL : simt_type(t, value, is_signed);
    VfOp op = {VF_SELECT, type, .a = simt_operand(t, OPERAND(1), is_signed)};
    op.b = simt_operand(t, OPERAND(2), is_signed);
    op.c = simt_operand(t, OPERAND(0), false);
    return simt_held_as(simt_emit(t, op), type);
}

/* Between integers, pointers and other things of the same bits, none of which costs anything. */
static Held resize(Translation *t, LLVMValueRef value, bool is_signed) {
    int from = width_of(t, OPERAND(0)), to = width_of(t, value);
    VfType type = simt_integer(to, to < from ? simt_prefers_signed(value) : is_signed);
    if (to < from) {
        uint16_t reg = simt_value(t, OPERAND(0)).reg;
        if (to == 8 * vf_size(type))
            reg = simt_emit(t, (VfOp){VF_CAST, type, VF_U64, .costless = true, .a = reg});
        return fitted(t, value, reg, type);
    }
    uint16_t reg = simt_operand(t, OPERAND(0), is_signed);
    return is_signed ? fitted(t, value, reg, type) : (Held){reg, to > from || to == 64, true};
}

static Held convert(Translation *t, LLVMValueRef value, bool signed_from, bool signed_to) {
    VfType type = simt_type(t, value, signed_to);
    VfOp op = {VF_CAST, type, simt_type(t, OPERAND(0), signed_from),
               .a = simt_operand(t, OPERAND(0), signed_from)};
    return fitted(t, value, simt_emit(t, op), type);
}

/* ---- Short vectors, which hold small structures on their way through a call ---- */

static int element_width(const Translation *t, LLVMValueRef vector) {
    return simt_width(t, LLVMGetElementType(LLVMTypeOf(vector)));
}

static int element_start(const Translation *t, LLVMValueRef vector, LLVMValueRef index) {
    if (!LLVMIsAConstantInt(index))
        simt_refuse(t, "a vector's element at a variable index");
    return (int)(LLVMConstIntGetZExtValue(index) % LLVMGetVectorSize(LLVMTypeOf(vector))) *
           element_width(t, vector);
}

static uint16_t with_element(Translation *t, uint16_t vector, uint16_t element, int first,
                             int bits) {
    uint64_t others = ~(UINT64_MAX >> (64 - bits) << first);
    VfOp clear = {VF_AND, VF_U64, .costless = true, .a = vector, .b = simt_constant(t, others)};
    VfOp raise = {VF_SHIFT_LEFT, VF_U64, .costless = true, .a = element,
                  .b = simt_constant(t, (uint64_t)first)};
    VfOp join = {VF_OR, VF_U64, .costless = true, .a = simt_emit(t, clear)};
    join.b = simt_emit(t, raise);
    return simt_emit(t, join);
}

static Held vector_part(Translation *t, LLVMValueRef value, LLVMOpcode opcode) {
    int bits = element_width(t, OPERAND(0));
    uint16_t vector = simt_operand(t, OPERAND(0), false), result = NO_REGISTER;
    if (opcode == LLVMExtractElement) {
        result = simt_field(t, vector, element_start(t, OPERAND(0), OPERAND(1)), bits);
    } else if (opcode == LLVMInsertElement) {
        result = with_element(t, vector, simt_operand(t, OPERAND(1), false),
                              element_start(t, value, OPERAND(2)), bits);
    } else {
        int count = (int)LLVMGetVectorSize(LLVMTypeOf(OPERAND(0)));
        for (int i = 0; i < (int)LLVMGetNumMaskElements(value); i++) {
            int taken = (int)aiv_max(LLVMGetMaskValue(value, (unsigned)i), 0);
            uint16_t from = simt_operand(t, OPERAND(taken / count), false);
            result = with_element(t, result, simt_field(t, from, taken % count * bits, bits),
                                  i * bits, bits);
        }
    }
    return (Held){result, width_of(t, value) == 64, true};
}

static _Noreturn void refuse_instruction(const Translation *t, LLVMValueRef value) {
    const char *text = LLVMPrintValueToString(value), *result = strstr(text, "= ");
    text = result ? result + 2 : text + strspn(text, " ");
    simt_refuse(t, text_short("LLVM's instruction %.*s", (int)strcspn(text, " "), text).text);
}

Held simt_compute(Translation *t, LLVMValueRef value) {
    LLVMOpcode opcode =
        LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
    if (opcode >= LLVMAdd && opcode <= LLVMXor)
        return binary(t, value, opcode);
    switch (opcode) {
    case LLVMFNeg: {
        VfType type = simt_type(t, value, false);
        uint16_t a = simt_operand(t, OPERAND(0), false);
        return simt_held_as(simt_binary(t, VF_NEGATE, type, a, NO_REGISTER), type);
    }
    case LLVMICmp: return compare_integers(t, value);
    case LLVMFCmp: {
        uint16_t a = simt_operand(t, OPERAND(0), false), b = simt_operand(t, OPERAND(1), false);
        return boolean(
            compare_floats(t, LLVMGetFCmpPredicate(value), simt_type(t, OPERAND(0), false), a, b));
    }
    case LLVMSelect: return choose(t, value);
    case LLVMSExt: return resize(t, value, true);
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMBitCast:
    case LLVMPtrToInt:
    case LLVMIntToPtr: return resize(t, value, false);
    case LLVMFreeze: return simt_value(t, OPERAND(0));
    case LLVMSIToFP: return convert(t, value, true, false);
    case LLVMFPToSI: return convert(t, value, false, true);
    case LLVMUIToFP:
    case LLVMFPToUI:
    case LLVMFPExt:
    case LLVMFPTrunc: return convert(t, value, false, false);
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector: return vector_part(t, value, opcode);
    case LLVMExtractValue:
        if (!strstr(unit_callee(OPERAND(0)), ".with.overflow"))
            break;
        return simt_checked_result(t, OPERAND(0), *LLVMGetIndices(value));
    case LLVMAlloca: return simt_array(t, value);
    case LLVMGetElementPtr: return simt_address(t, value);
    case LLVMLoad: return simt_load(t, value);
    case LLVMStore: simt_store(t, value); return (Held){0};
    case LLVMCall: return simt_call(t, value);
    default: break;
    }
    refuse_instruction(t, value);
}
