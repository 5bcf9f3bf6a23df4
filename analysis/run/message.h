/* A result as bytes, from a worker to its parent. It comes in two parts, so that the parent has the
 * setup even if the kernel then crashes. Both ends are one program, forked, so structures go as
 * they are, and pointers to constants and into the target stay good. */
#pragma once

#include "analysis/run/result.h"

/* The setup, the tiling and the record. */
void message_send_setup(Result *result, FILE *to);

/* The error, the outcome and the verdict. The setup goes first even if there is only an error. */
void message_send_outcome(Result *result, FILE *to);

/* Fills in what has arrived. False if memory runs out. */
bool message_receive(Result *result, const char *bytes, size_t count);
