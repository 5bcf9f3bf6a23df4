/* MTE2 and MTE3: bursts between GM and UB.
 *
 * A copy's data moves when it starts. Its traffic then goes out a piece at a time, as fast as the
 * core's link and its requests in flight allow, and the next copy starts behind the last piece
 * without waiting for it to arrive. */
#pragma once

#include "sim/exec/exec.h"

typedef struct DmaPipe {
    int64_t burst, burst_offset; /* how far the current copy has got, counting through its passes */
    int64_t start_cycle, end_cycle;
} DmaPipe;

/* Sends one piece of exec->instruction, and gives the time at which the pipe can go on. Returns
 * true for the last, with the time at which the copy is complete. */
bool dma_step(DmaPipe *dma, Exec *exec, bool resume, int64_t *next_cycle, int64_t *end_cycle);

/* Checks the copy and moves its data. False if there is nothing to send. */
bool dma_move(Exec *exec);

static inline int64_t dma_passes(const CopyOperands *copy) {
    return (int64_t)copy->inner.passes * copy->outer.passes;
}

/* Where a pass of the copy's loops starts in GM. */
static inline int64_t dma_pass_offset(const CopyOperands *copy, int64_t pass) {
    return gm_clamp(copy->gm.offset +
                    (__int128)(pass % copy->inner.passes) * copy->inner.gm_stride +
                    (__int128)(pass / copy->inner.passes) * copy->outer.gm_stride);
}

/* The UB bytes that a copy covers, padding included. */
UbSpan dma_span(const Instruction *in);
