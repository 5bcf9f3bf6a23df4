#include "analysis/hunt/genes.h"

/* Any other number can stay as it is, but a list is spelled by its gene. */
enum { MOST_OTHERS = MAX_GENES - 16 };

int genes_add(Genes *genes, Problem *problem, Gene gene, int64_t value) {
    if (genes->count >= (gene.kind == GENE_MEMBERS ? MAX_GENES : MOST_OTHERS))
        return NO_GENE;
    genes->items[genes->count] = gene;
    problem->genes[genes->count] = value;
    return genes->count++;
}

int genes_find(const Genes *genes, const Problem *problem, GeneKind kind, int64_t value) {
    for (int i = 0; i < genes->count; i++)
        if (genes->items[i].kind == kind && problem->genes[i] == value)
            return i;
    return NO_GENE;
}

/* 0 if it is out of range. */
static int64_t evaluate(const Formula *formula, const Problem *problem) {
    static const double LARGEST = 0x1p53;
    double a = (double)problem->genes[formula->a], b = (double)problem->genes[formula->b];
    double c = formula->c != NO_GENE ? (double)problem->genes[formula->c]
                                     : formula->form == FORMULA_PRODUCT;
    const double values[] = {a + b + c, a - b - c, a * b * c, (a - 1) * b + c};
    double value = values[formula->form];
    return value >= 1 && value < LARGEST ? (int64_t)value : 0;
}

/* A 0 or a 1 would fit into too many formulas by chance. A padding of 1 is worth that. */
static bool is_operand(const Genes *genes, const Problem *problem, FormulaForm form, int gene) {
    GeneKind kind = genes->items[gene].kind;
    return (kind == GENE_SIZE || kind == GENE_NUMBER || kind == GENE_DERIVED) &&
           problem->genes[gene] > (form >= FORMULA_PRODUCT);
}

static bool add_formulas_from(Genes *genes, const Problem *problem, int64_t value, int a) {
    for (FormulaForm form = FORMULA_SUM; form <= FORMULA_WINDOWS; form++)
        for (int b = 0; b < genes->count; b++)
            for (int c = form == FORMULA_WINDOWS ? 0 : NO_GENE; c < genes->count; c++) {
                Formula formula = {genes->count, form, a, b, c};
                if (is_operand(genes, problem, form, b) &&
                    (c == NO_GENE || is_operand(genes, problem, form, c)) &&
                    evaluate(&formula, problem) == value && !ARRAY_PUSH(&genes->formulas, formula))
                    return false;
            }
    return true;
}

bool genes_derive(Genes *genes, Problem *problem, int64_t value, int likely, int *gene) {
    size_t before = genes->formulas.count;
    *gene = NO_GENE;
    if (genes->count >= MOST_OTHERS || value < 1)
        return true;
    bool ok = likely == NO_GENE || add_formulas_from(genes, problem, value, likely);
    bool found = genes->formulas.count > before;
    for (int a = 0; ok && !found && a < genes->count; a++)
        ok = genes->items[a].kind != GENE_SIZE || add_formulas_from(genes, problem, value, a);
    if (genes->formulas.count > before)
        *gene = genes_add(genes, problem, (Gene){GENE_DERIVED}, value);
    return ok;
}

bool genes_settle(const Genes *genes, Problem *problem) {
    const Formula *formulas = genes->formulas.items;
    for (size_t i = 0; i < genes->formulas.count; i++) {
        int64_t value = evaluate(&formulas[i], problem), *own = &problem->genes[formulas[i].gene];
        if (value == 0 || (i > 0 && formulas[i - 1].gene == formulas[i].gene && value != *own))
            return false;
        *own = value;
    }
    return true;
}
