/* Runs a kernel or an operator in the test's own process, and keeps all that it gave.
 *
 *     Trial *trial = trial_new("950");
 *     trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_FLOAT32, 64, NULL);
 *     trial_run_kernel(trial, my_kernel, 1);
 *     assert_no_fault(trial);
 *     trial_free(trial);
 *
 * Before a run, a test may change the chip, the launch, the request and the options. A trial can be
 * run again. Whatever goes wrong, other than in the simulated kernel, fails the test. */
#pragma once

#include "sim/host/job.h"
#include "sim/stream/stream.h"
#include "tests/support/check.h"

typedef struct Trial {
    Chip chip;
    SimOptions options;
    Launch launch;      /* for trial_run_kernel() and trial_run() */
    JobRequest request; /* for trial_plan() */
    JobInput inputs[AIV_MAX_TENSORS];
    Job *job;
    Stream *stream;

    Outcome outcome;
    AivError error; /* why trial_plan() or trial_verify() said no */

    bool keep_records; /* fills these in, in place of options.sink */
    ARRAY(InstructionRecord) instructions;
    ARRAY(WaitRecord) waits;
    ARRAY(TileRecord) tiles;
    ARRAY(BlockRecord) blocks;
} Trial;

Trial *trial_new(const char *chip);
void trial_free(Trial *trial);

/* A tensor of one dimension. `data` must last; without it an input is seeded. Returns its index. */
int trial_add_tensor(Trial *trial, const char *name, TensorRole role, AivDtype dtype, int64_t count,
                     const void *data);

void trial_run(Trial *trial, const Launch *launch);
void trial_run_kernel(Trial *trial, void (*kernel)(AivKernel *), int64_t blocks);

/* Starts a request afresh, with seeded inputs of this type and shape. */
void trial_request(Trial *trial, const AivOperator *op, AivDtype dtype, AivShape shape);
void trial_set(Trial *trial, const char *name, int64_t value);

/* Makes trial->job from the request. False if it is refused. */
bool trial_plan(Trial *trial);

/* Plans and runs. To change the job's launch between the two, call trial_run() yourself. */
void trial_run_operator(Trial *trial);

AivVerdict trial_verify(Trial *trial);

/* Makes trial->stream, as the file test.aiv. False if it is refused. */
bool trial_parse_stream(Trial *trial, const char *text);

/* Parses and runs: on the trial's chip, or on the stream's, which then becomes the trial's. */
void trial_run_stream(Trial *trial, const char *text);
void trial_run_stream_on_its_chip(Trial *trial, const char *text);

/* Runs a launch, and returns its stream for the caller to free. */
char *trial_record(Trial *trial, const Launch *launch, int64_t block);

/* The record of an instruction of this kind, counted from 0 in the order that they were sent. */
const InstructionRecord *trial_instruction(const Trial *trial, Opcode opcode, int index);

/* The first fault of a kind; or NULL. */
const Fault *trial_find_fault(const Trial *trial, FaultKind kind);

/* How many of the run's notes have these words. */
int trial_count_notes(const Trial *trial, const char *words);

/* These print the run's faults if they fail. */
#define assert_no_fault(trial) check_no_fault(trial, SEVERITY_WARNING, __FILE__, __LINE__)
#define assert_no_error(trial) check_no_fault(trial, SEVERITY_ERROR, __FILE__, __LINE__)
#define assert_fault(trial, kind, severity) check_fault(trial, kind, severity, __FILE__, __LINE__)
void check_no_fault(const Trial *trial, Severity mildest, const char *file, int line);
const Fault *check_fault(const Trial *trial, FaultKind kind, Severity severity, const char *file,
                         int line);
