/* Fits the parameters that the built-in architectures mark `fitted LOW..HIGH` to board runs: Gauss
 * and Newton's method on the logarithms of predicted over measured times, with slopes found by
 * simulating. The same table and starting values give the same result at any number of jobs.
 *
 * A part that gives such a parameter a value of its own keeps its ratio to the architecture's. */
#pragma once

#include "analysis/validate/fit/linear.h"
#include "analysis/validate/predict.h"

enum { MAX_FITTED = 2 * CHIP_PARAMETER_COUNT };

typedef struct Fitted {
    AivArch arch;
    int index;       /* of the chip's parameter */
    double built_in; /* its value before the fit */
} Fitted;

typedef struct Fit {
    BoardRuns *runs; /* their predictions are those of the present values */
    int jobs;
    const Monitor *monitor; /* or NULL */
    int rounds;             /* of fit_improve() so far */
    Families *families;
    AivArch *archs; /* of each run */
    Linear model;   /* an unknown for each of `fitted`, and TIME_COUNT residuals for each run */
    Fitted fitted[MAX_FITTED];
    Unknown unknowns[MAX_FITTED];
} Fit;

/* `left_out` names rows that are to have no say, as for board_run_is_named(). With `afresh`, values
 * start in the middle of their bounds. Close the fit in either case. */
bool fit_open(Fit *fit, BoardRuns *runs, const char *left_out, bool afresh, int jobs,
              AivError *error);

/* Fits what one chip marks `fitted` instead, and every run must be of that chip. A value is drawn
 * to where it starts, and not to the middle of its bounds, so one that no run tests stays there. */
bool fit_open_chip(Fit *fit, BoardRuns *runs, const Chip *chip, int jobs, const Monitor *monitor,
                   AivError *error);

/* Finds the slopes, and steps along them for as long as the cost falls. */
bool fit_improve(Fit *fit, AivError *error);

/* After fit_improve(): predicts each row with the values that a step along the slopes gives without
 * that row, or without its family. `rows` has room for a copy of every run. */
bool fit_cross_validate(const Fit *fit, bool by_family, BoardRun *rows, AivError *error);

void fit_close(Fit *fit);
