#include "ops/diag_v2/diag_v2.h"

#include <inttypes.h>

int64_t diag_v2_shape(const AivProblem *problem, AivPlan *plan) {
    int64_t height = problem->inputs[0].shape.dims[0], width = problem->inputs[0].shape.dims[1];
    int64_t diagonal = aiv_setting(problem, "diagonal", 0);
    int64_t length =
        diagonal >= 0 ? aiv_min(height, width - diagonal) : aiv_min(height + diagonal, width);
    plan->outputs[0].shape = (AivShape){1, {aiv_max(0, length)}};
    return plan->outputs[0].shape.dims[0];
}

static bool tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    int rank = problem->inputs[0].shape.rank;
    if (rank > 2)
        return aiv_refuse(error,
                          "the shape has rank %d, and diag_v2 takes a vector or a matrix; "
                          "diag_flat takes any rank",
                          rank);
    return problem->arch == AIV_ARCH_950 ? diag_v2_tiling_950(problem, plan, error)
                                         : diag_v2_tiling_910b(problem, plan, error);
}

static bool adopt_record(const AivProblem *problem, AivPlan *plan, AivError *error) {
    if (problem->arch == AIV_ARCH_950) {
        plan->blocks = ((const DiagV2Tiling *)plan->record)->realCoreNum;
        return true;
    }
    return diag_v2_adopt_910b(plan) || diag_flat_adopt_910b(plan) ||
           aiv_refuse(error,
                      "tiling key %" PRId64 " has no kernel; diag_v2 has 2101 to 2104, 101 and 103",
                      plan->key);
}

const AivOperator diag_v2_operator = {
    .name = "diag_v2",
    .summary = "A diagonal of a matrix, or a matrix from a vector, as numpy.diag",
    .inputs = {"x"},
    .outputs = {"y"},
    .dtypes = DIAG_DTYPES | AIV_DTYPE_BIT(AIV_BOOL),
    .variants = DIAG_VARIANTS,
    .settings = diag_settings,
    .tiling = tiling,
    .adopt_record = adopt_record,
    .kernel = diag_v2_kernel_950,
    .reference = diag_v2_reference,
};
