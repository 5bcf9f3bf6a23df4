#include "analysis/run/result.h"

#include <stdlib.h>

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
    for (int i = 0; i < setup->tensor_count; i++)
        if (setup->tensors[i].role == TENSOR_INPUT)
            return &setup->tensors[i];
    return setup->tensor_count > 0 ? &setup->tensors[0] : NULL;
}

bool result_failed(const Result *result, Severity fail_on) {
    return result->status != RUN_OK || outcome_fault_count(&result->outcome, fail_on) > 0;
}

TraceLevel result_trace_level(const Result *result) {
    return result->spool ? spool_file_level(spool_file(result->spool)) : TRACE_NONE;
}

static NamedValue choice(const char *name, Switch asked, const char *value) {
    return (NamedValue){name, sql_text(value), asked != SWITCH_UNSET};
}

static SqlValue number_or_text(const char *text) {
    int64_t integer;
    double real;
    if (text_parse_integer(text, &integer))
        return sql_int(integer);
    return text_parse_real(text, &real) ? sql_real(real) : sql_text(text);
}

int result_settings(const Result *result, NamedValue settings[MAX_RESULT_SETTINGS]) {
    static const char *const loads[] = {"ub", "tail", "direct"};
    const Request *request = &result->request;
    const Setup *setup = &result->setup;
    NamedValue *next = settings;
    for (const SettingValue *at = setup->settings; at < setup->settings + setup->setting_count;
         at++)
        *next++ = (NamedValue){at->name, at->is_real ? sql_real(at->real) : sql_int(at->value),
                               at->given};
    *next++ = choice("l2", request->warm_l2, setup->warm_l2 ? "warm" : "cold");
    *next++ = choice("simt-stores", request->masked_simt_stores,
                     setup->masked_simt_stores ? "masked" : "lane");
    *next++ = choice("release-reserves", request->release_reserves,
                     setup->release_reserves ? "on" : "off");
    if (setup->first_launch)
        *next++ = choice("first-launch", request->first_launch, "on");
    if (request->every_warp)
        *next++ = choice("every-warp", SWITCH_ON, "on");
    if (request->target->op) {
        *next++ = choice("auto-sync", request->auto_sync, setup->auto_sync ? "on" : "off");
        *next++ = (NamedValue){"tiling-load", sql_text(loads[request->tiling_load]),
                               request->tiling_load != TILING_LOAD_UB};
    }
    if (request->target->op || request->has_seed)
        *next++ = (NamedValue){"seed", sql_int((int64_t)request->seed), request->has_seed};
    for (int i = 0; i < request->chip_change_count; i++)
        *next++ = (NamedValue){request->chip_changes[i].key,
                               number_or_text(request->chip_changes[i].value), true};
    return (int)(next - settings);
}

bool result_store(const Result *result, Store *store, const char *command, int64_t sweep_id,
                  int64_t *run_id, AivError *error) {
    const Setup *setup = &result->setup;
    const ResultTensor *input = result_first_input(result);
    ShapeText shape = input ? shape_text(&input->type.shape) : (ShapeText){0};
    Verdict verdict = verdict_of(result);
    NamedValue settings[MAX_RESULT_SETTINGS];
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
                     .command = command,
                     .chip = &setup->chip,
                     .blocks = setup->blocks,
                     .tiling_key = setup->key,
                     .workspace_bytes = setup->workspace_bytes,
                     .settings = settings,
                     .setting_count = result_settings(result, settings),
                     .tiling = result->tiling.items,
                     .tiling_count = (int)result->tiling.count,
                     .outcome = &result->outcome,
                     .spool = result->spool};
    return store_add_run(store, &run, run_id, error);
}

void result_free(Result *result) {
    for (size_t i = 0; i < result->tiling.count; i++)
        free((char *)result->tiling.items[i].name);
    for (size_t i = 0; i < result->sites.count; i++)
        free((char *)result->sites.items[i].file);
    free(result->diagnostics);
    free(result->tiling.items);
    free(result->sites.items);
    free(result->record.items);
    outcome_free(&result->outcome);
    spool_free(result->spool);
    *result = (Result){0};
}
