/* Parses expressions. */
#include "sim/vf/dialect/compiler.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sim/data/dtype.h"

/* ---- Literals and names ---- */

static Value loose_real(double real) {
    Value value = dialect_constant(VF_F64, dtype_bits_from_double(AIV_FLOAT64, real));
    value.loose = true;
    return value;
}

static Value real_literal(Compiler *c, const Token *at, const char *text) {
    char *end;
    double real = strtod(text, &end);
    bool single = strcasecmp(end, "f") == 0;
    if (*end && !single)
        dialect_fail(c, at, "'%s' is not a number", text);
    if (single)
        real = strtof(text, NULL);
    if (isinf(real))
        dialect_fail(c, at, "%s is too large; write INFINITY if that is meant", text);
    return single ? dialect_constant(VF_F32, float_to_bits((float)real)) : loose_real(real);
}

static Value integer_literal(Compiler *c, const Token *at, const char *text, bool hex) {
    char *end;
    errno = 0;
    uint64_t bits = strtoull(text, &end, hex ? 16 : 10);
    if (errno)
        dialect_fail(c, at, "%s does not fit in 64 bits", text);
    if (!hex && text[0] == '0' && end > text + 1)
        dialect_fail(c, at, "there are no octal numbers; leave out the leading 0");
    bool is_unsigned = strpbrk(end, "uU"), is_long = strpbrk(end, "lL");
    if (end[strspn(end, "uUlL")] || strlen(end) > 3)
        dialect_fail(c, at, "'%s' is not a number", text);
    if (!is_long && !is_unsigned && bits <= INT32_MAX)
        return dialect_constant(VF_I32, bits);
    if (!is_long && (is_unsigned || hex) && bits <= UINT32_MAX)
        return dialect_constant(VF_U32, bits);
    return dialect_constant(!is_unsigned && bits <= INT64_MAX ? VF_I64 : VF_U64, bits);
}

static Value parse_literal(Compiler *c) {
    const Token *at = c->token++;
    ShortText text = text_short("%.*s", at->length, at->text);
    bool hex = strncasecmp(text.text, "0x", 2) == 0;
    return strpbrk(text.text, hex ? ".pP" : ".eE") ? real_literal(c, at, text.text)
                                                   : integer_literal(c, at, text.text, hex);
}

static Place parse_variable(Compiler *c) {
    const Token *at = c->token++;
    ShortText name = text_short("%.*s", at->length, at->text);
    for (int i = c->variable_count - 1; i >= 0; i--)
        if (token_is(c->variables[i].name, name.text))
            return (Place){c->variables[i].value, .variable = &c->variables[i]};
    Nearest nearest = {.word = name.text};
    for (int i = 0; i < c->variable_count; i++) {
        const Token *known = c->variables[i].name;
        nearest_consider(&nearest, text_short("%.*s", known->length, known->text).text);
    }
    if (c->token->kind == TOKEN_NAME)
        dialect_fail(c, at, "'%s' is not a type; types are named like u32, i64 and f32", name.text);
    dialect_fail(c, at, "'%s' is not declared%s", name.text, nearest_hint(&nearest).text);
}

static Value parse_sizeof(Compiler *c) {
    dialect_expect(c, "(");
    Type type = dialect_parse_type(c, NULL);
    if (type.vec || type.pointer)
        dialect_fail(c, c->token - 1, "sizeof takes the type of a single number");
    dialect_expect(c, ")");
    return dialect_constant(VF_U32, (uint64_t)vf_size(type.element));
}

