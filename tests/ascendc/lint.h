/* For the linter, which sees a kernel without its host code: what aivsim would make from that. */
#pragma once

#include <cstdint>

struct AddTiling {
    int64_t total, perCore;
    uint32_t perTile;
};

using AivsimDefaultRecord = AddTiling;
