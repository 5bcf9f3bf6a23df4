#include "log/log.h"
#include "register/op_impl_registry.h"

namespace ops {

constexpr int64_t MAX_WIDTH = INT32_MAX; // the kernel counts rows and columns in 32 bits

static ge::graphStatus InferSquare(gert::InferShapeContext *context) {
    int64_t inputs = context->GetInputShape(0)->GetShapeSize();
    int64_t diagonal = *context->GetAttrs()->GetInt(0);
    OP_CHECK_IF(diagonal < inputs - MAX_WIDTH || diagonal > MAX_WIDTH - inputs,
                OP_LOGE(context, "the output would be more than %ld wide", MAX_WIDTH),
                return ge::GRAPH_FAILED);
    int64_t width = inputs + std::abs(diagonal);
    *context->GetOutputShape(0) = {width, width};
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(DiagFlat).InferShape(InferSquare);

} // namespace ops
