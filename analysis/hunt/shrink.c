#include "analysis/hunt/shrink.h"

#include <stdlib.h>

#include "sim/base/error.h"

/* The work is counted in elements, and not in seconds, so that every host gives the same answer.
 * A run counts for at least RUN_ELEMENTS, which allows some 250 small ones. */
enum { BUDGET_ELEMENTS = 16 << 20, RUN_ELEMENTS = 64 << 10 };
enum { TRIED_AT_ONCE = 4, MOST_STEPS = 32, PERIOD = 64 };

typedef struct Shrinker {
    Hunt *hunt;
    const Genes *genes;
    uint64_t symptom;
    Problem *best;
    int64_t budget;
    TraitSet tried;
} Shrinker;

static int compare_numbers(const void *a, const void *b) {
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

/* A fault often needs a size's remainder, so each fraction is also tried with that kept. */
static int list_steps(int64_t size, int64_t steps[MOST_STEPS]) {
    const int64_t fractions[] = {0,        size / 256,      size / 16,       size / 4,
                                 size / 2, size - size / 4, size - size / 8, size - size / 32};
    int count = 0;
    for (int i = 0; i < COUNT_OF(fractions); i++) {
        steps[count++] = fractions[i];
        steps[count++] = fractions[i] / PERIOD * PERIOD + size % PERIOD;
    }
    for (int64_t small = 1; small <= 3; small++)
        steps[count++] = small;
    steps[count++] = size % 8;
    steps[count++] = size % 8 + 8;
    steps[count++] = size - 1;
    qsort(steps, (size_t)count, sizeof *steps, compare_numbers);
    return count;
}

/* A kernel that never ends costs its whole limit, of instructions or of seconds. */
static int64_t work_of(const Result *result) {
    if (result->timed_out)
        return BUDGET_ELEMENTS / 4;
    int64_t elements = aiv_max(traits_elements(&result->setup), RUN_ELEMENTS);
    return aiv_max(elements, result->outcome.totals.instructions);
}

/* Takes the first that fails alike. */
static bool try_some(Shrinker *shrinker, Trials *trials, bool *shrunk, AivError *error) {
    bool ok = trials_run(shrinker->hunt, trials, EFFORT_RUN, error);
    for (const Trial *at = trials->items; ok && at && at < trials->items + trials->count; at++) {
        shrinker->budget -= work_of(&at->result);
        if (!*shrunk && trial_shows(shrinker->hunt, at, shrinker->symptom, &(Symptom){0})) {
            *shrinker->best = at->problem;
            *shrunk = true;
        }
    }
    trials_free(trials);
    return ok;
}

static bool shrink_gene(Shrinker *shrinker, int gene, int64_t least, bool *shrunk,
                        AivError *error) {
    int64_t steps[MOST_STEPS], value = shrinker->best->genes[gene];
    int64_t size = value == INT64_MIN ? INT64_MAX : llabs(value);
    int count = list_steps(size, steps);
    Trials trials = {0};
    bool ok = true;
    for (int i = 0; ok && !*shrunk && shrinker->budget > 0 && i < count; i++) {
        Problem problem = *shrinker->best;
        problem.genes[gene] = value < 0 ? -steps[i] : steps[i];
        bool sound =
            steps[i] >= least && steps[i] < size && genes_settle(shrinker->genes, &problem);
        uint64_t identity = traits_problem(&problem);
        if (sound && !trait_set_has(&shrinker->tried, identity))
            ok = (trait_set_add(&shrinker->tried, identity) || error_memory(error)) &&
                 trials_add(shrinker->hunt, &trials, &problem, error);
        if (ok && (trials.count == TRIED_AT_ONCE || i == count - 1))
            ok = try_some(shrinker, &trials, shrunk, error);
    }
    trials_free(&trials);
    return ok;
}

bool shrink_finding(Hunt *hunt, const Trial *failed, uint64_t symptom, Problem *smallest,
                    AivError *error) {
    const Genes *genes = &hunt->starts.items[failed->problem.start].genes;
    Shrinker shrinker = {hunt, genes, symptom, smallest, BUDGET_ELEMENTS};
    *smallest = failed->problem;
    bool ok = true;
    for (bool any = true; ok && any;) {
        any = false;
        for (int i = 0; ok && i < genes->count; i++) {
            const Gene *gene = &genes->items[i];
            bool shrunk = false;
            if (gene->kind <= GENE_NUMBER && bounds_allow(&hunt->bounds, gene))
                ok = shrink_gene(&shrinker, i, gene_is_size(gene), &shrunk, error);
            any |= shrunk;
        }
    }
    trait_set_free(&shrinker.tried);
    return ok;
}
