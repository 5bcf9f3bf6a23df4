#include "log/log.h"
#include "register/op_impl_registry.h"
#include "scale/scale.h"

static ge::graphStatus InferShape(gert::InferShapeContext *context) {
    OP_CHECK_IF(context->GetInputShape(0)->GetDimNum() != 1, OP_LOGE(context, "x is no vector"),
                return ge::GRAPH_FAILED);
    context->GetOutputShape(0)->AppendDim(12).SetDim(1, 0);
    context->GetOutputShape(1)->AppendDim(4);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Tile(gert::TilingContext *context) {
    struct Record {
        int32_t formats[2], axis;
    };
    int64_t given = *context->GetInputTensor(1)->GetData<int64_t>();
    gert::Tensor own({{1}, {1}}, {ge::FORMAT_ND, ge::FORMAT_ND, {}}, gert::kOnHost, ge::DT_INT64,
                     &given);
    int32_t axis = *own.GetData<int64_t>();
    *context->GetTilingData<Record>() = {{context->GetInputDesc(0)->GetStorageFormat(),
                                          context->GetOutputDesc(0)->GetOriginFormat()},
                                         scale::Whole{axis}};
    return context->SetBlockDim(1);
}

IMPL_OP_INFERSHAPE(Tenant).InferShape(InferShape);
IMPL_OP_OPTILING(Tenant).Tiling(Tile);
