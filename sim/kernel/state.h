/* What the kernel API remembers while it turns one block's calls into instructions. */
#pragma once

#include "sim/check/attempt.h"
#include "sim/kernel/coroutine.h"
#include "sim/kernel/emit.h"
#include "sim/kernel/modes.h"
#include "sim/kernel/statics.h"

enum { BATCH_INSTRUCTIONS = 32, MAX_BUFFERS = 64, MAX_PENDING_SPANS = 8 };

typedef enum BufferState { BUFFER_FREE, BUFFER_HELD, BUFFER_QUEUED } BufferState;

enum { NO_FLAG = -1 };

typedef struct KernelBuffer {
    AivTensor tensor;
    AivQueue *queue; /* or NULL */
    BufferState state;
    int id;          /* 950: its lock. 910B: the flag that is set for its next holder, or NO_FLAG */
    int next_queued; /* the buffer behind it */
    char name[MAX_NAME_BYTES];
} KernelBuffer;

struct AivQueue {
    AivPipe producer, consumer;
    int first_buffer, buffers;
    int rotation; /* where the search for a free buffer starts */
    int queued, oldest, newest;
    const AivSite *site;
    char name[MAX_NAME_BYTES - 8];
};

/* UB accesses that nothing has yet ordered before some pipe. When there are many, the last grows.
 */
typedef struct PendingSpans {
    int count;
    UbSpan spans[MAX_PENDING_SPANS];
} PendingSpans;

typedef struct AutoSync {
    PendingSpans before_scalar[PIPE_COUNT]; /* each pipe's accesses that S has not waited for */
    PendingSpans scalar_stores[PIPE_COUNT]; /* the stores that each pipe has not waited for */
    PendingSpans vector;                    /* 910B: since the last barrier on V */
    bool worked_since_set[PIPE_COUNT];      /* since its last flag to S */
} AutoSync;

/* Zeroed for each block. */
typedef struct BlockState {
    int64_t index;
    int32_t tile;
    bool returned;
    int buffer_count, queue_count, lock_count;
    int64_t next_address;
    uint8_t flags_in_use[PIPE_COUNT][PIPE_COUNT]; /* a bit for each id */
    AutoSync auto_sync;
    Modes modes;
} BlockState;

struct AivKernel {
    Coroutine coroutine; /* first, so that its address is the kernel's */
    Exec *exec;          /* of the core's scalar pipe */
    StaticsBank *statics;
    const Launch *launch;
    Progress *progress;
    BlockState block;

    int count, fetched, argument_count;
    bool awaits_value;
    uint64_t value;
    Instruction batch[BATCH_INSTRUCTIONS];
    CallArgument arguments[4 * MAX_CALL_ARGUMENTS];

    KernelBuffer buffers[MAX_BUFFERS];
    AivQueue queues[MAX_BUFFERS];
    char misuse_message[512];
};

/* Lets the core take everything emitted so far. It does not return if the core stops. */
void kernel_pause(AivKernel *k);

/* Ends the whole run, with the attempt's error already set. */
_Noreturn void kernel_fail(AivKernel *k);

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

GmAddress kernel_gm_address(AivCall at, AivTensor tensor, const char *operand);

void kernel_set_flag(AivCall at, AivPipe from, AivPipe to, int id);
void kernel_wait_flag(AivCall at, AivPipe from, AivPipe to, int id);
void kernel_lock(AivCall at, Opcode opcode, AivPipe pipe, int id, bool no_wait);

/* The lowest event id that has no set pending. */
int kernel_free_flag(AivCall at, AivPipe from, AivPipe to);

/* What destroying the TPipe does. */
void kernel_destroy_queues(AivKernel *k);

/* The compiler's automatic synchronisation: emits what must come before an instruction, and learns
 * from the kernel's own flags and barriers. */
void auto_sync_before(AivCall at, const Instruction *in);
void auto_sync_saw_set(AutoSync *state, AivPipe from, AivPipe to);
void auto_sync_saw_wait(AutoSync *state, AivPipe from, AivPipe to);
void auto_sync_saw_barrier(AutoSync *state, AivPipe pipe);
