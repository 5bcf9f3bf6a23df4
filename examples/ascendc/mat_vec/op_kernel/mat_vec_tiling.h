#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

constexpr int32_t BUFFERS = 2;
constexpr int32_t FLOATS_PER_BLOCK = 8;

struct MatVecTile {
    uint32_t rows;
    uint32_t columns;
    uint32_t pitch; // from one row to the next in UB, where each starts on a block
};

struct MatVecTiling {
    int64_t rows;
    int64_t coreRows;
    MatVecTile tile;
    float alpha;
};

ASCENDC_TPL_ARGS_DECL(MatVec, ASCENDC_TPL_BOOL_DECL(HAS_BIAS, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(HAS_BIAS, 0, 1)));
