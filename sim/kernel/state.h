/* What the kernel API remembers while it turns one block's calls into instructions. */
#pragma once

#include "sim/arithmetic/convert.h"
#include "sim/check/attempt.h"
#include "sim/kernel/coroutine.h"
#include "sim/kernel/emit.h"
#include "sim/kernel/modes.h"
#include "sim/kernel/statics.h"
#include "sim/kernel/tpipe.h"

enum { BATCH_INSTRUCTIONS = 32, MAX_PENDING_SPANS = 8, MAX_NOTED_SPANS = 512 };

/* UB accesses that nothing has yet ordered before some pipe. When there are many, the last grows.
 */
typedef struct PendingSpans {
    int count;
    UbSpan spans[MAX_PENDING_SPANS];
} PendingSpans;

/* Of an operand, which lies in UB or is a fault. */
typedef struct NotedSpan {
    int32_t start;
    uint32_t bytes : 31, write : 1;
} NotedSpan;

typedef struct AutoSync {
    PendingSpans before_scalar[PIPE_COUNT]; /* each pipe's accesses that S has not waited for */
    PendingSpans scalar_stores[PIPE_COUNT]; /* the stores that each pipe has not waited for */
    PendingSpans vector;                    /* 910B: since the last barrier on V */
    int noted_count;                        /* of AivKernel.noted */
    bool worked_since_set[PIPE_COUNT];      /* since its last flag to S */
} AutoSync;

/* Zeroed for each block. */
typedef struct BlockState {
    int64_t index;
    int32_t tile;
    bool returned;
    uint64_t control_changes; /* the bits of CTRL that are not as they began, and not in `modes` */
    int simd_depth;           /* the register functions that it is in */
    struct SimdTake *take;    /* of the outermost */
    int buffer_count;
    TPipe pipe;
    uint8_t flags_set[PIPE_COUNT][PIPE_COUNT];    /* a bit for each id that no wait has followed */
    uint8_t events_given[PIPE_COUNT][PIPE_COUNT]; /* and for each that the TPipe has given out */
    uint8_t cross_modes[CROSS_FLAG_IDS];          /* of each cross-core flag's latest set */
    AutoSync auto_sync;
    Modes modes;
} BlockState;

typedef ARRAY(void *) Kept;

struct AivKernel {
    Coroutine coroutine; /* first, so that its address is the kernel's */
    Exec *exec;          /* of the core's scalar pipe */
    StaticsBank *statics;
    struct VectorShared *vector;
    const Launch *launch;
    Progress *progress;
    BlockState block;

    int count, argument_count;
    bool awaits_value;
    uint64_t value;
    Instruction batch[BATCH_INSTRUCTIONS];
    CallArgument arguments[4 * MAX_CALL_ARGUMENTS];

    /* V's accesses, which join before_scalar only if the scalar pipe asks before a barrier does. */
    NotedSpan noted[MAX_NOTED_SPANS];

    char misuse_message[512];
    /* Each is made when a block first needs it, and serves the core's later blocks too. */
    Kept queues, buffers;
};

/* Lets the core take everything emitted so far. It does not return if the core stops. */
void kernel_pause(AivKernel *k);

/* The item at `index`, which is made if it is the next. Without memory, it ends the run. */
void *kernel_kept(AivKernel *k, Kept *kept, int index, size_t bytes);

/* Adds an instruction to the batch, with its first fields set and its operands left to the caller.
 */
static inline Instruction *kernel_append(AivCall at, Opcode opcode) {
    AivKernel *k = at.kernel;
    if (k->count == BATCH_INSTRUCTIONS)
        kernel_pause(k);
    Instruction *in = &k->batch[k->count++];
    in->opcode = opcode;
    in->dtype = 0;
    in->tile = k->block.tile;
    in->site = at.site;
    k->progress->site = at.site;
    return in;
}

/* A tensor in the other memory is a mistake, which names `operand`. */
static inline UbAddress kernel_ub_address(AivCall at, AivTensor tensor, const char *operand) {
    if (tensor.space != AIV_UB || tensor.dtype >= AIV_DTYPE_COUNT)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "%s must be a tensor in UB", operand);
    bool known = (unsigned)tensor.region < (unsigned)at.kernel->block.buffer_count;
    return ub_address(tensor.offset_bytes, known ? tensor.region : NO_BUFFER);
}

GmAddress kernel_gm_address(AivCall at, AivTensor tensor, const char *operand);

/* What CTRL asks of a cast, or of arithmetic, whose result has this type. */
Overflow control_overflow(const AivKernel *k, AivDtype result, bool casts);

void kernel_set_flag(AivCall at, AivPipe from, AivPipe to, int id);
void kernel_wait_flag(AivCall at, AivPipe from, AivPipe to, int id);

/* Takes a lock and releases it at once. */
void kernel_pass_lock(AivCall at, AivPipe pipe, int id, bool no_wait);

/* A pipe above `last` is a mistake. */
void kernel_check_pipe(AivCall at, AivPipe pipe, AivPipe last);

/* The lowest event id that is not allocated, and has no set pending. */
int kernel_free_flag(AivCall at, AivPipe from, AivPipe to);

/* The compiler's automatic synchronisation: emits what must come before an instruction, and learns
 * from the kernel's own flags and barriers. */
void auto_sync_before(AivCall at, Instruction *in);
void auto_sync_saw_set(AutoSync *state, AivPipe from, AivPipe to);
void auto_sync_saw_wait(AutoSync *state, AivPipe from, AivPipe to);
void auto_sync_saw_barrier(AutoSync *state, AivPipe pipe);
