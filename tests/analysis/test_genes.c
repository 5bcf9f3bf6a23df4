/* Whatever coincidences a start has, its variations keep the relation that it really has. */
#include <stdlib.h>

#include "analysis/hunt/mutate.h"
#include "tests/support/check.h"

static int64_t apply(int relation, const int64_t *x) {
    const int64_t results[] = {x[0] + x[1] + x[2], x[0] - x[1] - x[2], x[0] * x[1],
                               (x[0] - 1) * x[1] + x[2]};
    return results[relation];
}

static void a_derived_number_keeps_its_relation(void **state) {
    Dice dice = {7};
    int changed = 0;
    for (int round = 0; round < 400; round++) {
        Genes genes = {0};
        Problem problem = {0};
        const int64_t *operands = problem.genes + 1;
        genes_add(&genes, &problem, (Gene){GENE_TYPES, 1}, 0);
        genes_add(&genes, &problem, (Gene){GENE_SIZE}, 20 + dice_roll(&dice, 40));
        genes_add(&genes, &problem, (Gene){GENE_SIZE}, 2 + dice_roll(&dice, 7));
        genes_add(&genes, &problem, (Gene){GENE_NUMBER, .needs_witness = true},
                  2 + dice_roll(&dice, 7));
        int derived;
        int64_t pinned = operands[2];
        assert_true(genes_derive(&genes, &problem, apply(round % 4, operands), NO_GENE, &derived));
        assert_int_equal(derived, 4);
        for (int step = 0; step < 20; step++) {
            int64_t before = problem.genes[derived];
            mutate_problem(&genes, &(Bounds){100000, 64, false}, &problem, &dice);
            assert_int_equal(problem.genes[derived], apply(round % 4, operands));
            assert_true(problem.genes[derived] > 0 && operands[0] > 0 && operands[1] > 0);
            assert_int_equal(operands[2], pinned);
            changed += problem.genes[derived] != before;
        }
        free(genes.formulas.items);
    }
    assert_true(changed > 400 * 20 / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_derived_number_keeps_its_relation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
