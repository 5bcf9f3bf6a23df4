/* Writes a launch and its instructions in the notation that the parser reads. The callers check
 * their files for failure. */
#pragma once

#include "sim/stream/script.h"

/* A block names this many of its latest buffers. Half of a stream's names are kept for those whose
 * own name will not do. */
enum { NAMED_BUFFERS = MAX_BUFFER_NAMES / 2 };

typedef struct Name {
    char text[MAX_NAME_BYTES];
} Name;

typedef struct NamedBuffer {
    Name name;
    int64_t start;
} NamedBuffer;

/* The buffers that a block has declared; number n is at n % NAMED_BUFFERS. */
typedef struct BlockBuffers {
    NamedBuffer latest[NAMED_BUFFERS];
    int64_t count;
} BlockBuffers;

typedef struct NamedFunction {
    const struct VfSignature *signature;
    int namesakes; /* among the functions before it */
} NamedFunction;

/* What a stream calls things. */
typedef struct Names {
    const Launch *launch;
    Name buffers[NAMED_BUFFERS];
    int buffer_count;
    NamedFunction functions[MAX_FUNCTIONS];
    int function_count;
} Names;

/* Starts afresh, with the launch's tensors. */
void names_start(Names *names, const Launch *launch);

Name names_tensor(const Names *names, int tensor);

/* In quotes, with escapes. */
void print_quoted(FILE *out, const char *text);

/* One instruction, with no line break. Refuses one that a stream cannot hold. */
bool print_instruction(FILE *out, const Instruction *in, Names *names, BlockBuffers *buffers,
                       AivError *error);

/* The chip, the settings, the tensors, and the functions that have been called. */
bool print_launch(FILE *out, const Launch *launch, const Names *names, AivError *error);
