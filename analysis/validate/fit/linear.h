/* The arithmetic of a fit: a robust least-squares step on a linear model, within bounds.
 *
 * A residual costs its square while it is small, and in proportion beyond about 0.05, so that a row
 * that no mechanism explains does not bend the rest. Each unknown is also drawn weakly to the
 * middle of its bounds, which settles those that the residuals say little about. */
#pragma once

#include <aivsim/types.h>

typedef struct Unknown {
    double value, low, high; /* all above 0 */
    bool integer;
    double start; /* the solver's own */
    double home;  /* to which it is drawn; 0 for the middle of its bounds */
} Unknown;

typedef struct Linear {
    size_t unknown_count, residual_count;
    Unknown *unknowns;
    double *residuals, *weights; /* a weight of 0 leaves a residual out */
    double *slopes; /* by unknown, then by residual: against the logarithm of the unknown */
} Linear;

double linear_cost(const Linear *model);

/* Moves the unknowns to where the cost is least, each by a factor of `reach` at most, and the
 * residuals along their slopes. Values keep four digits. */
void linear_solve(Linear *model, double reach);
