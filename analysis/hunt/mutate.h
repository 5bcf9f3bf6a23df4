/* From one problem to another that is near it, or far from it in one size. */
#pragma once

#include "analysis/hunt/start.h"

typedef struct Dice {
    uint64_t state;
} Dice;

/* From 0 to `count` - 1. */
int64_t dice_roll(Dice *dice, int64_t count);

/* The product of the sizes stays within `max_elements`, if it can. */
void mutate(const Start *start, Problem *problem, int64_t max_elements, int64_t cores, Dice *dice);

/* Takes the problem's hints from the fields of its record. */
void mutate_take_hints(Problem *problem, const Result *tiled, Dice *dice);
