#include "analysis/check/check.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/check/expected.h"
#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/host/computed_shapes.h"

typedef enum Standard { STANDARD_FILE, STANDARD_GOLDEN, STANDARD_REFERENCE } Standard;

static size_t output_count(const Check *check) {
    return check->prepared->sides[SIDE_OUTPUT].count;
}

static const Placed *output_at(const Check *check, size_t output) {
    return &check->prepared->sides[SIDE_OUTPUT].items[output];
}

static const LaunchTensor *tensor_at(const Check *check, size_t output) {
    return &check->prepared->launch->tensors[output_at(check, output)->tensor];
}

static const char *expected_path(const Check *check, size_t output) {
    return request_tensor_said(&check->result->request, output_at(check, output)->place)
        .expected_path;
}

static Standard standard_of(const Check *check, size_t output) {
    return expected_path(check, output) ? STANDARD_FILE
           : *check->script.text        ? STANDARD_GOLDEN
                                        : STANDARD_REFERENCE;
}

/* ---- Before the simulation ---- */

static bool list_tensors(Check *check) {
    for (Side side = SIDE_INPUT; side <= SIDE_OUTPUT; side++)
        for (size_t i = 0; i < check->prepared->sides[side].count; i++) {
            const Placed *placed = &check->prepared->sides[side].items[i];
            const LaunchTensor *tensor = &check->prepared->launch->tensors[placed->tensor];
            if (!ARRAY_PUSH(&check->golden.tensors[side],
                            (GoldenTensor){placed->place, tensor->type,
                                           side == SIDE_INPUT ? &tensor->contents : NULL}))
                return false;
        }
    return true;
}

/* Only a golden that the user named stops the run. */
static bool bear_failure(const Check *check, AivError *error) {
    if (check->result->request.golden_path)
        *error = check->golden_failure;
    return !check->result->request.golden_path;
}

static bool start_golden(Check *check, AivError *error) {
    const Prepared *prepared = check->prepared;
    check->golden = (Golden){check->script.text, &check->result->request, prepared->launch->chip,
                             prepared->job, SIDE_OUTPUT};
    if (!list_tensors(check))
        return error_memory(error);
    check->golden_failure = prepared->remake_failure;
    check->golden_runs = check->golden_failure.status == AIV_OK &&
                         golden_start(&check->golden, &check->golden_failure);
    return check->golden_runs || bear_failure(check, error);
}

static bool open_standards(Check *check, AivError *error) {
    const Request *request = &check->result->request;
    check->files = calloc(output_count(check) + 1, sizeof *check->files);
    if (!check->files)
        return error_memory(error);
    request_golden(request, &check->script);
    bool needs_golden = false;
    for (size_t i = 0; i < output_count(check); i++) {
        needs_golden |= standard_of(check, i) == STANDARD_GOLDEN;
        if (standard_of(check, i) == STANDARD_FILE &&
            !expected_open(&check->files[i], expected_path(check, i), tensor_at(check, i), error))
            return false;
    }
    return !needs_golden || request->task != TASK_RUN || request->timing_only ||
           start_golden(check, error);
}

bool check_begin(Check *check, const Prepared *prepared, Result *result, AivError *error) {
    *check = (Check){prepared, result};
    return computed_shapes_exist(prepared->job) || open_standards(check, error);
}

/* ---- After it ---- */

/* A case file's tolerances are for rounding, which integers do not have. */
static Tolerance tolerance_of(const Check *check, size_t output) {
    const Request *request = &check->result->request;
    AivDtype dtype = tensor_at(check, output)->type.dtype;
    Tolerance tolerance = {0};
    if (request->case_tolerance_count > 0 && dtype_is_float(dtype_part(dtype)))
        tolerance = request->case_tolerances[aiv_min(output_at(check, output)->place.operand,
                                                     request->case_tolerance_count - 1)];
    const Tolerance *given = &request->tolerance;
    if (given->has_relative)
        tolerance = (Tolerance){true, tolerance.has_absolute, given->relative, tolerance.absolute};
    if (given->has_absolute)
        tolerance = (Tolerance){tolerance.has_relative, true, tolerance.relative, given->absolute};
    return tolerance_for(dtype, tolerance);
}

typedef struct Expected {
    AivDtype dtype;
    const TensorFile *file;
    const uint8_t *bytes; /* or else */
} Expected;

static void read_expected(const void *source, int64_t first, int64_t count, void *elements) {
    const Expected *expected = source;
    int64_t size = aiv_dtype_bytes(expected->dtype);
    if (expected->bytes)
        memcpy(elements, expected->bytes + first * size, (size_t)(count * size));
    else
        expected_read(expected->file, expected->dtype, first, count, elements);
}

static AivVerdict compare(Check *check, size_t output, const uint8_t *bytes, AivError *why) {
    Expected expected = {tensor_at(check, output)->type.dtype, &check->files[output], bytes};
    Comparison comparison = {check->prepared->launch,
                             &check->result->outcome,
                             output_at(check, output)->tensor,
                             read_expected,
                             &expected,
                             tolerance_of(check, output)};
    return compare_output(&comparison, &check->result->errors, why) ? AIV_RIGHT : AIV_WRONG;
}

