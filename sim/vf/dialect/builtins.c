/* The built-in functions: one row of a table each, and how their calls are compiled. */
#include "sim/vf/dialect/compiler.h"

#include <stdio.h>
#include <string.h>

#include "sim/base/text.h"

typedef enum Dialect { ANY, SIMT, SIMD } Dialect;

typedef struct Builtin Builtin;

typedef struct Call {
    const Builtin *builtin;
    VfType type; /* of a function whose first argument is a type */
    Value arguments[3];
    const Token *places[3];
} Call;

struct Builtin {
    const char *name;
    Dialect dialect;
    /* A letter for each argument: a Type; or a number, a pointer, an integer scalar, a register or
     * a variable that is a register. */
    const char *arguments;
    Value (*compile)(Compiler *c, const Call *call);
    VfCode code;
    VfForm form;
    bool is_statement;
};

static const Value nothing = {.constant = true};

static Value lanewise(Compiler *c, const Call *call) {
    int count = (int)strlen(call->builtin->arguments);
    return dialect_operate(c, call->places[0], call->builtin->code, call->arguments, count);
}

static Value bit_cast(Compiler *c, const Call *call) {
    return dialect_reinterpret(c, call->places[1], call->arguments[1], call->type);
}

static Value plain(Compiler *c, const Call *call) {
    dialect_emit(c, (VfOp){call->builtin->code, .vec = !c->simt});
    return nothing;
}

static Value across_lanes(Compiler *c, const Call *call) {
    VfCode code = call->builtin->code;
    Value source = code == VF_ARANGE ? dialect_constant(call->type, 0) : call->arguments[0];
    VfType type = source.type.element;
    if (type == VF_BOOL || type == VF_F16X2)
        dialect_fail(c, call->places[0], "%s does not take %s", call->builtin->name,
                     vf_type_name(type));
    VfOp op = {code, type, .a = dialect_register_of(c, source)};
    if (code <= VF_REDUCE_MIN)
        op.mask = c->mask;
    return dialect_emit_value(c, op, (Type){type, true});
}

static Value set_mask(Compiler *c, const Call *call) {
    Value count = call->arguments[0];
    VfOp op = {VF_MASK_FIRST, VF_BOOL, count.type.element, .a = dialect_register_of(c, count),
               .mask = c->condition_mask};
    c->mask = dialect_emit_value(c, op, (Type){VF_BOOL, true}).reg;
    return nothing;
}

static Value use_lanes(Compiler *c, const Call *call) {
    Value count = call->arguments[0];
    if (!count.constant || count.bits < 1 || count.bits > MAX_LANES)
        dialect_fail(c, call->places[0], "use_lanes takes a constant from 1 to %d", MAX_LANES);
    if (c->program->lanes)
        dialect_fail(c, call->places[0],
                     "use_lanes holds for the whole function, and is already given");
    c->program->lanes = (int)count.bits;
    return nothing;
}

static uint16_t stored_register(Compiler *c, const Call *call, int index) {
    Type type = {call->arguments[0].type.element, !c->simt};
    return dialect_register_of(
        c, dialect_convert(c, call->places[index], call->arguments[index], type));
}

/* The access of a call whose first argument is the pointer, and whose argument `index_at`, if that
 * is not 0, is an index or a stride. */
static VfOp call_access(Compiler *c, const Call *call, int index_at) {
    Value index = index_at ? call->arguments[index_at] : nothing;
    dialect_need_integer(c, call->places[index_at], index);
    return dialect_access_op(c, call->builtin->code, call->builtin->form, call->arguments[0],
                             index);
}

static Value load(Compiler *c, const Call *call) {
    VfOp op = call_access(c, call, call->builtin->arguments[1] ? 1 : 0);
    return dialect_emit_value(c, op, (Type){op.type, true});
}

