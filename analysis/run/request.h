/* Everything that describes one run. A request is a plain value: copy it to vary it. It borrows its
 * target and its file names from whoever set them.
 *
 *     Request request = request_for(&target);
 *     request_set(&request, "shape", "326x326", error);
 *     request_set(&request, "set", "reserve=0", error);
 */
#pragma once

#include "analysis/run/target.h"
#include "sim/host/job.h"
#include "traces/spool.h"

enum { MAX_CHIP_CHANGES = 64, DEFAULT_TIMEOUT_SECONDS = 10, DEFAULT_SEED = 1 };

typedef enum Task {
    TASK_RUN,
    TASK_TILING, /* stops after the host tiling */
    TASK_STREAM  /* simulates, and writes the instruction stream to `stream_file` */
} Task;

/* For a choice that the target makes unless the request does. */
typedef enum Switch { SWITCH_UNSET, SWITCH_OFF, SWITCH_ON } Switch;

typedef struct ChipChange {
    char key[MAX_NAME_BYTES], value[MAX_NAME_BYTES];
} ChipChange;

/* An input is read from its file, or else generated. */
typedef struct InputRequest {
    const char *path; /* or NULL */
    bool has_shape, has_dtype;
    AivTensorType type;
    ValueRange range;
} InputRequest;

typedef struct Request {
    const Target *target;
    Task task;

    /* An operator's inputs, or a stream's, in their order. --shape, --dtype and --range set all. */
    InputRequest inputs[AIV_MAX_TENSORS];
    const char *output_paths[AIV_MAX_TENSORS]; /* NULL for one that is not wanted */
    bool has_seed;
    uint64_t seed;

    const char *variant; /* the operator's own spelling; NULL for its default */
    SettingValue settings[MAX_SETTINGS];
    int setting_count;
    const char *tiling_path;

    Chip chip; /* before the changes: see request_chip() */
    ChipChange chip_changes[MAX_CHIP_CHANGES];
    int chip_change_count;

    Switch warm_l2, masked_simt_stores, auto_sync, release_reserves, first_launch;
    TilingLoad tiling_load;
    bool timing_only, every_warp, keep_going;
    int64_t max_instructions; /* 0 for the default */
    double timeout_seconds;   /* for which a user's code may run without progress */
    TraceLevel trace;
    int64_t max_trace_rows; /* 0 for the default */
    const char *database;   /* beside which the trace waits to be stored */

    FILE *stream_file; /* TASK_STREAM */
    int64_t stream_block;
} Request;

/* An option of the command line. A table of them ends with {0}. */
typedef struct Option {
    const char *name;  /* without the dashes */
    const char *value; /* as the help shows it: "N", "cold|warm". NULL if it takes none */
    const char *help;
    /* NULL for an option that is no part of a request. */
    bool (*set)(Request *request, const char *name, const char *text, AivError *error);
} Option;

/* The options of a request, in groups, since not every command takes them all. See options/. */
extern const Option problem_options[], output_options[], tiling_options[], chip_options[];
extern const Option simulation_options[], timing_only_options[], trace_options[];

/* NULL if none of those tables has it. */
const Option *request_find_option(const char *name);

/* The defaults: a full run on the target's chip, with no trace. */
Request request_for(const Target *target);

/* Sets an option of those tables, replacing its earlier value. `text` is NULL for one that takes no
 * value. Refuses, by name, what the target cannot take. */
bool request_set(Request *request, const char *name, const char *text, AivError *error);

/* The same as request_set(request, "set", "name=value", error). */
bool request_set_setting(Request *request, const char *name, int64_t value, AivError *error);

/* The position of `text` among an option's choices, such as "cold|warm", in any letter case. */
bool option_choose(const char *name, const char *choices, const char *text, int *position,
                   AivError *error);

/* The chip, with the changes made. */
bool request_chip(const Request *request, Chip *chip, AivError *error);

/* Equal for two requests only if they give the same result. It covers the target's identity, the
 * chip's values, and the size and time of change of each file that is read. */
bool request_identity(const Request *request, uint64_t *identity, AivError *error);
