// Tenant's InferShape and tiling are registered in another operator's folder.
#include "graph/operator.h"
#include "register/op_def_registry.h"

static ge::graphStatus Supports(const ge::Operator &node, ge::AscendString &) {
    return node.GetInputDesc(0).GetDataType() == ge::DT_INT32 ? ge::GRAPH_SUCCESS
                                                              : ge::GRAPH_FAILED;
}

struct Tenant : ops::OpDef {
    explicit Tenant(const char *name) : OpDef(name) {
        Input("x").DataType({ge::DT_INT32, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_NHWC});
        Input("axis").DataType({ge::DT_INT64}).ValueDepend(ops::REQUIRED);
        Output("y").DataType({ge::DT_INT32, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_NHWC});
        Output("kept").DataType({ge::DT_INT32}).OutputShapeDependOnCompute();
        AICore().SetCheckSupport(Supports).AddConfig("ascend950");
    }
};

OP_ADD(Tenant);
