/* Streams, and the graphs that capture what is put on them. */
#pragma once

#include "runtime.h"

/* What a stream is asked to do: a launch, if it has a kernel; or else a copy or a fill. */
typedef struct AivsimTask {
    struct AivsimTask *next;
    const AivsimKernel *kernel;
    AivsimLaunch launch;
    const uint64_t *words;
    void *to;
    const void *from;
    size_t room, bytes;
    aclrtMemcpyKind kind;
    bool fills;
    int32_t byte;
} AivsimTask;

typedef struct AivsimStream {
    struct AivsimStream *next;
    AivsimEnd fault;           /* the first, until it is returned */
    struct AivsimGraph *graph; /* that captures it; or NULL */
} AivsimStream;

/* NULL, having failed, if there is none such. The default stream comes first. */
AivsimStream *aivsim_find_stream(const char *call, aclrtStream handle);

/* Runs the task, unless its stream is captured. It is called without the lock. */
aclError aivsim_submit(const char *call, const AivsimTask *task, aclrtStream handle);

/* Copies the task. */
aclError aivsim_capture(struct AivsimGraph *graph, const AivsimTask *task);
