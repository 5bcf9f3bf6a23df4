/* A core's kernel, as its scalar pipe sees it. The kernel runs ahead into a small buffer, and
 * pauses when that is full or it needs a value; so memory does not grow with the number of
 * instructions, and a kernel can branch on data. */
#pragma once

#include "sim/exec/exec.h"
#include "sim/kernel/statics.h"
#include "sim/vector/vector.h"

/* For the core of a scalar pipe. NULL without memory. */
AivKernel *kernel_new(Exec *scalar, StaticsBank *statics, VectorShared *vector);
void kernel_free(AivKernel *k);

/* The previous block, if any, must have been fetched to its end. */
void kernel_begin_block(AivKernel *k, int64_t block);

/* Instructions that the kernel has emitted, and its core has yet to take. */
typedef struct Fetched {
    const Instruction *next, *end;
} Fetched;

/* Runs the kernel on for some more, which last until the next call. None once it has returned. */
Fetched kernel_fetch(AivKernel *k);

/* Tells the host's cache that kernel_fetch() is about to be called. */
void kernel_prefetch(const AivKernel *k);

/* True if the last of those instructions is a load for whose value the kernel has paused. */
bool kernel_awaits_value(const AivKernel *k);
void kernel_give_value(AivKernel *k, uint64_t bits);
