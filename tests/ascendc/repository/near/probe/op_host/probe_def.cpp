// Probe copies into its record all that its contexts tell it. Its kernel, for each member of a
// list, writes x[i][0] * factors[i] + offset[0], and then what it can see of the list.
#include "register/op_def_registry.h"

namespace ops {

class Probe : public OpDef {
  public:
    explicit Probe(const char *name) : OpDef(name) {
#ifdef BREAK_DEFINITION
        std::abort();
#endif
        Input("x").ParamType(DYNAMIC).DataType({ge::DT_INT32, ge::DT_INT64});
        Input("offset").ParamType(OPTIONAL).DataType({ge::DT_INT32, ge::DT_INT64});
        Input("factors").DataType({ge::DT_INT64, ge::DT_INT64}).ValueDepend(REQUIRED);
        Output("y").ParamType(DYNAMIC).DataType({ge::DT_INT32, ge::DT_INT64});
        Output("seen").DataTypeList({ge::DT_INT16, ge::DT_INT32}).InitValue(7);
        Attr("how").AttrType(OPTIONAL).String("well");
        Attr("real").AttrType(OPTIONAL).Float(0.1f);
        Attr("flag").AttrType(OPTIONAL).Bool(true);
        Attr("axes").AttrType(OPTIONAL).ListInt({3, -1});
        Attr("pads").AttrType(OPTIONAL).ListListInt({{1}, {2, 5}});

        OpAICoreConfig narrow;
        narrow.Input("x").ParamType(DYNAMIC).DataType({ge::DT_INT32});
        narrow.Input("offset").ParamType(OPTIONAL).DataType({ge::DT_INT32});
        narrow.Input("factors").DataType({ge::DT_INT64}).ValueDepend(REQUIRED);
        narrow.Output("y").ParamType(DYNAMIC).DataType({ge::DT_INT32});
        OpAICoreConfig own_file;
        own_file.ExtendCfgInfo("opFile.value", "other_name");
        AICore().AddConfig("ascend910b", narrow).AddConfig("ascend950", own_file);
    }
};

OP_ADD(Probe);

} // namespace ops
