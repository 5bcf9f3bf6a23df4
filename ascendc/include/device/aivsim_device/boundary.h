/* Where a compiled kernel meets the simulator, beyond the calls of <aivsim/kernel.h>. This is C:
 * the headers, our compiler and ascendc/kernel/ all read it. */
#pragma once

#include <aivsim/address.h>
#include <aivsim/kernel.h>

/* What the compiler counts of the user's own scalar code. */
typedef enum AivcWork {
    AIVC_SIMPLE,
    AIVC_DIVIDE,
    AIVC_MULTIPLY,
    AIVC_FLOAT,
    AIVC_LOAD,
    AIVC_STORE,
    AIVC_BRANCH,
    AIVC_QUEUE_CALL,
    AIVC_WORK_CLASSES
} AivcWork;

/* One of the kernel's statics, so each core has its own. */
typedef struct AivcState {
    int64_t work[AIVC_WORK_CLASSES]; /* done since the last call, and not yet charged */
    const AivSite *work_site;
    int64_t muted; /* the depth of code that is not the scalar pipe's */
    AivCall at;    /* the call at hand */
    int64_t tiles; /* begun so far */
    bool tile_open;
    uint64_t workspace;
    uint64_t key; /* of a program's launch: a folder's kernel is compiled for its own */
    uintptr_t stack_top;
    const struct CompiledKernel *owner;
} AivcState;

/* What a call does, for finding tiles. A header gives one of the first five, and the compiler adds
 * the others. */
enum {
    AIVC_OTHER = 0,
    AIVC_SETUP = 1, /* in no tile */
    AIVC_COPY_IN = 2,
    AIVC_COPY_OUT = 4,
    AIVC_COMPUTE = 8,
    AIVC_OPENS_TILE = 16, /* if none is open */
    AIVC_KEEPS_TILE = 32,
    AIVC_USERS_ACCESS = 64 /* a load or a store in the user's code, and not in ours */
};

/* A constant array whose address the kernel takes, and so may use as a tensor in GM. */
typedef struct AivcConstant {
    const char *name;
    const void *start;
    int64_t bytes;
} AivcConstant;

/* What the shared object exports, as `aivc_image`. */
typedef struct AivcImage {
    void (*entry)(const uint64_t *arguments);
    int64_t arch;
    const char *rest_of_ub; /* the flat address after its `__ubuf__` arrays */
    AivcState *state;
    char *statics, *statics_end;
    const char *start, *end; /* of all that is loaded */
    const char *compiler;
    const struct AivcFindings *findings;
    int64_t task_ratio; /* the vector cores that each of the tiling's blocks stands for */
} AivcImage;

typedef struct AivcMarkedCall {
    const AivSite *site;
    int64_t mark;
} AivcMarkedCall;

typedef struct AivcCoverage {
    uint8_t *marks; /* one for each basic block, which sets it */
    int64_t mark_count;
    const AivcMarkedCall *calls;
    int64_t call_count;
} AivcCoverage;

/* The compiler defines `aivc_findings`. */
typedef struct AivcFindings {
    const char *tiles; /* a sentence */
    const AivcConstant *constants;
    int64_t constant_count;
    AivcCoverage coverage;
} AivcFindings;

/* Comes before each call: charges the scalar work so far, moves on to the call's tile, and sets
 * state->at. A header passes no site, and the compiler fills in the user's. */
AIV_API void aivc_arrive(AivcState *state, const AivSite *site, int role);

/* The compiler replaces this by the text of an argument of the user's call, counted from 0. */
AIV_API const char *aivc_argument_text(int index);
enum { AIVC_ASSIGNED = -1 }; /* for that: the variable that gets the call's result */

/* The compiler puts these in place of printf, and of a failed assertion; Trap has no condition.
 * `kinds` and `words` are as sim/base/format.h has them. */
AIV_API void aivc_print(AivcState *state, const char *format, const char *kinds,
                        const uint64_t *words);
AIV_API void aivc_fail(AivcState *state, const char *condition);
AIV_API int64_t aivc_clock(AivcState *state);

/* Scalar code between a call with `muted` and one without is not charged. They nest. */
AIV_API void aivc_mute_scalar(AivcState *state, bool muted);

/* The compiler puts this at the start of the kernel for each `__ubuf__` array. */
AIV_API void aivc_name_array(AivcState *state, const AivSite *site, const char *name, int64_t start,
                             int64_t bytes);

/* Runs a pure SIMT kernel, by its listings for threads in one dimension and in three. */
AIV_API void aivc_call_threads(AivcState *state, const char *flat, const char *shaped,
                               const uint64_t *arguments);

/* The flat address of a pointer into a constant array, or into GM that a program's host addresses
 * too; any other pointer as it is. */
AIV_API uint64_t aivc_device_address(const AivcState *state, uint64_t address);

/* The compiler replaces this by the user's place. */
AIV_API const AivSite *aivc_site(void);

/* Around a register function, which is the call at hand. The compiler puts them in one that is
 * marked __simd_vf__. They nest, and the outermost name that is not NULL stands. */
AIV_API void aivc_simd_enter(AivcState *state, const char *name);
AIV_API void aivc_simd_leave(AivcState *state);

/* The GM tensor at a flat address, or at a pointer to a constant array, for the call at hand. */
AIV_API AivTensor aivc_global(AivcState *state, uint64_t address, AivDtype dtype);

/* Reports that the call at hand uses a queue that has no buffers yet. It does not return. */
AIV_API void aivc_misuse_queue(AivcState *state);

/* The compiler puts these in place of each access that is not provably to the stack or to a static.
 * Their first three arguments are those of aivc_arrive(). `unit` is the alignment that the code
 * relies on: memory is accessed in pieces of that size, up to 8 bytes. */
AIV_API uint64_t aivc_load(AivcState *state, const AivSite *site, int role, const void *from,
                           int dtype, int unit);
AIV_API void aivc_store(AivcState *state, const AivSite *site, int role, void *to, uint64_t bits,
                        int dtype, int unit);
AIV_API void aivc_move(AivcState *state, const AivSite *site, int role, void *to, const void *from,
                       uint64_t bytes, int unit);
AIV_API void aivc_fill(AivcState *state, const AivSite *site, int role, void *to, int byte,
                       uint64_t bytes, int unit);
