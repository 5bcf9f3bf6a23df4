/* Chips from text: the built-in files under data/, a user's chip file, or a CANN platform file.
 * docs/chips.md describes them. */
#pragma once

#include "sim/chip/chip.h"

/* Reads a user's file of either kind. `path` is for messages, and for the chip's default name. */
bool chip_parse(Chip *chip, const char *path, const char *text, AivError *error);

/* The defaults of an architecture: the built-in sections [arch NUMBER]. `name` is the chip's,
 * and chooses among the architecture's families. */
bool chip_load_arch(Chip *chip, int64_t npu_arch, const char *name, AivError *error);

bool platform_recognise(const char *text);
bool platform_parse(Chip *chip, const char *path, const char *text, AivError *error);
