/* What came of a request, as a worker sends it back. A result needs its target to stay open. */
#pragma once

#include "analysis/run/request.h"
#include "traces/writer.h"

typedef enum RunStatus { RUN_OK, RUN_FAULT, RUN_MISMATCH } RunStatus;

/* The step at which a request was refused. */
typedef enum Refusal { REFUSED_PROBLEM, REFUSED_HOST_BUILD, REFUSED_KERNEL_BUILD } Refusal;

typedef enum GoldenEnd {
    GOLDEN_NOT_ASKED,
    GOLDEN_DONE,
    GOLDEN_DIFFERS, /* in the number or the shapes of its outputs */
    GOLDEN_FAILED
} GoldenEnd;

typedef struct ResultTensor {
    char name[MAX_NAME_BYTES];
    TensorRole role;
    AivTensorType type;
    int64_t bytes;
} ResultTensor;

/* The part of a result that is known once the host tiling is done. */
typedef struct Setup {
    Chip chip;                   /* as it was used */
    const char *variant;         /* NULL if the target has none */
    ShortText compiler;          /* of an Ascend C kernel; else empty */
    ARRAY(ResultTensor) tensors; /* an operator's inputs and outputs; or all of a stream's */
    /* How many of the result's settings are the operator's own, and how many a summary shows. */
    int operator_settings, shown_settings;
    int64_t blocks, key, workspace_bytes, local_memory_bytes;
    uint64_t kernel; /* tells a folder's compiled kernels apart */
    bool warm_l2;
} Setup;

typedef ARRAY(NamedValue) NamedValues;

typedef struct Result {
    Request request;
    /* Unless its status is AIV_OK, the request was refused or the host failed, there is no run, and
     * nothing but the diagnostics is set. A kernel's fault is no such error. */
    AivError error;
    Refusal refusal;
    char *diagnostics; /* what a compiler said, also if there is an error; or NULL */

    Setup setup;
    char *library; /* of a kernel that the worker had to load; or NULL */
    /* The operator's attributes and settings, the choices of the simulation and of the build, the
     * changes to the chip, and what the inputs are. */
    NamedValues settings;
    NamedValues tiling; /* the members of the record, in order */
    ARRAY(uint8_t) record;

    /* Its `gm` is NULL. Unless totals.finished, totals.cycles is not the run's time. */
    Outcome outcome;
    RunStatus status;
    AivVerdict verdict;       /* AIV_RIGHT only if the output was compared and is equal */
    char verdict_reason[512]; /* where it is wrong, or why it was not checked */
    TextList verified_by;     /* "the reference", "golden.py and y.npy" */
    Errors errors;
    GoldenEnd golden_end;
    ARRAY(uint8_t) marks; /* 1 for each basic block of a compiled kernel that ran */
    bool outputs_written;
    bool worker_died;  /* in the kernel, so that its one fault is all that is known of the run */
    bool timed_out;    /* that was why */
    bool host_crashed; /* the error is that the operator's host code did, or never returned */

    Spool *spool;         /* the trace; NULL if there is none */
    ARRAY(AivSite) sites; /* what the faults point to */
} Result;

/* "ok", "fault" or "mismatch" */
const char *run_status_name(RunStatus status);

/* What gives a run its type and shape: the first input, or else the first tensor; or NULL. */
const ResultTensor *result_first_input(const Result *result);

/* Only for a run that finished. */
static inline double result_microseconds(const Result *result) {
    return chip_microseconds(&result->setup.chip, result->outcome.totals.cycles);
}

/* False if the host failed. That stops a batch, whereas a refusal is one request's affair. */
static inline bool result_host_held(const Result *result, AivError *error) {
    if (result->error.status == AIV_HOST_FAILED)
        *error = result->error;
    return result->error.status != AIV_HOST_FAILED;
}

/* Whether the run should give exit status 1: it has a wrong output, a fault of severity `fail_on`
 * or worse, or an output that is not verified although that was required. */
bool result_failed(const Result *result, Severity fail_on);

/* How much was traced, which past the limit of rows is less than was asked for. */
TraceLevel result_trace_level(const Result *result);

/* store_add_run() for a result, with its settings, trace and verdict. `sweep_id` may be 0. */
bool result_store(const Result *result, Store *store, const char *command, int64_t sweep_id,
                  int64_t *run_id, AivError *error);

void result_free(Result *result);
