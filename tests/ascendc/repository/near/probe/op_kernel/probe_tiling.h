#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

struct Chip {
    uint32_t cores;
    uint64_t ub;
};

struct ProbeTiling : Chip {
    struct Attributes {
        float real;
        bool flag;
        int16_t axes;
        int64_t axis, pad;
    } attrs;
    struct Member {
        int64_t size, factor;
    } members[3];
    uint8_t tensors;
    int32_t others[4];
    int32_t shift; // of what the kernel writes; the tiling leaves it 0
};

// SIZE is one of 2, 3, 4, 20, 21, 40 and 9, so 40 has the index 5.
ASCENDC_TPL_ARGS_DECL(Probe, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_INT32, C_DT_INT64),
                      ASCENDC_TPL_UINT_DECL(SIZE, 4, ASCENDC_TPL_UI_MIX, 2, 2, 4, 20, 21, 40, 9),
                      ASCENDC_TPL_BOOL_DECL(FLAG, 0, 1));
// The semicolon is a slip for a comma, which the vendor's build lets pass.
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(SIZE, ASCENDC_TPL_UI_LIST, 2),
                                     ASCENDC_TPL_TILING_STRUCT_SEL(Chip));
                ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_INT32, C_DT_INT64),
                                     ASCENDC_TPL_UINT_SEL(SIZE, ASCENDC_TPL_UI_RANGE, 1, 20, 40),
                                     ASCENDC_TPL_BOOL_SEL(FLAG, 1)));
