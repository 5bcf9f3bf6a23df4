#include "ops/atan/atan.h"

/* Upstream keeps this much for a library call that, in the form chosen, works in registers. */
enum { RESERVE_BYTES = 122880 };

static bool tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    AivDtype dtype = problem->inputs[0].dtype;
    int64_t type_code = dtype == AIV_FLOAT16 ? 101 : dtype == AIV_BFLOAT16 ? 102 : 103;
    plan->key = 2 * type_code + 1; /* the low bit is scheMode */
    ElementwiseGraph graph = atan_graph(dtype);
    return elementwise_tiling(problem, &graph, RESERVE_BYTES, plan, error);
}

const AivOperator atan_operator = {
    .name = "atan",
    .summary = "The arc tangent of each element, as numpy.arctan (Ascend 950)",
    .inputs = {"x"},
    .outputs = {"y"},
    .dtypes = AIV_DTYPE_BIT(AIV_FLOAT16) | AIV_DTYPE_BIT(AIV_BFLOAT16) | AIV_DTYPE_BIT(AIV_FLOAT32),
    .settings = elementwise_settings,
    .tiling = tiling,
    .adopt_record = elementwise_adopt_record,
    .kernel = atan_kernel,
    .reference = atan_reference,
    .ulps = atan_ulps,
};