static Value store(Compiler *c, const Call *call) {
    VfForm form = call->builtin->form;
    VfOp op = call_access(c, call, form == FORM_INDEXED ? 1 : form == FORM_STRIDED ? 2 : 0);
    op.c = stored_register(c, call, form == FORM_INDEXED ? 2 : 1);
    if (form == FORM_PAIRS)
        op.b = stored_register(c, call, 2);
    if (form == FORM_PAIRS || form == FORM_ELEMENT)
        op.mask = NO_REGISTER;
    dialect_emit(c, op);
    return nothing;
}

static Value load_pairs(Compiler *c, const Call *call) {
    Value pointer = call->arguments[2];
    for (int i = 0; i < 2; i++) {
        dialect_convert(c, call->places[i], call->arguments[i], (Type){pointer.type.element, true});
        VfOp op = dialect_access_op(c, VF_LOAD, i ? FORM_ODD : FORM_PAIRS, pointer, nothing);
        op.dst = call->arguments[i].reg;
        op.merges = true;
        dialect_emit(c, op);
    }
    return nothing;
}

static Value prime(Compiler *c, const Call *call) {
    dialect_emit(c, call_access(c, call, 0));
    return nothing;
}

static Value atomic_add(Compiler *c, const Call *call) {
    VfOp op = call_access(c, call, 0);
    op.c = stored_register(c, call, 1);
    return dialect_emit_value(c, op, (Type){op.type});
}

static const Builtin builtins[] = {
    {"abs", ANY, "n", lanewise, VF_ABS},
    {"min", ANY, "nn", lanewise, VF_MIN},
    {"max", ANY, "nn", lanewise, VF_MAX},
    {"sqrt", ANY, "n", lanewise, VF_SQRT},
    {"exp", ANY, "n", lanewise, VF_EXP},
    {"log", ANY, "n", lanewise, VF_LOG},
    {"fmod", ANY, "nn", lanewise, VF_REMAINDER},
    {"floor", ANY, "n", lanewise, VF_FLOOR},
    {"ceil", ANY, "n", lanewise, VF_CEIL},
    {"trunc", ANY, "n", lanewise, VF_TRUNC},
    {"rint", ANY, "n", lanewise, VF_RINT},
    {"fma", ANY, "nnn", lanewise, VF_FMA},
    {"exp_sub", ANY, "nn", lanewise, VF_EXP_SUB},
    {"mulhi", ANY, "nn", lanewise, VF_MULHI},
    {"bit_cast", ANY, "Tn", bit_cast},
    {"barrier", SIMT, "", plain, VF_BARRIER, .is_statement = true},
    {"atomic_add", SIMT, "pn", atomic_add, VF_ATOMIC, FORM_INDEXED},
    {"mask", SIMD, "i", set_mask, .is_statement = true},
    {"use_lanes", SIMD, "i", use_lanes, .is_statement = true},
    {"mem_barrier", SIMD, "", plain, VF_BARRIER, .is_statement = true},
    {"load", SIMD, "p", load, VF_LOAD, FORM_ALIGNED},
    {"load_strided", SIMD, "pi", load, VF_LOAD, FORM_STRIDED},
    {"load_broadcast", SIMD, "p", load, VF_LOAD, FORM_ELEMENT},
    {"load_unaligned", SIMD, "p", load, VF_LOAD, FORM_UNALIGNED},
    {"load_deinterleave", SIMD, "vvp", load_pairs, .is_statement = true},
    {"gather", SIMD, "pr", load, VF_LOAD, FORM_INDEXED},
    {"store", SIMD, "pn", store, VF_STORE, FORM_ALIGNED, true},
    {"store_strided", SIMD, "pni", store, VF_STORE, FORM_STRIDED, true},
    {"store_first", SIMD, "pn", store, VF_STORE, FORM_ELEMENT, true},
    {"store_unaligned", SIMD, "pn", store, VF_STORE, FORM_UNALIGNED, true},
    {"store_interleave", SIMD, "pnn", store, VF_STORE, FORM_PAIRS, true},
    {"scatter", SIMD, "prn", store, VF_STORE, FORM_INDEXED, true},
    {"prime", SIMD, "p", prime, VF_PRIME, FORM_UNALIGNED, true},
    {"flush", SIMD, "", plain, VF_FLUSH, .is_statement = true},
    {"reduce_sum", SIMD, "r", across_lanes, VF_REDUCE_SUM},
    {"reduce_max", SIMD, "r", across_lanes, VF_REDUCE_MAX},
    {"reduce_min", SIMD, "r", across_lanes, VF_REDUCE_MIN},
    {"broadcast", SIMD, "r", across_lanes, VF_BROADCAST},
    {"arange", SIMD, "T", across_lanes, VF_ARANGE},
};

