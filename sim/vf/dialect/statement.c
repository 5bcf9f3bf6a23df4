/* Parses statements. */
#include "sim/vf/dialect/compiler.h"

static void parse_statement(Compiler *c);

/* The token that ends the clause at `token`: a ';', or a ')' that it did not open. */
static Token *clause_end(Token *token) {
    for (int depth = 0; token->kind != TOKEN_END && !token_is(token, ";"); token++) {
        depth += token_is(token, "(") - token_is(token, ")");
        if (depth < 0)
            break;
    }
    return token;
}

/* Makes the clause that comes next the one that faults will name. */
static void begin_clause(Compiler *c) {
    AivSite site = {c->site.file, c->site.line + c->token->line};
    char text[VF_STATEMENT_BYTES];
    tokens_excerpt(c->token, clause_end(c->token), text, sizeof text);
    vf_begin_statement(&c->builder, text, site.file ? &site : NULL);
}

typedef struct Scope {
    int variable_count, scope_start;
    uint16_t mask;
} Scope;

static Scope open_scope(Compiler *c) {
    Scope scope = {c->variable_count, c->scope_start, c->mask};
    c->scope_start = c->variable_count;
    return scope;
}

static void close_scope(Compiler *c, Scope scope) {
    c->variable_count = scope.variable_count;
    c->scope_start = scope.scope_start;
    c->mask = scope.mask;
}

/* ---- Declarations and assignments ---- */

static void parse_declaration(Compiler *c) {
    bool fixed;
    Type type = dialect_parse_type(c, &fixed);
    for (;;) {
        const Token *name = dialect_parse_new_name(c), *at = c->token + 1;
        Value value = dialect_constant(type.element, 0);
        if (dialect_take(c, "="))
            value = dialect_convert(c, at, dialect_parse_expression(c), type);
        else if (type.pointer)
            dialect_fail(c, name, "a pointer variable needs a value");
        dialect_declare(c, name,
                        fixed && value.constant && !type.vec ? value
                                                             : dialect_emit_copy(c, value, type),
                        fixed);
        if (!dialect_take(c, ","))
            return;
        if (type.pointer)
            dialect_expect(c, "*");
    }
}

static void assign(Compiler *c, const Token *at, Place place, Value value) {
    if (place.in_memory) {
        VfOp op = dialect_access_op(c, VF_STORE, FORM_INDEXED, place.value, place.index);
        op.c = dialect_register_of(c, dialect_convert(c, at, value, (Type){op.type}));
        dialect_emit(c, op);
        return;
    }
    value = dialect_convert(c, at, value, place.value.type);
    if (value.type.pointer && value.root != place.value.root)
        dialect_fail(c, at, "this pointer is into %s, and must stay there",
                     c->program->signature.parameters[place.value.root].name);
    dialect_emit_assignment(c, place.value, value);
}

static bool is_step(const Token *token) {
    return token_is(token, "++") || token_is(token, "--");
}

static void parse_assignment(Compiler *c) {
    const Token *prefix = is_step(c->token) ? c->token++ : NULL, *start = c->token;
    Place place = dialect_parse_unary(c);
    const Token *at = prefix ? prefix : c->token;
    VfCode code = !is_step(at)         ? dialect_compound_assignment(at)
                  : token_is(at, "++") ? VF_ADD
                                       : VF_SUBTRACT;
    if (code == VF_NOTHING && !token_is(at, "="))
        dialect_fail_expected(c, "an assignment");
    c->token += !prefix;
    if (!place.in_memory && (!place.variable || place.variable->fixed))
        dialect_fail(c, start, "this cannot be assigned to");
    if (place.in_memory && !c->simt)
        dialect_fail(c, start,
                     "a SIMD function writes memory by registers: use store() or store_first()");
    if (!prefix && is_step(at) && token_is(start, "*"))
        dialect_fail(c, at,
                     "write `p[0] += 1` to change the element, or `p++` to move the pointer");

    Value value = is_step(at) ? dialect_constant(VF_I32, 1) : dialect_parse_expression(c);
    if (code != VF_NOTHING)
        value =
            dialect_operate(c, at, code, (Value[]){dialect_read_place(c, start, place), value}, 2);
    assign(c, at, place, value);
}

/* A declaration, or assignments and calls with commas between them. */
static void parse_clause(Compiler *c) {
    begin_clause(c);
    if (dialect_starts_type(c->token)) {
        parse_declaration(c);
        return;
    }
    do {
        if (c->token->kind == TOKEN_NAME && token_is(c->token + 1, "("))
            parse_builtin(c, NULL);
        else
            parse_assignment(c);
    } while (dialect_take(c, ","));
}

/* ---- Control ---- */

static Value parse_condition(Compiler *c) {
    const Token *at = c->token;
    begin_clause(c);
    return dialect_to_bool(c, at, dialect_parse_expression(c));
}

static void start_line(Compiler *c) {
    c->token->indent = c->indent + 1;
}

static void parse_body(Compiler *c) {
    Scope scope = open_scope(c);
    bool indented =
        !token_is(c->token, "{") && !(token_is(c->token, "if") && token_is(c->token - 1, "else"));
    c->indent += indented;
    if (indented)
        start_line(c);
    parse_statement(c);
    c->indent -= indented;
    close_scope(c, scope);
}

