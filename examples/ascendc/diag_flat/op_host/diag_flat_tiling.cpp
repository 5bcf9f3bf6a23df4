// Each core gets a band of rows, and makes it a tile at a time. A tile is as many whole rows as
// fit, or a piece of one row, so that it always leaves in one burst.
#include "../op_kernel/diag_flat_tiling.h"
#include "register/op_impl_registry.h"
#include "util/math_util.h"
#include "util/platform_util.h"

namespace optiling {

using Ops::Base::CeilAlign;
using Ops::Base::CeilDiv;

constexpr int64_t TILE_BYTES = 32 * 1024;    // try --const TILE_BYTES=8192
constexpr int64_t MIN_CORE_BYTES = 4 * 1024; // less than this is not worth starting a core for
constexpr int64_t DCACHE_BYTES = 32 * 1024;  // the least UB that SIMT needs for its cache
constexpr int64_t WARP = 32;

static ge::graphStatus TileBands(gert::TilingContext *context) {
    int64_t elementBytes = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
    int64_t width = context->GetOutputShape(0)->GetStorageShape().GetDim(0);
    int64_t tileElements = TILE_BYTES / elementBytes;
    int64_t cores = Ops::Base::GetAivCoreNum(context);
    int64_t bandRows =
        std::max(CeilDiv(width, cores), CeilDiv(MIN_CORE_BYTES, width * elementBytes));

    DiagFlatTiling *tiling = context->GetTilingData<DiagFlatTiling>();
    tiling->inputs = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    tiling->diagonal = *context->GetAttrs()->GetInt(0);
    tiling->width = width;
    tiling->bandRows = bandRows;
    tiling->tileColumns = std::clamp<int64_t>(width, 1, tileElements);
    tiling->tileRows = std::min(bandRows, tileElements / tiling->tileColumns);
    tiling->rowThreads = std::min<int64_t>(CeilAlign<int64_t>(tiling->tileColumns, WARP), THREADS);

    ASCENDC_TPL_SEL_PARAM(context, static_cast<uint64_t>(elementBytes));
    context->SetBlockDim(CeilDiv(width, bandRows));
    context->SetLocalMemorySize(Ops::Base::GetUbSize(context) - DCACHE_BYTES);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(DiagFlat).Tiling(TileBands);

} // namespace optiling
