/* Running the cases that were loaded, and judging each. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "analysis/cases/cases.h"
#include "analysis/check/golden_server.h"
#include "analysis/run/storing.h"
#include "sim/base/error.h"
#include "sim/data/shape.h"

typedef struct Runner {
    Cases *cases;
    Store *store;
    const char *command;
} Runner;

static bool refuse_case(CaseOutcome *outcome, const AivError *why, AivError *error) {
    outcome->state = CASE_REFUSED;
    return case_fail(outcome, error, "%s", why->message);
}

static bool prepare_case(void *context, int64_t index, Request *request, AivError *error) {
    Cases *cases = ((Runner *)context)->cases;
    CaseOutcome *outcome = &cases->outcomes[index];
    AivError why;
    if (outcome->state != CASE_READY)
        return true;
    if (outcome->op->broken.status != AIV_OK)
        return refuse_case(outcome, &outcome->op->broken, error);
    *request = outcome->op->base;
    if (case_apply(&outcome->read, request, &why))
        return true;
    request->target = NULL;
    return refuse_case(outcome, &why, error);
}

static bool compare_outputs(CaseOutcome *outcome, const Setup *setup, AivError *error) {
    const CaseTensors *outputs = &outcome->read.outputs;
    bool ok = true;
    for (size_t i = 0, output = 0; ok && i < setup->tensors.count; i++) {
        const ResultTensor *ours = &setup->tensors.items[i];
        while (output < outputs->count && outputs->items[output].said.absent)
            output++;
        if (ours->role != TENSOR_OUTPUT || output == outputs->count)
            continue;
        const TensorRequest *stated = &outputs->items[output++].said;
        if (!shape_equal(&stated->type.shape, &ours->type.shape))
            ok =
                case_warn(outcome, error, "the output shape is %s, and not %s as the file says",
                          shape_text(&ours->type.shape).text, shape_text(&stated->type.shape).text);
        if (ok && stated->has_dtype && stated->type.dtype != ours->type.dtype)
            ok = case_warn(outcome, error, "the output type is %s, and not %s as the file says",
                           aiv_dtype_name(ours->type.dtype), aiv_dtype_name(stated->type.dtype));
    }
    return ok;
}

static bool judge(const Cases *cases, CaseOutcome *outcome, const Result *result, AivError *error) {
    const Fault *fault = outcome_failure(&result->outcome, cases->rules.fail_on);
    outcome->state = CASE_RAN;
    outcome->reach = fault                          ? REACH_BUILT
                     : result->verdict == AIV_RIGHT ? REACH_VERIFIED
                                                    : REACH_RAN;
    outcome->run.status = result->status;
    outcome->run.verified = result->verdict == AIV_RIGHT;
    outcome->run.time_us = result->outcome.totals.finished ? result_microseconds(result) : NAN;
    outcome->run.warnings = outcome_fault_count(&result->outcome, SEVERITY_WARNING);
    outcome->run.waived = outcome_waived_count(&result->outcome);
    outcome->run.errors = result->errors;
    if (result->verdict == AIV_UNCHECKED &&
        !(outcome->why_not_verified = strdup(result->verdict_reason)))
        return error_memory(error);
    if (result->verdict == AIV_RIGHT && result->errors.forgiven > 0 &&
        !case_warn(outcome, error, "%" PRId64 " elements are beyond its tolerance, which it allows",
                   result->errors.forgiven))
        return false;
    if (result->status == RUN_MISMATCH && !fault)
        return case_fail(outcome, error, "wrong output: %s", result->verdict_reason);
    if (fault) {
        const char *kind = fault_kind_name(fault->kind);
        return fault->site ? case_fail(outcome, error, "%s at %s:%d: %s", kind, fault->site->file,
                                       fault->site->line, fault->message)
                           : case_fail(outcome, error, "%s: %s", kind, fault->message);
    }
    if (result_failed(result, cases->rules.fail_on))
        return case_fail(outcome, error, "not verified: %s", result->verdict_reason);
    if (outcome->lacks_baseline && cases->rules.fail_on == SEVERITY_WARNING)
        return case_fail(outcome, error, "it has no baseline, which --fail-on warning requires");
    return !(case_slowdown_pct(outcome) > cases->rules.max_slowdown_pct) ||
           case_fail(outcome, error, "%.2f%% slower than its baseline, and the limit is %g%%",
                     case_slowdown_pct(outcome), cases->rules.max_slowdown_pct);
}

static bool record_case(const Runner *runner, CaseOutcome *outcome, const Result *result,
                        AivError *error) {
    return result_store(result, runner->store, runner->command, 0, &outcome->run.id, error) &&
           sql_run(runner->store, "INSERT INTO cases VALUES (?, ?, ? || ':' || ?, ?)",
                   SQL_VALUES(sql_int(outcome->run.id), sql_text(outcome->name),
                              sql_text(outcome->path), sql_int(outcome->line),
                              sql_text(outcome->problem)),
                   error);
}

static bool finish_case(void *context, int64_t index, Result *result, AivError *error) {
    const Runner *runner = context;
    CaseOutcome *outcome = &runner->cases->outcomes[index];
    if (result->error.status != AIV_OK) {
        if (!runner->cases->diagnostics) {
            runner->cases->diagnostics = result->diagnostics;
            result->diagnostics = NULL;
        }
        if (result->refusal == REFUSED_HOST_BUILD)
            outcome->op->broken = result->error;
        else
            outcome->reach = result->refusal == REFUSED_PROBLEM ? REACH_HOST : REACH_TILED;
        return refuse_case(outcome, &result->error, error);
    }
    return record_case(runner, outcome, result, error) &&
           compare_outputs(outcome, &result->setup, error) &&
           judge(runner->cases, outcome, result, error);
}

bool cases_run(Cases *cases, Store *store, const char *command, int jobs, const Monitor *monitor,
               AivError *error) {
    Runner runner = {cases, store, command};
    GoldenServers servers = {0};
    int64_t ready = 0;
    EACH_OUTCOME (at, cases) {
        ready += at->state == CASE_READY;
    }
    /* Of a file with several operators' rows, the last operator has them. */
    bool ok = (ready <= pool_jobs(jobs) ||
               golden_servers_start(&servers, &cases->operators->base, pool_jobs(jobs), error)) &&
              pool_run_storing(&(Batch){(int64_t)cases->count, jobs, &runner, prepare_case,
                                        finish_case, monitor},
                               store, error);
    golden_servers_stop(&servers);
    return ok;
}
