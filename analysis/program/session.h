/* Runs an Ascend C program: it is a process of its own, and this one is its device. Each launch is
 * a request like any other, in a worker. */
#pragma once

#include "analysis/run/pool.h"

typedef struct Session {
    const Request *request; /* for each launch, but for its target */
    const Monitor *monitor; /* or NULL */
    void *context;
    /* Called for each launch, in their order. One that leaves garbage in GM, and those after it,
     * wait until it is known whether the host reads that. Returning false ends the program. */
    bool (*finish)(void *context, const Result *result, AivError *error);
} Session;

typedef struct ProgramEnd {
    int status;        /* what main returned; or 128 and the signal, as a shell has it */
    char failure[256]; /* "crashed with SIGSEGV (...)"; empty if it ended of itself */
} ProgramEnd;

/* Starts the program, with its standard output on standard error. `arguments` ends with NULL. */
bool session_run(const Session *session, const char *program, char *const *arguments,
                 ProgramEnd *end, AivError *error);

/* Whether this process was started by a program, to be its device. */
bool session_is_attached(void);

/* Serves that program until it ends. */
bool session_attach(const Session *session, AivError *error);
