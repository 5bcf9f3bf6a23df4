// DiagFlat: a square matrix with the elements of x on one diagonal, and zeros elsewhere.
#include "register/op_def_registry.h"

namespace ops {

class DiagFlat : public OpDef {
  public:
    explicit DiagFlat(const char *name) : OpDef(name) {
        const std::vector<ge::DataType> types = {
            ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16,  ge::DT_DOUBLE, ge::DT_INT8,
            ge::DT_UINT8, ge::DT_INT16,   ge::DT_INT32, ge::DT_INT64,  ge::DT_COMPLEX64};
        Input("x").ParamType(REQUIRED).DataTypeList(types).FormatList({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).Follow("x", FollowType::DTYPE).FormatList({ge::FORMAT_ND});
        Attr("diagonal").AttrType(OPTIONAL).Int(0); // above the main one if positive
        AICore().AddConfig("ascend950");
    }
};

OP_ADD(DiagFlat);

} // namespace ops
