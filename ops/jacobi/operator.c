#include "ops/jacobi/jacobi.h"

static const AivSetting settings[] = {
    {"iterations", "sweeps over all pairs of rows; default 10", 1, UINT16_MAX, .attribute = true},
    {"cores", "blocks launched; default one for each two rows, up to 32", 1, INT32_MAX},
    {"bucket", "rows that move through UB together; default as many as fit, up to 8", 1,
     JACOBI_MAX_BUCKET},
    {0},
};

const AivOperator jacobi_operator = {
    .name = "jacobi",
    .summary = "Singular value decomposition, a = transpose(u) * diag(s) * v",
    .inputs = {"a"},
    .outputs = {[JACOBI_U] = "u", [JACOBI_S] = "s", [JACOBI_V] = "v"},
    .dtypes = AIV_DTYPE_BIT(AIV_FLOAT32),
    .settings = settings,
    .tiling = jacobi_tiling,
    .adopt_record = jacobi_adopt_record,
    .kernel = jacobi_kernel,
    .verify = jacobi_verify,
};
