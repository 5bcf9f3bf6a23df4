/* Compares a kernel's outputs with its operator's reference, a piece at a time. */
#include "sim/host/job.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "sim/data/dtype.h"
#include "sim/memory/gm.h"

enum { PIECE_BYTES = 32768 };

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

static uint64_t bits_at(const uint8_t *values, int size, int64_t index) {
    uint64_t bits = 0;
    memcpy(&bits, values + index * size, (size_t)size);
    return bits;
}

/* Floats of one sign are in the order of their bits, so a difference of bits counts steps. */
static bool close_enough(AivDtype dtype, uint64_t a, uint64_t b, int ulps) {
    if (a == b || ulps <= 0 || !dtype_is_float(dtype))
        return a == b;
    double x = dtype_bits_to_double(dtype, a), y = dtype_bits_to_double(dtype, b);
    if (isnan(x) || isnan(y))
        return isnan(x) && isnan(y);
    return !signbit(x) == !signbit(y) && (a > b ? a - b : b - a) <= (uint64_t)ulps;
}

typedef struct Difference {
    int64_t count;
    int64_t element; /* the first */
    uint64_t actual, expected;
} Difference;

static void compare_piece(AivDtype dtype, const uint8_t *actual, const uint8_t *expected,
                          int64_t first, int64_t count, int ulps, Difference *difference) {
    AivDtype part = dtype_part(dtype);
    int size = aiv_dtype_bytes(part), parts = aiv_dtype_bytes(dtype) / size;
    for (int64_t i = 0; i < count * parts; i++) {
        uint64_t a = bits_at(actual, size, i), b = bits_at(expected, size, i);
        if (close_enough(part, a, b, ulps))
            continue;
        if (difference->count++ == 0)
            *difference = (Difference){1, first + i / parts, a, b};
        i += parts - 1 - i % parts; /* an element counts once */
    }
}

static void describe(const LaunchTensor *tensor, const Difference *difference, AivError *why) {
    const AivShape *shape = &tensor->type.shape;
    char index[AIV_MAX_RANK * 24] = "";
    int64_t stride = aiv_shape_elements(shape);
    for (int i = 0, used = 0; i < shape->rank; i++) {
        stride /= shape->dims[i];
        used += snprintf(index + used, sizeof index - (size_t)used, "%s%" PRId64, i ? ", " : "",
                         difference->element / stride % shape->dims[i]);
    }
    AivDtype part = dtype_part(tensor->type.dtype);
    uint64_t poison = 0;
    memset(&poison, POISON_BYTE, (size_t)aiv_dtype_bytes(part));
    aiv_refuse(why, "%s[%s] is %s%s, and should be %s; %" PRId64 " of %" PRId64 " elements differ",
               tensor->name, index, dtype_bits_text(part, difference->actual).text,
               difference->actual == poison ? " (the filling of memory that was never written)"
                                            : "",
               dtype_bits_text(part, difference->expected).text, difference->count,
               aiv_shape_elements(shape));
}

static bool output_is_right(Job *job, int output, AivError *why) {
    const LaunchTensor *tensor = &job->launch.tensors[job->outputs.items[output].tensor];
    int ulps = job->op->ulps ? job->op->ulps(&job->problem) : 0;
    int64_t size = aiv_dtype_bytes(tensor->type.dtype), total = tensor->bytes / size;
    _Alignas(64) uint8_t actual[PIECE_BYTES], expected[PIECE_BYTES];
    Difference difference = {0};
    for (int64_t first = 0; first < total; first += PIECE_BYTES / size) {
        int64_t count = aiv_min(PIECE_BYTES / size, total - first);
        job->op->reference(&job->problem, output, first, count, expected);
        aiv_read_output(&job->problem, output, first, count, actual);
        if (memcmp(actual, expected, (size_t)(count * size)) != 0)
            compare_piece(tensor->type.dtype, actual, expected, first, count, ulps, &difference);
    }
    if (difference.count > 0)
        describe(tensor, &difference, why);
    return difference.count == 0;
}

AivVerdict job_verify(Job *job, const Outcome *outcome, Progress *progress, AivError *why) {
    job->outcome = outcome;
    job->progress = progress;
    why->message[0] = '\0';
    if (job->op->verify)
        return job->op->verify(&job->problem, why);
    if (!job->op->reference) {
        aiv_refuse(why, "%s has no reference", job->op->name);
        return AIV_UNCHECKED;
    }
    for (int output = 0; output < (int)job->outputs.count; output++)
        if (!output_is_right(job, output, why))
            return AIV_WRONG;
    return AIV_RIGHT;
}
