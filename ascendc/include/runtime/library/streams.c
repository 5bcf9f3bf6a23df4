/* Launches, and the streams and events that wait for them. A launch is over when it returns, so a
 * stream holds only a fault that has not been asked for, and an event only a time. */
#include "streams.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Event {
    bool recorded;
    aclrtStream stream;
    double microseconds;
    const struct AivsimGraph *graph; /* that captured its stream then */
} Event;

static AivsimStream default_stream; /* the others follow it */
static double microseconds;         /* of all launches so far */
static _Atomic uint64_t tiling_key;

static _Thread_local const AivsimKernel *called;
static _Thread_local uint64_t called_words[AIVSIM_MOST_WORDS];

AivsimStream *aivsim_find_stream(const char *call, aclrtStream handle) {
    AivsimStream *stream = &default_stream;
    while (handle && stream && stream != handle)
        stream = stream->next;
    if (!stream)
        aivsim_fail(ACL_ERROR_RT_PARAM_INVALID, "%s: %p is not a stream", call, handle);
    return stream;
}

/* ---- Launches ---- */

static void check_none_waits(void) {
    if (called)
        aivsim_refuse("the program calls the kernel %s as a function; launch it with <<<...>>> or "
                      "ICPU_RUN_KF, one kernel at a time",
                      called->name);
}

void aivsim_note_call(const AivsimKernel *kernel, const uint64_t *words) {
    check_none_waits();
    called = kernel;
    memcpy(called_words, words, (size_t)kernel->words * sizeof *words);
}

void aivsim_outside_kernel(void) {
    aivsim_refuse("the program calls Ascend C on the host; only a __global__ function that is "
                  "launched, and what that calls, runs on the device");
}

void aivsim_set_key(uint64_t key) {
    tiling_key = key;
}

/* The settings are the blocks, for pure SIMT the threads, the dynamic UB and the stream. */
static aclrtStream read_settings(const AivsimKernel *kernel, const AivsimSetting *settings,
                                 int count, AivsimLaunch *launch) {
    AivsimSetting all[4] = {{0}};
    memcpy(all, settings, (size_t)count * sizeof *settings);
    if (all[0].y != 1 || all[0].z != 1)
        aivsim_refuse("the launch of %s has a grid of more than one dimension, which is not "
                      "modelled",
                      kernel->name);
    if (kernel->is_simt && all[1].x * all[1].y * all[1].z == 0)
        aivsim_refuse("%s is a SIMT kernel, and its launch gives it no threads: write <<<blocks, "
                      "threads, dynamic UB, stream>>>",
                      kernel->name);
    launch->blocks = all[0].x;
    if (kernel->is_simt)
        memcpy(launch->threads, &all[1], sizeof launch->threads);
    const AivsimSetting *rest = &all[kernel->is_simt || count == 4 ? 2 : 1];
    launch->dynamic_ub_bytes = rest[0].x;
    return (aclrtStream)rest[1].x; // NOLINT(performance-no-int-to-ptr)
}

static void pass_on_printing(int64_t bytes) {
    char piece[4096];
    for (size_t count; bytes > 0; bytes -= (int64_t)count) {
        count = bytes < (int64_t)sizeof piece ? (size_t)bytes : sizeof piece;
        aivsim_hear(piece, count);
        fwrite(piece, 1, count, stdout);
    }
}

static void run_launch(const AivsimDevice *device, const AivsimTask *task, AivsimStream *stream) {
    const AivsimKernel *kernel = task->kernel;
    AivsimLaunch launch = task->launch;
    launch.allocation_count = device->allocation_count;
    fflush(stdout);
    aivsim_tell(&(AivsimRequest){AIVSIM_LAUNCH}, sizeof(AivsimRequest));
    aivsim_tell(&launch, sizeof launch);
    aivsim_tell(task->words, (size_t)launch.words * sizeof *task->words);
    aivsim_tell(device->allocations, (size_t)launch.allocation_count * sizeof(AivsimAllocation));
    aivsim_tell(kernel->parameters, (size_t)launch.parameters_bytes);
    aivsim_tell(kernel->object, (size_t)launch.object_bytes);

    AivsimEnd end;
    aivsim_hear(&end, sizeof end);
    pass_on_printing(end.printed_bytes);
    microseconds += end.microseconds;
    if (!stream->fault.error)
        stream->fault = end;
}

aclError aivsim_submit(const char *call, const AivsimTask *task, aclrtStream handle) {
    {
        AIVSIM_HOLD(device);
        AivsimStream *stream = aivsim_find_stream(call, handle);
        if (!stream)
            return ACL_ERROR_RT_PARAM_INVALID;
        if (stream->graph)
            return aivsim_capture(stream->graph, task);
        if (task->kernel)
            return run_launch(device, task, stream), ACL_SUCCESS;
    }
    return task->fills ? aclrtMemset(task->to, task->room, task->byte, task->bytes)
                       : aclrtMemcpy(task->to, task->room, task->from, task->bytes, task->kind);
}

