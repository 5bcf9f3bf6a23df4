/* What is to be run: a built-in operator, a user's own, or a stream. A target is opened once, and
 * serves any number of requests, since each worker has its own copy of it. */
#pragma once

#include <time.h>

#include "sim/host/signature.h"
#include "sim/stream/stream.h"
#include "toolchain/options.h"

typedef ARRAY(AivOperand) Operands;

enum { EVERY_MEMBER = -1 };

/* A tensor of a target, or a whole list of them. */
typedef struct TensorPlace {
    Side side;
    int operand;
    int member; /* 0 unless the operand is a list */
} TensorPlace;

typedef struct Target {
    char name[256];        /* the operator's, or the stream's file name without its folder */
    const AivOperator *op; /* one of these two is NULL */
    Stream *stream;
    struct ProgramDevice *device; /* instead of both, for a program's launch */
    Operands operands[2];         /* by Side */
    const char *path;             /* what it was opened as, borrowed; NULL if it had no name */
    const char *folder;           /* the same for an Ascend C operator; else NULL */
    BuildOptions build;
    Chip chip; /* for a request that names none: the stream's own, or the default part */
    /* Changes with the user's code or the stream's text, and with this program's build. */
    uint64_t identity;
    char *stream_text;        /* NULL if it is too long to store */
    struct timespec built_at; /* source that changed after this is not what runs */
    char *compiler_output;    /* what the compiler said of a FILE.c, even if it failed; or NULL */
    void *library;
    struct Folder *source; /* of an Ascend C operator; or NULL */
    /* If this is another build of a target: that one, which has the same source around it. */
    const struct Target *original;
    AivOperator *widened; /* the copy of an operator that was built with fewer members */
} Target;

/* `name` is an operator, a folder, FILE.aiv, FILE.c, FILE.so, or "-" for a stream on standard
 * input. `build` may be NULL, and is refused where it cannot apply. Close the target in either
 * case. */
bool target_open(Target *target, const char *name, const BuildOptions *build, AivError *error);

/* An operator that is part of the program, whether or not it is listed. */
bool target_from_operator(Target *target, const AivOperator *op, AivError *error);

/* The same for one of which only `bytes` exist, as it was built against an older header. */
bool target_from_built_operator(Target *target, const AivOperator *op, size_t bytes,
                                AivError *error);

/* Sets target->op to such an operator, and nothing else. */
bool target_adopt_operator(Target *target, const AivOperator *op, size_t bytes, AivError *error);

static inline const AivOperand *target_operand(const Target *target, TensorPlace place) {
    return &target->operands[place.side].items[place.operand];
}

static inline ShortText target_tensor_name(const Target *target, TensorPlace place) {
    return signature_tensor_name(target_operand(target, place), place.member);
}

/* With `identity`, it covers all of the source. The first call may read a whole repository. */
uint64_t target_surroundings(const Target *target);

/* Equal only for options that compile alike. */
uint64_t target_build_hash(const BuildOptions *build);

void target_close(Target *target);
