/* Writes a fit's values into the files that the built-in chips are made from. */
#pragma once

#include "analysis/validate/fit/fit.h"

/* Changes only the values, in the sections [arch NUMBER] of one file. */
bool fit_save(const Fit *fit, const char *path, AivError *error);
