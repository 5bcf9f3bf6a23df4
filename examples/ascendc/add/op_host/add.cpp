// Add: z = x + y. As in a project that msopgen starts, one file has all of the host code.
#include "add_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"

namespace optiling {

constexpr int64_t TILE_BYTES = 16 * 1024;
constexpr int64_t LINE_BYTES = 512; // cores start on a line of L2, so that no two write the same
constexpr int64_t BLOCK_BYTES = 32;
constexpr uint64_t KEY_WHOLE_BLOCKS = 1, KEY_RAGGED = 2;

static ge::graphStatus TilingFunc(gert::TilingContext *context) {
    using Ops::Base::CeilAlign;
    using Ops::Base::CeilDiv;
    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    int64_t cores = platform.GetCoreNumAiv();
    int64_t total = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    int64_t elementBytes = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
    int64_t perCore = CeilAlign(CeilDiv(total, cores), LINE_BYTES / elementBytes);

    AddTiling tiling;
    tiling.set_total(total);
    tiling.set_perCore(perCore);
    tiling.set_perTile(std::min(perCore, TILE_BYTES / elementBytes));
    gert::TilingData *record = context->GetRawTilingData();
    tiling.SaveToBuffer(record->GetData(), record->GetCapacity());
    record->SetDataSize(tiling.GetDataSize());

    context->SetBlockDim(CeilDiv(total, perCore));
    context->SetTilingKey(total * elementBytes % BLOCK_BYTES == 0 ? KEY_WHOLE_BLOCKS : KEY_RAGGED);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

} // namespace optiling

namespace ge {

static graphStatus InferShape(gert::InferShapeContext *context) {
    const gert::Shape &x = *context->GetInputShape(0), &y = *context->GetInputShape(1);
    OP_CHECK_IF(x != y,
                OP_LOGE(context, "x is %s and y is %s; they must be alike",
                        Ops::Base::ToString(x).c_str(), Ops::Base::ToString(y).c_str()),
                return GRAPH_FAILED);
    *context->GetOutputShape(0) = x;
    return GRAPH_SUCCESS;
}

static graphStatus InferDataType(gert::InferDataTypeContext *context) {
    return context->SetOutputDataType(0, context->GetInputDataType(0));
}

} // namespace ge

namespace ops {

class Add : public OpDef {
  public:
    explicit Add(const char *name) : OpDef(name) {
        // The lists go together entry by entry: all three are float, or half, or int32.
        const std::vector<ge::DataType> types = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT32};
        const std::vector<ge::Format> formats(types.size(), ge::FORMAT_ND);
        Input("x").ParamType(REQUIRED).DataType(types).Format(formats);
        Input("y").ParamType(REQUIRED).DataType(types).Format(formats);
        Output("z").ParamType(REQUIRED).DataType(types).Format(formats);
        SetInferShape(ge::InferShape).SetInferDataType(ge::InferDataType);
        AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b").AddConfig("ascend950");
    }
};

OP_ADD(Add);

} // namespace ops
