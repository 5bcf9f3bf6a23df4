#include "sim/host/job.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/host/attribute.h"
#include "sim/host/operands.h"
#include "sim/host/record.h"
#include "sim/host/settings.h"

/* ---- What the operator tells the job ---- */

void *aiv_context(const AivProblem *problem) {
    return problem->job->op->context;
}

void aiv_note(const AivProblem *problem, const char *format, ...) {
    char *note;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&note, format, arguments) >= 0 && !ARRAY_PUSH(&problem->job->notes, note))
        free(note);
    va_end(arguments);
}

void job_now_compiling(Job *job) {
    if (job->activity)
        job->activity->compiling = true;
}

void job_now_running(Job *job, const char *function) {
    if (!job->activity)
        return;
    snprintf(job->activity->function, sizeof job->activity->function, "%s", function);
    job->activity->compiling = false;
}

void job_add_diagnostics(Job *job, const char *text) {
    char *all, **kept = job->diagnostics;
    if (!kept || !text || asprintf(&all, "%s%s", *kept ? *kept : "", text) < 0)
        return;
    free(*kept);
    *kept = all;
}

/* ---- The launch ---- */

static AivTensorType vector_of(AivDtype dtype, int64_t count) {
    return (AivTensorType){dtype, {1, {count}}};
}

static bool place_constant(Job *job, const LaunchTensor *constant, AivError *error) {
    LaunchTensor *tensor =
        launch_add_tensor(&job->launch, constant->name, TENSOR_CONSTANT, &constant->type, error);
    if (tensor)
        tensor->contents = constant->contents;
    return tensor != NULL;
}

/* The tiling's constants wait, since it has yet to say how many outputs go before them. */
void *aiv_add_constant(const AivProblem *problem, const char *name, AivDtype dtype, int64_t count,
                       AivError *error) {
    Job *job = problem->job;
    LaunchTensor constant = {.role = TENSOR_CONSTANT};
    AivTensorType type = vector_of(dtype, count);
    if (snprintf(constant.name, sizeof constant.name, "%s", name) >= MAX_NAME_BYTES) {
        aiv_refuse(error, "the tensor name '%.40s...' is longer than %d bytes", name,
                   MAX_NAME_BYTES - 1);
        return NULL;
    }
    if (!launch_retype_tensor(&constant, &type, error))
        return NULL;
    void *bytes = calloc((size_t)constant.bytes + 1, 1);
    constant.contents = (Contents){CONTENTS_BYTES, .bytes = bytes};
    if (!bytes || !ARRAY_PUSH(&job->constants, constant)) {
        free(bytes);
        error_memory(error);
        return NULL;
    }
    return !job->tiling_done || place_constant(job, &constant, error) ? bytes : NULL;
}

static bool place_tensors(Job *job, AivError *error) {
    const AivPlan *plan = &job->plan;
    bool ok = operands_place_outputs(job, error);
    for (size_t i = 0; ok && i < job->constants.count; i++)
        ok = place_constant(job, &job->constants.items[i], error);
    job->tiling_done = true;
    if (job->activity)
        job->activity->tiled = true;
    AivTensorType workspace = vector_of(AIV_UINT8, plan->workspace_bytes);
    if (!ok || !launch_add_tensor(&job->launch, "workspace", TENSOR_WORKSPACE, &workspace, error))
        return false;
    if (plan->record_bytes == 0)
        return true;
    int64_t bytes = aiv_align_up((int64_t)plan->record_bytes, UB_BLOCK_BYTES);
    void *record = aiv_add_constant(&job->problem, "tiling", AIV_UINT8, bytes, error);
    return record && memcpy(record, plan->record, plan->record_bytes);
}

static bool finish_launch(Job *job, bool needs_kernel, AivError *error) {
    const AivPlan *plan = &job->plan;
    Launch *launch = &job->launch;
    if (plan->blocks < 0 || plan->blocks > MAX_BLOCKS)
        return aiv_refuse(error, "the tiling launches %" PRId64 " blocks; it must be from 0 to %d",
                          plan->blocks, MAX_BLOCKS);
    if (!plan->kernel && needs_kernel)
        return aiv_refuse(error, "%s has no kernel", job->op->name);
    launch->blocks = plan->blocks;
    launch->key = plan->key;
    launch->kernel = plan->kernel;
    launch->local_memory_bytes = plan->local_memory_bytes;
    launch->release_reserves = plan->release_reserves;
    launch->masked_simt_stores = plan->masked_simt_stores;
    launch->auto_sync = !plan->no_auto_sync;
    return true;
}

/* ---- The steps ---- */

static bool call_host(Job *job, const char *step,
                      bool (*function)(const AivProblem *, AivPlan *, AivError *),
                      AivError *error) {
    job_now_running(job, step);
    aiv_refuse(error, "the %s of %s failed, and gave no reason", step, job->op->name);
    return !function || function(&job->problem, &job->plan, error);
}

static bool plan_launch(Job *job, const JobRequest *request, AivError *error) {
    const AivOperator *op = job->op;
    bool changed = false;
    return settings_take(job, request, error) && operands_take(job, request, error) &&
           call_host(job, "tiling", op->tiling, error) &&
           record_settle(job, request, &changed, error) &&
           (!changed || call_host(job, "tiling", op->adopt_record, error)) &&
           place_tensors(job, error) &&
           (request->tiling_only || call_host(job, "build", op->build, error)) &&
           finish_launch(job, !(op->build && request->tiling_only), error);
}

Job *job_new(const JobRequest *request, AivError *error) {
    Job *job = calloc(1, sizeof *job);
    if (!job) {
        error_memory(error);
        return NULL;
    }
    const Chip *chip = job->launch.chip = request->chip;
    job->op = request->op;
    job->activity = request->activity;
    job->diagnostics = request->diagnostics;
    job->problem = (AivProblem){chip->arch, chip->cores, chip->reported_ub_size, .job = job};
    job->launch.problem = &job->problem;
    job->plan.kernel = job->op->kernel;
    if (plan_launch(job, request, error))
        return job;
    job_free(job);
    return NULL;
}

void job_free(Job *job) {
    if (!job)
        return;
    if (job->free_own)
        job->free_own(job->own);
    for (size_t i = 0; i < job->constants.count; i++)
        free((uint8_t *)job->constants.items[i].contents.bytes);
    for (size_t i = 0; i < job->attributes.count; i++)
        attribute_free(job->attributes.items[i]);
    for (size_t i = 0; i < job->notes.count; i++)
        free(job->notes.items[i]);
    free(job->constants.items);
    free(job->attributes.items);
    free(job->notes.items);
    free(job->inputs.items);
    free(job->outputs.items);
    launch_free(&job->launch);
    free(job);
}
