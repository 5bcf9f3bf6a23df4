#include "log/log.h"
#include "register/op_impl_registry.h"

namespace ops {

enum Input { MATRIX, VECTOR, BIAS };

static ge::graphStatus InferRows(gert::InferShapeContext *context) {
    const gert::Shape &matrix = *context->GetRequiredInputShape(MATRIX);
    OP_CHECK_IF(matrix.GetDimNum() != 2 || matrix[1] == 0,
                OP_LOGE(context, "matrix needs two dimensions, and at least one column"),
                return ge::GRAPH_FAILED);
    const gert::Shape rows = {matrix[0]}, columns = {matrix[1]};
    OP_CHECK_IF(*context->GetRequiredInputShape(VECTOR) != columns,
                OP_LOGE(context, "vector needs the shape [%ld]", columns[0]),
                return ge::GRAPH_FAILED);
    const gert::Shape *bias = context->GetOptionalInputShape(BIAS);
    OP_CHECK_IF(bias != nullptr && *bias != rows,
                OP_LOGE(context, "bias needs the shape [%ld]", rows[0]), return ge::GRAPH_FAILED);
    *context->GetOutputShape(0) = rows;
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(MatVec).InferShape(InferRows);

} // namespace ops
