/* Giving a parameter its value from text: a number, or "x2.5" for a multiple of what it was. */
#pragma once

#include "sim/chip/chip.h"

bool chip_define(Chip *chip, const char *key, const char *text, const ParameterOrigin *origin,
                 AivError *error);

/* The same, but refuses a parameter that the chip's architecture does not have. */
bool chip_override(Chip *chip, const char *key, const char *text, const ParameterOrigin *origin,
                   AivError *error);
