// For the other chip, a record of the other style. The key chooses between two.
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(int16_t, small)
TILING_DATA_FIELD_DEF_ARR(int32_t, 2, pair)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(Usual)
TILING_DATA_FIELD_DEF(int64_t, unused)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(uint8_t, first)
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner)
TILING_DATA_FIELD_DEF(int32_t, last)
END_TILING_DATA_DEF

REGISTER_TILING_DATA_CLASS(InnerOp, Inner)
REGISTER_TILING_DATA_CLASS(Probe, Usual)
REGISTER_TILING_DATA_CLASS(Probe_12, Outer)

int last_field; // set by probe_last.cpp

static ge::graphStatus Tile(gert::TilingContext *context) {
    Outer record;
    int32_t pair[] = {-3, 4};
    record.set_first(1);
    {
        Inner copy;
        copy = record.inner; // they now share their buffer
        copy.set_small(2);
        copy.set_pair(pair);
    }
    record.set_last(last_field);
    record.SaveToBuffer(context->GetRawTilingData()->GetData(),
                        context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(record.GetDataSize());
    context->SetTilingKey(12);
    return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Probe).Tiling(Tile);

} // namespace optiling
