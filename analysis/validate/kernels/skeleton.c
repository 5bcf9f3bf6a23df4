#include "analysis/validate/kernels/skeleton.h"

Matrix skeleton_matrix_of(const AivProblem *problem) {
    const AivTensorType *type = &problem->inputs[0];
    int64_t elements = aiv_shape_elements(&type->shape);
    int64_t columns = type->shape.rank > 0 ? type->shape.dims[type->shape.rank - 1] : 1;
    return (Matrix){type->dtype, aiv_dtype_bytes(type->dtype), elements,
                    aiv_ceil_div(elements, columns), columns};
}

bool skeleton_launch_blocks(const AivProblem *problem, AivPlan *plan, AivError *error) {
    (void)error;
    plan->blocks = aiv_setting(problem, "blocks", aiv_setting(problem, "cores", problem->cores));
    plan->no_auto_sync = true;
    return true;
}

bool skeleton_launch_simt(const AivProblem *problem, AivPlan *plan, AivError *error) {
    enum { LOCAL_MEMORY_BYTES = 65536 };
    plan->local_memory_bytes = LOCAL_MEMORY_BYTES;
    if (skeleton_matrix_of(problem).elements > INT32_MAX)
        return aiv_refuse(error, "this kernel counts its elements in 31 bits");
    return skeleton_launch_blocks(problem, plan, error);
}

Share skeleton_share_of(int64_t total, int64_t parts, int64_t part) {
    int64_t each = total / parts, spare = total % parts;
    return (Share){part * each + aiv_min(part, spare), each + (part < spare)};
}

int skeleton_open_slots(AivKernel *k) {
    int slots = (int)setting(k, "buffers", 1);
    for (int slot = 0; slot < slots; slot++) {
        aiv_set_flag(k, AIV_V, AIV_MTE2, slot);
        aiv_set_flag(k, AIV_MTE3, AIV_V, slot);
    }
    return slots;
}

void skeleton_begin_load(AivKernel *k, int slot, int64_t ops) {
    aiv_scalar(k, .ops = ops);
    aiv_wait_flag(k, AIV_V, AIV_MTE2, slot);
}

void skeleton_begin_compute(AivKernel *k, int slot) {
    aiv_set_flag(k, AIV_MTE2, AIV_V, slot);
    aiv_wait_flag(k, AIV_MTE2, AIV_V, slot);
    aiv_wait_flag(k, AIV_MTE3, AIV_V, slot);
}

void skeleton_begin_store(AivKernel *k, int slot) {
    aiv_set_flag(k, AIV_V, AIV_MTE2, slot);
    aiv_set_flag(k, AIV_V, AIV_MTE3, slot);
    aiv_wait_flag(k, AIV_V, AIV_MTE3, slot);
}

void skeleton_end_store(AivKernel *k, int slot) {
    aiv_set_flag(k, AIV_MTE3, AIV_V, slot);
}

void skeleton_close_slots(AivKernel *k, int slots) {
    for (int slot = 0; slot < slots; slot++) {
        aiv_wait_flag(k, AIV_V, AIV_MTE2, slot);
        aiv_wait_flag(k, AIV_MTE3, AIV_V, slot);
    }
    aiv_pipe_barrier(k, AIV_ALL);
}
