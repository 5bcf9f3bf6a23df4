/* An operator's reference, and its view of the tensors. */
#include "sim/host/job.h"

#include "sim/memory/gm.h"

static void read_elements(const Job *job, int tensor, bool after, int64_t first, int64_t count,
                          void *to) {
    const LaunchTensor *from = &job->launch.tensors[tensor];
    int64_t size = aiv_dtype_bytes(from->type.dtype);
    if (job->progress)
        job->progress->beats++;
    GmTensor initial = {from->contents, from->bytes};
    if (after && job->outcome)
        outcome_read(job->outcome, tensor, first * size, count * size, to);
    else
        gm_load(&initial, first * size, count * size, to);
}

void aiv_read_input(const AivProblem *problem, int input, int64_t first, int64_t count,
                    void *elements) {
    read_elements(problem->job, input, false, first, count, elements);
}

void aiv_read_output(const AivProblem *problem, int output, int64_t first, int64_t count,
                     void *elements) {
    read_elements(problem->job, problem->job->outputs.items[output].tensor, true, first, count,
                  elements);
}

typedef struct Reference {
    const Job *job;
    int output;
} Reference;

static void read_reference(const void *source, int64_t first, int64_t count, void *elements) {
    const Reference *reference = source;
    const Job *job = reference->job;
    job->op->reference(&job->problem, reference->output, first, count, elements);
}

AivVerdict job_verify_output(Job *job, int output, Tolerance given, Errors *errors, AivError *why) {
    why->message[0] = '\0';
    if (job->op->verify)
        return job->op->verify(&job->problem, why);
    if (!job->op->reference || output >= (int)job->outputs.count) {
        aiv_refuse(why, "%s has no %s", job->op->name, job->op->reference ? "output" : "reference");
        return AIV_UNCHECKED;
    }
    int tensor = job->outputs.items[output].tensor;
    Tolerance tolerance =
        given.has_relative || given.has_absolute
            ? tolerance_for(job->launch.tensors[tensor].type.dtype, given)
            : (Tolerance){.ulps = job->op->ulps ? job->op->ulps(&job->problem) : 0};
    Comparison comparison = {
        &job->launch, job->outcome, tensor, read_reference, &(Reference){job, output},
        tolerance,    job->progress};
    return compare_output(&comparison, errors, why) ? AIV_RIGHT : AIV_WRONG;
}
