/* A run's result as JSON. */
#include <math.h>

#include "analysis/run/verdict.h"
#include "cli/fault_json.h"
#include "cli/run_output.h"
#include "sim/data/shape.h"
#include "sim/host/attribute.h"

static void json_integer_if(Json *json, const char *key, bool known, int64_t value) {
    if (known)
        json_integer(json, key, value);
    else
        json_null(json, key);
}

void json_faults(Json *json, const Result *result) {
    json_begin_array(json, "faults");
    json_each_fault(json, &result->outcome);
    json_end(json);
}

static void json_values(Json *json, const char *key, const NamedValue *values, size_t count) {
    json_begin_object(json, key);
    for (size_t i = 0; i < count; i++) {
        const SqlValue *value = &values[i].value;
        if (value->type == SQL_INT)
            json_integer(json, values[i].name, value->integer);
        else if (value->type == SQL_REAL)
            json_real(json, values[i].name, value->real);
        else
            json_text(json, values[i].name, value->text);
    }
    json_end(json);
}

void json_tiling(Json *json, const Result *result) {
    json_values(json, "tiling", result->tiling.items, result->tiling.count);
}

void json_time(Json *json, const Result *result) {
    bool finished = result->outcome.totals.finished;
    json_integer_if(json, "cycles", finished, result->outcome.totals.cycles);
    json_real(json, "time_us", finished ? result_microseconds(result) : NAN);
}

static void json_tensors(Json *json, const char *key, const Setup *setup, TensorRole role) {
    json_begin_array(json, key);
    for (size_t i = 0; i < setup->tensors.count; i++) {
        const ResultTensor *tensor = &setup->tensors.items[i];
        if (tensor->role != role)
            continue;
        json_begin_object(json, NULL);
        json_text(json, "name", tensor->name);
        json_text(json, "dtype", aiv_dtype_name(tensor->type.dtype));
        json_text(json, "shape", shape_text(&tensor->type.shape).text);
        json_end(json);
    }
    json_end(json);
}

static void json_value(Json *json, const char *key, AivValueKind kind, int depth,
                       const AivValue *value) {
    if (depth > 0) {
        json_begin_array(json, key);
        for (int i = 0; i < value->count; i++)
            json_value(json, NULL, kind, depth - 1, &value->items[i]);
        json_end(json);
        return;
    }
    switch (kind) {
    case AIV_INTEGER: json_integer(json, key, value->integer); break;
    case AIV_REAL: json_real(json, key, value->real); break;
    case AIV_BOOLEAN: json_bool(json, key, value->integer); break;
    case AIV_STRING: json_text(json, key, value->string); break;
    }
}

void json_attribute(Json *json, const char *key, const AivAttribute *attribute, const char *text) {
    AivValue *value = text ? attribute_parse(attribute, text, &(AivError){0}) : NULL;
    if (value)
        json_value(json, key, attribute->kind, attribute->depth, value);
    else
        json_null(json, key);
    attribute_free(value);
}

static void json_attributes(Json *json, const Result *result) {
    const Request *request = &result->request;
    const AivOperator *op = request->target->op;
    json_begin_object(json, "attributes");
    for (const AivAttribute *at = op ? op->signature.attributes : NULL; at && at->name; at++) {
        json_attribute(json, at->name, at, request_attribute_text(request, at));
    }
    json_end(json);
}

void json_setup(Json *json, const Result *result) {
    const Setup *setup = &result->setup;
    json_text(json, "op", result->request.target->name);
    json_text(json, "variant", setup->variant);
    json_text(json, "chip", setup->chip.name);
    json_tensors(json, "inputs", setup, TENSOR_INPUT);
    json_tensors(json, "outputs", setup, TENSOR_OUTPUT);
    json_attributes(json, result);
    json_values(json, "settings", result->settings.items, (size_t)setup->shown_settings);
    json_integer(json, "key", setup->key);
    json_integer(json, "blocks", setup->blocks);
    json_integer(json, "workspace", setup->workspace_bytes);
    json_tiling(json, result);
}

static void json_use(Json *json, const Result *result) {
    const Totals *totals = &result->outcome.totals;
    Verdict verdict = verdict_of(result);
    json_integer(json, "ub_touched_bytes", totals->ub_touched_bytes);
    json_integer(json, "ub_allocated_bytes", totals->ub_allocated_bytes);
    json_integer(json, "ub_available_bytes", totals->ub_available_bytes);
    json_integer_if(json, "idle_cores", totals->finished,
                    result->setup.chip.cores - verdict.working_cores);
    json_real(json, "gm_gbps", totals->finished ? verdict.gm_gbps : NAN);
    json_real(json, "hbm_gbps", totals->finished ? verdict.hbm_gbps : NAN);
    json_begin_object(json, "pipe_shares");
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        json_real(json, pipe_name(pipe), totals->finished ? verdict.pipe_shares[pipe] : NAN);
    json_end(json);
    json_text(json, "bottleneck", *verdict.sentence ? verdict.sentence : NULL);
    json_text(json, "advice", *verdict.advice ? verdict.advice : NULL);
}

void json_notes(Json *json, const Result *result) {
    json_begin_array(json, "notes");
    for (size_t i = 0; i < result->outcome.notes.count; i++)
        json_text(json, NULL, result->outcome.notes.items[i]);
    json_end(json);
}

void json_run(Json *json, const Result *result) {
    const Outcome *outcome = &result->outcome;
    json_setup(json, result);
    json_text(json, "status", run_status_name(result->status));
    json_bool(json, "verified", result->verdict == AIV_RIGHT);
    json_text(json, "why_not_verified",
              result->verdict == AIV_RIGHT ? NULL : result->verdict_reason);
    json_real(json, "max_abs_error", result->errors.known ? result->errors.absolute : NAN);
    json_real(json, "max_rel_error", result->errors.known ? result->errors.relative : NAN);
    json_bool(json, "finished", outcome->totals.finished);
    json_bool(json, "sampled", outcome->totals.sampled);
    json_time(json, result);
    json_integer(json, "instructions", outcome->totals.instructions);
    json_integer(json, "tiles", outcome->totals.tiles);
    json_use(json, result);
    json_faults(json, result);
    json_notes(json, result);
}
