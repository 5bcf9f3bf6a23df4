#include "sim/host/job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/host/settings.h"

static int count_names(const char *const names[AIV_MAX_TENSORS]) {
    int count = 0;
    while (count < AIV_MAX_TENSORS && names[count])
        count++;
    return count;
}

static AivTensorType vector_of(AivDtype dtype, int64_t count) {
    return (AivTensorType){dtype, {1, {count}}};
}

void aiv_set_record(AivPlan *plan, const void *record, size_t bytes, const AivField *fields) {
    plan->fields = fields;
    plan->record_bytes = bytes;
    if (bytes <= sizeof plan->record)
        memmove(plan->record, record, bytes);
}

void *aiv_add_constant(const AivProblem *problem, const char *name, AivDtype dtype, int64_t count,
                       AivError *error) {
    Job *job = problem->job;
    AivTensorType type = vector_of(dtype, count);
    LaunchTensor *tensor = launch_add_tensor(&job->launch, name, TENSOR_CONSTANT, &type, error);
    if (!tensor)
        return NULL;
    void *bytes = calloc((size_t)tensor->bytes + 1, 1);
    if (!bytes || !ARRAY_PUSH(&job->constants, bytes)) {
        free(bytes);
        error_memory(error);
        return NULL;
    }
    tensor->contents = (Contents){CONTENTS_BYTES, .bytes = bytes};
    return bytes;
}

/* The outputs get their places now, and their types once the tiling has run. */
static bool add_operands(Job *job, const JobRequest *request, AivError *error) {
    for (int i = 0; i < job->input_count; i++) {
        const JobInput *input = &request->inputs[i];
        LaunchTensor *tensor =
            launch_add_tensor(&job->launch, job->op->inputs[i], TENSOR_INPUT, &input->type, error);
        if (!tensor)
            return false;
        tensor->contents = input->contents;
        job->problem.inputs[i] = input->type;
    }
    job->problem.inputs[0] =
        request->inputs[0].type; /* --shape reaches an operator with no input too */
    for (int i = 0; i < job->output_count; i++) {
        job->plan.outputs[i] = request->inputs[0].type;
        if (!launch_add_tensor(&job->launch, job->op->outputs[i], TENSOR_OUTPUT,
                               &(AivTensorType){0}, error))
            return false;
    }
    return true;
}

static bool call_host(Job *job, bool (*function)(const AivProblem *, AivPlan *, AivError *),
                      AivError *error) {
    aiv_refuse(error, "the tiling of %s failed, and gave no reason", job->op->name);
    return function(&job->problem, &job->plan, error);
}

static bool check_record(const Job *job, AivError *error) {
    const AivPlan *plan = &job->plan;
    if (plan->record_bytes > sizeof plan->record)
        return aiv_refuse(error, "the tiling record of %s has %zu bytes; the limit is %zu",
                          job->op->name, plan->record_bytes, sizeof plan->record);
    for (const AivField *field = plan->fields; field && field->name; field++)
        if (field->dtype >= AIV_DTYPE_COUNT ||
            field->offset + (size_t)aiv_dtype_bytes(field->dtype) > plan->record_bytes)
            return aiv_refuse(error, "field %s lies outside the tiling record of %s", field->name,
                              job->op->name);
    return true;
}

static bool adopt_record(Job *job, const JobRequest *request, AivError *error) {
    AivPlan *plan = &job->plan;
    /* The framework may pad a record to whole words. */
    size_t padded = (size_t)aiv_align_up((int64_t)plan->record_bytes, sizeof(int64_t));
    if (request->record_bytes != plan->record_bytes && request->record_bytes != padded)
        return aiv_refuse(error, "the tiling record has %zu bytes, but that of %s on %s has %zu",
                          request->record_bytes, job->op->name, request->chip->name,
                          plan->record_bytes);
    memcpy(plan->record, request->record, plan->record_bytes);
    return !job->op->adopt_record || call_host(job, job->op->adopt_record, error);
}

static bool make_launch(Job *job, AivError *error) {
    AivPlan *plan = &job->plan;
    Launch *launch = &job->launch;
    if (plan->blocks < 0 || plan->blocks > MAX_BLOCKS)
        return aiv_refuse(error, "the tiling launches %" PRId64 " blocks; it must be from 0 to %d",
                          plan->blocks, MAX_BLOCKS);
    if (!plan->kernel)
        return aiv_refuse(error, "%s has no kernel", job->op->name);
    for (int i = 0; i < job->output_count; i++)
        if (!launch_retype_tensor(&launch->tensors[job->input_count + i], &plan->outputs[i], error))
            return false;
    AivTensorType workspace = vector_of(AIV_UINT8, plan->workspace_bytes);
    if (!launch_add_tensor(launch, "workspace", TENSOR_WORKSPACE, &workspace, error))
        return false;
    if (plan->record_bytes > 0) {
        int64_t bytes = aiv_align_up((int64_t)plan->record_bytes, UB_BLOCK_BYTES);
        void *record = aiv_add_constant(&job->problem, "tiling", AIV_UINT8, bytes, error);
        if (!record)
            return false;
        memcpy(record, plan->record, plan->record_bytes);
    }
    launch->blocks = plan->blocks;
    launch->key = plan->key;
    launch->kernel = plan->kernel;
    launch->local_memory_bytes = plan->local_memory_bytes;
    launch->release_reserves = plan->release_reserves;
    launch->masked_simt_stores = plan->masked_simt_stores;
    launch->auto_sync = !plan->no_auto_sync;
    return true;
}

Job *job_new(const JobRequest *request, AivError *error) {
    Job *job = calloc(1, sizeof *job);
    if (!job) {
        error_memory(error);
        return NULL;
    }
    const AivOperator *op = job->op = request->op;
    const Chip *chip = job->launch.chip = request->chip;
    job->problem = (AivProblem){chip->arch, chip->cores, chip->reported_ub_size, .job = job};
    job->launch.problem = &job->problem;
    job->plan.kernel = op->kernel;
    job->input_count = count_names(op->inputs);
    job->output_count = count_names(op->outputs);

    bool made = settings_take(job, request, error) && add_operands(job, request, error) &&
                call_host(job, op->tiling, error) && check_record(job, error) &&
                (!request->record || adopt_record(job, request, error)) && make_launch(job, error);
    job->tiling_done = true;
    if (made)
        return job;
    job_free(job);
    return NULL;
}

void job_free(Job *job) {
    if (!job)
        return;
    for (size_t i = 0; i < job->constants.count; i++)
        free(job->constants.items[i]);
    free(job->constants.items);
    launch_free(&job->launch);
    free(job);
}
