/* A valid problem, taken apart into genes, and the options that put another together again. */
#pragma once

#include "analysis/hunt/genes.h"
#include "analysis/run/result.h"

/* The text of an option's value is a row of these. */
typedef struct Piece {
    char *text;
    enum { PIECE_TEXT, PIECE_NUMBER, PIECE_BOOLEAN, PIECE_REAL, PIECE_TYPE } then;
    int index; /* a gene, or for a type an operand */
} Piece;

/* A real is as the start has it, which is then the piece's text; or 1, or a half. */
enum { REAL_CHOICES = 3 };

typedef struct Phrasing {
    const char *option;
    ShortText name; /* before the equals sign; or empty */
    int only_with;  /* a GENE_CHOICE that must be true; or NO_GENE */
    /* For a list's member, a GENE_MEMBERS: it stands for each `period`th from `member` on. */
    int members, member, period;
    ARRAY(Piece) pieces;
} Phrasing;

typedef struct Start {
    Problem problem;
    Genes genes;
    ARRAY(Phrasing) phrasings;
    ARRAY(AivDtype) typings; /* rows of a type for each operand; the first is the start's own */
    int operand_count;
    bool states_shapes; /* of outputs, which the operator cannot work out */
} Start;

/* `tiled` is what came of the request's tiling. Free the start in either case. */
bool start_make(Start *start, int index, const Result *tiled, AivError *error);

/* spell.c: adds the problem's options, in pairs of a name and a value. */
void start_spell(const Start *start, const Problem *problem, Words *options);

void start_free(Start *start);
