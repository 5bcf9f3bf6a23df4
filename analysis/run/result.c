#include "analysis/run/result.h"

#include <stdlib.h>

#include "analysis/run/source_text.h"
#include "analysis/run/verdict.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"
#include "traces/spool_file.h"

const char *run_status_name(RunStatus status) {
    static const char *const names[] = {"ok", "fault", "mismatch"};
    return names[status];
}

const ResultTensor *result_first_input(const Result *result) {
    const Setup *setup = &result->setup;
    for (size_t i = 0; i < setup->tensors.count; i++)
        if (setup->tensors.items[i].role == TENSOR_INPUT)
            return &setup->tensors.items[i];
    return setup->tensors.count > 0 ? &setup->tensors.items[0] : NULL;
}

bool result_failed(const Result *result, Severity fail_on) {
    return result->status != RUN_OK || outcome_failure(&result->outcome, fail_on) ||
           (result->request.require_verified && result->verdict != AIV_RIGHT);
}

TraceLevel result_trace_level(const Result *result) {
    return result->spool ? spool_file_level(spool_file(result->spool)) : TRACE_NONE;
}

bool result_store(const Result *result, Store *store, const char *command, int64_t sweep_id,
                  int64_t *run_id, AivError *error) {
    const Setup *setup = &result->setup;
    const ResultTensor *input = result_first_input(result);
    ShapeText shape = input ? shape_text(&input->type.shape) : (ShapeText){0};
    const Errors *errors = &result->errors;
    Verdict verdict = verdict_of(result);
    StoredRun run = {.sweep_id = sweep_id,
                     .op = result->request.target->name,
                     .variant = setup->variant,
                     .dtype = input ? aiv_dtype_name(input->type.dtype) : NULL,
                     .shape = input ? shape.text : NULL,
                     .status = run_status_name(result->status),
                     .mismatch = result->verdict == AIV_WRONG ? result->verdict_reason : NULL,
                     .bottleneck = *verdict.sentence ? verdict.sentence : NULL,
                     .advice = *verdict.advice ? verdict.advice : NULL,
                     .verified = result->verdict == AIV_RIGHT,
                     .max_abs_error = errors->known ? sql_real(errors->absolute) : sql_null(),
                     .max_rel_error = errors->known ? sql_real(errors->relative) : sql_null(),
                     .compiler = *setup->compiler.text ? setup->compiler.text : NULL,
                     .command = command,
                     .chip = &setup->chip,
                     .blocks = setup->blocks,
                     .tiling_key = setup->key,
                     .workspace_bytes = setup->workspace_bytes,
                     .settings = result->settings.items,
                     .setting_count = (int)result->settings.count,
                     .tiling = result->tiling.items,
                     .tiling_count = (int)result->tiling.count,
                     .outcome = &result->outcome,
                     .spool = result->spool,
                     .read_source = source_text_read,
                     .source_context = result->request.target};
    return store_add_run(store, &run, run_id, error);
}

static void free_values(NamedValues *values) {
    for (size_t i = 0; i < values->count; i++) {
        free((char *)values->items[i].name);
        if (values->items[i].value.type == SQL_TEXT)
            free((char *)values->items[i].value.text);
    }
    free(values->items);
}

void result_free(Result *result) {
    free_values(&result->settings);
    free_values(&result->tiling);
    for (size_t i = 0; i < result->sites.count; i++)
        free((char *)result->sites.items[i].file);
    free(result->diagnostics);
    free(result->library);
    free(result->marks.items);
    free(result->setup.tensors.items);
    free(result->sites.items);
    free(result->record.items);
    outcome_free(&result->outcome);
    spool_free(result->spool);
    *result = (Result){0};
}
