/* Says whether a run's outputs are right, in its worker. Each output is held against the first of
 * these that there is: its --expect file, the --golden, the operator's own reference, and its
 * folder's golden. A golden that the user named must work; a folder's that does not leaves the
 * output unverified. */
#pragma once

#include "analysis/check/golden.h"
#include "analysis/run/prepare.h"

typedef struct Check {
    const Prepared *prepared;
    Result *result;
    struct TensorFile *files; /* for each output; with no mapping if it has none */
    Path script;
    Golden golden;
    bool golden_runs;
    AivError golden_failure; /* of a folder's */
} Check;

/* Before the tiling: lets the golden's `__input__` function, if there is one, remake the inputs
 * that were generated. If a folder's fails, that goes to `failure`, and the inputs stay. */
bool check_remake_inputs(const Request *request, const Chip *chip, JobInput *inputs, int count,
                         AivError *failure, AivError *error);

/* Before the simulation: opens the files, and starts the golden, which works meanwhile. That is
 * left until after it, if the kernel works out the shape of an output. */
bool check_begin(Check *check, const Prepared *prepared, Result *result, AivError *error);

/* After it: sets the result's verdict and errors. */
bool check_finish(Check *check, Watch *watch, AivError *error);
