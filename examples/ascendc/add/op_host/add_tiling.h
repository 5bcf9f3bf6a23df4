#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

// The kernel gets a structure with the same fields. All three count elements.
BEGIN_TILING_DATA_DEF(AddTiling)
TILING_DATA_FIELD_DEF(int64_t, total);
TILING_DATA_FIELD_DEF(int64_t, perCore);
TILING_DATA_FIELD_DEF(uint32_t, perTile);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Add, AddTiling)

} // namespace optiling
