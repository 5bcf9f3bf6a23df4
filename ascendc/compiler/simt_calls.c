/* Calls in a SIMT function: of LLVM's intrinsics, of C's mathematics, and of the operations that
 * our headers ask for by name. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "ascendc/compiler/simt.h"
#include "sim/base/text.h"

#define ARGUMENT(index) LLVMGetOperand(call, index)

/* Of aivc_simt_pure() and aivc_simt_act(). */
enum { NAMED_OPERATION, NAMED_TYPE, NAMED_FROM, NAMED_OPERANDS };

/* Any other function NAME is the operation math.NAME, if there is one. */
static const struct {
    const char *function, *operation;
    bool is_signed;
} renamed[] = {{"smin", "min", true},
               {"smax", "max", true},
               {"umin", "min"},
               {"umax", "max"},
               {"abs", "abs", true},
               {"fabs", "abs"},
               {"minimum", "min"},
               {"maximum", "max"},
               {"minnum", "math.fmin"},
               {"maxnum", "math.fmax"},
               {"sqrt", "sqrt"},
               {"exp", "exp"},
               {"log", "log"},
               {"fma", "fma"},
               {"fmuladd", "fma"},
               {"fmod", "remainder"},
               {"powi", "math.pow"},
               {"lrint", "convert.rint"},
               {"llrint", "convert.rint"},
               {"lround", "convert.round"},
               {"llround", "convert.round"},
               {"labs", "abs", true},
               {"llabs", "abs", true},
               {"floor", "floor"},
               {"ceil", "ceil"},
               {"trunc", "trunc"},
               {"rint", "rint"},
               {"nearbyint", "rint"},
               {"roundeven", "rint"},
               {"ctpop", "bits.count"},
               {"ctlz", "bits.leading_zeros"},
               {"cttz", "bits.trailing_zeros"},
               {"bitreverse", "bits.reverse"},
               {"bswap", "bits.swap_bytes"},
               {"fshl", "bits.funnel_left"},
               {"fshr", "bits.funnel_right"},
               {"uadd.sat", "bits.add_saturating"},
               {"usub.sat", "bits.subtract_saturating"},
               {"sadd.sat", "bits.add_saturating", true},
               {"ssub.sat", "bits.subtract_saturating", true},
               {"is.fpclass", "bits.is_class"}};

bool simt_is_remark(LLVMValueRef instruction) {
    static const char *const prefixes[] = {
        SIMT_STORED,   SIMT_RETURNS,      "llvm.dbg.",     "llvm.lifetime.",
        "llvm.assume", "llvm.invariant.", "llvm.prefetch", "llvm.experimental.noalias."};
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        if (name_starts(unit_callee(instruction), prefixes[i]))
            return true;
    return false;
}

/* The library reduces an angle beyond a limit by a method that takes many times as long. A sine and
 * a cosine of one angle share that. */
static void reduce_far_angle(Translation *t, const VfOp *op) {
    double (*function)(double) = op->code == VF_MATH ? vf_variant(op)->unary : NULL;
    if (op->type != VF_F32 || (function != sin && function != cos && function != tan) ||
        op->a == t->reduced_angle)
        return;
    t->reduced_angle = op->a;
    union {
        float value;
        uint32_t bits;
    } limit = {function == tan ? 252.9F : 71476.0F};
    uint16_t size = simt_emit(t, (VfOp){VF_ABS, VF_F32, .a = op->a});
    uint16_t far = simt_binary(t, VF_LESS, VF_F32, simt_constant(t, limit.bits), size);
    uint16_t near = vf_new_label(&t->builder);
    VfOp reduction = {.type = VF_F32, .a = op->a};
    vf_find_operation("math.far_angle", &reduction);
    vf_emit(&t->builder, (VfOp){VF_BRANCH, VF_BOOL, .when = true, .a = far, .target = near});
    simt_emit(t, reduction);
    vf_emit(&t->builder, (VfOp){VF_LABEL, .target = near});
}

