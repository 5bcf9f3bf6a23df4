#include "analysis/validate/predict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"

typedef struct Rows {
    BoardRun *runs;
    const Predictor *predictor;
    Families *families;
} Rows;

static void note_problem(BoardRun *run, const char *message) {
    snprintf(run->problem, sizeof run->problem, "%.*s", (int)strcspn(message, "\n"), message);
}

static bool prepare_row(void *context, int64_t index, Request *request, AivError *error) {
    const Rows *rows = context;
    const Predictor *predictor = rows->predictor;
    BoardRun *run = &rows->runs[index];
    AivError refusal;
    run->predicted = times_none();
    run->problem[0] = '\0';
    request->target = NULL;
    if (predictor->wanted && !predictor->wanted[index])
        return true;
    if (family_request(rows->families, run, request, &refusal))
        return !predictor->adjust || predictor->adjust(predictor->context, index, request, error);
    note_problem(run, refusal.message);
    request->target = NULL;
    return true;
}

static const Fault *first_error(const Outcome *outcome) {
    for (size_t i = 0; i < outcome->faults.count; i++) {
        const Fault *fault = &outcome->faults.items[i];
        if (fault->severity == SEVERITY_ERROR && fault->kind != FAULT_RACE)
            return fault;
    }
    return NULL;
}

static bool finish_row(void *context, int64_t index, Result *result, AivError *error) {
    BoardRun *run = &((Rows *)context)->runs[index];
    const Fault *fault = first_error(&result->outcome);
    if (result->error.status == AIV_HOST_FAILED) {
        *error = result->error;
        return error_prefix(error, "%s: ", run->id);
    }
    const ResultTensor *input = result_first_input(result);
    if (input)
        run->input = input->type;
    if (result->error.status != AIV_OK)
        note_problem(run, result->error.message);
    else if (fault)
        note_problem(run, fault->message);
    else
        run->predicted =
            times_scaled(times_of(result, board_run_is_per_block(run)), fmax(run->scale, 1));
    return true;
}

bool predict_rows(BoardRun *runs, size_t count, const Predictor *predictor, AivError *error) {
    Rows rows = {runs, predictor, predictor->families ?: calloc(1, sizeof(Families))};
    if (!rows.families)
        return error_memory(error);
    Batch batch = {(int64_t)count, predictor->jobs, &rows,
                   prepare_row,    finish_row,      predictor->monitor};
    bool ok = pool_run(&batch, error);
    if (!predictor->families)
        families_free(rows.families);
    return ok;
}
