/* Calls an operator's host functions in the framework's order, and serves them meanwhile. */
#include <stdlib.h>
#include <string.h>

#include "ascendc/folder/folder_job.h"
#include "ascendc/folder/guard.h"
#include "ascendc/folder/key.h"
#include "sim/base/error.h"

/* ---- Services ---- */

static void keep_error(FolderJob *work, const char *file, int line, const char *text) {
    char entry[sizeof work->errors.text];
    int place = snprintf(entry, sizeof entry, "%.500s:%d: ", file, line);
    if (strstr(work->errors.text, entry))
        return;
    snprintf(entry + place, sizeof entry - (size_t)place, "%.*s", (int)sizeof entry - place - 1,
             text);
    text_list_add(&work->errors, "\n  then ", text_trim(entry));
}

/* With no file, the text is "[FILE:LINE][more][tags] OpName:[name] message". */
static void log_error(AivHostServices *services, const char *file, int line, const char *format,
                      va_list arguments) {
    char text[1024], *message = text;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    vsnprintf(text, sizeof text, format, arguments);
#pragma GCC diagnostic pop
    char *colon = !file && *text == '[' ? strchr(text, ':') : NULL;
    if (colon) {
        *colon = '\0';
        file = text + 1;
        line = (int)strtol(colon + 1, &message, 10);
        char *name = strstr(message, "OpName:["), *end = strstr(name ? name : message, "] ");
        message = end ? end + 2 : message;
    }
    keep_error((FolderJob *)services, file ? file : "?", line, message);
}

static void note_structure(AivHostServices *services, const AivHostLayout *layout, const void *at) {
    FolderJob *work = (FolderJob *)services;
    size_t offset = (uintptr_t)at - (uintptr_t)work->call.record.data;
    if (offset < work->call.record.capacity)
        record_add_structure(&work->record, layout, offset);
}

static uint64_t pack_key(AivHostServices *services, const AivHostKeyForm *form,
                         const uint64_t *arguments, size_t count, const char *file, int line) {
    FolderJob *work = (FolderJob *)services;
    AivError why;
    uint64_t key;
    work->key_form = form;
    if (key_pack(form, arguments, count, &key, &why))
        return key;
    keep_error(work, file, line, why.message);
    return INVALID_KEY;
}

/* ---- Calls ---- */

static void gather_functions(FolderJob *work, const AivHostFunctions *more) {
    AivHostFunctions *all = &work->functions;
    all->infer_shape = all->infer_shape ? all->infer_shape : more->infer_shape;
    all->infer_type = all->infer_type ? all->infer_type : more->infer_type;
    all->tiling = all->tiling ? all->tiling : more->tiling;
    if (!all->parse) {
        all->parse = more->parse;
        all->new_compile_info = more->new_compile_info;
    }
    if (all->private_attributes.size == 0)
        all->private_attributes = more->private_attributes;
    all->values_needed |= more->values_needed;
}

typedef struct Step {
    FolderJob *work;
    AivHostFunction *function;
    uint32_t status;
} Step;

static void run_step(void *context) {
    Step *step = context;
    FolderJob *work = step->work;
    if (step->function == work->functions.parse)
        work->call.compile_info = work->functions.new_compile_info();
    step->status = step->function(&work->call);
}

static bool refuse_step(const FolderJob *work, const char *name, const char *how, AivError *error) {
    return aiv_refuse(error, "the %s of %s %s%s%s", name, work->tree->type, how,
                      *work->errors.text ? ": " : ", and logged no error", work->errors.text);
}