/* Takes the operation's operands from the call's arguments, from `first` on. */
static Held apply(Translation *t, VfOp op, LLVMValueRef call, unsigned first) {
    uint16_t *operands[] = {&op.a, &op.b, &op.c, &op.d};
    VfType given = op.code == VF_CONVERT ? op.from : op.type;
    for (int i = vf_is_access(op.code) ? 2 : 0; i < COUNT_OF(operands); i++)
        if (vf_takes(&op, (char)('a' + i)) && first < LLVMGetNumArgOperands(call))
            *operands[i] = simt_operand(t, ARGUMENT(first++), vf_is_signed(given));
    reduce_far_angle(t, &op);
    return simt_held_as(simt_emit(t, op), op.type);
}

static Held named_operation(Translation *t, LLVMValueRef call) {
    size_t length = 0;
    const char *name = LLVMGetAsString(LLVMGetInitializer(ARGUMENT(NAMED_OPERATION)), &length);
    VfOp op = {.type = (uint8_t)LLVMConstIntGetZExtValue(ARGUMENT(NAMED_TYPE)),
               .from = (uint8_t)LLVMConstIntGetZExtValue(ARGUMENT(NAMED_FROM))};
    if (!vf_find_operation(name, &op))
        simt_refuse(t, name);
    if (!vf_is_access(op.code))
        return apply(t, op, call, NAMED_OPERANDS);
    VfOp access = simt_access_op(t, op.code, op.type, ARGUMENT(NAMED_OPERANDS), 0);
    access.variant = op.variant;
    access.uncached = op.code == VF_LOAD; /* a header asks for no other kind */
    return apply(t, access, call, NAMED_OPERANDS + 1);
}

/* "sin", for llvm.sin.f32, sinf and sin. */
static ShortText bare_name(const Translation *t, LLVMValueRef call) {
    const char *name = unit_callee(call);
    size_t length = strlen(name);
    if (name_starts(name, "llvm.")) {
        name += strlen("llvm.");
        length = strcspn(name, ".");
        /* The parts that name types have digits. */
        for (size_t part; name[length] && (part = strcspn(name + length + 1, ".0123456789"),
                                          !isdigit((unsigned char)name[length + 1 + part]));)
            length += 1 + part;
    } else if (LLVMTypeOf(ARGUMENT(0)) == LLVMFloatTypeInContext(t->unit->context)) {
        length--;
    }
    return text_short("%.*s", (int)length, name);
}

/* An intrinsic on an integer of a width that no type has. */
static bool has_odd_width(const Translation *t, LLVMValueRef value) {
    int width = simt_width(t, LLVMTypeOf(value));
    return width != 8 * vf_size(simt_integer(width, false)) ||
           LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
}

static bool find_function(const Translation *t, LLVMValueRef call, VfOp *op) {
    if (LLVMGetNumArgOperands(call) == 0 || !*unit_callee(call))
        return false;
    ShortText name = bare_name(t, call);
    int row = 0;
    while (row < COUNT_OF(renamed) && strcmp(renamed[row].function, name.text) != 0)
        row++;
    bool listed = row < COUNT_OF(renamed);
    if (!vf_find_operation(listed ? renamed[row].operation : text_short("math.%s", name.text).text,
                           op))
        return false;
    op->type = simt_type(t, ARGUMENT(0), listed && renamed[row].is_signed);
    if (op->code == VF_CONVERT) {
        op->from = op->type;
        op->type = simt_type(t, call, true);
    }
    return !has_odd_width(t, ARGUMENT(0));
}

_Noreturn void simt_refuse_api(const Translation *t) {
    unit_refuse(t->unit, t->at, "a SIMT function cannot make this call of the kernel's API");
}

static _Noreturn void refuse_call(const Translation *t, LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (!LLVMIsAFunction(callee))
        simt_refuse(t, LLVMIsAInlineAsm(callee) ? "inline assembly" : "a call through a pointer");
    const char *name = unit_plain_name(callee);
    if (name_starts(name, "aiv"))
        simt_refuse_api(t);
    simt_refuse(
        t, text_short(LLVMIsDeclaration(callee) ? "a call of %s" : "the recursive call of %s", name)
               .text);
}

