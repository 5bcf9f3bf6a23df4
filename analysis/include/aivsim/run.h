/* Runs an operator from your own program, as `aivsim run` does. Link with -laivsim.
 *
 *     const AivOption options[] = {{"shape", "4096"}, {"chip", "910b"}, {0}};
 *     AivRun *run = aiv_run("diag_flat", options, &error);
 *
 * The kernel runs in a forked process under a watchdog, so its crash is a fault and not yours. For
 * the same reason, what it writes to your program's memory is lost; ask for an "output" file. Do
 * not ignore SIGCHLD, or collect every child, during a call. */
#pragma once

#include <aivsim/operator.h>

/* An option of `aivsim run`, without the dashes: "attr", "D". A list of them ends with {0}. Nothing
 * is stored unless "db" is given. "fail-on", "json" and "help" belong to the command alone. */
typedef struct AivOption {
    const char *name;
    const char *value; /* NULL for one that takes none */
} AivOption;

typedef struct AivFault {
    const char *severity; /* "error" or "warning" */
    const char *kind;     /* "ub_misaligned" */
    const char *code;     /* as the device prints it; NULL where it prints nothing */
    const char *message;
    const char *file; /* NULL if no line is to blame */
    int line;
    int64_t core, block, tile, cycle; /* each is -1 where it does not apply */
    int64_t count;                    /* at this line on this core */
} AivFault;

typedef struct AivRun {
    AivStatus status;    /* AIV_OK, or AIV_KERNEL_FAILED for an error or a wrong output */
    AivVerdict verdict;  /* of the output against the reference */
    const char *why_not; /* unless the verdict is AIV_RIGHT: where it is wrong, or why unchecked */
    bool finished;       /* if not, the run has no time, and these two are 0 */
    int64_t cycles;
    double time_us;
    int64_t blocks, instructions;
    int64_t run_id; /* in the database; 0 without one */
    const AivFault *faults;
    size_t fault_count;
    double max_abs_error, max_rel_error; /* over the outputs; NaN if none was compared */
} AivRun;

/* `target` is a built-in operator, a folder, FILE.aiv, FILE.c or FILE.so. NULL, with the error set,
 * if the request is refused or the host fails; a kernel's fault is neither. */
AIV_API AivRun *aiv_run(const char *target, const AivOption *options, AivError *error);

/* The same for an operator that is linked into your program. */
AIV_API AivRun *aiv_run_operator(const AivOperator *op, const AivOption *options, AivError *error);

/* A call of that also says how many members this header gives an operator. */
AIV_API AivRun *aiv_run_sized_operator(size_t bytes, const AivOperator *op,
                                       const AivOption *options, AivError *error);
#define aiv_run_operator(...) aiv_run_sized_operator(sizeof(AivOperator), __VA_ARGS__)

/* Frees the run and all that it points to. Takes NULL. */
AIV_API void aiv_run_free(AivRun *run);
