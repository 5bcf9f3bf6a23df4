/* Runs a TTK golden.py in a Python of the user's, through golden_runner.py, under the watchdog of a
 * worker. The tensors pass through a file in memory, so nothing is left behind however it ends. */
#pragma once

#include "analysis/run/result.h"
#include "analysis/run/worker.h"

typedef struct GoldenTensor {
    TensorPlace place;
    AivTensorType type;
    const Contents *contents; /* an input's */
    int64_t offset;           /* in the shared file */
    const uint8_t *result;    /* what Python wrote for it; NULL if it wrote nothing */
} GoldenTensor;

/* The caller sets the members down to `tensors`. */
typedef struct Golden {
    const char *script;
    const Request *request;
    const Chip *chip;
    const Job *job; /* for the attributes in use; NULL before there is one, and for a stream */
    Side task;      /* makes the inputs with `__input__`, or the outputs with `__golden__` */
    ARRAY(GoldenTensor) tensors[2];

    int data_file;
    uint8_t *data;
    double timeout_seconds;
    FILE *served; /* the reply, if a Python that was running has the job */
    Worker worker;
} Golden;

/* Returns once Python is under way. */
bool golden_start(Golden *golden, AivError *error);

/* Waits for it. Unless it is done, the error says why. */
GoldenEnd golden_finish(Golden *golden, AivError *error);

/* Becomes a Python that runs the runner, with an argument unless that is NULL. */
void golden_exec_python(const char *argument);

/* What the runner is told, as JSON. */
void golden_print_job(const Golden *golden, int reply_file, FILE *to);
