/* A block's TPipe, and the buffers and queues that it has made. A kernel may reset it in a loop, so
 * what is made again takes no more memory. */
#pragma once

#include <aivsim/pipe.h>

#include "sim/isa/instruction.h"
#include "sim/launch/launch.h"

enum { MAX_PIPE_BUFFERS = 64, MAX_NAMED_BUFFERS = 4096, MAX_QUEUES = 256, NO_FLAG = -1 };

typedef struct KernelBuffer {
    int64_t start, bytes;
    char name[MAX_NAME_BYTES];
} KernelBuffer;

typedef enum SlotState { SLOT_FREE, SLOT_HELD, SLOT_QUEUED } SlotState;

typedef struct QueueSlot {
    AivTensor tensor;
    uint8_t state;       /* SlotState */
    uint8_t from, to;    /* the pipes of its latest hand-over */
    uint8_t next_queued; /* the slot behind it */
    int id;              /* its lock; or the flag that is set for its next holder, or NO_FLAG */
} QueueSlot;

struct AivQueue {
    AivPipe producer, consumer;
    bool uses_locks;
    bool live;    /* no reset has ended it since its last use */
    int64_t pool; /* its id; or 0 */
    int buffers, depth;
    int rotation; /* where the search for a free buffer starts */
    int queued, oldest, newest;
    const AivSite *site;
    char name[MAX_NAME_BYTES - 8];
    QueueSlot slots[MAX_PIPE_BUFFERS];
};

/* Zeroed by a reset. The masks have a bit for each id. */
typedef struct PipeStock {
    int buffer_count;
    int64_t used_bytes;
    uint64_t locks;
    uint8_t events[PIPE_COUNT][PIPE_COUNT];
} PipeStock;

/* Zeroed for each block. */
typedef struct TPipe {
    PipeStock stock;
    int64_t first_address;
    int64_t pool_count;
    int queue_count; /* of the kernel's table, those that have been used */
    int next_queue;
} TPipe;

/* Takes room for a buffer from a pool, or from the TPipe if that is NULL. */
AivTensor tpipe_take_buffer(AivCall at, AivPool *pool, const char *name, AivDtype dtype,
                            int64_t bytes);

/* What the kernel's return does to a TPipe that is still there. */
void tpipe_end_block(AivKernel *k);
