/* What a kernel knows of its launch: its block, its tiles and its tensors. */
#include "sim/kernel/state.h"

int64_t aiv_block_idx(const AivKernel *k) {
    return k->block.index;
}

int64_t aiv_block_num(const AivKernel *k) {
    return k->launch->blocks;
}

int64_t aiv_tiling_key(const AivKernel *k) {
    return k->launch->key;
}

const AivProblem *aiv_problem(const AivKernel *k) {
    return k->launch->problem;
}

void aiv_tile(AivKernel *k, int64_t index) {
    k->progress->tile = k->block.tile = (int32_t)aiv_min(aiv_max(index, AIV_NO_TILE), INT32_MAX);
}

AivTensor(aiv_global)(AivCall at, const char *name) {
    const Launch *launch = at.kernel->launch;
    int index = launch_find_tensor(launch, name);
    if (index < 0)
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "the operator has no GM tensor named '%s'\n"
                      "help: name it among the operator's inputs or outputs",
                      name);
    return (AivTensor){0, index, AIV_GM, launch->tensors[index].type.dtype};
}

GmAddress kernel_gm_address(AivCall at, AivTensor tensor, const char *operand) {
    if (tensor.space != AIV_GM || tensor.dtype >= AIV_DTYPE_COUNT || tensor.region < 0 ||
        tensor.region >= at.kernel->launch->tensor_count)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "%s must be a tensor in GM", operand);
    return (GmAddress){tensor.offset_bytes, tensor.region};
}
