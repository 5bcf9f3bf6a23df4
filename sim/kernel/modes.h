/* The mode registers. The scalar unit sets them, and an instruction takes their values with it when
 * it is issued. So they live with the kernel API, and each instruction, like each line of a stream,
 * says all that it does. A block starts with them all zero. */
#pragma once

#include <aivsim/kernel.h>

typedef struct Modes {
    AivAtomic atomic;
    AivDtype atomic_dtype;
    bool has_pad_bits;
    uint64_t pad_bits;
} Modes;
