#include "analysis/run/prepare.h"

#include <string.h>

#include "analysis/run/host_memory.h"
#include "sim/base/error.h"
#include "sim/data/dtype.h"

/* Below this, asking the host for its limits would cost a sweep more than the run does. */
enum { SMALL_RUN_BYTES = 16 << 20 };

/* ---- Inputs ---- */

static bool every_input_has_a_file(const Request *request) {
    for (int i = 0; i < AIV_MAX_TENSORS && request->target->inputs[i]; i++)
        if (!request->inputs[i].path)
            return false;
    return true;
}

/* A .npy file need agree with --shape and --dtype only if they can be meant for nothing else. */
static bool open_input(const Request *request, int index, TensorFile *file, AivError *error) {
    const InputRequest *input = &request->inputs[index];
    bool stated = !text_has_suffix(input->path, ".npy") || every_input_has_a_file(request);
    return tensor_file_open(file, input->path,
                            stated && input->has_dtype ? &input->type.dtype : NULL,
                            stated && input->has_shape ? &input->type.shape : NULL, error);
}

/* What the request leaves open is taken from `like`, the first input file, if there is one. */
static bool generate_input(const Request *request, int index, const AivTensorType *like,
                           JobInput *made, AivError *error) {
    const InputRequest *input = &request->inputs[index];
    if (!input->has_shape && !like && request->target->inputs[index])
        return aiv_refuse(error, "%s needs --shape, such as --shape 1024, or an --input file",
                          request->target->name);
    made->type.shape = input->has_shape || !like ? input->type.shape : like->shape;
    made->type.dtype = input->has_dtype ? input->type.dtype : like ? like->dtype : AIV_FLOAT32;
    made->contents =
        (Contents){CONTENTS_SEEDED, made->type.dtype, request->seed + index, input->range};
    return true;
}

static bool make_inputs(Prepared *prepared, const Request *request, JobInput *inputs,
                        AivError *error) {
    const AivTensorType *like = NULL;
    for (int i = 0; i < AIV_MAX_TENSORS; i++) {
        TensorFile *file = &prepared->files[i];
        if (!request->inputs[i].path)
            continue;
        if (!open_input(request, i, file, error))
            return false;
        inputs[i] = (JobInput){file->type, {CONTENTS_FILE, .file = file}};
        like = like ? like : &file->type;
    }
    /* An operator with no input still has its outputs described by the first. */
    for (int i = 0; i < AIV_MAX_TENSORS && (i == 0 || request->target->inputs[i]); i++)
        if (!request->inputs[i].path && !generate_input(request, i, like, &inputs[i], error))
            return false;
    return true;
}

/* ---- The two kinds of target ---- */

static bool prepare_operator(Prepared *prepared, Result *result, Watch *watch, AivError *error) {
    const Request *request = &result->request;
    JobInput inputs[AIV_MAX_TENSORS] = {0};
    JobRequest job = {request->target->op,
                      &result->setup.chip,
                      request->variant,
                      inputs,
                      .setting_count = request->setting_count,
                      .tiling_only = request->task == TASK_TILING,
                      .activity = &watch->host,
                      .diagnostics = &result->diagnostics};
    if (!make_inputs(prepared, request, job.inputs, error))
        return false;
    for (; job.input_count < AIV_MAX_TENSORS && request->target->inputs[job.input_count];
         job.input_count++)
        inputs[job.input_count].operand = job.input_count;
    memcpy(job.settings, request->settings, sizeof job.settings);
    if (request->tiling_path) {
        job.record = prepared->record =
            text_read_bytes(request->tiling_path, AIV_MAX_RECORD_BYTES, &job.record_bytes, error);
        if (!job.record)
            return false;
    }
    watch->stage = STAGE_TILING;
    prepared->job = job_new(&job, error);
    watch->stage = STAGE_OWN;
    if (!prepared->job)
        return false;
    prepared->launch = &prepared->job->launch;
    prepared->launch->tiling_load = request->tiling_load;
    return true;
}

