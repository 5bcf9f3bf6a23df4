/* The rules for types: conversions, and what each operator takes and gives. */
#include "sim/vf/dialect/compiler.h"

void dialect_need_number(Compiler *c, const Token *at, Value value) {
    if (value.type.pointer)
        dialect_fail(c, at, "this needs a number, not a pointer");
}

void dialect_need_integer(Compiler *c, const Token *at, Value value) {
    dialect_need_number(c, at, value);
    if (vf_is_float(value.type.element))
        dialect_fail(c, at, "this needs an integer, not a float");
}

void dialect_need_scalar(Compiler *c, const Token *at, Value value) {
    if (value.type.vec)
        dialect_fail(c, at, "this needs a scalar, not a register");
}

void dialect_need_pointer(Compiler *c, const Token *at, Value value) {
    if (!value.type.pointer)
        dialect_fail(c, at, "this needs a pointer");
}

static void need_same_root(Compiler *c, const Token *at, Value a, Value b) {
    dialect_need_pointer(c, at, a);
    dialect_need_pointer(c, at, b);
    const VfParameter *parameters = c->program->signature.parameters;
    if (a.root != b.root)
        dialect_fail(c, at,
                     "one pointer is into %s and the other into %s; they must share a parameter",
                     parameters[a.root].name, parameters[b.root].name);
}

/* True if every value of `from` is held in a lane just as its conversion to `to` is. */
static bool held_alike(VfType from, VfType to) {
    if (!vf_is_integer(to) || vf_is_float(from))
        return false;
    return from == VF_BOOL || vf_size(to) == 8 ||
           (vf_size(from) < vf_size(to) && (vf_is_signed(to) || !vf_is_signed(from)));
}

Value dialect_cast(Compiler *c, const Token *at, Value value, VfType type) {
    dialect_need_number(c, at, value);
    VfType from = value.type.element;
    value.loose = false;
    if (from == type || (!value.type.vec && held_alike(from, type))) {
        value.type.element = type;
        return value;
    }
    if (from == VF_F16X2)
        dialect_fail(c, at, "an f16x2 converts to nothing else; use bit_cast");
    if (type == VF_BOOL)
        return dialect_apply(c, (VfOp){VF_UNEQUAL, from}, type,
                             (Value[]){value, dialect_constant(from, 0)}, 2);
    if (type == VF_F16X2) {
        Value halves[] = {dialect_cast(c, at, value, VF_F16), dialect_constant(VF_U32, 0x10001)};
        return dialect_apply(c, (VfOp){VF_MULTIPLY, VF_U32}, type, halves, 2);
    }
    bool same_bits = vf_is_integer(from) && vf_is_integer(type) && vf_size(from) == vf_size(type);
    return dialect_apply(c, (VfOp){VF_CAST, type, from, .costless = same_bits}, type, &value, 1);
}

Value dialect_reinterpret(Compiler *c, const Token *at, Value value, VfType type) {
    dialect_need_number(c, at, value);
    if (value.loose)
        value = dialect_cast(c, at, value, vf_size(type) == 8 ? VF_F64 : VF_F32);
    VfType from = value.type.element;
    if (vf_size(from) != vf_size(type) || from == VF_BOOL || type == VF_BOOL)
        dialect_fail(c, at, "bit_cast needs two numbers of one size, not %s and %s",
                     vf_type_name(from), vf_type_name(type));
    if (vf_size(type) == 8 || vf_is_signed(from) == vf_is_signed(type)) {
        value.type.element = type;
        return value;
    }

    return dialect_apply(c, (VfOp){VF_CAST, vf_carrier(type), VF_U64, .costless = true}, type,
                         &value, 1);
}

Value dialect_to_bool(Compiler *c, const Token *at, Value value) {
    return dialect_cast(c, at, value, VF_BOOL);
}

Value dialect_convert(Compiler *c, const Token *at, Value value, Type type) {
    if (type.pointer) {
        dialect_need_pointer(c, at, value);
        if (value.type.in_gm != type.in_gm)
            dialect_fail(c, at, "a pointer cannot pass between UB and GM");
        if (value.type.element != type.element)
            dialect_fail(c, at, "this points to %s, not %s; cast it",
                         vf_type_name(value.type.element), vf_type_name(type.element));
        return value;
    }
    if (!type.vec)
        dialect_need_scalar(c, at, value);
    if (value.type.vec && value.type.element != type.element)
        dialect_fail(c, at, "this register holds %s, not %s; cast it",
                     vf_type_name(value.type.element), vf_type_name(type.element));
    return dialect_cast(c, at, value, type.element);
}

static VfType promoted(Value value) {
    VfType type = value.type.element;
    if (value.loose)
        return VF_F32;
    return !value.type.vec && !vf_is_float(type) && vf_size(type) < 4 ? VF_I32 : type;
}

static VfType wider(VfType a, VfType b) {
    if ((a == VF_F16 && b == VF_BF16) || (a == VF_BF16 && b == VF_F16))
        return VF_F32;
    return a > b ? a : b;
}

