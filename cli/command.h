/* A command of the program. To add one, define a Command in its own file and name it in
 * commands.def. Its tables drive the parsing and the help. Every command takes --help and --json.
 *
 *     static const Option own[] = {{"block", "N", "Keep one block"}, {0}};
 *     const Command stream_command = {.name = "stream", .options = {own, chip_options}, ...};
 */
#pragma once

#include "analysis/run/request.h"
#include "cli/json.h"

typedef struct GivenOption {
    const Option *option;
    const char *text; /* NULL for one that takes no value */
} GivenOption;

/* One use of a command. */
typedef struct Invocation {
    const struct Command *command;
    ARRAY(GivenOption) options; /* in the order given */
    char **operands;            /* a NULL follows the last */
    int operand_count;
    char *command_line; /* quoted for a shell, to store with a run */
    /* NULL without --json. With it, a command prints nothing to standard output, and builds one
     * value here instead. */
    Json *json;
    bool kernel_failed; /* set it for exit status 1 */
    char *diagnostics; /* a compiler's, which are printed last, so that an error's cause is first */
} Invocation;

typedef struct Example {
    const char *arguments; /* what follows "aivsim " */
    const char *purpose;
} Example;

enum { MANY_OPERANDS = 1 << 20 };

typedef struct Command {
    const char *name;
    const char *operands; /* as the usage line shows them: "TARGET", "[FILE.csv]" */
    int min_operands, max_operands;
    bool reads_own_options;  /* all but --help and --json come as operands */
    const char *summary;     /* one short line */
    const char *description; /* paragraphs, which the help wraps; or NULL */
    /* Tables of options. Of two with one name, the earlier hides the later. */
    const Option *options[16];
    Example examples[8];
    /* On false, the error is printed and gives the exit status. */
    bool (*run)(Invocation *call, AivError *error);
} Command;

#define COMMAND(name) extern const Command name##_command;
#include "cli/commands.def"
#undef COMMAND

/* Ends with NULL. */
extern const Command *const commands[];

enum { MAX_OPTIONS = 96 };

/* Lists all that a command takes, in the order of its help, and returns how many. */
int command_options(const Command *command, const Option *options[MAX_OPTIONS]);

/* Options that several commands share, besides those of analysis/run/request.h. */
extern const Option database_options[], fail_on_options[], jobs_options[];

bool option_given(const Invocation *call, const char *name);

/* The last value given, or else `fallback`. */
const char *option_text(const Invocation *call, const char *name, const char *fallback);

/* These leave *value as it is if the option was not given. `choices` is like "trace|msprof", and
 * the value is a position in it. */
bool option_integer(const Invocation *call, const char *name, int64_t min, int64_t max,
                    int64_t *value, AivError *error);
bool option_choice(const Invocation *call, const char *name, const char *choices, int *value,
                   AivError *error);

/* --db, or its default. */
const char *option_database(const Invocation *call);

/* --output, which cannot be standard output if JSON goes there. `fallback` may be NULL. */
bool option_output(const Invocation *call, const char *fallback, const char **path,
                   AivError *error);
bool is_standard_output(const char *path);
/* --fail-on; SEVERITY_ERROR without it. */
bool option_fail_on(const Invocation *call, Severity *severity, AivError *error);

/* --jobs; 0 without it. */
bool option_jobs(const Invocation *call, int *jobs, AivError *error);

/* Sets every option given that is part of a request. */
bool options_to_request(const Invocation *call, Request *request, AivError *error);

/* Those of them that are needed before there is a target. */
bool options_to_build(const Invocation *call, BuildOptions *build, AivError *error);

/* Adds to the call's diagnostics. Takes NULL. */
void keep_diagnostics(Invocation *call, const char *text);

/* target_open() with the call's build options, which also keeps what the compiler said. */
bool open_target(Invocation *call, Target *target, const char *name, AivError *error);

/* Opens the target that the first operand names, and closes it after `use`. */
bool with_target(Invocation *call, bool (*use)(Invocation *, const Target *, AivError *),
                 AivError *error);
