/* An architecture that is described as another, less what it lacks. docs/chips.md has the keys. */
#pragma once

#include "sim/chip/chip.h"
#include "sim/chip/entries.h"

/* Follows the loading of the architecture that the chip is like: every value becomes a guess. */
void likeness_borrow(Chip *chip);

/* Whether the key is `lacks`, `types.INSTRUCTION` or `casts.TYPE`. */
bool likeness_has_key(const char *key);
bool likeness_take(Chip *chip, const Entry *entry, AivError *error);
