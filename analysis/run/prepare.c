#include "analysis/run/prepare.h"

#include <string.h>

#include "analysis/check/check.h"
#include "analysis/run/describe.h"
#include "analysis/run/host_memory.h"
#include "analysis/run/inputs.h"
#include "ascendc/program/device.h"
#include "sim/base/error.h"
#include "sim/data/shape.h"

/* Below this, asking the host for its limits would cost a sweep more than the run does. */
enum { SMALL_RUN_BYTES = 16 << 20 };

static bool place(Prepared *prepared, TensorPlace where, int tensor, AivError *error) {
    return ARRAY_PUSH(&prepared->sides[where.side], (Placed){where, tensor}) || error_memory(error);
}

/* ---- An operator ---- */

static bool state_outputs(const Request *request, JobRequest *job, AivError *error) {
    ARRAY(StatedOutput) outputs = {0};
    for (int i = 0; i < (int)request->target->operands[SIDE_OUTPUT].count; i++) {
        int count = (int)aiv_max(request_members_named(request, SIDE_OUTPUT, i), 1);
        for (TensorPlace at = {SIDE_OUTPUT, i}; at.member < count; at.member++) {
            TensorRequest said = request_tensor_said(request, at);
            if ((count > 1 || said.has_shape || said.has_dtype || said.absent ||
                 *said.format.text) &&
                !ARRAY_PUSH(&outputs, (StatedOutput){i, at.member, said.has_shape, said.has_dtype,
                                                     said.absent, said.type, said.format}))
                return error_memory(error);
        }
    }
    job->outputs = outputs.items;
    job->output_count = (int)outputs.count;
    return true;
}

static bool check_stated(const Request *request, const Placed *output, const LaunchTensor *tensor,
                         AivError *error) {
    TensorRequest said = request_tensor_said(request, output->place);
    AivTensorType stated = {said.has_dtype ? said.type.dtype : tensor->type.dtype,
                            said.has_shape ? said.type.shape : tensor->type.shape};
    return said.advisory ||
           (stated.dtype == tensor->type.dtype &&
            shape_equal(&stated.shape, &tensor->type.shape)) ||
           aiv_refuse(error, "%s makes its output %s %s %s, and not %s %s", request->target->name,
                      tensor->name, aiv_dtype_name(tensor->type.dtype),
                      shape_text(&tensor->type.shape).text, aiv_dtype_name(stated.dtype),
                      shape_text(&stated.shape).text);
}

static bool place_operands(Prepared *prepared, const Request *request, AivError *error) {
    const Job *job = prepared->job;
    bool ok = true;
    for (size_t i = 0; ok && i < job->inputs.count; i++) {
        const JobInput *input = &job->inputs.items[i];
        ok = place(prepared, (TensorPlace){SIDE_INPUT, input->operand, input->member}, (int)i,
                   error);
    }
    for (size_t i = 0; ok && i < job->outputs.count; i++) {
        const JobOutput *output = &job->outputs.items[i];
        ok = place(prepared,
                   (TensorPlace){SIDE_OUTPUT, output->stated.operand, output->stated.member},
                   output->tensor, error) &&
             check_stated(request, &prepared->sides[SIDE_OUTPUT].items[i],
                          &job->launch.tensors[output->tensor], error);
    }
    return ok;
}

static bool prepare_operator(Prepared *prepared, Result *result, Watch *watch, AivError *error) {
    const Request *request = &result->request;
    Inputs inputs;
    if (!inputs_make(request, chip_own_arch(&result->setup.chip), &inputs, error) ||
        !check_remake_inputs(request, &result->setup.chip, inputs.items, inputs.count,
                             &prepared->remake_failure, error))
        return false;
    JobRequest job = {.op = request->target->op,
                      .chip = &result->setup.chip,
                      .variant = request->variant,
                      .inputs = inputs.items,
                      .input_count = inputs.count,
                      .attributes = request->attributes,
                      .attribute_count = request->attribute_count,
                      .setting_count = request->setting_count,
                      .tiling_only = request->task == TASK_TILING,
                      .activity = &watch->host,
                      .diagnostics = &result->diagnostics};
    memcpy(job.settings, request->settings, sizeof job.settings);
    if (!state_outputs(request, &job, error) ||
        (request->tiling_path &&
         !(job.record = text_read_bytes(request->tiling_path, AIV_MAX_RECORD_BYTES,
                                        &job.record_bytes, error))))
        return false;
    watch->host.timeout_seconds = request->timeout_seconds;
    watch->stage = STAGE_TILING;
    prepared->job = job_new(&job, error);
    watch->stage = STAGE_OWN;
    if (!prepared->job)
        return false;
    if (prepared->remake_failure.status != AIV_OK)
        aiv_note(&prepared->job->problem, "The inputs are random, and may not be valid, since %s",
                 prepared->remake_failure.message);
    prepared->launch = &prepared->job->launch;
    return place_operands(prepared, request, error);
}

