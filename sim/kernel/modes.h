/* The mode registers. The scalar unit sets them, and an instruction takes their values with it when
 * it is issued. So they live with the kernel API, and each instruction, like each line of a stream,
 * says all that it does. A block starts with them all zero. */
#pragma once

#include <aivsim/kernel.h>

typedef struct Modes {
    AivAtomic atomic;
    AivDtype atomic_dtype;
    uint8_t atomic_when_on; /* CTRL's field for the operation, which outlasts the mode */
    bool has_pad_bits;
    uint64_t pad_bits;
    bool has_loops[2];      /* by the AivSpace that a copy goes to */
    AivLoop loops[2][2];    /* then the inner and the outer */
    uint64_t masked_off[2]; /* the mask register, inverted */
    bool counts;            /* counter mode */
    bool has_scale;
    uint64_t scale; /* a float16, or the word of `quantise` */
} Modes;
