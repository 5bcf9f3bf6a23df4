/* From one problem to another that is near it, or far from it in one size. */
#pragma once

#include "analysis/hunt/start.h"

typedef struct Dice {
    uint64_t state;
} Dice;

/* From 0 to `count` - 1. */
int64_t dice_roll(Dice *dice, int64_t count);

typedef struct Bounds {
    int64_t max_elements; /* the product of the sizes stays within this, if it can */
    int64_t cores;
    bool has_witness; /* see Gene */
} Bounds;

static inline bool bounds_allow(const Bounds *bounds, const Gene *gene) {
    return bounds->has_witness || !gene->needs_witness;
}

void mutate_problem(const Genes *genes, const Bounds *bounds, Problem *problem, Dice *dice);

/* Takes the problem's hints from the fields of its record. */
void mutate_take_hints(Problem *problem, const Result *tiled, Dice *dice);
