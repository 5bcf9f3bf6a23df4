/* Everything that describes one run. A request is a plain value: copy it to vary it. It borrows its
 * target and its texts from whoever set them.
 *
 *     Request request = request_for(&target);
 *     request_set(&request, "shape", "326x326", error);
 *     request_set(&request, "set", "reserve=0", error);
 */
#pragma once

#include "analysis/run/target.h"
#include "sim/host/job.h"
#include "sim/launch/waivers.h"
#include "traces/spool.h"

enum { MAX_CHIP_CHANGES = 64, MAX_TENSOR_REQUESTS = 256, MAX_GIVEN_ATTRIBUTES = 64 };
enum { MAX_WAIVE_OPTIONS = 64 };
enum { DEFAULT_TIMEOUT_SECONDS = 10, DEFAULT_SEED = 1 };

#define FOLDER_GOLDEN "tests/assets/golden.py"
enum { MAX_GOLDEN_BYTES = 16 << 20 };

typedef enum Task {
    TASK_RUN,
    TASK_TILING, /* stops after the host tiling */
    TASK_BUILD,  /* stops when the kernel is ready to run */
    TASK_STREAM  /* simulates, and writes the instruction stream to `stream_file` */
} Task;

/* For a choice that the target makes unless the request does. */
typedef enum Switch { SWITCH_UNSET, SWITCH_OFF, SWITCH_ON } Switch;

typedef struct ChipChange {
    char key[MAX_NAME_BYTES], value[MAX_NAME_BYTES];
} ChipChange;

/* What is said of a tensor, or of all the members of a list. An input is read from its file, or has
 * the values given, or else is generated. */
typedef struct TensorRequest {
    TensorPlace place;
    bool has_shape, has_dtype;
    AivTensorType type;
    const char *path;   /* from which an input is read, or to which an output is written; or NULL */
    const char *values; /* an input's, as a literal; or NULL */
    ValueRange range;
    const char *expected_path; /* what an output should be; or NULL */
    bool absent;               /* an optional output that is not wanted */
    bool advisory;             /* an output's shape, which the operator may overrule */
    FormatName format;         /* an input's */
} TensorRequest;

/* Takes a name in any case. Whether it is a format is for the operator to say. */
bool format_parse(const char *text, FormatName *format, AivError *error);

static inline bool tensor_is_written(const TensorRequest *said) {
    return said->place.side == SIDE_OUTPUT && said->path;
}

typedef struct GivenWaivers {
    const char *text;
    bool is_path;
} GivenWaivers;

typedef struct Request {
    const Target *target;
    Task task;
    /* The target's, as it was opened. A sweep that varies them opens the target again, and if that
     * fails, keeps the first and says why in `refusal`. */
    BuildOptions build;
    const AivError *refusal;

    TensorRequest every_input; /* --shape, --dtype and --range with no name */
    TensorRequest tensors[MAX_TENSOR_REQUESTS];
    int tensor_count;
    GivenAttribute attributes[MAX_GIVEN_ATTRIBUTES];
    int attribute_count;
    bool has_seed;
    uint64_t seed;

    const char *golden_path; /* or NULL: see request_golden() */
    int golden_socket;       /* to Pythons that are running; 0 if there are none */
    Tolerance tolerance;
    bool require_verified;
    GivenWaivers waivers[MAX_WAIVE_OPTIONS];
    int waiver_count;
    const char *case_name;            /* or NULL */
    const Tolerance *case_tolerances; /* for each output; the last serves any further ones */
    int case_tolerance_count;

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
extern const Option build_options[], expect_options[], checking_options[];

/* "--name", or "-I" */
ShortText option_dashed(const char *name);

/* Whether it is one of build_options, whose `set` needs no target. */
bool option_shapes_build(const char *name);

/* Whether an option's text starts with NAME= or NAME[2]=. */
bool option_names_tensor(const char *text);

/* NULL if none of those tables has it. */
const Option *request_find_option(const char *name);

/* The defaults: a full run on the target's chip, with no trace. */
Request request_for(const Target *target);

/* Sets an option of those tables, replacing its earlier value. `text` is NULL for one that takes no
 * value. Refuses, by name, what the target cannot take. */
bool request_set(Request *request, const char *name, const char *text, AivError *error);

/* The same as request_set(request, "set", "name=value", error). */
bool request_set_setting(Request *request, const char *name, int64_t value, AivError *error);

/* The same as request_set(request, "attr", "name=text", error), for an operator. */
bool request_set_attribute(Request *request, const char *name, const char *text, AivError *error);

/* The text given for an attribute, or else its default; or NULL. */
const char *request_attribute_text(const Request *request, const AivAttribute *attribute);

/* --golden, or else the folder's own. False, with an empty path, if there is none. */
bool request_golden(const Request *request, Path *script);

/* Reads --waive and --waivers. Free them in either case. */
bool request_waivers(const Request *request, Waivers *waivers, AivError *error);

/* The entry for exactly that place; or NULL. */
const TensorRequest *request_find_tensor(const Request *request, TensorPlace place);

/* The same, to be changed, and added if there is none. */
TensorRequest *request_tensor(Request *request, TensorPlace place, AivError *error);

/* All that is said of one tensor by its name, or by its list's. */
TensorRequest request_tensor_said(const Request *request, TensorPlace place);

/* How many tensors an operand needs, for all that are named to exist. */
int request_members_named(const Request *request, Side side, int operand);

/* The position of `text` among an option's choices, such as "cold|warm", in any letter case. */
bool option_choose(const char *name, const char *choices, const char *text, int *position,
                   AivError *error);

/* The chip, with the changes made. */
bool request_chip(const Request *request, Chip *chip, AivError *error);

/* Equal for two requests only if they give the same result. It covers the target's source, the
 * chip's values, and the size and time of change of each file that is read. */
bool request_identity(const Request *request, uint64_t *identity, AivError *error);
