/* The library's public face: <aivsim/run.h> in terms of targets, requests and results. */
#include <aivsim/run.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/run/pool.h"
#include "sim/base/error.h"

/* A run, and what it points into. */
typedef struct Held {
    AivRun run;
    Target target;
    Result result;
} Held;

static bool take_options(Request *request, const AivOption *options, AivError *error) {
    bool trace_given = false;
    for (const AivOption *given = options; given && given->name; given++) {
        const Option *option = request_find_option(given->name);
        bool is_database = strcmp(given->name, "db") == 0;
        if ((option || is_database) && !given->value != (option && !option->value))
            return aiv_refuse(error, "--%s %s", given->name,
                              given->value ? "takes no value" : "needs a value");
        if (option_shapes_build(given->name) && !request->target->path)
            return aiv_refuse(error, "%s does not apply to an operator that is linked in",
                              option_dashed(given->name).text);
        if (is_database)
            request->database = given->value;
        else if (!request_set(request, given->name, given->value, error))
            return false;
        trace_given |= strcmp(given->name, "trace") == 0;
    }
    if (!request->database)
        return request->trace == TRACE_NONE || aiv_refuse(error, "--trace needs --db");
    if (!trace_given)
        request->trace = TRACE_INSTRUCTIONS;
    return store_check_writable(request->database, error);
}

static bool store_run(Held *held, const char *database, AivError *error) {
    Store *store = store_open(database, STORE_WRITE, error);
    bool ok = store && result_store(&held->result, store, "aiv_run()", 0, &held->run.run_id, error);
    store_close(store);
    return ok;
}

static bool describe_faults(const Outcome *outcome, AivRun *run, AivError *error) {
    AivFault *faults = calloc(outcome->faults.count + 1, sizeof *faults);
    if (!faults)
        return error_memory(error);
    for (size_t i = 0; i < outcome->faults.count; i++) {
        const Fault *fault = &outcome->faults.items[i];
        faults[i] = (AivFault){.severity = severity_name(fault->severity),
                               .kind = fault_kind_name(fault->kind),
                               .code = fault->code,
                               .message = fault->message,
                               .file = fault->site ? fault->site->file : NULL,
                               .line = fault->site ? fault->site->line : 0,
                               .core = fault->core,
                               .block = fault->block,
                               .tile = fault->tile,
                               .cycle = fault->cycle,
                               .count = fault->count};
    }
    run->faults = faults;
    run->fault_count = outcome->faults.count;
    return true;
}

static bool run_target(Held *held, const AivOption *options, AivError *error) {
    Request request = request_for(&held->target);
    const Result *result = &held->result;
    if (!take_options(&request, options, error) ||
        !run_request(&request, NULL, &held->result, error))
        return false;
    const Totals *totals = &result->outcome.totals;
    held->run =
        (AivRun){.status = result_failed(result, SEVERITY_ERROR) ? AIV_KERNEL_FAILED : AIV_OK,
                 .verdict = result->verdict,
                 .why_not = result->verdict_reason,
                 .finished = totals->finished,
                 .cycles = totals->finished ? totals->cycles : 0,
                 .time_us = totals->finished ? result_microseconds(result) : 0,
                 .blocks = result->setup.blocks,
                 .instructions = totals->instructions,
                 .max_abs_error = result->errors.known ? result->errors.absolute : NAN,
                 .max_rel_error = result->errors.known ? result->errors.relative : NAN};
    return describe_faults(&result->outcome, &held->run, error) &&
           (!request.database || store_run(held, request.database, error));
}

static bool open_named(Target *target, const char *name, const AivOption *options,
                       AivError *error) {
    Request early = {0};
    for (const AivOption *given = options; given && given->name; given++)
        if (given->value && option_shapes_build(given->name) &&
            !request_set(&early, given->name, given->value, error))
            return false;
    return target_open(target, name, &early.build, error);
}

/* One of `name` and `op` is NULL. */
static AivRun *run_either(const char *name, const AivOperator *op, size_t op_bytes,
                          const AivOption *options, AivError *error) {
    Held *held = calloc(1, sizeof *held);
    if (!held) {
        error_memory(error);
        return NULL;
    }
    Target *target = &held->target;
    bool opened = name ? open_named(target, name, options, error)
                       : target_from_built_operator(target, op, op_bytes, error);
    if (opened && run_target(held, options, error))
        return &held->run;
    const char *diagnostics = opened ? held->result.diagnostics : target->compiler_output;
    if (diagnostics && *diagnostics) {
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, ":\n%s", diagnostics);
    }
    aiv_run_free(&held->run);
    return NULL;
}

AivRun *aiv_run(const char *target, const AivOption *options, AivError *error) {
    return run_either(target, NULL, 0, options, error);
}

AivRun *aiv_run_sized_operator(size_t bytes, const AivOperator *op, const AivOption *options,
                               AivError *error) {
    return run_either(NULL, op, bytes, options, error);
}

AivRun *(aiv_run_operator)(const AivOperator *op, const AivOption *options, AivError *error) {
    return run_either(NULL, op, FIRST_OPERATOR_BYTES, options, error);
}

void aiv_run_free(AivRun *run) {
    Held *held = (Held *)run;
    if (!held)
        return;
    free((AivFault *)run->faults);
    result_free(&held->result);
    target_close(&held->target);
    free(held);
}
