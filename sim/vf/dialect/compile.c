/* A function's heading, its names and types, and the compilation as a whole. */
#include "sim/vf/dialect/compiler.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/text.h"

void dialect_fail(Compiler *c, const Token *at, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    aiv_refuse(c->error, "%s", message);
    c->error_at = at->text;
    longjmp(c->failed, 1);
}

void dialect_fail_memory(Compiler *c) {
    error_memory(c->error);
    c->error_at = c->token->text;
    longjmp(c->failed, 1);
}

void dialect_fail_if_builder_has(Compiler *c) {
    if (!c->builder.failed)
        return;
    c->error_at = c->token->text;
    longjmp(c->failed, 1);
}

void dialect_fail_expected(Compiler *c, const char *what) {
    if (c->token->kind == TOKEN_END)
        dialect_fail(c, c->token, "expected %s, but the function ends here", what);
    dialect_fail(c, c->token, "expected %s, not '%.*s'", what, c->token->length, c->token->text);
}

bool dialect_take(Compiler *c, const char *text) {
    if (!token_is(c->token, text))
        return false;
    c->token++;
    return true;
}

void dialect_expect(Compiler *c, const char *text) {
    char quoted[8];
    if (dialect_take(c, text))
        return;
    snprintf(quoted, sizeof quoted, "'%s'", text);
    dialect_fail_expected(c, quoted);
}

void dialect_nest(Compiler *c) {
    if (++c->nesting > MAX_NESTING)
        dialect_fail(c, c->token, "statements and expressions may nest at most %d deep",
                     MAX_NESTING);
}

/* ---- Types ---- */

static const char *const c_type_names[] = {"int8_t",    "uint8_t",    "int16_t", "uint16_t",
                                           "int32_t",   "uint32_t",   "int64_t", "uint64_t",
                                           "float16_t", "bfloat16_t", "float",   "double"};

static bool is_one_of(const Token *token, const char *const *words, int count) {
    for (int i = 0; i < count; i++)
        if (token_is(token, words[i]))
            return true;
    return false;
}

bool dialect_starts_type(const Token *token) {
    static const char *const words[] = {"T", "const", "vec", "ub", "gm", "int"};
    for (int type = 0; type < VF_TYPE_COUNT; type++)
        if (token_is(token, vf_type_name(type)))
            return true;
    return is_one_of(token, words, COUNT_OF(words)) ||
           is_one_of(token, c_type_names, COUNT_OF(c_type_names));
}

static VfType parse_element_type(Compiler *c) {
    for (int type = 0; type < VF_TYPE_COUNT; type++)
        if (dialect_take(c, vf_type_name(type)) ||
            (type < COUNT_OF(c_type_names) && dialect_take(c, c_type_names[type])))
            return (VfType)type;
    if (dialect_take(c, "int"))
        return VF_I32;
    if (!dialect_take(c, "T"))
        dialect_fail_expected(c, "a type such as u32, f32 or T");
    switch (c->dtype) {
    case AIV_BOOL: return VF_U8;
    case AIV_COMPLEX32: return VF_U32;
    case AIV_COMPLEX64: return VF_U64;
    case AIV_COMPLEX128:
        dialect_fail(c, c->token - 1, "T cannot be complex128: a lane has at most 8 bytes");
    case AIV_DTYPE_COUNT: dialect_fail(c, c->token - 1, "the call gives no type for T");
    default: return c->dtype > AIV_BOOL ? VF_U8 : (VfType)c->dtype;
    }
}

Type dialect_parse_type(Compiler *c, bool *fixed) {
    const Token *at = c->token;
    bool is_const = dialect_take(c, "const");
    Type type = {.vec = dialect_take(c, "vec")};
    type.in_gm = !type.vec && dialect_take(c, "gm");
    type.uncached = type.in_gm && dialect_take(c, "uncached");
    type.pointer = type.in_gm || (!type.vec && dialect_take(c, "ub"));
    is_const |= dialect_take(c, "const");
    type.element = parse_element_type(c);
    if (type.pointer)
        dialect_expect(c, "*");
    else if (token_is(c->token, "*"))
        dialect_fail(c, at, "a pointer's type starts with ub or gm, as in `ub f32 *`");
    if (type.vec && c->simt)
        dialect_fail(c, at, "only a SIMD function has vec types");
    if (type.in_gm && !c->simt)
        dialect_fail(c, at, "only a SIMT function can reach GM");
    if (type.pointer && type.element == VF_BOOL)
        dialect_fail(c, at, "memory holds no bool; point to u8");
    if (fixed)
        *fixed = is_const && !type.pointer;
    return type;
}

/* ---- Names ---- */

const Token *dialect_parse_new_name(Compiler *c) {
    static const char *const keywords[] = {"if",    "else",     "for",    "while",
                                           "break", "continue", "return", "true",
                                           "false", "INFINITY", "NAN",    "sizeof"};
    const Token *name = c->token;
    if (name->kind != TOKEN_NAME || dialect_starts_type(name) ||
        is_one_of(name, keywords, COUNT_OF(keywords)))
        dialect_fail_expected(c, "a name");
    for (int i = c->scope_start; i < c->variable_count; i++) {
        const Token *other = c->variables[i].name;
        if (other->length == name->length && !memcmp(other->text, name->text, (size_t)name->length))
            dialect_fail(c, name, "'%.*s' is already declared here", name->length, name->text);
    }
    return c->token++;
}

