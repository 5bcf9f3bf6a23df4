/* MTE2 and MTE3: bursts between GM and UB.
 *
 * A copy's data moves when it starts. Its traffic then goes out a piece at a time, as fast as the
 * core's link and its requests in flight allow, and the next copy starts behind the last piece
 * without waiting for it to arrive. */
#pragma once

#include "sim/dma/bursts.h"

typedef struct DmaPipe {
    BurstGrid grid; /* of the current copy, in GM */
    int32_t tensor;
    bool bypass_l2;
    double burst_cycles;         /* the least that the engine takes for each */
    int64_t burst, burst_offset; /* how far it has got */
    int64_t start_cycle, end_cycle;
} DmaPipe;

/* Sends one piece of exec->instruction, and gives the time at which the pipe can go on. Returns
 * true for the last, with the time at which the copy is complete. */
bool dma_step(DmaPipe *dma, Exec *exec, bool resume, int64_t *next_cycle, int64_t *end_cycle);

/* Checks the copy and moves its data. False if there is nothing to send. */
bool dma_move(Exec *exec);

/* The UB bytes that a copy covers, padding included. */
UbSpan dma_span(const Instruction *in);
