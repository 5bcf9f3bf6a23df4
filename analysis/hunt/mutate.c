#include "analysis/hunt/mutate.h"

#include "sim/base/hash.h"

enum { MOST_TRIES = 16 }; /* at a change with which the formulas still agree */

int64_t dice_roll(Dice *dice, int64_t count) {
    dice->state += 0x9e3779b97f4a7c15;
    return (int64_t)(hash_mix(dice->state) % (uint64_t)count);
}

/* Each power of two is as likely as the next. */
static int64_t roll_scale(Dice *dice, int64_t most) {
    int64_t low = INT64_C(1) << dice_roll(dice, 64 - __builtin_clzll((uint64_t)most));
    return low + dice_roll(dice, aiv_min(low, most - low + 1));
}

static int64_t roll_edge(Dice *dice, int64_t size) {
    return size + dice_roll(dice, 3) - 1;
}

static int64_t roll_size(const Problem *problem, int64_t size, int64_t most, int64_t cores,
                         Dice *dice) {
    int64_t hint = aiv_min(problem->hints[dice_roll(dice, MAX_HINTS)], most);
    int64_t multiple = 1 + dice_roll(dice, 3), across = dice_roll(dice, 2) ? cores : 1;
    int64_t far = roll_scale(dice, most), unit = INT64_C(8) << dice_roll(dice, 6);
    switch (dice_roll(dice, 8)) {
    case 0: return 1 + dice_roll(dice, 9);
    case 1: return size + dice_roll(dice, 17) - 8;
    case 2: return roll_edge(dice, INT64_C(1) << (63 - __builtin_clzll((uint64_t)far)));
    case 3: return aiv_align_up(far, unit);
    case 4: return hint > 1 ? roll_edge(dice, hint * multiple * across) : far;
    case 5: return size + dice_roll(dice, aiv_min(size, most) + 1);
    default: return far;
    }
}

static int64_t roll_number(int64_t number, int64_t most, Dice *dice) {
    int64_t sign = number < 0 || dice_roll(dice, 4) == 0 ? -1 : 1;
    switch (dice_roll(dice, 4)) {
    case 0: return sign * dice_roll(dice, 5);
    case 1: return number > -most && number < most ? roll_edge(dice, number) : 0;
    case 2: return sign * roll_scale(dice, 64);
    default: return sign * roll_scale(dice, aiv_min(most, 4096));
    }
}

/* What the other sizes leave for this one. */
static int64_t room_for(const Genes *genes, const Problem *problem, int gene, int64_t elements) {
    for (int i = 0; i < genes->count; i++)
        if (i != gene && gene_is_size(&genes->items[i]))
            elements /= problem->genes[i];
    return aiv_max(elements, 1);
}

static int weight_of(const Gene *gene, const Bounds *bounds) {
    static const int weights[GENE_DERIVED + 1] = {
        [GENE_SIZE] = 8,   [GENE_UNIT] = 1,   [GENE_MEMBERS] = 6,
        [GENE_NUMBER] = 2, [GENE_CHOICE] = 1, [GENE_TYPES] = 3};
    return bounds_allow(bounds, gene) ? weights[gene->kind] : 0;
}

static int pick_gene(const Genes *genes, const Bounds *bounds, Dice *dice) {
    int total = 0, gene = 0;
    for (int i = 0; i < genes->count; i++)
        total += weight_of(&genes->items[i], bounds);
    for (int64_t left = dice_roll(dice, aiv_max(total, 1));
         left >= weight_of(&genes->items[gene], bounds);)
        left -= weight_of(&genes->items[gene++], bounds);
    return gene;
}

/* As a mask of bits has an eighth of its tensor's length. */
static void keep_ratios(const Genes *genes, const Bounds *bounds, Problem *problem, int changed,
                        int64_t before) {
    for (int i = 0; i < genes->count; i++)
        if (i != changed && genes->items[i].kind == GENE_SIZE &&
            bounds_allow(bounds, &genes->items[i]) && before % problem->genes[i] == 0)
            problem->genes[i] = aiv_ceil_div(problem->genes[changed], before / problem->genes[i]);
}

static void change_gene(const Genes *genes, const Bounds *bounds, Problem *problem, Dice *dice) {
    int index = pick_gene(genes, bounds, dice);
    const Gene *gene = &genes->items[index];
    int64_t *value = &problem->genes[index], before = *value;
    int64_t most = room_for(genes, problem, index, bounds->max_elements);
    if (gene_is_size(gene)) {
        most = gene->kind == GENE_MEMBERS ? aiv_min(most, MAX_MEMBERS) : most;
        int64_t size = roll_size(problem, before, most, bounds->cores, dice);
        *value = size >= 1 && size <= most ? size : roll_scale(dice, most);
        if (gene->kind == GENE_SIZE && dice_roll(dice, 8) == 0)
            keep_ratios(genes, bounds, problem, index, before);
    } else if (gene->kind == GENE_NUMBER) {
        *value = roll_number(before, bounds->max_elements, dice);
    } else {
        *value = (before + 1 + dice_roll(dice, aiv_max(gene->choices - 1, 1))) % gene->choices;
    }
}

void mutate_problem(const Genes *genes, const Bounds *bounds, Problem *problem, Dice *dice) {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        Problem changed = *problem;
        do
            change_gene(genes, bounds, &changed, dice);
        while (dice_roll(dice, 2));
        if (genes_settle(genes, &changed)) {
            *problem = changed;
            return;
        }
    }
}

void mutate_take_hints(Problem *problem, const Result *tiled, Dice *dice) {
    for (int i = 0; i < MAX_HINTS && tiled->tiling.count > 0; i++) {
        SqlValue value = tiled->tiling.items[dice_roll(dice, (int64_t)tiled->tiling.count)].value;
        problem->hints[i] = value.type == SQL_INT ? value.integer : 0;
    }
}
