/* A high-level call becomes one `routine` instruction. */
#include <aivsim/routine.h>

#include "sim/kernel/state.h"
#include "sim/routine/routine.h"

/* The first tensor of each of the three types gives it, and the others must agree. */
static void take_tensor(AivCall at, Instruction *in, int index, AivTensor tensor, bool known[3]) {
    const Routine *routine = in->routine.routine;
    const Parameter *parameter = &routine->parameters[index];
    if ((unsigned)tensor.dtype >= AIV_DTYPE_COUNT)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "there is no type %d", tensor.dtype);
    if (parameter->type >= FIRST_TYPE && !known[parameter->type - FIRST_TYPE]) {
        known[parameter->type - FIRST_TYPE] = true;
        uint8_t *types[] = {&in->dtype, &in->routine.second, &in->routine.third};
        *types[parameter->type - FIRST_TYPE] = tensor.dtype;
    }
    if (routine_dtype(in, index) != tensor.dtype)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "%s takes %s as %s, not %s", routine->name,
                      parameter->name, aiv_dtype_name(routine_dtype(in, index)),
                      aiv_dtype_name(tensor.dtype));
    in->routine.given[index] = true;
    in->routine.arguments[index].ub = kernel_ub_address(at, tensor, parameter->name);
}

static void take_arguments(AivCall at, Instruction *in, const AivRoutineArgument *arguments,
                           int count) {
    const Routine *routine = in->routine.routine;
    bool known[3] = {false};
    for (int i = 0; routine->parameters[i].name; i++) {
        const Parameter *parameter = &routine->parameters[i];
        AivRoutineArgument argument = i < count ? arguments[i] : (AivRoutineArgument){0};
        if (!parameter_is_tensor(parameter))
            in->routine.arguments[i].integer = (int64_t)argument.bits;
        else if (argument.is_tensor)
            take_tensor(at, in, i, argument.tensor, known);
        else if (!parameter->optional)
            kernel_misuse(at, FAULT_BAD_PARAMETER, "%s needs a tensor as %s", routine->name,
                          parameter->name);
    }
}

/* The 950's library mostly keeps in registers what the 910B's puts above the TPipe's buffers. */
static void take_tmp(AivCall at, Instruction *in, const AivRoutineCall *call) {
    AivTensor tmp = call->tmp;
    int64_t bytes = call->tmp_bytes;
    if (!call->has_tmp) {
        AivArch arch = at.kernel->launch->chip->arch;
        Layout layout;
        if ((arch == AIV_ARCH_950 && !(in->routine.routine->rules & ROUTINE_SPACE_ON_950)) ||
            routine_lay_out(in, &layout) || routine_space(&layout, arch).most_bytes == 0)
            return;
        tmp = (aiv_rest_of_ub)(at, AIV_UINT8);
        bytes = aiv_buffer_bytes(at.kernel, tmp);
    }
    in->routine.has_tmp = true;
    in->routine.tmp = kernel_ub_address(at, tmp, "tmp");
    in->routine.tmp_bytes = (int32_t)aiv_min(aiv_max(bytes, 0), INT32_MAX);
}

void aiv_routine(AivCall at, const AivRoutineCall *call, const AivRoutineArgument *arguments,
                 int count) {
    Instruction in = {OP_ROUTINE, .routine = {routine_named(call->name)}};
    if (!in.routine.routine)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "there is no routine %.40s", call->name);
    in.routine.reuse = call->reuses_source;
    take_arguments(at, &in, arguments, count);
    take_tmp(at, &in, call);
    kernel_issue(at, &in);
    /* The 910B's library counts by way of the mask register, and then resets it. */
    if (at.kernel->launch->chip->arch == AIV_ARCH_910B) {
        aiv_set_mask_counts(at, false);
        aiv_set_mask(at, UINT64_MAX, UINT64_MAX);
    }
}

void aiv_broadcast(AivCall at, const AivRoutineCall *call, AivTensor dst, AivTensor src,
                   int64_t rank, const uint32_t *dst_shape, const uint32_t *src_shape) {
    enum { SPREAD = 2, FIRST_AXIS, MOST_AXES = 9 };
    if (rank < 1 || rank > MOST_AXES)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "Broadcast takes 1 to %d axes", MOST_AXES);
    AivRoutineArgument arguments[MAX_ROUTINE_ARGUMENTS] = {{0, true, dst}, {0, true, src}};
    for (int i = 0; i < rank; i++) {
        if (dst_shape[i] == 0)
            return;
        if (src_shape[i] != dst_shape[i] && src_shape[i] != 1)
            kernel_misuse(at, FAULT_BAD_PARAMETER,
                          "Broadcast cannot make %u elements of %u along axis %d", dst_shape[i],
                          src_shape[i], i);
        arguments[SPREAD].bits |= (uint64_t)(src_shape[i] != dst_shape[i]) << i;
        arguments[FIRST_AXIS + i].bits = dst_shape[i];
    }
    aiv_routine(at, call, arguments, MAX_ROUTINE_ARGUMENTS);
}
