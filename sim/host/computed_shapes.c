#include "sim/host/computed_shapes.h"

#include <inttypes.h>

#include "sim/data/shape.h"

#define TENSOR_NAME "output_shapes"
#define RANK_BITS 0x7FFFFFFF /* the next one marks a slot's words as 64 bits wide */

enum { SLOT_WORDS = 1 + AIV_MAX_RANK };

static int slot_count(const Job *job) {
    int count = 0;
    for (size_t i = 0; job && i < job->outputs.count; i++)
        count = (int)aiv_max(count, job->outputs.items[i].shape_slot);
    return count;
}

bool computed_shapes_exist(const Job *job) {
    return slot_count(job) > 0;
}

bool computed_shapes_add(Job *job, int *tensor, AivError *error) {
    AivTensorType type = {AIV_UINT64, {1, {(int64_t)slot_count(job) * SLOT_WORDS}}};
    *tensor = computed_shapes_exist(job) ? job->launch.tensor_count : -1;
    return *tensor < 0 ||
           launch_add_tensor(&job->launch, TENSOR_NAME, TENSOR_WORKSPACE, &type, error);
}

static bool take_shape(Job *job, const int64_t *words, LaunchTensor *tensor, AivError *error) {
    AivShape shape = {(int)(words[0] & RANK_BITS)};
    if (shape.rank > AIV_MAX_RANK)
        return aiv_refuse(error,
                          "the kernel is to write the shape of %s, and leaves its rank at %d",
                          tensor->name, shape.rank);
    for (int i = 0; i < shape.rank; i++)
        shape.dims[i] = words[1 + i];
    int64_t elements = aiv_shape_elements(&shape);
    if (elements < 0 || elements > aiv_shape_elements(&tensor->type.shape))
        return aiv_refuse(
            error, "the kernel gives %s the shape %s, and it has room for %" PRId64 " elements",
            tensor->name, shape_text(&shape).text, aiv_shape_elements(&tensor->type.shape));
    aiv_note(&job->problem, "the kernel gave %s the shape %s", tensor->name,
             shape_text(&shape).text);
    tensor->type.shape = shape;
    tensor->bytes = shape_bytes(&shape, tensor->type.dtype);
    return true;
}

bool computed_shapes_take(Job *job, const Outcome *outcome, AivError *error) {
    int shapes = launch_find_tensor(&job->launch, TENSOR_NAME);
    bool ok = true;
    for (size_t i = 0; ok && i < job->outputs.count; i++) {
        const JobOutput *output = &job->outputs.items[i];
        int64_t words[SLOT_WORDS], bytes = sizeof words;
        if (output->shape_slot == 0)
            continue;
        outcome_read(outcome, shapes, (output->shape_slot - 1) * bytes, bytes, words);
        ok = take_shape(job, words, &job->launch.tensors[output->tensor], error);
    }
    return ok;
}