static Place parse_primary(Compiler *c) {
    Place place = {0};
    if (c->token->kind == TOKEN_NUMBER) {
        place.value = parse_literal(c);
    } else if (dialect_take(c, "(")) {
        place.value = dialect_parse_expression(c);
        dialect_expect(c, ")");
    } else if (dialect_take(c, "true") || dialect_take(c, "false")) {
        place.value = dialect_constant(VF_BOOL, token_is(c->token - 1, "true"));
    } else if (dialect_take(c, "INFINITY")) {
        place.value = loose_real(INFINITY);
    } else if (dialect_take(c, "NAN")) {
        place.value = loose_real(NAN);
    } else if (dialect_take(c, "sizeof")) {
        place.value = parse_sizeof(c);
    } else if (c->token->kind != TOKEN_NAME || dialect_starts_type(c->token)) {
        dialect_fail_expected(c, "a value");
    } else if (token_is(c->token + 1, "(")) {
        parse_builtin(c, &place.value);
    } else {
        place = parse_variable(c);
    }
    return place;
}

/* ---- Unary operators ---- */

Value dialect_read_place(Compiler *c, const Token *at, Place place) {
    if (!place.in_memory)
        return place.value;
    if (!c->simt)
        dialect_fail(c, at,
                     "a SIMD function reads memory by registers: use load() or load_broadcast()");
    return dialect_emit_value(c,
                              dialect_access_op(c, VF_LOAD, FORM_INDEXED, place.value, place.index),
                              (Type){place.value.type.element});
}

static Value parse_operand(Compiler *c) {
    const Token *at = c->token;
    return dialect_read_place(c, at, dialect_parse_unary(c));
}

static Place parse_postfix(Compiler *c) {
    const Token *at = c->token;
    Place place = parse_primary(c);
    while (dialect_take(c, "[")) {
        Value pointer = dialect_read_place(c, at, place);
        dialect_need_pointer(c, at, pointer);
        const Token *index_at = c->token;
        place = (Place){pointer, dialect_parse_expression(c), true};
        dialect_need_integer(c, index_at, place.index);
        dialect_expect(c, "]");
    }
    return place;
}

static Value parse_cast(Compiler *c, const Token *at) {
    Type type = dialect_parse_type(c, NULL);
    dialect_expect(c, ")");
    Value value = parse_operand(c);
    if (!type.pointer) {
        value = dialect_cast(c, at, value, type.element);
        return type.vec && !value.type.vec ? dialect_emit_copy(c, value, type) : value;
    }
    value.type.element = type.element;
    value = dialect_convert(c, at, value, type);
    value.type = type;
    return value;
}

static Value invert(Compiler *c, const Token *at, Value value) {
    Value ones = value.type.element == VF_BOOL && (value.type.vec || token_is(at, "!"))
                     ? dialect_constant(VF_BOOL, 1)
                     : dialect_constant(VF_I32, UINT64_MAX);
    return dialect_operate(c, at, VF_XOR, (Value[]){value, ones}, 2);
}

Place dialect_parse_unary(Compiler *c) {
    const Token *at = c->token;
    Place place = {0};
    dialect_nest(c);
    if (dialect_take(c, "-")) {
        place.value = dialect_operate(c, at, VF_NEGATE, (Value[]){parse_operand(c)}, 1);
    } else if (dialect_take(c, "+")) {
        dialect_need_number(c, at, place.value = parse_operand(c));
    } else if (dialect_take(c, "!")) {
        place.value = invert(c, at, dialect_to_bool(c, at, parse_operand(c)));
    } else if (dialect_take(c, "~")) {
        place.value = invert(c, at, parse_operand(c));
    } else if (dialect_take(c, "*")) {
        place = (Place){parse_operand(c), dialect_constant(VF_I32, 0), true};
        dialect_need_pointer(c, at, place.value);
    } else if (dialect_take(c, "&")) {
        Place element = dialect_parse_unary(c);
        if (!element.in_memory)
            dialect_fail(c, at, "only an element in memory has an address, as in &p[i]");
        place.value = dialect_operate(c, at, VF_ADD, (Value[]){element.value, element.index}, 2);
    } else if (token_is(at, "(") && dialect_starts_type(at + 1)) {
        c->token++;
        place.value = parse_cast(c, at);
    } else {
        place = parse_postfix(c);
    }
    c->nesting--;
    return place;
}

/* ---- Binary operators ---- */