static bool take_else(Compiler *c) {
    if (token_is(c->token, "else") && !token_is(c->token - 1, "}"))
        start_line(c);
    return dialect_take(c, "else");
}

static void parse_masked_arms(Compiler *c, Value condition) {
    /* The first arm may assign to the variable that is the condition. */
    Guard otherwise = dialect_open_guard(c, condition, false);
    uint16_t other_lanes = c->mask;
    dialect_close_guard(c, otherwise);

    Guard guard = dialect_open_guard(c, condition, true);
    parse_body(c);
    if (take_else(c)) {
        c->mask = c->condition_mask = other_lanes;
        parse_body(c);
    } else {
        c->program->ops.items[otherwise.start] = (VfOp){VF_NOTHING};
    }
    dialect_close_guard(c, guard);
}

static void parse_if(Compiler *c) {
    dialect_expect(c, "(");
    Value condition = parse_condition(c);
    dialect_expect(c, ")");
    if (condition.type.vec) {
        parse_masked_arms(c, condition);
        return;
    }
    Guard guard = dialect_open_guard(c, condition, true);
    parse_body(c);
    if (!take_else(c)) {
        dialect_close_guard(c, guard);
        return;
    }
    uint16_t end = dialect_new_label(c);
    dialect_emit(c, (VfOp){VF_JUMP, .target = end});
    dialect_close_guard(c, guard);
    parse_body(c);
    dialect_emit(c, (VfOp){VF_LABEL, .target = end});
}

static void parse_loop(Compiler *c, bool is_for) {
    Scope scope = open_scope(c);
    dialect_expect(c, "(");
    if (is_for && !dialect_take(c, ";")) {
        parse_clause(c);
        dialect_expect(c, ";");
    }
    Loop loop = {dialect_new_label(c), dialect_new_label(c), c->condition_mask};
    uint16_t top = dialect_new_label(c);
    dialect_emit(c, (VfOp){VF_LABEL, .target = top});
    const Token *at = c->token;
    Value condition = dialect_constant(VF_BOOL, 1);
    if (is_for && token_is(at, ";"))
        begin_clause(c);
    else
        condition = parse_condition(c);
    dialect_need_scalar(c, at, condition);
    uint16_t heading = c->builder.statement;
    dialect_emit(c, (VfOp){VF_BRANCH, VF_BOOL, .when = true, .a = dialect_register_of(c, condition),
                           .target = loop.exit});

    /* The step is compiled after the body. */
    Token *step = NULL;
    if (is_for) {
        dialect_expect(c, ";");
        step = c->token;
        c->token = clause_end(step);
    }
    dialect_expect(c, ")");
    const Loop *outer = c->loop;
    c->loop = &loop;
    parse_body(c);
    c->loop = outer;
    dialect_emit(c, (VfOp){VF_LABEL, .target = loop.next});
    if (step && !token_is(step, ")")) {
        Token *after = c->token;
        c->token = step;
        parse_clause(c);
        dialect_expect(c, ")");
        c->token = after;
    }
    c->builder.statement = heading;
    dialect_emit(c, (VfOp){VF_LOOP, .target = top});
    dialect_emit(c, (VfOp){VF_LABEL, .ends_loop = true, .target = loop.exit});
    close_scope(c, scope);
}

static void parse_jump(Compiler *c) {
    const Token *at = c->token++;
    bool returns = token_is(at, "return");
    if (!returns && !c->loop)
        dialect_fail(c, at, "this is not inside a loop");
    if (c->condition_mask != (returns ? NO_REGISTER : c->loop->condition_mask))
        dialect_fail(c, at, "lanes cannot %.*s under a vec condition, since both arms run",
                     at->length, at->text);
    if (returns)
        dialect_emit(c, (VfOp){VF_RETURN});
    else
        dialect_emit(
            c, (VfOp){VF_JUMP, .target = token_is(at, "break") ? c->loop->exit : c->loop->next});
    dialect_expect(c, ";");
}

static void parse_statement(Compiler *c) {
    dialect_nest(c);
    if (token_is(c->token, "{")) {
        dialect_parse_block(c);
    } else if (dialect_take(c, "if")) {
        parse_if(c);
    } else if (dialect_take(c, "for") || dialect_take(c, "while")) {
        parse_loop(c, token_is(c->token - 1, "for"));
    } else if (token_is(c->token, "break") || token_is(c->token, "continue") ||
               token_is(c->token, "return")) {
        parse_jump(c);
    } else if (!dialect_take(c, ";")) {
        parse_clause(c);
        dialect_expect(c, ";");
    }
    c->nesting--;
}

void dialect_parse_block(Compiler *c) {
    Scope scope = open_scope(c);
    dialect_expect(c, "{");
    c->indent++;
    while (!token_is(c->token, "}") && c->token->kind != TOKEN_END) {
        start_line(c);
        parse_statement(c);
    }
    c->indent--;
    start_line(c);
    dialect_expect(c, "}");
    close_scope(c, scope);
}