static const Builtin *parse_name(Compiler *c) {
    const Token *at = c->token++;
    ShortText name = text_short("%.*s", at->length, at->text);
    for (const Builtin *builtin = builtins; builtin < builtins + COUNT_OF(builtins); builtin++) {
        if (!token_is(at, builtin->name))
            continue;
        if (builtin->dialect == (c->simt ? SIMD : SIMT))
            dialect_fail(c, at, "only a %s function has %s", c->simt ? "SIMD" : "SIMT", name.text);
        return builtin;
    }
    Nearest nearest = {.word = name.text};
    for (int i = 0; i < COUNT_OF(builtins); i++)
        nearest_consider(&nearest, builtins[i].name);
    if (*nearest.name)
        dialect_fail(c, at, "there is no function '%s'%s", name.text, nearest_hint(&nearest).text);
    char list[512] = "";
    for (int i = 0, used = 0; i < COUNT_OF(builtins) && used < (int)sizeof list; i++)
        if (builtins[i].dialect != (c->simt ? SIMD : SIMT))
            used += snprintf(list + used, sizeof list - (size_t)used, "%s%s", used ? ", " : "",
                             builtins[i].name);
    dialect_fail(c, at, "there is no function '%s'; there are %s", name.text, list);
}

static void parse_argument(Compiler *c, Call *call, int index) {
    const Token *at = call->places[index] = c->token;
    Value *value = &call->arguments[index];
    char kind = call->builtin->arguments[index];
    if (kind == 'T') {
        Type type = dialect_parse_type(c, NULL);
        dialect_need_number(c, at, (Value){type});
        call->type = type.element;
        return;
    }
    if (kind == 'v') {
        Place place = dialect_parse_unary(c);
        if (!place.variable || place.variable->fixed || !place.value.type.vec)
            dialect_fail(c, at, "this needs a vec variable to load into");
        *value = place.value;
        return;
    }
    *value = dialect_parse_expression(c);
    (kind == 'p'   ? dialect_need_pointer
     : kind == 'i' ? dialect_need_integer
                   : dialect_need_number)(c, at, *value);
    if (kind == 'i')
        dialect_need_scalar(c, at, *value);
    if (kind == 'r' && !value->type.vec)
        dialect_fail(c, at, "this needs a register, not a scalar");
}

void parse_builtin(Compiler *c, Value *result) {
    const Token *at = c->token;
    Call call = {parse_name(c)};
    const Builtin *builtin = call.builtin;
    if (result && builtin->is_statement)
        dialect_fail(c, at, "%s gives no value", builtin->name);
    if (!result && !builtin->is_statement && builtin->code != VF_ATOMIC)
        dialect_fail(c, at, "the result of %s is not used", builtin->name);

    int count = (int)strlen(builtin->arguments), given = 0;
    dialect_expect(c, "(");
    while (given < count && !token_is(c->token, ")")) {
        if (given > 0)
            dialect_expect(c, ",");
        parse_argument(c, &call, given++);
    }
    if (given < count || token_is(c->token, ",") || (count == 0 && !token_is(c->token, ")")))
        dialect_fail(c, c->token, "%s takes %d argument%s", builtin->name, count,
                     count == 1 ? "" : "s");
    dialect_expect(c, ")");
    Value value = builtin->compile(c, &call);
    if (result)
        *result = value;
}