void dialect_declare(Compiler *c, const Token *name, Value value, bool fixed) {
    if (c->variable_count == MAX_VARIABLES)
        dialect_fail(c, name, "at most %d variables may be in scope", MAX_VARIABLES);
    value.temporary = false;
    c->variables[c->variable_count++] = (Variable){name, value, fixed};
}

static ShortText name_text(const Token *name) {
    return text_short("%.*s", name->length, name->text);
}

/* ---- The heading ---- */

static void parse_parameter(Compiler *c) {
    VfProgram *program = c->program;
    int index = program->signature.parameter_count;
    const Token *at = c->token;
    if (index == MAX_PARAMETERS)
        dialect_fail(c, at, "a function may have at most %d parameters", MAX_PARAMETERS);
    bool fixed;
    Type type = dialect_parse_type(c, &fixed);
    if (type.vec || (!type.pointer && type.element == VF_F16X2))
        dialect_fail(c, at, "a parameter is a single number or a pointer");
    if (token_is(c->token, "dtype") || token_is(c->token, "threads"))
        dialect_fail(c, c->token, "no parameter may be named dtype or threads");
    const Token *name = dialect_parse_new_name(c);
    VfParameterKind kind = type.in_gm                  ? VF_GM_POINTER
                           : type.pointer              ? VF_UB_POINTER
                           : vf_is_float(type.element) ? VF_REAL
                                                       : VF_INTEGER;
    uint16_t reg = vf_add_parameter(&c->builder, name_text(name).text, kind, type.element);
    dialect_fail_if_builder_has(c);
    dialect_declare(c, name, (Value){.type = type, .root = (uint8_t)index, .reg = reg}, fixed);
}

static int parse_launch_bound(Compiler *c) {
    if (!dialect_take(c, "("))
        return DEFAULT_LAUNCH_BOUND;
    const Token *at = c->token;
    Value bound = dialect_parse_expression(c);
    if (!bound.constant || !vf_is_integer(bound.type.element) || bound.bits > MAX_THREADS)
        dialect_fail(c, at, "the launch bound is a number from 1 to %d, or 0 for %d", MAX_THREADS,
                     DEFAULT_LAUNCH_BOUND);
    dialect_expect(c, ")");
    return bound.bits ? (int)bound.bits : DEFAULT_LAUNCH_BOUND;
}

static void predeclare(Compiler *c, const Token *name, uint16_t reg) {
    dialect_declare(c, name, (Value){.type = {VF_U32}, .reg = reg}, true);
}

static void parse_function(Compiler *c) {
    static const Token tid = {TOKEN_NAME, "tid", 3}, threads = {TOKEN_NAME, "threads", 7},
                       lanes = {TOKEN_NAME, "lanes", 5};
    VfProgram *program = c->program;
    program->signature.simt = c->simt = dialect_take(c, "simt");
    if (c->simt)
        program->launch_bound = parse_launch_bound(c);
    else if (!dialect_take(c, "simd"))
        dialect_fail_expected(c, "simt or simd");
    vf_set_name(&c->builder, name_text(dialect_parse_new_name(c)).text);

    predeclare(c, c->simt ? &threads : &lanes, program->width_register);
    if (c->simt)
        predeclare(c, &tid, program->tid_register);
    dialect_expect(c, "(");
    if (dialect_take(c, "void") || token_is(c->token, ")")) {
        dialect_expect(c, ")");
    } else {
        do
            parse_parameter(c);
        while (dialect_take(c, ","));
        dialect_expect(c, ")");
    }
    dialect_parse_block(c);
    if (c->token->kind != TOKEN_END)
        dialect_fail_expected(c, "nothing after the function's last '}'");

    if (!c->simt && !program->lanes)
        program->lanes = SIMD_REGISTER_BYTES / (c->widest_bytes ? c->widest_bytes : 4);
    if (!(program->text = tokens_lay_out(&c->tokens)))
        dialect_fail_memory(c);
}

static bool compile(Compiler *c, const char *text, size_t *error_offset) {
    if (!tokens_read(&c->tokens, text, error_offset, c->error))
        return false;
    c->token = c->tokens.items;
    if (c->tokens.items[c->tokens.count - 1].line == 0)
        c->site.file = NULL;
    if (setjmp(c->failed)) {
        *error_offset = (size_t)(c->error_at - text);
        return false;
    }
    parse_function(c);
    return true;
}

VfProgram *dialect_compile(const char *text, const AivSite *site, AivDtype dtype,
                           size_t *error_offset, AivError *error) {
    Compiler *c = calloc(1, sizeof *c);
    VfProgram *program = NULL;
    *error_offset = 0;
    if (!c) {
        error_memory(error);
        return NULL;
    }
    c->dtype = dtype;
    c->site = *site;
    c->error = error;
    if (vf_builder_start(&c->builder, error)) {
        c->program = c->builder.program;
        if (compile(c, text, error_offset)) {
            program = vf_builder_finish(&c->builder);
            *error_offset = (size_t)(c->tokens.items->text - text);
        }
    }
    vf_builder_free(&c->builder);
    free(c->tokens.items);
    free(c);
    return program;
}