/* ---- A stream ---- */

static bool prepare_stream(Prepared *prepared, const Request *request, const Chip *chip,
                           AivError *error) {
    Stream *stream = request->target->stream;
    const Launch *launch = prepared->launch = stream_launch(stream, chip);
    if (request->has_seed)
        stream_reseed(stream, request->seed);
    for (int i = 0; i < launch->tensor_count; i++) {
        TensorRole role = launch->tensors[i].role;
        Side side = role == TENSOR_INPUT ? SIDE_INPUT : SIDE_OUTPUT;
        if ((role == TENSOR_INPUT || role == TENSOR_OUTPUT) &&
            !place(prepared, (TensorPlace){side, (int)prepared->sides[side].count}, i, error))
            return false;
    }
    return inputs_give_to_stream(request, launch, error);
}

/* ---- A program's launch ---- */

static bool prepare_program(Prepared *prepared, ProgramDevice *device, AivError *error) {
    prepared->launch = program_device_make_launch(device, error);
    return prepared->launch != NULL;
}

/* ---- Any ---- */

int prepared_tensor(const Prepared *prepared, TensorPlace place) {
    for (size_t i = 0; i < prepared->sides[place.side].count; i++) {
        const Placed *at = &prepared->sides[place.side].items[i];
        if (at->place.operand == place.operand && at->place.member == place.member)
            return at->tensor;
    }
    return -1;
}

static bool check_named_outputs(const Prepared *prepared, const Request *request, AivError *error) {
    for (const TensorRequest *at = request->tensors; at < request->tensors + request->tensor_count;
         at++)
        if ((tensor_is_written(at) || at->expected_path) &&
            prepared_tensor(prepared, at->place) < 0)
            return aiv_refuse(error, "%s gives no output %s for this problem",
                              request->target->name,
                              target_tensor_name(request->target, at->place).text);
    return true;
}

/* Lets the request overrule the target. */
static void settle(Switch request, bool *choice) {
    if (request != SWITCH_UNSET)
        *choice = request == SWITCH_ON;
}

static void settle_launch(const Request *request, Launch *launch) {
    settle(request->warm_l2, &launch->warm_l2);
    settle(request->masked_simt_stores, &launch->masked_simt_stores);
    settle(request->auto_sync, &launch->auto_sync);
    settle(request->release_reserves, &launch->release_reserves);
    settle(request->first_launch, &launch->first_launch);
    launch->every_warp = request->every_warp;
    launch->tiling_load = request->tiling_load;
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

bool prepare_run(Prepared *prepared, Result *result, Watch *watch, AivError *error) {
    const Request *request = &result->request;
    Chip *chip = &result->setup.chip;
    if (request->refusal) {
        *error = *request->refusal;
        return false;
    }
    const Target *target = request->target;
    if (!request_chip(request, chip, error) ||
        !(target->op       ? prepare_operator(prepared, result, watch, error)
          : target->stream ? prepare_stream(prepared, request, chip, error)
                           : prepare_program(prepared, target->device, error)))
        return false;
    settle_launch(request, prepared->launch);
    return check_named_outputs(prepared, request, error) &&
           describe_run(result, prepared->launch, prepared->job, error) &&
           (!prepared->job || request->timing_only || request->task == TASK_TILING ||
            request->task == TASK_BUILD || check_room(prepared->launch, error));
}
