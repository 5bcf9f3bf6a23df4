/* What is to be run: a built-in operator, a user's own, or a stream. A target is opened once, and
 * serves any number of requests, since each worker has its own copy of it. */
#pragma once

#include "sim/stream/stream.h"

typedef struct Target {
    char name[256];        /* the operator's, or the stream's file name without its folder */
    const AivOperator *op; /* one of these two is NULL */
    Stream *stream;
    const char *inputs[AIV_MAX_TENSORS], *outputs[AIV_MAX_TENSORS]; /* names; NULL past the last */
    Chip chip; /* for a request that names none: the stream's own, or the default part */
    /* Changes with the user's code or the stream's text, and with this program's build. */
    uint64_t identity;
    char *compiler_output; /* what the compiler said of a FILE.c, even if it failed; or NULL */
    void *library;
    AivOperator *widened; /* the copy of an operator that was built with fewer members */
} Target;

/* `name` is an operator, FILE.aiv, FILE.c, FILE.so, or "-" for a stream on standard input. Close
 * the target in either case. */
bool target_open(Target *target, const char *name, AivError *error);

/* An operator that is part of the program, whether or not it is listed. */
bool target_from_operator(Target *target, const AivOperator *op, AivError *error);

/* The same for one of which only `bytes` exist, as it was built against an older header. */
bool target_from_built_operator(Target *target, const AivOperator *op, size_t bytes,
                                AivError *error);

/* Sets target->op to such an operator, and nothing else. */
bool target_adopt_operator(Target *target, const AivOperator *op, size_t bytes, AivError *error);

void target_close(Target *target);
