/* What a hunt may vary in a problem. Dimensions that are equal share one gene, as do the numbers in
 * attributes and small inputs that equal such a dimension.
 *
 * A number that is no dimension may still follow from them, as an output's width follows from an
 * input's and its padding. All the simple formulas that give it in the start are kept, and a
 * problem is tried only if they still agree. So a coincidence costs problems, and no false alarm.
 */
#pragma once

#include <aivsim/types.h>

#include "sim/base/array.h"

enum { MAX_GENES = 64, MAX_HINTS = 8, MAX_MEMBERS = 72, NO_GENE = -1, TYPES_GENE = 0 };

typedef enum GeneKind {
    GENE_SIZE,
    GENE_UNIT,    /* the dimensions that are 1, which may mean broadcasting */
    GENE_MEMBERS, /* the length of the tensor lists that have so many */
    GENE_NUMBER,  /* an integer of an attribute or a small input */
    GENE_CHOICE,  /* one of a few: a boolean, a real, or whether an optional input is there */
    GENE_TYPES,   /* an index into the start's `typings` */
    GENE_DERIVED
} GeneKind;

typedef struct Gene {
    GeneKind kind;
    int choices; /* of a GENE_CHOICE or GENE_TYPES */
    /* Host code often trusts its caller on this one. So it is varied only if a golden can tell
     * whether the problem is still valid. */
    bool needs_witness;
} Gene;

typedef enum FormulaForm {
    FORMULA_SUM,
    FORMULA_DIFFERENCE,
    FORMULA_PRODUCT,
    FORMULA_WINDOWS
} FormulaForm;

/* a + b + c, a - b - c, a * b * c or (a - 1) * b + c. Only the last needs a `c`. */
typedef struct Formula {
    int gene;
    FormulaForm form;
    int a, b, c;
} Formula;

typedef struct Genes {
    Gene items[MAX_GENES];
    int count;
    ARRAY(Formula) formulas; /* by gene, each of earlier ones */
} Genes;

typedef struct Problem {
    int start;
    int64_t genes[MAX_GENES];
    int64_t hints[MAX_HINTS]; /* numbers of its tiling, near which sizes are worth trying */
} Problem;

static inline bool gene_is_size(const Gene *gene) {
    return gene->kind <= GENE_MEMBERS;
}

/* These give NO_GENE if there is no room, or no such gene. */
int genes_add(Genes *genes, Problem *problem, Gene gene, int64_t value);
int genes_find(const Genes *genes, const Problem *problem, GeneKind kind, int64_t value);

/* Adds a GENE_DERIVED, if any formula gives the value. If some start from the gene `likely`, only
 * those are kept. False if memory runs out. */
bool genes_derive(Genes *genes, Problem *problem, int64_t value, int likely, int *gene);

/* Works out the derived genes. False if their formulas disagree, or give no size. */
bool genes_settle(const Genes *genes, Problem *problem);
