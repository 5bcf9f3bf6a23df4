/* A valid problem, taken apart into what a hunt may vary: its genes. Dimensions that are equal
 * share one gene, as do the numbers in attributes and small inputs that equal such a dimension. */
#pragma once

#include "analysis/run/result.h"

enum { MAX_GENES = 48, MAX_HINTS = 8 };

typedef enum GeneKind {
    GENE_SIZE,
    GENE_UNIT,   /* the dimensions that are 1, which may mean broadcasting */
    GENE_NUMBER, /* an integer of an attribute or a small input */
    GENE_SWITCH, /* a boolean, or whether an optional input is there */
    GENE_TYPES   /* an index into the start's `typings` */
} GeneKind;

typedef struct Problem {
    int start;
    int64_t genes[MAX_GENES];
    int64_t hints[MAX_HINTS]; /* numbers of its tiling, near which sizes are worth trying */
} Problem;

/* The text of an option's value is a row of these. */
typedef struct Piece {
    char *text;
    enum { PIECE_TEXT, PIECE_NUMBER, PIECE_BOOLEAN, PIECE_TYPE } then;
    int index; /* a gene, or for a type an operand */
} Piece;

typedef struct Phrasing {
    const char *option;
    ARRAY(Piece) pieces;
    int only_with; /* a GENE_SWITCH; or -1 */
} Phrasing;

typedef struct Start {
    Problem problem;
    GeneKind kinds[MAX_GENES];
    int gene_count;
    ARRAY(Phrasing) phrasings;
    ARRAY(AivDtype) typings; /* rows of a type for each operand; the first is the start's own */
    int operand_count;
    bool states_shapes; /* of outputs, which the operator cannot work out */
} Start;

/* `tiled` is what came of the request's tiling. Free the start in either case. */
bool start_make(Start *start, int index, const Result *tiled, AivError *error);

static inline int start_typing_count(const Start *start) {
    return (int)start->typings.count / start->operand_count;
}

/* Adds the problem's options, in pairs of a name and a value. */
void start_spell(const Start *start, const Problem *problem, Words *options);

void start_free(Start *start);
