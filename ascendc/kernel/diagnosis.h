/* Puts a compiler's first error in the user's terms. */
#pragma once

#include "ascendc/kernel/kernel.h"

/* Words the error from all that the compilers said: the first mistake, at the user's own line even
 * if it came to light in one of our headers, which are in the folder `own_headers`. */
void diagnosis_give(const char *messages, const char *own_headers, const KernelSource *source,
                    AivError *error);