Held simt_call(Translation *t, LLVMValueRef call) {
    const char *name = unit_callee(call);
    VfOp op = {0};
    if (strstr(name, "aivc_simt_"))
        return named_operation(t, call);
    if (strcmp(name, "aiv_block_idx") == 0 || strcmp(name, "aiv_block_num") == 0)
        return simt_held_as(
            simt_launch_word(t, strstr(name, "idx") ? WORD_BLOCK_INDEX : WORD_BLOCK_COUNT), VF_U64);
    if (strcmp(name, "aivc_arrive") ==
        0) /* what follows it is printing or the clock, or is refused */
        return (Held){0};
    if (strcmp(name, "aivc_print") == 0 || strcmp(name, "aivc_fail") == 0) {
        op.type = VF_U64;
        vf_find_operation(strstr(name, "print") ? "print.text" : "print.failure", &op);
        return apply(t, op, call, 1);
    }
    if (strcmp(name, "aivc_clock") == 0)
        return simt_held_as(simt_emit(t, (VfOp){VF_CLOCK, VF_U64}), VF_U64);
    if (name_starts(name, "llvm.expect"))
        return simt_value(t, ARGUMENT(0));
    if (name_starts(name, "llvm.mem")) {
        simt_copy_or_fill(t, call);
        return (Held){0};
    }
    if (strstr(name, ".with.overflow") && !has_odd_width(t, ARGUMENT(0)))
        return (Held){0}; /* each member is worked out where it is taken */
    if (!find_function(t, call, &op))
        refuse_call(t, call);
    if (op.code == VF_MATH && vf_variant(&op)->binary &&
        LLVMTypeOf(ARGUMENT(1)) != LLVMTypeOf(call)) { /* the exponent of ldexp or powi */
        op.a = simt_operand(t, ARGUMENT(0), false);
        op.b = simt_emit(t, (VfOp){VF_CAST, op.type, simt_type(t, ARGUMENT(1), true),
                                   .costless = true, .a = simt_operand(t, ARGUMENT(1), true)});
        return simt_held_as(simt_emit(t, op), op.type);
    }
    Held result = apply(t, op, call, 0);
    result.sign_extended &= simt_width(t, LLVMTypeOf(call)) > 1; /* a class test gives 0 or 1 */
    return result;
}

Held simt_checked_result(Translation *t, LLVMValueRef call, unsigned member) {
    const char *name = unit_callee(call) + strlen("llvm.");
    bool is_signed = *name++ == 's', multiplies = name_starts(name, "mul");
    VfCode code = multiplies ? VF_MULTIPLY : name_starts(name, "add") ? VF_ADD : VF_SUBTRACT;
    VfType type = simt_type(t, ARGUMENT(0), is_signed);
    uint16_t a = simt_operand(t, ARGUMENT(0), is_signed),
             b = simt_operand(t, ARGUMENT(1), is_signed);
    uint16_t wrapped = simt_binary(t, code, type, a, b), exact, expected = wrapped;
    if (member == 0)
        return simt_held_as(wrapped, type);
    if (multiplies) {
        exact = simt_binary(t, VF_MULHI, type, a, b);
        expected = is_signed ? simt_binary(t, VF_SHIFT_RIGHT, type, wrapped,
                                           simt_constant(t, 8 * (uint64_t)vf_size(type) - 1))
                             : NO_REGISTER;
    } else {
        VfOp op = {.type = type, .a = a, .b = b};
        vf_find_operation(code == VF_ADD ? "bits.add_saturating" : "bits.subtract_saturating", &op);
        exact = simt_emit(t, op);
    }
    return simt_held_as(simt_binary(t, VF_UNEQUAL, type, exact, expected), VF_BOOL);
}