static bool prepare_stream(Prepared *prepared, const Request *request, const Chip *chip,
                           AivError *error) {
    Stream *stream = request->target->stream;
    const Launch *launch = prepared->launch = stream_launch(stream, chip);
    if (request->has_seed)
        stream_reseed(stream, request->seed);
    for (int i = 0; i < AIV_MAX_TENSORS; i++) {
        const char *path = request->inputs[i].path, *name = request->target->inputs[i];
        if (!path)
            continue;
        const AivTensorType *type = &launch->tensors[launch_find_tensor(launch, name)].type;
        bool raw = !text_has_suffix(path, ".npy");
        TensorFile *file = &prepared->files[i];
        if (!tensor_file_open(file, path, raw ? &type->dtype : NULL, raw ? &type->shape : NULL,
                              error) ||
            !stream_set_input(stream, name, &file->type, &(Contents){CONTENTS_FILE, .file = file},
                              error))
            return false;
    }
    return true;
}

/* ---- What the parent is told ---- */

/* Lets the request overrule the target, and returns the choice. */
static bool settle(Switch request, bool *choice) {
    if (request != SWITCH_UNSET)
        *choice = request == SWITCH_ON;
    return *choice;
}

static void settle_launch(const Request *request, Launch *launch, Setup *setup) {
    setup->warm_l2 = settle(request->warm_l2, &launch->warm_l2);
    setup->masked_simt_stores = settle(request->masked_simt_stores, &launch->masked_simt_stores);
    setup->auto_sync = settle(request->auto_sync, &launch->auto_sync);
    setup->release_reserves = settle(request->release_reserves, &launch->release_reserves);
    setup->first_launch = settle(request->first_launch, &launch->first_launch);
    launch->every_warp = request->every_warp;
    setup->blocks = launch->blocks;
    setup->local_memory_bytes = launch->local_memory_bytes;
    setup->tensor_count = launch->tensor_count;
    for (int i = 0; i < launch->tensor_count; i++) {
        const LaunchTensor *tensor = &launch->tensors[i];
        setup->tensors[i] = (ResultTensor){"", tensor->role, tensor->type, tensor->bytes};
        memcpy(setup->tensors[i].name, tensor->name, MAX_NAME_BYTES);
    }
}

static NamedValue read_field(const AivPlan *plan, const AivField *field) {
    uint64_t bits = 0;
    AivDtype dtype = dtype_part(field->dtype);
    memcpy(&bits, plan->record + field->offset, aiv_dtype_bytes(dtype));
    return (NamedValue){field->name, dtype_is_float(dtype)
                                         ? sql_real(dtype_bits_to_double(dtype, bits))
                                         : sql_int(dtype_bits_to_int64(dtype, bits))};
}

static bool describe_job(const Job *job, Result *result, AivError *error) {
    const AivPlan *plan = &job->plan;
    Setup *setup = &result->setup;
    setup->variant = job->problem.variant;
    setup->key = plan->key;
    setup->workspace_bytes = plan->workspace_bytes;
    setup->setting_count = job->setting_count;
    memcpy(setup->settings, job->settings, sizeof setup->settings);
    for (const AivField *field = plan->fields; field && field->name; field++)
        if (!ARRAY_PUSH(&result->tiling, read_field(plan, field)))
            return error_memory(error);
    for (size_t i = 0; i < plan->record_bytes; i++)
        if (!ARRAY_PUSH(&result->record, plan->record[i]))
            return error_memory(error);
    return true;
}

/* An operator writes all of its outputs. A stream may touch little of what it declares. */
static bool check_room(const Launch *launch, AivError *error) {
    int64_t bytes = 0;
    for (int i = 0; i < launch->tensor_count; i++)
        if (launch->tensors[i].role == TENSOR_OUTPUT || launch->tensors[i].role == TENSOR_WORKSPACE)
            bytes += launch->tensors[i].bytes;
    MemoryRoom room = bytes > SMALL_RUN_BYTES ? host_memory_room() : (MemoryRoom){INT64_MAX};
    return bytes <= room.bytes ||
           aiv_refuse(error,
                      "the outputs need %s of memory, and %s leaves %s; --timing-only gives the "
                      "same cycles without holding them",
                      text_bytes(bytes).text, room.limit, text_bytes(room.bytes).text);
}

bool prepare(Prepared *prepared, Result *result, Watch *watch, AivError *error) {
    const Request *request = &result->request;
    Chip *chip = &result->setup.chip;
    if (!request_chip(request, chip, error) ||
        !(request->target->op ? prepare_operator(prepared, result, watch, error)
                              : prepare_stream(prepared, request, chip, error)))
        return false;
    settle_launch(request, prepared->launch, &result->setup);
    if (!prepared->job)
        return true;
    return describe_job(prepared->job, result, error) &&
           (request->timing_only || request->task == TASK_TILING ||
            check_room(prepared->launch, error));
}
