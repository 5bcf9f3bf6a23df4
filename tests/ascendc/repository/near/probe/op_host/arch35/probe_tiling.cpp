#include <stdexcept>

#include "../../op_kernel/probe_tiling.h"
#include "far/helper/op_host/helper.h"
#include "log/log.h"
#include "op_host/answer.h"
#include "register/op_impl_registry.h"
#include "scale/scale.h"
#include "tiling/platform/platform_ascendc.h"

constexpr int64_t KNOB = 1;

static int Recurse(int depth) {
    return depth < 0 ? 0 : Recurse(depth + 1) + 1;
}

static ge::graphStatus Misbehave(gert::TilingContext *context, const std::string &how) {
    volatile int zero = 0;
    if (how == "null")
        return context->GetOptionalInputShape(1)->GetStorageShape().GetDimNum();
    if (how == "abort")
        std::abort();
    if (how == "throw")
        return std::vector<int>().at(3);
    if (how == "recurse")
        return Recurse(0);
    while (how == "spin" && zero == 0) {
    }
    if (how == "exit")
        std::exit(0);
    if (how == "refuse")
        OP_LOGE_FOR_INVALID_VALUE(context->GetNodeName(), "how", how, "well");
    return how == "refuse" ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}

static ge::graphStatus Tile(gert::TilingContext *context) {
    const gert::RuntimeAttrs *attrs = context->GetAttrs();
    std::string how = attrs->GetStr(0);
    OP_CHECK_IF(Misbehave(context, how) != ge::GRAPH_SUCCESS, OP_LOGE(context, "it is no use"),
                return ge::GRAPH_FAILED);
    if (how == "silent")
        return ge::GRAPH_FAILED;

    ProbeTiling *t = context->GetTilingData<ProbeTiling>();
    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    t->cores = platform.GetCoreNumAiv();
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, t->ub);
    t->attrs = {*attrs->GetFloat(1), *attrs->GetBool(2), int16_t(attrs->GetListInt(3)->GetSize()),
                attrs->GetListInt(3)->GetData()[1],
                static_cast<const int64_t *>(attrs->GetListListInt(4)->Get(1)->GetData())[1]};
    t->tensors = context->GetComputeNodeInputNum();
    const gert::Tensor *factors = context->GetRequiredInputTensor(2);
    for (size_t i = 0; i < context->GetIrInputInstanceInfo(0)->GetInstanceNum(); i++)
        t->members[i] = {context->GetDynamicInputShape(0, i)->GetStorageShape().GetShapeSize(),
                         factors->GetData<int64_t>()[i]};
    t->others[0] = FROM_COMMON;
    t->others[1] = helper::Twice(KNOB);
    t->others[2] = scale::Scale(5).Of(3);
    t->others[3] = context->GetInputTensor(0)->GetAddr() == nullptr;

    uint64_t type = context->GetInputDesc(0)->GetDataType();
    uint64_t size = how == "undeclared" ? 7 : how == "unselected" ? 3 : how == "selecting" ? 2 : 40;
    ASCENDC_TPL_SEL_PARAM(context, type, size, true);
    size_t *workspaces = context->GetWorkspaceSizes(2);
    workspaces[0] = 100;
    workspaces[1] = 28;
    return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Probe).Tiling(Tile);
