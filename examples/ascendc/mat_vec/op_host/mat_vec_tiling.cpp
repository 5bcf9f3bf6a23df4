// The cores share out the rows, and each takes as many at a time as fit beside the vector.
#include "../op_kernel/mat_vec_tiling.h"
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "util/math_util.h"
#include "util/platform_util.h"

namespace optiling {

using Ops::Base::CeilAlign;
using Ops::Base::CeilDiv;

constexpr int64_t MAX_TILE_ROWS = 64;
constexpr int64_t SMALL_BUFFERS_BYTES = 4096; // room for the queues of the bias and the result

struct MatVecCompileInfo {
    int64_t cores;
    int64_t ubBytes;
};

static ge::graphStatus LearnChip(gert::TilingParseContext *context) {
    *context->GetCompiledInfo<MatVecCompileInfo>() = {Ops::Base::GetAivCoreNum(context),
                                                      Ops::Base::GetUbSize(context)};
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus TileRows(gert::TilingContext *context) {
    const MatVecCompileInfo &chip = *context->GetCompileInfo<MatVecCompileInfo>();
    const gert::Shape &matrix = context->GetInputShape(0)->GetStorageShape();
    int64_t rows = matrix[0], columns = matrix[1];

    // Three rows' worth go to the vector, the products and the reduction's work.
    int64_t pitch = CeilAlign<int64_t>(columns, FLOATS_PER_BLOCK);
    int64_t rowsInUb = (chip.ubBytes - SMALL_BUFFERS_BYTES) / (pitch * sizeof(float));
    int64_t rowsThatFit = (rowsInUb - 3) / BUFFERS;
    OP_CHECK_IF(rowsThatFit < 1, OP_LOGE(context, "rows of %ld columns do not fit in UB", columns),
                return ge::GRAPH_FAILED);

    MatVecTiling *tiling = context->GetTilingData<MatVecTiling>();
    tiling->rows = rows;
    tiling->coreRows = CeilAlign<int64_t>(CeilDiv(rows, chip.cores), FLOATS_PER_BLOCK);
    tiling->tile = {uint32_t(std::min({rowsThatFit, tiling->coreRows, MAX_TILE_ROWS})),
                    uint32_t(columns), uint32_t(pitch)};
    tiling->alpha = *context->GetAttrs()->GetFloat(0);

    ASCENDC_TPL_SEL_PARAM(context, context->GetOptionalInputShape(2) != nullptr);
    context->SetBlockDim(CeilDiv(rows, tiling->coreRows));
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(MatVec).Tiling(TileRows).TilingParse<MatVecCompileInfo>(LearnChip);

} // namespace optiling
