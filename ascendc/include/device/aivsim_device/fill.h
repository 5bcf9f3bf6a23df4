/* Filling GM with a value. */
#pragma once

#include "aivsim_device/copies.h"
#include "aivsim_device/pipe.h"
#include "aivsim_device/vector.h"

namespace AscendC {

/* As on a device, this fills up to 255 blocks of the UB that the TPipe has not given out, copies
 * them out as often as it takes, and does not wait for those copies. */
template <class T> void InitOutput(const GlobalTensor<T> &output, uint32_t count, T value = 0) {
    LocalTensor<T> pattern;
    PopStackBuffer<T, TPosition::LCM>(pattern);
    constexpr uint32_t most = MAX_REPEAT_TIMES * ONE_BLK_SIZE / sizeof(T);
    uint32_t piece = aiv_max(1, aiv_min(pattern.GetSize(), most));
    Duplicate(pattern, value, piece);
    (aiv_sync_pipes)(aivsim::here(), AIV_V, AIV_MTE3);
    for (uint64_t done = 0; done < count; done += piece)
        DataCopyPad(output[done], pattern,
                    DataCopyExtParams(1, aiv_min(piece, count - done) * sizeof(T), 0, 0, 0));
}

} // namespace AscendC
