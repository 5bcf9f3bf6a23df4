/* A trial of a built-in operator, from one line: the operator, the chip, the type, the shape, and
 * then any settings and the variant.
 *
 *     Trial *trial = trial_from("diag_flat 950 int8 %d diagonal=-2 variant=fill", count);
 */
#pragma once

#include "tests/support/machine.h"

/* The trial borrows the line, so it lasts only until the next call. */
AIV_PRINTF(1, 2) Trial *trial_from(const char *format, ...);

/* These two fail with the line: unless the output is right, and if any fault is of a kind whose bit
 * is not among `tolerated_warnings`. */
void assert_verified(Trial *trial);
void assert_only_warnings(const Trial *trial, unsigned tolerated_warnings);
