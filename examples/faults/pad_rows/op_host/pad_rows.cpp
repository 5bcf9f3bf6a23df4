// PadRows: y is the matrix x, with `zeros` more columns of 0.
#include "../op_kernel/pad_rows_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "util/math_util.h"
#include "util/platform_util.h"

namespace {

constexpr int64_t MAX_WIDTH = 8192; // so that four rows fit in UB

ge::graphStatus InferPadded(gert::InferShapeContext *context) {
    const gert::Shape &x = *context->GetInputShape(0);
    int64_t zeros = *context->GetAttrs()->GetInt(0);
    OP_CHECK_IF(x.GetDimNum() != 2 || x.GetShapeSize() == 0 || zeros < 1 ||
                    x[1] + zeros > MAX_WIDTH,
                OP_LOGE(context, "x must be a matrix, padded to at most %ld columns", MAX_WIDTH),
                return ge::GRAPH_FAILED);
    *context->GetOutputShape(0) = {x[0], x[1] + zeros};
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus ShareRows(gert::TilingContext *context) {
    using Ops::Base::CeilDiv;
    const gert::Shape &x = context->GetInputShape(0)->GetStorageShape();
    int64_t coreRows = CeilDiv<int64_t>(x[0], Ops::Base::GetAivCoreNum(context));
    *context->GetTilingData<PadRowsTiling>() = {x[0], coreRows, uint32_t(x[1]),
                                                uint32_t(*context->GetAttrs()->GetInt(0))};
    context->SetBlockDim(CeilDiv(x[0], coreRows));
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

} // namespace

namespace ops {

class PadRows : public OpDef {
  public:
    explicit PadRows(const char *name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Attr("zeros").AttrType(OPTIONAL).Int(3);
        SetInferShape(InferPadded);
        AICore().SetTiling(ShareRows).AddConfig("ascend910b").AddConfig("ascend950");
    }
};

OP_ADD(PadRows);

} // namespace ops
