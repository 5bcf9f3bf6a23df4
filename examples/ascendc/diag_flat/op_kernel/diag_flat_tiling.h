// What the tiling tells the kernel: a record, and a key that picks the template's argument.
#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

constexpr uint32_t THREADS = 1024;

struct DiagFlatTiling {
    int32_t inputs;
    int32_t diagonal;
    int32_t width;    // and height, of the output
    int32_t bandRows; // for each core
    int32_t tileRows;
    int32_t tileColumns;
    int32_t rowThreads; // that share a row; the others take the next rows
};

// Elements are only moved, so one kernel serves all the types of a size.
ASCENDC_TPL_ARGS_DECL(DiagFlat, ASCENDC_TPL_UINT_DECL(ELEMENT_BYTES, ASCENDC_TPL_2_BW,
                                                      ASCENDC_TPL_UI_LIST, 1, 2, 4, 8));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(ELEMENT_BYTES, ASCENDC_TPL_UI_LIST, 1, 2,
                                                          4, 8)));
