// MatVec: y = alpha * (matrix @ vector) + bias, where the bias may be left out.
#include "register/op_def_registry.h"

namespace ops {

class MatVec : public OpDef {
  public:
    explicit MatVec(const char *name) : OpDef(name) {
        Input("matrix").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Input("vector").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Attr("alpha").AttrType(OPTIONAL).Float(1.0f);
        AICore().AddConfig("ascend910b").AddConfig("ascend950");
    }
};

OP_ADD(MatVec);

} // namespace ops
