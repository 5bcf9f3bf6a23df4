/* Writes a fit's values into the files that the built-in chips are made from, or as a chip file. */
#pragma once

#include "analysis/validate/fit/fit.h"

/* Changes only the values, in the sections [arch NUMBER] of one file. */
bool fit_save(const Fit *fit, const char *path, AivError *error);

/* After fit_open_chip() with `chip`: writes a chip file that gives it with the fit's values. */
bool fit_write_chip(const Fit *fit, const Chip *chip, FILE *out, AivError *error);
