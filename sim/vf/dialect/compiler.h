/* The state of the C dialect's compiler. It makes one pass: parsing an expression checks its types,
 * folds its constants and hands its operations to the builder.
 *
 * A mistake ends the compilation by a jump back to dialect_compile(), which owns all memory. */
#pragma once

#include <setjmp.h>

#include "sim/vf/builder.h"
#include "sim/vf/dialect/lexer.h"

enum { MAX_OPS = 8192, MAX_NESTING = 100, MAX_VARIABLES = 512, MAX_PARAMETERS = 16 };

typedef struct Type {
    VfType element; /* of the value, or of what it points to */
    bool vec, pointer, in_gm, uncached;
} Type;

typedef struct Value {
    Type type;
    uint8_t root;   /* of a pointer */
    bool constant;  /* it is `bits`, and has no register yet */
    bool loose;     /* a real literal with no suffix: an f64 that takes its neighbour's type */
    bool temporary; /* nothing else refers to its register */
    uint16_t reg;
    uint64_t bits;
} Value;

typedef struct Variable {
    const Token *name;
    Value value;
    bool fixed; /* declared const */
} Variable;

/* What a postfix or unary expression names: a value, a variable, or an element in memory. */
typedef struct Place {
    Value value; /* the pointer, for an element */
    Value index;
    bool in_memory;
    const Variable *variable;
} Place;

typedef struct Loop {
    uint16_t next, exit; /* labels */
    uint16_t condition_mask;
} Loop;

typedef struct Compiler {
    VfBuilder builder;
    VfProgram *program; /* the builder's */
    bool simt;
    AivDtype dtype;
    AivSite site;
    Tokens tokens;
    Token *token; /* the next one */
    Variable variables[MAX_VARIABLES];
    int variable_count, scope_start;
    int nesting, indent;
    const Loop *loop;
    uint16_t mask;           /* SIMD: the register that holds the active lanes */
    uint16_t condition_mask; /* and those of the innermost vec condition */
    int widest_bytes;        /* of the SIMD register types so far */
    AivError *error;
    const char *error_at;
    jmp_buf failed;
} Compiler;

/* ---- compile.c ---- */

/* As vf_compile(). */
VfProgram *dialect_compile(const char *text, const AivSite *site, AivDtype dtype,
                           size_t *error_offset, AivError *error);

AIV_PRINTF(3, 4) _Noreturn void dialect_fail(Compiler *c, const Token *at, const char *format, ...);
_Noreturn void dialect_fail_memory(Compiler *c);
void dialect_fail_if_builder_has(Compiler *c);
_Noreturn void dialect_fail_expected(Compiler *c, const char *what);

/* Takes the next token if it is `text`. */
bool dialect_take(Compiler *c, const char *text);
void dialect_expect(Compiler *c, const char *text);

/* Counts a level of nesting; the caller takes it off again. */
void dialect_nest(Compiler *c);

bool dialect_starts_type(const Token *token);
Type dialect_parse_type(Compiler *c, bool *fixed);

/* Takes a name that is free in this scope. */
const Token *dialect_parse_new_name(Compiler *c);
void dialect_declare(Compiler *c, const Token *name, Value value, bool fixed);

/* ---- emit.c ---- */

uint16_t dialect_new_label(Compiler *c);
uint16_t dialect_register_of(Compiler *c, Value value);
Value dialect_constant(VfType type, uint64_t bits);

/* The pointer is good until the next operation is emitted. */
VfOp *dialect_emit(Compiler *c, VfOp op);

/* Emits an operation into a new register. */
Value dialect_emit_value(Compiler *c, VfOp op, Type type);

/* A lane-wise operation on `count` operands. It is folded if all are constants. */
Value dialect_apply(Compiler *c, VfOp op, VfType result, const Value *operands, int count);

VfOp dialect_access_op(Compiler *c, VfCode code, VfForm form, Value pointer, Value index);

/* The value in a register that a new variable of `type` can have to itself. */
Value dialect_emit_copy(Compiler *c, Value value, Type type);
void dialect_emit_assignment(Compiler *c, Value variable, Value value);

/* Code that runs only where a condition is `when`: behind a branch, or under a narrower mask. */
typedef struct Guard {
    size_t start;
    uint16_t label, mask, condition_mask;
} Guard;

Guard dialect_open_guard(Compiler *c, Value condition, bool when);
void dialect_close_guard(Compiler *c, Guard guard);

/* Closes a guard around part of an expression, and drops it if no access is inside. */
void dialect_close_expression_guard(Compiler *c, Guard guard);

/* ---- operators.c: the rules for types. `at` is where a mistake is reported. ---- */

void dialect_need_number(Compiler *c, const Token *at, Value value);
void dialect_need_integer(Compiler *c, const Token *at, Value value);
void dialect_need_scalar(Compiler *c, const Token *at, Value value);
void dialect_need_pointer(Compiler *c, const Token *at, Value value);

Value dialect_cast(Compiler *c, const Token *at, Value value, VfType type);
Value dialect_reinterpret(Compiler *c, const Token *at, Value value, VfType type);
Value dialect_to_bool(Compiler *c, const Token *at, Value value);

/* The conversion that an assignment or a store makes unasked. */
Value dialect_convert(Compiler *c, const Token *at, Value value, Type type);

/* Any lane-wise operator or function, on operands that are first brought to one type. */
Value dialect_operate(Compiler *c, const Token *at, VfCode code, const Value *operands, int count);
Value dialect_choose(Compiler *c, const Token *at, Value condition, Value yes, Value no);

/* ---- expression.c, builtins.c, statement.c ---- */

Value dialect_parse_expression(Compiler *c);
Place dialect_parse_unary(Compiler *c);
Value dialect_read_place(Compiler *c, const Token *at, Place place);

/* The operation that a token such as `+=` stands for; VF_NOTHING for any other token. */
VfCode dialect_compound_assignment(const Token *token);

/* Parses a call of a built-in function. Without `result`, it stands as a statement. */
void parse_builtin(Compiler *c, Value *result);

void dialect_parse_block(Compiler *c);
