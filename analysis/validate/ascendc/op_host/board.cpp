// The host side of the kernels that stand for published board runs. A row of the table chooses one
// by name and gives its launch, so there is nothing to work out. The tensors are plain bytes.
#include <cstring>

#include "../op_kernel/board_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"

namespace {

struct Kernel {
    const char *name;
    uint64_t key;
    const char *forms[8];
};

constexpr uint64_t ONE_CORE = 1, ATOMICS = 2, SPARSE = 3, SINCOS = 4, NORM = 5, FILL = 6;
constexpr uint32_t SIMT_LOCAL_BYTES = 1024;

// Forms are in the order of their enumerations.
const Kernel kernels[] = {
    {"one_core", ONE_CORE, {"add", "mul", "max", "min", "functions", "chain", "copy", "elements"}},
    {"atomics", ATOMICS, {"gm", "ub", "ub_then_gm"}},
    {"spmv", SPARSE, {"thread", "warp"}},
    {"sincos", SINCOS, {"", "bound_512"}},
    {"rms_norm", NORM, {"reloading", "tensors", "registers"}},
    {"fill", FILL, {""}},
};

enum Attribute { KERNEL, FORM, BLOCKS, OUTPUT_BYTES, FIRST_OF_RECORD };

ge::graphStatus Launch(gert::TilingContext *context, const Kernel &kernel, int32_t form) {
    auto number = [context](int index) { return int32_t(*context->GetAttrs()->GetInt(index)); };
    constexpr int at = FIRST_OF_RECORD;
    *context->GetTilingData<BoardTiling>() = {form,           number(at),     number(at + 1),
                                              number(at + 2), number(at + 3), number(at + 4),
                                              number(at + 5), number(at + 6)};
    context->SetBlockDim(number(BLOCKS));
    context->SetTilingKey(kernel.key);
    if (kernel.key == ATOMICS || kernel.key == SPARSE || kernel.key == SINCOS)
        context->SetLocalMemorySize(SIMT_LOCAL_BYTES);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tiling(gert::TilingContext *context) {
    const char *name = context->GetAttrs()->GetStr(KERNEL),
               *form = context->GetAttrs()->GetStr(FORM);
    for (const Kernel &kernel : kernels)
        for (int32_t i = 0; i < int32_t(std::size(kernel.forms)) && kernel.forms[i]; i++)
            if (strcmp(name, kernel.name) == 0 && strcmp(form, kernel.forms[i]) == 0)
                return Launch(context, kernel, i);
    OP_LOGE(context, "there is no kernel '%s' with the form '%s'", name, form);
    return ge::GRAPH_FAILED;
}

ge::graphStatus InferShape(gert::InferShapeContext *context) {
    *context->GetOutputShape(0) = gert::Shape({*context->GetAttrs()->GetInt(OUTPUT_BYTES)});
    return ge::GRAPH_SUCCESS;
}

} // namespace

namespace ops {

class Board : public OpDef {
  public:
    explicit Board(const char *name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_UINT8}).Format({ge::FORMAT_ND});
        Input("index").ParamType(OPTIONAL).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_UINT8}).Format({ge::FORMAT_ND});
        Attr("kernel").AttrType(REQUIRED).String();
        Attr("form").AttrType(OPTIONAL).String("");
        Attr("blocks").AttrType(OPTIONAL).Int(1);
        Attr("output_bytes").AttrType(REQUIRED).Int();
        for (const char *member : {"threads", "count", "length", "batch", "buffers"})
            Attr(member).AttrType(OPTIONAL).Int(1);
        for (const char *member : {"wide", "answered"})
            Attr(member).AttrType(OPTIONAL).Int(0);
        SetInferShape(InferShape);
        AICore().SetTiling(Tiling).AddConfig("ascend910b").AddConfig("ascend950");
    }
};

OP_ADD(Board);

} // namespace ops