void aivsim_launch(const AivsimSetting *settings, int count) {
    const AivsimKernel *kernel = called;
    if (!kernel)
        aivsim_refuse(
            "the program launches a function that is not __global__, and that calls none");
    called = NULL;
    AivsimTask task = {.kernel = kernel,
                       .launch = {.words = kernel->words,
                                  .parameters_bytes = (int64_t)strlen(kernel->parameters),
                                  .object_bytes = kernel->object_bytes,
                                  .key = tiling_key},
                       .words = called_words};
    snprintf(task.launch.name, sizeof task.launch.name, "%s", kernel->name);
    snprintf(task.launch.build, sizeof task.launch.build, "%s", kernel->build);
    if (aivsim_submit(kernel->name, &task, read_settings(kernel, settings, count, &task.launch)))
        aivsim_refuse("the launch of %s names a stream that does not exist", kernel->name);
}

/* ---- Streams ---- */

aclError aclrtCreateStream(aclrtStream *stream) {
    if (!stream)
        return aivsim_fail(ACL_ERROR_INVALID_PARAM, "aclrtCreateStream is given a null pointer");
    AIVSIM_HOLD(device);
    AivsimStream *made = calloc(1, sizeof *made);
    if (!made)
        return ACL_ERROR_BAD_ALLOC;
    made->next = default_stream.next;
    *stream = default_stream.next = made;
    return ACL_SUCCESS;
}

aclError aclrtDestroyStream(aclrtStream stream) {
    AIVSIM_HOLD(device);
    for (AivsimStream *before = &default_stream; before->next; before = before->next)
        if (before->next == stream) {
            before->next = before->next->next;
            free(stream);
            return ACL_SUCCESS;
        }
    return aivsim_fail(ACL_ERROR_INVALID_PARAM, "aclrtDestroyStream: %p is not a stream", stream);
}

static aclError take_fault(AivsimDevice *device, AivsimStream *stream) {
    check_none_waits();
    if (stream->graph)
        return aivsim_fail(ACL_ERROR_RT_STREAM_CAPTURED, "a captured stream cannot be waited for");
    aclError error = (aclError)stream->fault.error;
    stream->fault.error = ACL_SUCCESS;
    device->fault_returned |= error != ACL_SUCCESS;
    return error ? aivsim_keep_error(error, stream->fault.message) : ACL_SUCCESS;
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
    AIVSIM_HOLD(device);
    AivsimStream *found = aivsim_find_stream("aclrtSynchronizeStream", stream);
    return found ? take_fault(device, found) : ACL_ERROR_RT_PARAM_INVALID;
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t milliseconds) {
    (void)milliseconds; /* there is nothing left to wait for */
    return aclrtSynchronizeStream(stream);
}

aclError aclrtSynchronizeDevice(void) {
    AIVSIM_HOLD(device);
    aclError error = ACL_SUCCESS;
    for (AivsimStream *stream = &default_stream; stream; stream = stream->next)
        error = take_fault(device, stream) ?: error;
    return error;
}

/* ---- Events ---- */

aclError aclrtCreateEvent(aclrtEvent *event) {
    if (!event)
        return aivsim_fail(ACL_ERROR_INVALID_PARAM, "aclrtCreateEvent is given a null pointer");
    *event = calloc(1, sizeof(Event));
    return *event ? ACL_SUCCESS : ACL_ERROR_BAD_ALLOC;
}

/* Every event can do all that the flags ask for. */
aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flags) {
    (void)flags;
    return aclrtCreateEvent(event);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flags) {
    return aclrtCreateEventWithFlag(event, flags);
}

static aclError refuse_event(const char *call) {
    return aivsim_fail(ACL_ERROR_INVALID_PARAM, "%s is given no event", call);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
    if (!event)
        return refuse_event("aclrtDestroyEvent");
    free(event);
    return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    AIVSIM_HOLD(device);
    if (!event)
        return refuse_event("aclrtRecordEvent");
    const AivsimStream *found = aivsim_find_stream("aclrtRecordEvent", stream);
    if (!found)
        return ACL_ERROR_RT_PARAM_INVALID;
    *(Event *)event = (Event){true, stream, microseconds, found->graph};
    return ACL_SUCCESS;
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    AIVSIM_HOLD(device);
    if (!event)
        return refuse_event("aclrtStreamWaitEvent");
    AivsimStream *waiting = aivsim_find_stream("aclrtStreamWaitEvent", stream);
    if (!waiting)
        return ACL_ERROR_RT_PARAM_INVALID;
    for (const AivsimStream *other = &default_stream; other; other = other->next)
        if (other->graph && other->graph == ((Event *)event)->graph)
            waiting->graph = other->graph;
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
    const Event *own = event;
    if (!own)
        return refuse_event("aclrtSynchronizeEvent");
    return own->recorded ? aclrtSynchronizeStream(own->stream) : ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float *milliseconds, aclrtEvent start, aclrtEvent end) {
    const Event *first = start, *last = end;
    if (!milliseconds || !first || !last || !first->recorded || !last->recorded)
        return aivsim_fail(ACL_ERROR_INVALID_PARAM,
                           "aclrtEventElapsedTime needs two events that have been recorded");
    *milliseconds = (float)((last->microseconds - first->microseconds) / 1000);
    return ACL_SUCCESS;
}
