/* Graphs: the launches and copies that are put on a stream while it is captured, to be run later in
 * the order in which they came. A stream that waits for an event of a captured one is captured too.
 */
#include "streams.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct AivsimGraph {
    AivsimTask *tasks, **end;
} AivsimGraph;

aclError aivsim_capture(AivsimGraph *graph, const AivsimTask *task) {
    size_t bytes = task->kernel ? (size_t)task->kernel->words * sizeof *task->words : 0;
    AivsimTask *copy = malloc(sizeof *copy + bytes);
    if (!copy)
        return ACL_ERROR_BAD_ALLOC;
    *copy = *task;
    copy->next = NULL;
    if (bytes)
        copy->words = memcpy(copy + 1, task->words, bytes);
    *graph->end = copy;
    graph->end = &copy->next;
    return ACL_SUCCESS;
}

aclError aclmdlRICaptureBegin(aclrtStream handle, aclmdlRICaptureMode mode) {
    (void)mode; /* it says which other calls a device forbids meanwhile, and here none are */
    AIVSIM_HOLD(device);
    AivsimStream *stream = aivsim_find_stream(__func__, handle);
    if (!stream)
        return ACL_ERROR_RT_PARAM_INVALID;
    if (stream->graph)
        return aivsim_fail(ACL_ERROR_RT_STREAM_CAPTURED, "%s: it is captured already", __func__);
    if (!(stream->graph = calloc(1, sizeof(AivsimGraph))))
        return ACL_ERROR_BAD_ALLOC;
    stream->graph->end = &stream->graph->tasks;
    return ACL_SUCCESS;
}

aclError aclmdlRICaptureEnd(aclrtStream handle, aclmdlRI *graph) {
    AIVSIM_HOLD(device);
    AivsimStream *stream = aivsim_find_stream(__func__, handle);
    if (!stream || !graph)
        return ACL_ERROR_RT_PARAM_INVALID;
    if (!stream->graph)
        return aivsim_fail(ACL_ERROR_RT_STREAM_NOT_CAPTURED, "%s: it is not captured", __func__);
    *graph = stream->graph;
    for (stream = aivsim_find_stream(__func__, NULL); stream; stream = stream->next)
        if (stream->graph == *graph)
            stream->graph = NULL;
    return ACL_SUCCESS;
}

static aclError refuse_graph(const char *call) {
    return aivsim_fail(ACL_ERROR_INVALID_PARAM, "%s is given no graph", call);
}

aclError aclmdlRIExecuteAsync(aclmdlRI graph, aclrtStream stream) {
    if (!graph)
        return refuse_graph(__func__);
    aclError error = ACL_SUCCESS;
    for (const AivsimTask *task = ((AivsimGraph *)graph)->tasks; task && !error; task = task->next)
        error = aivsim_submit(__func__, task, stream);
    return error;
}

/* Each task is an event of Chrome's trace format, one microsecond long. */
aclError aclmdlRIDebugJsonPrint(aclmdlRI graph, const char *path, uint32_t flags) {
    (void)flags;
    if (!graph)
        return refuse_graph(__func__);
    FILE *out = path ? fopen(path, "we") : NULL;
    if (!out)
        return aivsim_fail(ACL_ERROR_INVALID_PARAM, "%s cannot write its file", __func__);
    fputc('[', out);
    int count = 0;
    for (const AivsimTask *task = ((AivsimGraph *)graph)->tasks; task; task = task->next, count++) {
        const char *name = task->kernel ? task->kernel->name : task->fills ? "fill" : "copy";
        fprintf(out, "%s{\"name\": \"%.*s\", \"ph\": \"X\", \"pid\": 0, \"ts\": %d, \"dur\": 1}",
                count ? ",\n " : "", (int)strcspn(name, "\"\\"), name, count);
    }
    fputs("]\n", out);
    return fclose(out) == 0
               ? ACL_SUCCESS
               : aivsim_fail(ACL_ERROR_INVALID_PARAM, "%s cannot write its file", __func__);
}

aclError aclmdlRIDestroy(aclmdlRI graph) {
    if (!graph)
        return refuse_graph(__func__);
    for (AivsimTask *task = ((AivsimGraph *)graph)->tasks, *next; task; task = next) {
        next = task->next;
        free(task);
    }
    free(graph);
    return ACL_SUCCESS;
}
