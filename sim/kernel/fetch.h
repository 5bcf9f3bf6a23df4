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

/* The next instruction, valid until the next call; NULL once the kernel has returned. */
const Instruction *kernel_fetch(AivKernel *k);

/* Tells the host's cache that instructions are about to be fetched. */
void kernel_prefetch(const AivKernel *k);

/* True if the instruction last fetched is a load for whose value the kernel has paused. */
bool kernel_awaits_value(const AivKernel *k);
void kernel_give_value(AivKernel *k, uint64_t bits);
