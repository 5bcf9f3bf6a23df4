#include "ops/abs/abs.h"

enum { KEY_IN_FLOAT32 = 101, KEY_DIRECT = 102, KEY_COMPLEX = 103 };

static bool tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    ElementwiseGraph graph = abs_graph(problem->inputs[0].dtype);
    plan->key = graph.in_float32              ? KEY_IN_FLOAT32
                : graph.input == graph.output ? KEY_DIRECT
                                              : KEY_COMPLEX;
    return elementwise_tiling(problem, &graph, 0, plan, error);
}

const AivOperator abs_operator = {
    .name = "abs",
    .summary = "The magnitude of each element, as numpy.abs (Ascend 950)",
    .inputs = {"x"},
    .outputs = {"y"},
    .dtypes = AIV_DTYPE_BIT(AIV_INT8) | AIV_DTYPE_BIT(AIV_INT16) | AIV_DTYPE_BIT(AIV_INT32) |
              AIV_DTYPE_BIT(AIV_INT64) | AIV_DTYPE_BIT(AIV_FLOAT16) | AIV_DTYPE_BIT(AIV_BFLOAT16) |
              AIV_DTYPE_BIT(AIV_FLOAT32) | AIV_DTYPE_BIT(AIV_COMPLEX32) |
              AIV_DTYPE_BIT(AIV_COMPLEX64),
    .settings = elementwise_settings,
    .tiling = tiling,
    .adopt_record = elementwise_adopt_record,
    .kernel = abs_kernel,
    .reference = abs_reference,
    .ulps = abs_ulps,
};
