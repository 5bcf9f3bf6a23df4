/* transpose_blocks, which is TransDataTo5HD: its checks, values and time.
 *
 * A repeat takes 16 blocks as the rows of a matrix, and writes its columns end to end to 16 others.
 * Of one-byte types it reads and writes only half of each block. The blocks may lie anywhere, so
 * the instruction has no row in the table of vector instructions.
 *
 * No time of it is published. A repeat is taken to be two of a move's, or as many cycles as its
 * busiest bank group has blocks. On 950 those are two gathers in a register loop. */
#pragma once

#include "sim/vector/vector.h"

/* Checks and executes exec->instruction. */
VectorTime block_transpose_execute(Exec *exec);

/* Gives the span of the results and that of the sources, and returns how many there are. */
int block_transpose_footprint(const Instruction *in, UbSpan spans[2]);
