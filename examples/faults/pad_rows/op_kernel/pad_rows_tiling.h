#pragma once

#include <cstdint>

struct PadRowsTiling {
    int64_t rows;
    int64_t coreRows;
    uint32_t columns; // of x
    uint32_t zeros;   // that follow them in y
};
