/* The host side of running an operator: checks a request against what the operator declares, calls
 * its tiling, makes the launch, and afterwards compares the result with its reference.
 *
 * The launch's tensors are the inputs, so that an input's number is its index there; then the
 * outputs that are not in place, the tiling's constants, "workspace", and "tiling" if there is a
 * record. All are there when the operator's `build` is called. */
#pragma once

#include "sim/host/compare.h"
#include "sim/host/signature.h"

enum { MAX_SETTINGS = 32 };

/* A setting, or a field of the tiling record. */
typedef struct SettingValue {
    char name[MAX_NAME_BYTES];
    int64_t value;
    bool given;   /* by the user, and not the operator's own choice */
    bool is_real; /* only a field can be, and then `real` has its value */
    double real;
} SettingValue;

/* A layout's name in capitals, such as NCHW. It is a label for host code; empty if none is given.
 */
typedef struct FormatName {
    char text[24];
} FormatName;

typedef struct JobInput {
    AivTensorType type;
    Contents contents; /* borrowed for the life of the job */
    int operand, member;
    FormatName format;
} JobInput;

/* What the user says of an output, which the tiling may consult and overrule. */
typedef struct StatedOutput {
    int operand, member; /* a list is at least long enough to have this member */
    bool has_shape, has_dtype, absent;
    AivTensorType type;
    FormatName format;
} StatedOutput;

typedef struct GivenAttribute {
    const char *name; /* as it is declared */
    const char *text; /* borrowed */
} GivenAttribute;

/* What the host side is at, for a watchdog in another process. */
typedef struct HostActivity {
    volatile bool compiling; /* which takes as long as it takes, and is not the user's code */
    double timeout_seconds;  /* for which the user's code may run without progress */
    volatile bool tiled;     /* the tiling is done, and what is left is to build the kernel */
    char function[48];       /* or else whose code: "tiling", "InferShape" */
    volatile bool crashed;   /* and that was caught */
} HostActivity;

typedef struct JobRequest {
    const AivOperator *op;
    const Chip *chip;
    const char *variant; /* NULL for the default */
    /* In the order declared. With none, inputs[0] still gives the outputs their first type. */
    JobInput *inputs;
    int input_count;
    const StatedOutput *outputs;
    int output_count;
    const GivenAttribute *attributes;
    int attribute_count;
    SettingValue settings[MAX_SETTINGS];
    int setting_count;
    const void *record; /* a ready tiling record; or NULL */
    size_t record_bytes;
    bool tiling_only;       /* no kernel will run, so none is built */
    HostActivity *activity; /* or NULL */
    char **diagnostics;     /* or NULL: see job_add_diagnostics(). The caller frees the text */
} JobRequest;

typedef struct JobOutput {
    StatedOutput stated;
    AivTensorType type; /* that of the first few is in the plan: use aiv_output_type() */
    int tensor;         /* its index in the launch, once the tiling is done */
    int shape_slot;     /* from 1, if the kernel works out its shape: see computed_shapes.h */
} JobOutput;

/* Of a kernel that the operator compiled for the job, with which it lasts; else zero. */
typedef struct JobCompiled {
    const char *compiler;
    uint64_t identity;
    const char *library; /* its file, if this job loaded it; else NULL */
    uint8_t *marks;      /* 1 for each of its basic blocks that has run */
    size_t mark_count;
} JobCompiled;

typedef struct AivJob {
    const AivOperator *op;
    AivProblem problem;
    AivPlan plan;
    /* Those given, and those that the tiling asked for, in the operator's order; then fields. */
    SettingValue settings[MAX_SETTINGS];
    int setting_count;
    /* Before simulating, the caller may change warm_l2, masked_simt_stores, tiling_load, auto_sync
     * and release_reserves. */
    Launch launch;
    ARRAY(JobInput) inputs;
    ARRAY(JobOutput) outputs;
    ARRAY(AivValue *) attributes;      /* one for each that is declared; NULL if it has no value */
    const AivCombination *combination; /* the one in use; NULL if the operator declares none */
    ARRAY(char *) notes;
    JobCompiled compiled;
    void *own;                   /* for the operator, from its tiling to its kernel */
    void (*free_own)(void *own); /* or NULL */

    HostActivity *activity;
    char **diagnostics;
    bool tiling_done;
    const Outcome *outcome;
    Progress *progress;
    ARRAY(LaunchTensor) constants; /* whose bytes are the job's */
} Job;

/* Runs the operator's own code, which may crash. NULL, with the error set, on failure. */
Job *job_new(const JobRequest *request, AivError *error);

/* Holds one output against the reference; an operator's `verify` judges them all at once. Set the
 * job's outcome first, which must have values, and its progress if there is one. With no tolerance
 * given, the operator's applies. */
AivVerdict job_verify_output(Job *job, int output, Tolerance given, Errors *errors, AivError *why);

void job_free(Job *job);

/* For an operator that compiles source as it goes. From the first call to the second, time is not
 * counted against --timeout, and a crash is not the user's. The second names the function of the
 * user's that runs next: "the InferShape of x crashed with ...". */
void job_now_compiling(Job *job);
void job_now_running(Job *job, const char *function);

/* Keeps what a compiler said, of any length, to be shown after the error or the summary. */
void job_add_diagnostics(Job *job, const char *text);

/* The operator's declaration of a setting; or NULL. */
const AivSetting *operator_find_setting(const AivOperator *op, const char *name);

/* Refuses a setting that the operator does not declare, or a value outside its limits. What may be
 * a field of the record passes, as only the tiling can tell. */
bool operator_check_setting(const AivOperator *op, const char *name, int64_t value,
                            AivError *error);
