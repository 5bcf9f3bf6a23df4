/* --const: gives named constants of the user's source other values, in copies of its files that the
 * compiler reads in their place. Lines keep their numbers. */
#pragma once

#include "toolchain/options.h"

/* Starts as {0}. */
typedef struct Rewrites {
    Words paths, texts;
} Rewrites;

/* Rewrites each definition of the options' constants in the C and C++ files under `folders`.
 * Refuses a name that none defines. Free the rewrites in either case. */
bool rewrites_find(Rewrites *rewrites, const BuildOptions *options, const Words *folders,
                   AivError *error);

/* The text with each `#define NAME ...`, `constexpr T NAME = ...;` and `const T NAME = ...;` given
 * the value, for the caller to free; or NULL without memory. Adds their number to *count. */
char *rewrites_replace(const char *text, const char *name, const char *value, int *count);

void rewrites_free(Rewrites *rewrites);
