#include "analysis/run/execute.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/check/check.h"
#include "analysis/run/host_memory.h"
#include "analysis/run/message.h"
#include "analysis/run/prepare.h"
#include "ascendc/program/device.h"
#include "sim/base/error.h"
#include "sim/data/tensor_file.h"

enum { PIECE_BYTES = 1 << 20 };

/* Equal names count even before there is such a file. */
static bool same_file(const char *a, const char *b) {
    struct stat x, y;
    return strcmp(a, b) == 0 ||
           (stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino);
}

bool assignment_open(Assignment *work, AivError *error) {
    const Request *request = &work->result.request;
    const char *database = request->database ? request->database : DEFAULT_DATABASE;
    work->output_count = request->tensor_count;
    work->outputs = calloc((size_t)request->tensor_count + 1, sizeof *work->outputs);
    if (!work->outputs)
        return error_memory(error);
    for (int i = 0; i < request->tensor_count; i++) {
        const char *path =
            tensor_is_written(&request->tensors[i]) ? request->tensors[i].path : NULL;
        if (path && request->timing_only)
            return aiv_refuse(error, "--output needs values, which --timing-only does not compute");
        if (path && same_file(path, database))
            return aiv_refuse(error, "--output %s would replace the database", path);
        if (path && !output_file_open(&work->outputs[i], path, error))
            return false;
    }
    if (request->task != TASK_RUN || request->trace == TRACE_NONE)
        return true;
    work->result.spool = spool_new(database, request->trace, request->max_trace_rows, error);
    return work->result.spool != NULL;
}

void assignment_commit(Assignment *work) {
    Result *result = &work->result;
    for (int i = 0; i < work->output_count; i++)
        if (work->outputs[i].stream && result->outputs_written && result->error.status == AIV_OK)
            output_file_commit(&work->outputs[i], &result->error);
}

void assignment_free(Assignment *work) {
    for (int i = 0; work->outputs && i < work->output_count; i++)
        output_file_discard(&work->outputs[i]);
    free(work->outputs);
    work->outputs = NULL;
    result_free(&work->result);
}

static bool run_kernel(const Launch *launch, Watch *watch, Result *result, AivError *error) {
    const Request *request = &result->request;
    Waivers waivers;
    if (!request_waivers(request, &waivers, error))
        return false;
    SimOptions options = {.timing_only = request->timing_only,
                          .keep_going = request->keep_going,
                          .max_instructions = request->max_instructions,
                          .sink = result->spool ? spool_sink(result->spool) : (Sink){0},
                          .progress = &watch->progress,
                          .waivers = &waivers};
    watch->blocks = launch->blocks;
    watch->stage = STAGE_KERNEL;
    bool ok = request->task == TASK_STREAM
                  ? stream_record(launch, &options, request->stream_block, request->stream_file,
                                  &result->outcome, error)
                  : launch_simulate(launch, &options, &result->outcome, error);
    watch->stage = STAGE_OWN;
    waivers_free(&waivers);
    if (ok && request->target->device)
        program_device_keep(request->target->device, &result->outcome);
    else if (result->outcome.printed.count > 0)
        fwrite(result->outcome.printed.items, 1, result->outcome.printed.count, stderr);
    if (ok && request->task == TASK_STREAM)
        return (fflush(request->stream_file) == 0 && !ferror(request->stream_file)) ||
               error_file(error, "write", "the stream");
    return ok && (!result->spool || spool_finish(result->spool, &result->outcome, error));
}

static void set_status(Result *result) {
    result->status = outcome_fault_count(&result->outcome, SEVERITY_ERROR) > 0 ? RUN_FAULT
                     : result->verdict == AIV_WRONG                            ? RUN_MISMATCH
                                                                               : RUN_OK;
}

static bool write_output(const Launch *launch, const Outcome *outcome, int index, OutputFile *file,
                         AivError *error) {
    const LaunchTensor *tensor = &launch->tensors[index];
    void *piece = malloc(PIECE_BYTES);
    bool ok = piece ? tensor_file_begin(file, &tensor->type, error) : error_memory(error);
    for (int64_t offset = 0; ok && offset < tensor->bytes; offset += PIECE_BYTES) {
        int64_t bytes = aiv_min(PIECE_BYTES, tensor->bytes - offset);
        outcome_read(outcome, index, offset, bytes, piece);
        ok = output_file_write(file, piece, bytes, error);
    }
    free(piece);
    return ok && (fflush(file->stream) == 0 || error_file(error, "write", file->name));
}

static void write_outputs(const Prepared *prepared, Assignment *work) {
    Result *result = &work->result;
    bool ok = result->outcome.totals.finished && result->error.status == AIV_OK;
    for (int i = 0; ok && i < work->output_count; i++)
        if (work->outputs[i].stream)
            ok = write_output(prepared->launch, &result->outcome,
                              prepared_tensor(prepared, result->request.tensors[i].place),
                              &work->outputs[i], &result->error);
    result->outputs_written = ok;
}

/* The operator's come first. */
static bool take_notes(Job *job, Outcome *outcome, AivError *error) {
    size_t count = job ? job->notes.count : 0;
    if (count == 0)
        return true;
    if (!ARRAY_RESERVE(&outcome->notes, outcome->notes.count + count))
        return error_memory(error);
    char **notes = outcome->notes.items;
    memmove(notes + count, notes, outcome->notes.count * sizeof *notes);
    memcpy(notes, job->notes.items, count * sizeof *notes);
    outcome->notes.count += count;
    job->notes.count = 0;
    return true;
}

static void explain_lack_of_memory(const Request *request, AivError *error) {
    AivError lack;
    error_memory(&lack);
    if (strcmp(error->message, lack.message) == 0)
        error_host(error, "%s: the run does not fit within %s; it needs less with fewer cores%s",
                   lack.message, host_memory_room().limit,
                   request->timing_only ? "" : " or --timing-only");
}

void execute_request(void *context, Watch *watch, FILE *to_parent) {
    Assignment *work = context;
    Result *result = &work->result;
    AivError error = {0};
    Prepared prepared = {0};
    bool ok = prepare_run(&prepared, result, watch, &error);
    message_send_setup(result, to_parent);
    if (ok && result->request.task != TASK_TILING && result->request.task != TASK_BUILD) {
        Check check;
        ok = check_begin(&check, &prepared, result, &error) &&
             run_kernel(prepared.launch, watch, result, &error) &&
             check_finish(&check, watch, &error);
        if (ok) {
            set_status(result);
            write_outputs(&prepared, work);
        }
    }
    if (!ok || !take_notes(prepared.job, &result->outcome, &error)) {
        result->error = error;
        result->host_crashed = watch->host.crashed;
        explain_lack_of_memory(&result->request, &result->error);
    }
    if (prepared.job) {
        result->marks.items = prepared.job->compiled.marks;
        result->marks.count = prepared.job->compiled.mark_count;
    }
    message_send_outcome(result, to_parent);
}