static bool call(FolderJob *work, const char *name, AivHostFunction *function, AivError *error) {
    if (!function)
        return true;
    Step step = {work, function};
    *work->errors.text = '\0';
    work->host->registry->services = &work->services;
    bool ok =
        guard_run(&(Guarded){work->job, work->host, work->clang, name, run_step, &step}, error);
    work->host->registry->services = NULL;
    if (!ok || step.status != 0)
        return ok && refuse_step(work, name, "failed", error);
    if (work->call.key == INVALID_KEY)
        return refuse_step(work, name, "set no valid key", error);
    if (*work->errors.text)
        aiv_note(&work->job->problem, "the %s logged an error, and went on: %.*s", name,
                 (int)strcspn(work->errors.text, "\n"), work->errors.text);
    return true;
}

/* Only graphs run InferShape, so it may refuse a problem that a caller with its own outputs sends
 * to the tiling all the same. */
static bool infer_shapes(FolderJob *work, AivError *error) {
    if (call(work, "InferShape", work->functions.infer_shape, error))
        return true;
    for (size_t i = 0; i < work->job->outputs.count; i++)
        if (!work->job->outputs.items[i].stated.has_shape)
            return false;
    if (!*work->errors.text)
        return false;
    aiv_note(&work->job->problem, "the outputs have the shapes that were stated, since %.*s",
             (int)strcspn(error->message, "\n"), error->message);
    *error = (AivError){0};
    work->functions.infer_shape = NULL;
    return true;
}

/* The outputs of InferShape start with no dimensions, as in the framework. */
static bool infer(FolderJob *work, AivError *error) {
    for (size_t i = 0; i < work->call.outputs.tensor_count; i++)
        work->call.outputs.tensors[i].origin = (AivHostShape){0};
    return call(work, "InferDataType", work->functions.infer_type, error) &&
           folder_job_take_types(work, error) && infer_shapes(work, error) &&
           folder_job_take_shapes(work, error);
}

static bool fill_plan(FolderJob *work, AivError *error) {
    const AivHostCall *results = &work->call;
    AivPlan *plan = &work->job->plan;
    size_t workspace = 0;
    for (size_t i = 0; i < results->workspace_count; i++)
        if (__builtin_add_overflow(workspace, results->workspaces[i], &workspace) ||
            workspace > MAX_TENSOR_BYTES)
            return aiv_refuse(error, "the tiling of %s asks for a workspace of %zu bytes",
                              work->tree->type, results->workspaces[i]);
    plan->workspace_bytes = (int64_t)workspace;
    plan->blocks = results->blocks;
    plan->key = (int64_t)results->key;
    plan->local_memory_bytes = results->local_memory_bytes;
    plan->record_bytes = results->record.size;
    if (!record_finish(&work->record,
                       (size_t)aiv_min((int64_t)plan->record_bytes, sizeof plan->record)))
        return error_memory(error);
    plan->fields = work->record.fields.items;
    if (plan->blocks == 0)
        aiv_note(&work->job->problem, "the tiling leaves the block count at 0, so no kernel ran");
    return true;
}

bool folder_job_plan(FolderJob *work, AivError *error) {
    Job *job = work->job;
    for (const AivHostFunctions *at = work->host->registry->functions; at; at = at->next)
        if (strcmp(at->type, work->tree->type) == 0)
            gather_functions(work, at);
    gather_functions(work, work->own_functions);
    if (!work->functions.tiling)
        return aiv_refuse(error,
                          "%s has no tiling for %s: no file of its op_host for that chip has "
                          "IMPL_OP_OPTILING(%s), and its OpDef no SetTiling",
                          work->tree->type, work->config->chip, work->tree->type);
    int64_t cores = aiv_setting(&job->problem, "cores", job->problem.cores);
    work->services =
        (AivHostServices){&work->call, log_error, note_structure, pack_key, aiv_routine_space};
    work->call = (AivHostCall){.type = work->tree->type,
                               .platform = family_platform(job->launch.chip, cores),
                               .record = {sizeof job->plan.record, 0, job->plan.record}};
    return folder_job_describe_problem(work, error) && infer(work, error) &&
           call(work, "TilingParse", work->functions.parse, error) &&
           call(work, "tiling", work->functions.tiling, error) && fill_plan(work, error);
}
