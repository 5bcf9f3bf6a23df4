/* DiagFlat's tiling on Ascend 910B: every core clears, and the first few place the input. */
#include "ops/diag_flat/diag_flat.h"

#include <string.h>

#define FIELD(member) AIV_FIELD(DiagTiling910b, member)

const AivField diag_fields_910b[] = {
    FIELD(xWidth),
    FIELD(xHeight),
    FIELD(gmOffset),
    FIELD(numOut),
    FIELD(realCoreNum),
    FIELD(numPerCore),
    FIELD(tailNum),
    FIELD(tilingKey),
    FIELD(matrixRowLength),
    FIELD(inputNum),
    FIELD(totalCoreNum),
    FIELD(usedCoreNum),
    FIELD(normalCoreHandleNum),
    FIELD(lastCoreHandleNum),
    FIELD(ubInputSize),
    FIELD(ubOutputSize),
    FIELD(diagonal),
    FIELD(workspaceSize),
    {0},
};

bool diag_check_request_910b(const AivProblem *problem, AivError *error) {
    if (!aiv_variant_is(problem, "simt"))
        return aiv_refuse(error, "variant %s exists on Ascend 950 only: 910B has no SIMT",
                          problem->variant);
    for (const AivSetting *setting = diag_settings; setting->name; setting++) {
        bool applies = setting->attribute || strcmp(setting->name, "cores") == 0 ||
                       strcmp(setting->name, "buffers") == 0;
        if (!applies && aiv_setting_given(problem, setting->name))
            return aiv_refuse(error,
                              "%s applies on Ascend 950 only: the 910B kernels work on squares of "
                              "a fixed size without SIMT, and take cores and buffers",
                              setting->name);
    }
    return true;
}

bool diag_flat_adopt_910b(AivPlan *plan) {
    const DiagTiling910b *t = (const DiagTiling910b *)plan->record;
    plan->key = t->tilingKey;
    plan->blocks = t->totalCoreNum;
    plan->kernel = diag_flat_kernel_910b;
    return plan->key == DIAG_KEY_BUILD_SMALL || plan->key == DIAG_KEY_BUILD;
}

bool diag_flat_tiling_910b(const AivProblem *problem, AivPlan *plan, AivError *error) {
    if (!diag_check_request_910b(problem, error) || !diag_flat_shape(problem, plan, error))
        return false;
    int64_t count = aiv_shape_elements(&problem->inputs[0].shape);
    int64_t cores = aiv_setting(problem, "cores", problem->cores);
    aiv_setting(problem, "buffers", 1); /* the kernel's, but stored with the run */

    /* No kernel reads the two UB sizes. Upstream works them out for 4 bytes, whatever the type. */
    DiagTiling910b t = {
        .tilingKey = DIAG_KEY_BUILD_SMALL,
        .inputNum = count,
        .totalCoreNum = cores,
        .usedCoreNum = 1,
        .normalCoreHandleNum = count,
        .ubInputSize = problem->ub_bytes - 2 * DIAG_SQUARE * DIAG_SQUARE * 4,
        .ubOutputSize = DIAG_SQUARE * DIAG_SQUARE * 4,
        .diagonal = aiv_setting(problem, "diagonal", 0),
        .workspaceSize = DIAG_SYSTEM_WORKSPACE_BYTES + DIAG_SYNC_BYTES_PER_CORE * cores,
    };
    if (count > DIAG_SQUARE) {
        t.tilingKey = DIAG_KEY_BUILD;
        t.normalCoreHandleNum = aiv_align_up(aiv_ceil_div(count, cores), DIAG_SQUARE);
        t.usedCoreNum = aiv_ceil_div(count, t.normalCoreHandleNum);
        t.lastCoreHandleNum = count - (t.usedCoreNum - 1) * t.normalCoreHandleNum;
    }
    aiv_set_record(plan, &t, sizeof t, diag_fields_910b);
    diag_flat_adopt_910b(plan);
    plan->workspace_bytes = t.workspaceSize;
    if (count == 0 && t.diagonal == 0)
        plan->blocks = 0;
    return true;
}
