/* The streams of examples/faults, which are built into the program. Each faulty one says what it
 * gives in a comment, "# Expect: error KIND CODE", and has a twin NAME_fixed.aiv. */
#pragma once

#include <stdbool.h>

#include "sim/base/resource.h"

/* The next stream that gives `code`, after `previous` or else from the start; NULL at the end. */
const Resource *example_giving(const char *code, const Resource *previous);

typedef struct Reproduction {
    const Resource *stream, *fixed; /* NULL if the simulator does not model the error */
    const char *chip;               /* the --chip to run it with, or NULL for the stream's own */
    bool same_code;                 /* if not, it shows the same error under another code */
} Reproduction;

Reproduction example_for(const char *code);
