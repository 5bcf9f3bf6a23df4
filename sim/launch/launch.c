#include "sim/launch/launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

int launch_find_tensor(const Launch *launch, const char *name) {
    for (int i = 0; i < launch->tensor_count; i++)
        if (strcmp(launch->tensors[i].name, name) == 0)
            return i;
    return -1;
}

static bool make_room(Launch *launch, const char *name, AivError *error) {
    if (strlen(name) >= MAX_NAME_BYTES)
        return aiv_refuse(error, "the tensor name '%.40s...' is longer than %d bytes", name,
                          MAX_NAME_BYTES - 1);
    if (launch_find_tensor(launch, name) >= 0)
        return aiv_refuse(error, "there are two tensors named '%s'", name);
    if (launch->tensor_count == MAX_GM_TENSORS)
        return aiv_refuse(error, "'%s' is one tensor too many: the limit is %d", name,
                          MAX_GM_TENSORS);
    size_t wanted = (size_t)launch->tensor_count + 1;
    return wanted <= launch->tensor_capacity ||
           array_grow(&launch->tensors, &launch->tensor_capacity, wanted,
                      sizeof *launch->tensors) ||
           error_memory(error);
}

bool launch_retype_tensor(LaunchTensor *tensor, const AivTensorType *type, AivError *error) {
    const char *name = tensor->name;
    bool valid =
        type->dtype < AIV_DTYPE_COUNT && type->shape.rank >= 0 && type->shape.rank <= AIV_MAX_RANK;
    for (int i = 0; valid && i < type->shape.rank; i++)
        valid = type->shape.dims[i] >= 0;
    if (!valid)
        return aiv_refuse(error, "tensor '%s' has no valid type and shape", name);
    int64_t elements = aiv_shape_elements(&type->shape), size = aiv_dtype_bytes(type->dtype);
    if (elements < 0 || elements > MAX_TENSOR_BYTES / size)
        return aiv_refuse(error, "tensor '%s' is too large: the limit is %s", name,
                          text_bytes(MAX_TENSOR_BYTES).text);
    tensor->type = *type;
    tensor->bytes = elements * size;
    return true;
}

LaunchTensor *launch_add_tensor(Launch *launch, const char *name, TensorRole role,
                                const AivTensorType *type, AivError *error) {
    if (!make_room(launch, name, error))
        return NULL;
    LaunchTensor *tensor = &launch->tensors[launch->tensor_count];
    *tensor = (LaunchTensor){.role = role};
    snprintf(tensor->name, sizeof tensor->name, "%s", name);
    if (!launch_retype_tensor(tensor, type, error))
        return NULL;
    launch->tensor_count++;
    return tensor;
}

void launch_free(Launch *launch) {
    free(launch->tensors);
}