static AivVerdict ask_golden(Check *check, size_t output, GoldenEnd end, AivError *why) {
    const uint8_t *bytes = check->golden.tensors[SIDE_OUTPUT].items[output].result;
    if (bytes)
        return compare(check, output, bytes, why);
    if (end == GOLDEN_DONE)
        aiv_refuse(why, "%s gives nothing for %s", check->script.text,
                   tensor_at(check, output)->name);
    else
        aiv_refuse(why, "%s", check->golden_failure.message);
    return end == GOLDEN_DIFFERS ? AIV_WRONG : AIV_UNCHECKED;
}

static AivVerdict ask_reference(Check *check, size_t output, Watch *watch, AivError *why) {
    Result *result = check->result;
    const Target *target = result->request.target;
    Job *job = check->prepared->job;
    const Tolerance *given = &result->request.tolerance;
    if (!job) {
        aiv_refuse(why, "a stream has no reference");
        return AIV_UNCHECKED;
    }
    if (target->folder) {
        aiv_refuse(why, "there is no %s; give --golden or --expect",
                   path_in(target->folder, FOLDER_GOLDEN).text);
        return AIV_UNCHECKED;
    }
    job->outcome = &result->outcome;
    job->progress = &watch->progress;
    watch->stage = STAGE_REFERENCE;
    AivVerdict verdict = job_verify_output(job, (int)output, *given, &result->errors, why);
    watch->stage = STAGE_OWN;
    return verdict;
}

static void name_standard(Check *check, size_t output) {
    Standard standard = standard_of(check, output);
    const char *name = standard == STANDARD_FILE     ? expected_path(check, output)
                       : standard == STANDARD_GOLDEN ? basename(check->script.text)
                                                     : "the reference";
    if (!strstr(check->result->verified_by.text, name))
        text_list_add(&check->result->verified_by, " and ", name);
}

/* One wrong output decides. Failing that, one that is unchecked does. */
static bool judge_outputs(Check *check, GoldenEnd end, Watch *watch, AivError *why) {
    Result *result = check->result;
    const AivOperator *op = result->request.target->op;
    bool asked_for_all = false;
    result->verdict = AIV_RIGHT;
    /* An operator with no output may still have something to verify. */
    for (size_t i = 0; i == 0 || i < output_count(check); i++) {
        AivError reason = {0};
        Standard standard = i < output_count(check) ? standard_of(check, i) : STANDARD_REFERENCE;
        if (standard == STANDARD_REFERENCE && asked_for_all)
            continue;
        asked_for_all |= standard == STANDARD_REFERENCE && op && op->verify;
        AivVerdict verdict = standard == STANDARD_FILE ? compare(check, i, NULL, &reason)
                             : standard == STANDARD_GOLDEN
                                 ? ask_golden(check, i, end, &reason)
                                 : ask_reference(check, i, watch, &reason);
        if (i < output_count(check))
            name_standard(check, i);
        if (verdict != AIV_RIGHT && result->verdict != AIV_WRONG &&
            (result->verdict == AIV_RIGHT || verdict == AIV_WRONG)) {
            result->verdict = verdict;
            *why = reason;
        }
    }
    return why->status != AIV_HOST_FAILED;
}

static const char *why_not_to_verify(const Result *result) {
    if (!result->outcome.totals.finished)
        return "the kernel did not finish";
    if (result->request.task != TASK_RUN)
        return "only the stream was asked for";
    return result->request.timing_only ? "--timing-only computes no values" : NULL;
}

bool check_finish(Check *check, Watch *watch, AivError *error) {
    Result *result = check->result;
    AivError why = {0};
    const char *reason = why_not_to_verify(result);
    result->verdict = AIV_UNCHECKED;
    if (!reason && computed_shapes_exist(check->prepared->job)) {
        if (!computed_shapes_take(check->prepared->job, &result->outcome, &why)) {
            result->verdict = AIV_WRONG;
            reason = why.message;
        } else if (!open_standards(check, error)) {
            return false;
        }
    }
    /* A hunt wants to know, also after a fault, whether the golden takes the problem. */
    if (check->golden_runs && (!reason || check->golden.served))
        result->golden_end = golden_finish(&check->golden, &check->golden_failure);
    else if (check->golden_failure.status != AIV_OK)
        result->golden_end = GOLDEN_FAILED;
    if (!reason) {
        GoldenEnd end = result->golden_end;
        if (check->golden_runs && end == GOLDEN_FAILED && !bear_failure(check, error))
            return false;
        if (!judge_outputs(check, end, watch, &why)) {
            *error = why;
            return false;
        }
        reason = why.message;
    }
    snprintf(result->verdict_reason, sizeof result->verdict_reason, "%.*s",
             (int)sizeof result->verdict_reason - 1, reason);
    return true;
}
