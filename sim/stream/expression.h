/* Integer expressions in a stream: numbers, variables, + - * / %, brackets, min() and max().
 * Arithmetic is C's on 64 bits, and wraps. What has no variable is worked out as it is read. */
#pragma once

#include "sim/base/array.h"
#include "sim/stream/reader.h"

enum { MAX_LOOP_DEPTH = 16, MAX_BRACKET_DEPTH = 32 };

/* The variables, in the order of their names in a Scope and their values in a run. */
enum { BLOCK_VARIABLE, BLOCKS_VARIABLE, FIRST_LOOP_VARIABLE };
enum { MAX_VARIABLES = FIRST_LOOP_VARIABLE + MAX_LOOP_DEPTH };

typedef struct Scope {
    char names[MAX_VARIABLES][64]; /* empty for a loop that has no variable */
    int count;
} Scope;

typedef struct Term {
    int64_t value; /* of a number; or which variable */
    char kind;     /* see expression.c */
} Term;

/* The terms of all of a stream's expressions, each in postfix order. */
typedef ARRAY(Term) Terms;

typedef struct Expression {
    int64_t constant; /* its value, if it has no terms */
    uint32_t first_term, term_count;
} Expression;

/* Reads all of `text`, which lies in the reader's line. */
bool expression_parse(const Reader *reader, const Scope *scope, const char *text, Terms *terms,
                      Expression *expression);

/* Likewise for one without variables, which must lie within bounds. */
bool expression_parse_constant(const Reader *reader, const char *what, const char *text,
                               int64_t least, int64_t most, int64_t *value);

/* False if it divides by zero. */
bool expression_evaluate(const Terms *terms, const Expression *expression, const int64_t *variables,
                         int64_t *value);

/* The index of the variable that `length` bytes name, or -1. */
int scope_find(const Scope *scope, const char *name, size_t length);
