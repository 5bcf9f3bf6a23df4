/* Runs a TTK golden.py in a Python of the user's, through golden_runner.py, under the watchdog of a
 * worker. The tensors pass through a file in memory, so nothing is left behind however it ends. */
#pragma once

#include "analysis/run/request.h"
#include "analysis/run/worker.h"

typedef struct GoldenTensor {
    TensorPlace place;
    AivTensorType type;
    const Contents *contents; /* an input's */
    int64_t offset;           /* in the shared file */
    const uint8_t *result;    /* what Python wrote for it; NULL if it wrote nothing */
} GoldenTensor;

typedef enum GoldenEnd {
    GOLDEN_DONE,
    GOLDEN_DIFFERS, /* in the number or the shapes of its outputs */
    GOLDEN_FAILED
} GoldenEnd;

/* The caller sets the members down to `tensors`. */
typedef struct Golden {
    const char *script;
    const Request *request;
    AivArch arch;
    const Job *job; /* for the attributes in use; NULL before there is one, and for a stream */
    Side task;      /* makes the inputs with `__input__`, or the outputs with `__golden__` */
    ARRAY(GoldenTensor) tensors[2];

    int data_file;
    uint8_t *data;
    Worker worker;
} Golden;

/* Returns once Python is under way. */
bool golden_start(Golden *golden, AivError *error);

/* Waits for it. Unless it is done, the error says why. */
GoldenEnd golden_finish(Golden *golden, AivError *error);

/* What the runner is told, as JSON. */
void golden_print_job(const Golden *golden, int reply_file, FILE *to);
