#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/run_output.h"
#include "cli/terminal.h"
#include "sim/base/error.h"
#include "sim/base/output_file.h"

/* A stream that stops short still replays its faults, so it is printed, but with a warning. */
static bool check_recording(Invocation *call, const Result *result, AivError *error) {
    const Fault *first = result->outcome.faults.items;
    call->kernel_failed = result->status != RUN_OK;
    if (!call->kernel_failed)
        return true;
    if (result->worker_died) {
        aiv_refuse(error, "no stream was recorded: %s", first->message);
        error->status = AIV_KERNEL_FAILED;
        return false;
    }
    print_warning("the kernel has an error, which `aivsim run` explains: %.*s",
                  (int)strcspn(first->message, "\n"), first->message);
    return true;
}

static bool record(Invocation *call, Request *request, FILE *to, AivError *error) {
    Result result;
    request->stream_file = to;
    bool ok = run_request(request, &terminal_monitor, &result, error) &&
              check_recording(call, &result, error);
    if (ok && call->json) {
        json_setup(call->json, &result);
        json_faults(call->json, &result);
    }
    keep_diagnostics(call, result.diagnostics);
    result_free(&result);
    return ok;
}

static bool record_to_file(Invocation *call, Request *request, const char *path, AivError *error) {
    OutputFile file;
    bool ok = output_file_open(&file, path, error) && record(call, request, file.stream, error) &&
              output_file_commit(&file, error);
    output_file_discard(&file);
    return ok;
}

static bool record_to_json(Invocation *call, Request *request, AivError *error) {
    FILE *file = tmpfile();
    if (!file)
        return error_file(error, "make", "a temporary file");
    char *text = NULL;
    size_t room = 0;
    bool ok = record(call, request, file, error);
    if (ok && (fseek(file, 0, SEEK_SET) != 0 || getdelim(&text, &room, '\0', file) < 0))
        ok = error_file(error, "read back", "the stream");
    if (ok)
        json_text(call->json, "stream", text);
    free(text);
    fclose(file);
    return ok;
}

static bool stream_target(Invocation *call, const Target *target, AivError *error) {
    Request request = request_for(target);
    const char *path = option_text(call, "output", "-");
    request.task = TASK_STREAM;
    if (!options_to_request(call, &request, error) ||
        !option_integer(call, "block", 0, MAX_BLOCKS - 1, &request.stream_block, error))
        return false;
    interrupt_defer();
    if (!call->json)
        return record_to_file(call, &request, path, error);
    json_begin_object(call->json, NULL);
    bool ok = is_standard_output(path) ? record_to_json(call, &request, error)
                                       : record_to_file(call, &request, path, error);
    json_end(call->json);
    return ok;
}

static bool run(Invocation *call, AivError *error) {
    return with_target(call, stream_target, error);
}

static const Option own_options[] = {
    {"block", "N", "Keep only this block"},
    {"output", "FILE.aiv", "Write the stream here, and not to standard output"},
    {0},
};

const Command stream_command = {
    .name = "stream",
    .operands = "TARGET",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Print a kernel's instruction stream, which `run` can replay",
    .description = "The stream has the launch settings and every instruction of one execution, "
                   "with the synchronisation that queues and the compiler add. It replays to the "
                   "same cycles, faults and output. Nothing is stored in the database.",
    .options = {own_options, problem_options, tiling_options, build_options, chip_options,
                simulation_options, timing_only_options},
    .examples = {{"stream diag_flat --shape 100 --block 0", "See what one block executes"},
                 {"stream abs --shape 8192 --output abs.aiv",
                  "Save a stream, to edit it and run it"}},
    .run = run,
};