static VfType common_type(Compiler *c, const Token *at, const Value *operands, int count) {
    const Value *first_register = NULL;
    VfType type = VF_I32;
    bool any_loose = false;
    for (const Value *value = operands; value < operands + count; value++) {
        dialect_need_number(c, at, *value);
        if (value->type.vec && !first_register)
            first_register = value;
        if (value->type.vec && value->type.element != first_register->type.element)
            dialect_fail(c, at, "one register holds %s and the other %s; cast one",
                         vf_type_name(first_register->type.element),
                         vf_type_name(value->type.element));
        any_loose |= value->loose;
        if (!value->loose)
            type = wider(type, promoted(*value));
    }
    if (first_register)
        return first_register->type.element;
    return any_loose && !vf_is_float(type) ? VF_F32 : type;
}

static Value advance(Compiler *c, const Token *at, Value pointer, Value count) {
    dialect_need_integer(c, at, count);
    dialect_need_scalar(c, at, count);
    Value moved = dialect_apply(c, (VfOp){VF_ADVANCE, pointer.type.element}, VF_I64,
                                (Value[]){pointer, count}, 2);
    moved.type = pointer.type;
    moved.root = pointer.root;
    return moved;
}

static Value operate_on_pointer(Compiler *c, const Token *at, VfCode code, Value a, Value b) {
    if (code == VF_ADD)
        return a.type.pointer ? advance(c, at, a, b) : advance(c, at, b, a);
    if (code == VF_SUBTRACT && !b.type.pointer) {
        dialect_need_integer(c, at, b);
        return advance(c, at, a, dialect_apply(c, (VfOp){VF_NEGATE, VF_I64}, VF_I64, &b, 1));
    }
    if (code != VF_SUBTRACT && !vf_is_comparison(code))
        dialect_fail(c, at, "this needs a number, not a pointer");
    need_same_root(c, at, a, b);
    if (code != VF_SUBTRACT)
        return dialect_apply(c, (VfOp){code, VF_I64}, VF_BOOL, (Value[]){a, b}, 2);
    Value bytes = dialect_apply(c, (VfOp){code, VF_I64}, VF_I64, (Value[]){a, b}, 2);
    Value shift = dialect_constant(VF_I64, (uint64_t)vf_size_shift(a.type.element));
    return dialect_apply(c, (VfOp){VF_SHIFT_RIGHT, VF_I64}, VF_I64, (Value[]){bytes, shift}, 2);
}

static bool is_logic(VfCode code) {
    return code >= VF_AND && code <= VF_XOR;
}

static bool all_bool(const Value *operands, int count) {
    for (int i = 0; i < count; i++)
        if (operands[i].type.element != VF_BOOL)
            return false;
    return true;
}

static VfType operand_type(Compiler *c, const Token *at, VfCode code, const Value *operands,
                           int count) {
    bool shift = code == VF_SHIFT_LEFT || code == VF_SHIFT_RIGHT;
    if (shift || is_logic(code) || code == VF_MULHI)
        for (int i = 0; i < count; i++)
            dialect_need_integer(c, at, operands[i]);
    if (is_logic(code) && all_bool(operands, count))
        return VF_BOOL;
    VfType type = shift && (operands[0].type.vec || !operands[1].type.vec)
                      ? promoted(operands[0])
                      : common_type(c, at, operands, count);
    if (code >= VF_FMA && !vf_is_float(type)) {
        for (int i = 0; i < count; i++)
            if (operands[i].type.vec)
                dialect_fail(c, at, "this needs a register of floats, not of %s",
                             vf_type_name(type));
        return VF_F32;
    }
    if (type == VF_F16X2 && code != VF_NEGATE && (code < VF_ADD || code > VF_MULTIPLY))
        dialect_fail(c, at, "an f16x2 has only +, - and *");
    if (type == VF_BOOL && !is_logic(code) && code != VF_EQUAL && code != VF_UNEQUAL)
        dialect_fail(c, at, "a vec bool has only logic, == and !=; cast it to a number");
    return type;
}

Value dialect_operate(Compiler *c, const Token *at, VfCode code, const Value *operands, int count) {
    if (count == 2 && (operands[0].type.pointer || operands[1].type.pointer))
        return operate_on_pointer(c, at, code, operands[0], operands[1]);
    bool all_loose = true;
    for (int i = 0; i < count; i++)
        all_loose &= operands[i].loose;
    VfType type = operand_type(c, at, code, operands, count);
    if (all_loose)
        type = VF_F64;
    Value converted[3];
    for (int i = 0; i < count; i++)
        converted[i] = dialect_cast(c, at, operands[i], type);
    bool compares = vf_is_comparison(code);
    Value result =
        dialect_apply(c, (VfOp){code, type}, compares ? VF_BOOL : type, converted, count);
    result.loose = all_loose && !compares;
    return result;
}

Value dialect_choose(Compiler *c, const Token *at, Value condition, Value yes, Value no) {
    Value operands[] = {yes, no, condition};
    if (yes.type.pointer || no.type.pointer) {
        need_same_root(c, at, yes, no);
        dialect_need_scalar(c, at, condition);
        operands[1] = dialect_convert(c, at, no, yes.type);
        Value chosen = dialect_apply(c, (VfOp){VF_SELECT, VF_I64}, VF_I64, operands, 3);
        chosen.type = yes.type;
        chosen.root = yes.root;
        return chosen;
    }
    VfType type = all_bool(operands, 2) ? VF_BOOL : common_type(c, at, operands, 2);
    for (int i = 0; i < 2; i++)
        operands[i] = dialect_cast(c, at, operands[i], type);
    return dialect_apply(c, (VfOp){VF_SELECT, type}, type, operands, 3);
}