typedef struct Operator {
    const char *text, *assigning;
    int precedence;
    VfCode code;
    bool swaps, short_circuits;
} Operator;

static const Operator operators[] = {
    {"||", NULL, 1, VF_OR, .short_circuits = true},
    {"&&", NULL, 2, VF_AND, .short_circuits = true},
    {"|", "|=", 3, VF_OR},
    {"^", "^=", 4, VF_XOR},
    {"&", "&=", 5, VF_AND},
    {"==", NULL, 6, VF_EQUAL},
    {"!=", NULL, 6, VF_UNEQUAL},
    {"<", NULL, 7, VF_LESS},
    {"<=", NULL, 7, VF_AT_MOST},
    {">", NULL, 7, VF_LESS, .swaps = true},
    {">=", NULL, 7, VF_AT_MOST, .swaps = true},
    {"<<", "<<=", 8, VF_SHIFT_LEFT},
    {">>", ">>=", 8, VF_SHIFT_RIGHT},
    {"+", "+=", 9, VF_ADD},
    {"-", "-=", 9, VF_SUBTRACT},
    {"*", "*=", 10, VF_MULTIPLY},
    {"/", "/=", 10, VF_DIVIDE},
    {"%", "%=", 10, VF_REMAINDER},
};

VfCode dialect_compound_assignment(const Token *token) {
    for (int i = 0; i < COUNT_OF(operators); i++)
        if (operators[i].assigning && token_is(token, operators[i].assigning))
            return operators[i].code;
    return VF_NOTHING;
}

static const Operator *find_operator(const Token *token) {
    for (int i = 0; i < COUNT_OF(operators); i++)
        if (token_is(token, operators[i].text))
            return &operators[i];
    return NULL;
}

static Value parse_binary(Compiler *c, int least_precedence);

static Value parse_right_operand(Compiler *c, const Operator *op) {
    dialect_nest(c);
    Value right = parse_binary(c, op->precedence + 1);
    c->nesting--;
    return right;
}

static Value parse_short_circuit(Compiler *c, const Token *at, const Operator *op, Value left) {
    bool both = op->code == VF_AND;
    Guard guard = dialect_open_guard(c, left, both);
    Value right = dialect_to_bool(c, at, parse_right_operand(c, op));
    dialect_close_expression_guard(c, guard);
    if (c->program->ops.items[guard.start].code != VF_BRANCH)
        return dialect_operate(c, at, op->code, (Value[]){left, right}, 2);
    /* Where a branch skips it, `right` holds anything, so only a choice is safe. */
    return both ? dialect_choose(c, at, left, right, dialect_constant(VF_BOOL, 0))
                : dialect_choose(c, at, left, dialect_constant(VF_BOOL, 1), right);
}

static Value parse_binary(Compiler *c, int least_precedence) {
    Value left = parse_operand(c);
    for (const Operator *op;
         (op = find_operator(c->token)) && op->precedence >= least_precedence;) {
        const Token *at = c->token++;
        if (op->short_circuits) {
            left = parse_short_circuit(c, at, op, dialect_to_bool(c, at, left));
            continue;
        }
        Value operands[2];
        operands[op->swaps] = left;
        operands[!op->swaps] = parse_right_operand(c, op);
        left = dialect_operate(c, at, op->code, operands, 2);
    }
    return left;
}

static Value parse_arm(Compiler *c, Value condition, bool when) {
    Guard guard = dialect_open_guard(c, condition, when);
    dialect_nest(c);
    Value value = dialect_parse_expression(c);
    c->nesting--;
    dialect_close_expression_guard(c, guard);
    return value;
}

Value dialect_parse_expression(Compiler *c) {
    Value value = parse_binary(c, 1);
    const Token *at = c->token;
    if (!dialect_take(c, "?"))
        return value;
    Value condition = dialect_to_bool(c, at, value);
    Value yes = parse_arm(c, condition, true);
    dialect_expect(c, ":");
    return dialect_choose(c, at, condition, yes, parse_arm(c, condition, false));
}
