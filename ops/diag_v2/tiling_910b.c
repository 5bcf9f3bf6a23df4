/* DiagV2's tiling on Ascend 910B. */
#include "ops/diag_v2/diag_v2.h"

#include <inttypes.h>
#include <string.h>

/* Upstream's "assist matrix": a square with all bits set on its diagonal. */
static bool add_mask(const AivProblem *problem, int64_t side, AivError *error) {
    int64_t bytes = diag_element_bytes(problem);
    char *mask = aiv_add_constant(problem, "assist", diag_carrier(bytes), side * side, error);
    for (int64_t i = 0; mask && i < side; i++)
        memset(mask + i * (side + 1) * bytes, 0xFF, (size_t)bytes);
    return mask != NULL;
}

/* A core's share, in whole 32-byte blocks. */
static int64_t work_per_core(const AivProblem *problem, int64_t length, int64_t cores) {
    return aiv_align_up(aiv_ceil_div(length, cores), 32 / diag_element_bytes(problem));
}

bool diag_v2_adopt_910b(AivPlan *plan) {
    const DiagTiling910b *t = (const DiagTiling910b *)plan->record;
    plan->key = t->tilingKey;
    plan->blocks = t->realCoreNum;
    plan->kernel = diag_v2_kernel_910b;
    return plan->key >= DIAG_V2_FIRST_KEY && plan->key <= DIAG_V2_LAST_KEY;
}

static bool plan_extract(const AivProblem *problem, AivPlan *plan, AivError *error) {
    int64_t bytes = diag_element_bytes(problem);
    int64_t diagonal = aiv_setting(problem, "diagonal", 0);
    DiagTiling910b t = {
        .xHeight = problem->inputs[0].shape.dims[0],
        .xWidth = problem->inputs[0].shape.dims[1],
        .numOut = diag_v2_shape(problem, plan),
        .tilingKey = DIAG_V2_FIRST_KEY + __builtin_ctzll((uint64_t)bytes),
        .matrixRowLength = bytes <= 2 ? 128 : 64,
    };
    if (diagonal > t.xWidth || diagonal < -t.xHeight)
        return aiv_refuse(error,
                          "diagonal %" PRId64 " is outside the matrix; on 910B it must be from "
                          "%" PRId64 " to %" PRId64,
                          diagonal, -t.xHeight, t.xWidth);
    t.gmOffset = diagonal > 0 ? diagonal : -diagonal * t.xWidth;

    bool cores_given = aiv_setting_given(problem, "cores");
    int64_t offered = cores_given ? aiv_setting(problem, "cores", 0) : problem->cores;
    t.numPerCore = work_per_core(problem, t.numOut, offered);
    t.realCoreNum = aiv_ceil_div(t.numOut, t.numPerCore);
    t.tailNum = t.numOut - (t.realCoreNum - 1) * t.numPerCore;
    aiv_setting(problem, "buffers", DIAG_BUFFERS); /* the kernel's, but stored with the run */

    aiv_set_record(plan, &t, sizeof t, diag_fields_910b);
    diag_v2_adopt_910b(plan);
    plan->blocks = aiv_setting(problem, "cores", t.realCoreNum);
    plan->workspace_bytes = DIAG_SYSTEM_WORKSPACE_BYTES;
    return add_mask(problem, t.matrixRowLength, error);
}

bool diag_v2_tiling_910b(const AivProblem *problem, AivPlan *plan, AivError *error) {
    int rank = problem->inputs[0].shape.rank;
    if (rank == 0)
        return aiv_refuse(error, "the shape has rank 0, and on 910B diag_v2 takes rank 1 or 2");
    if (rank == 1)
        return diag_flat_tiling_910b(problem, plan, error);
    return diag_check_request_910b(problem, error) && plan_extract(problem, plan, error);
}
