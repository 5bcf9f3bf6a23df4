#include "analysis/hunt/trial.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "analysis/run/clock.h"
#include "analysis/run/shell.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/pages.h"
#include "sim/data/dtype.h"

/* No tolerance was chosen for the sizes that a hunt makes up, and a long sum rounds more than a
 * short one. So unless the user gives one, a float is wrong only past this, both ways. */
static const double GROSS_ERROR = 0.05;

static const size_t TRIALS_BYTES = MAX_STARTS * sizeof(Trial);

bool trials_add(const Hunt *hunt, Trials *trials, const Problem *problem, AivError *error) {
    if (!trials->items && (trials->items = pages_new(TRIALS_BYTES, false)))
        madvise(trials->items, TRIALS_BYTES, MADV_DONTFORK);
    if (!trials->items || trials->count == MAX_STARTS)
        return error_memory(error);
    trials->items[trials->count].problem = *problem;
    Words *options = &trials->items[trials->count++].options;
    start_spell(&hunt->starts.items[problem->start], problem, options);
    return !options->failed || error_memory(error);
}

typedef struct Runner {
    Hunt *hunt;
    Trials *trials;
    Effort effort;
} Runner;

static bool prepare_trial(void *context, int64_t index, Request *request, AivError *error) {
    (void)error;
    const Runner *runner = context;
    const Hunt *hunt = runner->hunt;
    Trial *trial = &runner->trials->items[index];
    if (runner->effort == EFFORT_SEARCH && hunt->runs + index > 0 &&
        clock_seconds() - hunt->started_at > hunt->max_seconds)
        return true;
    *request = hunt->base;
    request->task = runner->effort == EFFORT_TILE ? TASK_TILING : TASK_RUN;
    request->trace = runner->effort == EFFORT_TRACE ? TRACE_INSTRUCTIONS : TRACE_NONE;
    for (size_t i = 0; i < trial->options.count && !trial->done; i += 2)
        trial->done = !request_set(request, trial->options.items[i], trial->options.items[i + 1],
                                   &trial->result.error);
    if (trial->done)
        request->target = NULL;
    return true;
}

static bool finish_trial(void *context, int64_t index, Result *result, AivError *error) {
    const Runner *runner = context;
    Trial *trial = &runner->trials->items[index];
    if (!result_host_held(result, error))
        return false;
    if (result->error.status != AIV_OK && !runner->hunt->diagnostics) {
        runner->hunt->diagnostics = result->diagnostics;
        result->diagnostics = NULL;
    }
    trial->done = true;
    trial->result = *result;
    *result = (Result){0};
    return true;
}

bool trials_run(Hunt *hunt, Trials *trials, Effort effort, AivError *error) {
    Runner runner = {hunt, trials, effort};
    return pool_run(&(Batch){(int64_t)trials->count, hunt->jobs, &runner, prepare_trial,
                             finish_trial, hunt->monitor, .more_follow = true},
                    error);
}

void trials_free(Trials *trials) {
    for (size_t i = 0; i < trials->count; i++) {
        result_free(&trials->items[i].result);
        words_free(&trials->items[i].options);
    }
    pages_free(trials->items, TRIALS_BYTES);
    *trials = (Trials){0};
}

/* ---- Judging ---- */

static bool is_only_imprecise(const Result *result) {
    const Tolerance *given = &result->request.tolerance;
    const Errors *errors = &result->errors;
    for (size_t i = 0; i < result->setup.tensors.count; i++) {
        const ResultTensor *tensor = &result->setup.tensors.items[i];
        if (tensor->role == TENSOR_OUTPUT && !dtype_is_float(dtype_part(tensor->type.dtype)))
            return false;
    }
    bool small = errors->absolute <= GROSS_ERROR ||
                 (errors->relative > 0 && errors->relative <= GROSS_ERROR);
    return result->golden_end == GOLDEN_DONE && !given->has_relative && !given->has_absolute &&
           errors->known && errors->absolute > 0 && small;
}

/* A kernel may rely on a framework to turn away what its host code lets through. The golden is the
 * best witness of that: if it took the start and fails on this problem, the problem is at fault. */
TrialStatus trial_status(const Hunt *hunt, const Trial *trial) {
    const Start *start = &hunt->starts.items[trial->problem.start];
    const Result *result = &trial->result;
    if (result->error.status != AIV_OK)
        return TRIAL_REFUSED;
    if ((hunt->golden_works && result->golden_end == GOLDEN_FAILED) ||
        (start->states_shapes && result->golden_end == GOLDEN_DIFFERS))
        return TRIAL_INVALID;
    if (outcome_failure(&result->outcome, hunt->fail_on))
        return TRIAL_FAILED;
    if (result->verdict == AIV_WRONG)
        return is_only_imprecise(result) ? TRIAL_IMPRECISE : TRIAL_FAILED;
    return result->verdict == AIV_RIGHT ? TRIAL_VERIFIED : TRIAL_CLEAN;
}

static uint64_t hash_line(const AivSite *site) {
    return site ? hash_bytes((uint64_t)site->line, site->file, strlen(site->file)) : 0;
}

/* Either side of a race may come second. */
static uint64_t identity_of(const Fault *fault) {
    uint64_t partner = fault->kind == FAULT_RACE ? hash_line(fault->related) : 0;
    return hash_mix(hash_line(fault->site) + partner + fault->kind);
}

bool trial_next_symptom(const Hunt *hunt, const Trial *trial, size_t *cursor, Symptom *symptom) {
    const Outcome *outcome = &trial->result.outcome;
    if (!outcome_failure(outcome, hunt->fail_on)) {
        *symptom =
            (Symptom){hash_bytes(FAULT_KIND_COUNT, &trial->result.setup.key, sizeof(int64_t))};
        return (*cursor)++ == 0;
    }
    while (*cursor < outcome->faults.count) {
        const Fault *fault = &outcome->faults.items[(*cursor)++];
        if (fault->severity > hunt->fail_on || fault->waived)
            continue;
        fault = fault->follows ? &outcome->faults.items[fault->follows - 1] : fault;
        *symptom = (Symptom){identity_of(fault), fault};
        return true;
    }
    return false;
}

bool trial_shows(const Hunt *hunt, const Trial *trial, uint64_t identity, Symptom *symptom) {
    for (size_t cursor = 0; trial_status(hunt, trial) == TRIAL_FAILED &&
                            trial_next_symptom(hunt, trial, &cursor, symptom);)
        if (symptom->identity == identity)
            return true;
    return false;
}

char *trial_options_text(const Trial *trial) {
    char *text = NULL;
    size_t bytes;
    FILE *to = open_memstream(&text, &bytes);
    for (size_t i = 0; to && i < trial->options.count; i += 2) {
        fprintf(to, "%s--%s ", i ? " " : "", trial->options.items[i]);
        print_shell_word(to, trial->options.items[i + 1]);
    }
    if (to && fclose(to) == 0)
        return text;
    free(text);
    return NULL;
}
