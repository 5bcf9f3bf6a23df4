/* Python literals, as in attributes and the cells of case files: `[1,0,2]`, `((134, 134),)`,
 * `['int8']`, `{'diagonal': 20}`.
 *
 * Tuples and lists are one kind, and `(6)` is a list of one. Outer brackets and a string's quotes
 * may be left out. Nothing is evaluated but `float("inf")`. Time and memory are linear in the
 * length of the text. */
#pragma once

#include <aivsim/types.h>

enum { MAX_LITERAL_BYTES = 1 << 20, MAX_LITERAL_DEPTH = 8 };

typedef enum LiteralKind {
    LITERAL_NONE,   /* None, or an empty text */
    LITERAL_NUMBER, /* True and False are 1 and 0 */
    LITERAL_STRING,
    LITERAL_LIST,
    LITERAL_DICT /* its items are a key, its value, the next key ... */
} LiteralKind;

typedef struct Literal {
    LiteralKind kind;
    int count;
    const char *text; /* a string; a number or None as it was written; "" for brackets */
    double number;
    const char *source; /* where it stands in the text that was parsed */
    size_t source_bytes;
    struct Literal *first, *next; /* its first item; and the one after it in its parent */
} Literal;

/* One block, for the caller to free(). NULL, with the error set, on failure. */
Literal *literal_parse(const char *text, AivError *error);

/* False unless it is a whole number that 64 bits hold, and that was written exactly. */
bool literal_integer(const Literal *literal, int64_t *value);

/* The items of a list; or a lone value, which is its own only item; or NULL for None. */
const Literal *literal_first(const Literal *literal);

static inline const Literal *literal_next(const Literal *list, const Literal *item) {
    return item == list ? NULL : item->next;
}

#define LITERAL_EACH(item, list) \
    for (const Literal *item = literal_first(list); item; item = literal_next(list, item))

/* How many items those are. */
int literal_count(const Literal *literal);

/* "expected a shape, not 'x'" */
bool literal_refuse(const Literal *literal, const char *wanted, AivError *error);
