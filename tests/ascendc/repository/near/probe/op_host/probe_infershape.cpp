#include "register/op_impl_registry.h"

#ifdef BREAK_HOST
#include "no_such_header.h"
#endif

static ge::graphStatus InferShape(gert::InferShapeContext *context) {
    size_t members = context->GetIrOutputInstanceInfo(0)->GetInstanceNum();
    for (size_t i = 0; i < members; i++)
        context->GetOutputShape(i)->AppendDim(1);
    *context->GetOutputShape(members) = {5};
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferType(gert::InferDataTypeContext *context) {
    return context->SetOutputDataType(context->GetComputeNodeOutputNum() - 1, ge::DT_INT32);
}

IMPL_OP_INFERSHAPE(Probe).InferShape(InferShape).InferDataType(InferType);
