/* The host side of running an operator: checks a request against what the operator declares, calls
 * its tiling, makes the launch, and afterwards compares the result with its reference. */
#pragma once

#include "sim/core/simulate.h"

enum { MAX_SETTINGS = 32 };

typedef struct SettingValue {
    const char *name;
    int64_t value;
    bool given; /* by the user, and not the operator's own choice */
} SettingValue;

typedef struct JobInput {
    AivTensorType type;
    Contents contents; /* borrowed for the life of the job */
} JobInput;

typedef struct JobRequest {
    const AivOperator *op;
    const Chip *chip;
    const char *variant; /* NULL for the default */
    JobInput inputs[AIV_MAX_TENSORS];
    SettingValue settings[MAX_SETTINGS];
    int setting_count;
    const void *record; /* a ready tiling record; or NULL */
    size_t record_bytes;
} JobRequest;

typedef struct AivJob {
    const AivOperator *op;
    AivProblem problem;
    AivPlan plan;
    /* Those given, and those that the tiling asked for, in the operator's order. */
    SettingValue settings[MAX_SETTINGS];
    int setting_count;
    /* Its tensors are the inputs, then the outputs, then the rest. Before simulating, the caller
     * may change warm_l2, masked_simt_stores, tiling_load, auto_sync and release_reserves. */
    Launch launch;
    int input_count, output_count;

    bool tiling_done;
    const Outcome *outcome;
    Progress *progress;
    ARRAY(void *) constants;
} Job;

/* Runs the operator's own code, which may crash. NULL, with the error set, on failure. */
Job *job_new(const JobRequest *request, AivError *error);

/* The outcome must be of this job's launch, and have values. Reports progress if given one. */
AivVerdict job_verify(Job *job, const Outcome *outcome, Progress *progress, AivError *why);

void job_free(Job *job);

/* The operator's declaration of a setting; or NULL. */
const AivSetting *operator_find_setting(const AivOperator *op, const char *name);

/* Refuses a setting that the operator does not declare, or a value outside its limits. */
bool operator_check_setting(const AivOperator *op, const SettingValue *given, AivError *error);
