/* An operator: its settings, host tiling, kernel and reference. Built-in operators and users' own
 * are written against this header alone. A user's file defines one, under a fixed name:
 *
 *     AIV_OPERATOR = {.name = "add", .inputs = {"x", "y"}, .outputs = {"z"}, ...};
 */
#pragma once

#include <aivsim/kernel.h>
#include <aivsim/signature.h>
#include <aivsim/vector.h>

enum { AIV_MAX_TENSORS = 8, AIV_MAX_RECORD_BYTES = 32768 };

/* A value that the user may give with --set NAME=VALUE. The names cores, tile, buffers, threads,
 * diagonal and iterations are also options of their own. One that is not declared is refused. */
typedef struct AivSetting {
    const char *name;
    const char *help; /* one line, which gives the default */
    int64_t min, max; /* a value outside is refused; both 0 for no limit */
    bool attribute; /* part of the problem, as `diagonal` is, and not a choice of how to solve it */
} AivSetting;

/* What is to be computed, and on which chip. */
typedef struct AivProblem {
    AivArch arch;
    int64_t cores;    /* GetCoreNumAiv() */
    int64_t ub_bytes; /* GetCoreMemSize(UB) */
    const char *variant;
    AivTensorType inputs[AIV_MAX_TENSORS]; /* the first few; aiv_input_type() has them all */
    struct AivJob *job;                    /* the simulator's own */
} AivProblem;

/* The value given for a setting, or else `fallback`. When the tiling asks, the answer is stored
 * with the run as the value that was used. */
AIV_API int64_t aiv_setting(const AivProblem *problem, const char *name, int64_t fallback);
AIV_API bool aiv_setting_given(const AivProblem *problem, const char *name);
AIV_API bool aiv_variant_is(const AivProblem *problem, const char *name);

/* For the tiling: adds a sentence to the run's notes. */
AIV_API AIV_PRINTF(2, 3) void aiv_note(const AivProblem *problem, const char *format, ...);

/* A member of a tiling record, for `aivsim tiling` and the trace. It may be nested, or an element
 * of an array: AIV_FIELD(Record, tail.rows), AIV_FIELD(Record, dims[2]). */
typedef struct AivField {
    const char *name;
    size_t offset;
    AivDtype dtype;
} AivField;

#define AIV_FIELD(Record, member) \
    { #member, offsetof(Record, member), AIV_DTYPE_OF(((Record *)0)->member) }

/* What the host tiling decides. */
typedef struct AivPlan {
    AivTensorType outputs[AIV_MAX_TENSORS]; /* each starts as a copy of the first input's */
    int64_t blocks;                         /* SetBlockDim; with 0 nothing is launched */
    int64_t key;                            /* SetTilingKey */
    int64_t workspace_bytes;
    int64_t local_memory_bytes;  /* SetLocalMemorySize; 0 for all usable UB */
    void (*kernel)(AivKernel *); /* starts as the operator's */
    bool release_reserves;       /* 950: give the kernel the VF stack's and the library's UB */
    bool no_auto_sync;           /* compile without the automatic synchronisation */
    bool masked_simt_stores;     /* as --simt-stores masked, unless that option is given */
    const AivField *fields;      /* these three are set by aiv_set_record() */
    size_t record_bytes;
    unsigned char record[AIV_MAX_RECORD_BYTES] __attribute__((aligned(8)));
} AivPlan;

/* `fields` ends with {0}. */
AIV_API void aiv_set_record(AivPlan *plan, const void *record, size_t bytes,
                            const AivField *fields);

/* For the tiling: adds a read-only GM tensor that ships with the kernel, and returns its bytes,
 * zeroed, to fill in. NULL, with the error set, on failure. */
AIV_API void *aiv_add_constant(const AivProblem *problem, const char *name, AivDtype dtype,
                               int64_t count, AivError *error);

/* For tilings and references: copy `count` elements of a tensor, in row-major order from `first`.
 * Tensors are numbered as <aivsim/signature.h> says. */
AIV_API void aiv_read_input(const AivProblem *problem, int input, int64_t first, int64_t count,
                            void *elements);
AIV_API void aiv_read_output(const AivProblem *problem, int output, int64_t first, int64_t count,
                             void *elements);

typedef enum AivVerdict {
    AIV_RIGHT,
    AIV_WRONG,    /* the message says where */
    AIV_UNCHECKED /* the message says why it could not be checked */
} AivVerdict;

/* Members are only ever added at the end, and an operator that was built without them has zeros. */
typedef struct AivOperator {
    const char *name;
    const char *summary;
    const char *inputs[AIV_MAX_TENSORS];  /* names, if all are required, and few; */
    const char *outputs[AIV_MAX_TENSORS]; /* or else see `signature` */
    uint32_t dtypes;                      /* AIV_DTYPE_BITs of the first input's types; 0 for any */
    const char *variants[8];              /* the first is the default */
    const AivSetting *settings;           /* ends with {0} */

    bool (*tiling)(const AivProblem *problem, AivPlan *plan, AivError *error);

    /* Optional. With --tiling, plan->record has been replaced: take from it the blocks and the key,
     * if it holds them, or refuse it. */
    bool (*adopt_record)(const AivProblem *problem, AivPlan *plan, AivError *error);

    void (*kernel)(AivKernel *k);

    /* Optional. Computes `count` elements of an output, from element `first`. They must equal the
     * kernel's bit for bit or, if `ulps` is above 0, within that many units in the last place. */
    void (*reference)(const AivProblem *problem, int output, int64_t first, int64_t count,
                      void *elements);
    int (*ulps)(const AivProblem *problem); /* optional; 0 without it */

    /* Optional, in place of a reference, for a result that is not unique. */
    AivVerdict (*verify)(const AivProblem *problem, AivError *why);

    AivSignature signature;
    bool settable_fields; /* --set FIELD=VALUE replaces a field of the record, after the tiling */
    void *context;        /* the operator's own: see aiv_context() */

    /* Optional. Called last before the kernel runs, when the record and the tensors are final, and
     * not for `aivsim tiling`. It may choose plan->kernel, and add constants. */
    bool (*build)(const AivProblem *problem, AivPlan *plan, AivError *error);
} AivOperator;

AIV_API void *aiv_context(const AivProblem *problem);

#define AIV_OPERATOR AIV_API const AivOperator aiv_operator_v1
