/* The Python literals in a case file's cells: `((134, 134),)`, `['int8']`, `{'diagonal': 20}`.
 *
 * Tuples and lists are one kind, and `(6)` is a list of one. Outer brackets and a string's quotes
 * may be left out. Nothing is evaluated but `float("inf")`. */
#pragma once

#include <aivsim/types.h>

enum { MAX_LITERAL_VALUES = 512, MAX_LITERAL_DEPTH = 8, MAX_LITERAL_TEXT = 96 };

typedef enum LiteralKind {
    LITERAL_NONE,   /* None, or an empty cell */
    LITERAL_NUMBER, /* True and False are 1 and 0 */
    LITERAL_STRING,
    LITERAL_LIST,
    LITERAL_DICT /* its items are a key, its value, the next key ... */
} LiteralKind;

typedef struct Literal {
    LiteralKind kind;
    char text[MAX_LITERAL_TEXT]; /* a string; or a number or None as it was written */
    double number;
    int count;
    struct Literal *first, *next; /* its first item; and the one after it in its parent */
} Literal;

typedef struct LiteralPool {
    Literal values[MAX_LITERAL_VALUES];
    int count;
} LiteralPool;

/* The result lives in the pool, until its next use. NULL, with the error set, on failure. */
const Literal *literal_parse(LiteralPool *pool, const char *text, AivError *error);

/* False unless it is a whole number, small enough for a double to hold exactly. */
bool literal_integer(const Literal *literal, int64_t *value);
