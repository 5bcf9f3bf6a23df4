/* Filling GM with a value. */
#pragma once

#include "aivsim_device/copies.h"
#include "aivsim_device/pipe.h"
#include "aivsim_device/sync.h"
#include "aivsim_device/vector.h"

namespace aivsim {

/* As on a device, this fills up to `most_bytes` of the UB that the TPipe has not given out, and
 * copies them out as often as it takes. */
template <class T>
void fill_gm(const AscendC::GlobalTensor<T> &output, uint64_t count, T value, uint32_t most_bytes) {
    using namespace AscendC;
    LocalTensor<T> pattern;
    PopStackBuffer<T, TPosition::LCM>(pattern);
    uint32_t piece = aiv_max(1, aiv_min(pattern.GetSize(), most_bytes / sizeof(T)));
    Duplicate(pattern, value, piece);
    (aiv_sync_pipes)(here(), AIV_V, AIV_MTE3);
    for (uint64_t done = 0; done < count; done += piece)
        DataCopyPad(output[done], pattern,
                    DataCopyExtParams(1, aiv_min(piece, count - done) * sizeof(T), 0, 0, 0));
}

} // namespace aivsim

namespace AscendC {

template <class T> void InitOutput(const GlobalTensor<T> &output, uint32_t count, T value = 0) {
    aivsim::fill_gm(output, count, value, MAX_REPEAT_TIMES * ONE_BLK_SIZE);
}

template <class T>
void Fill(const GlobalTensor<T> &output, uint64_t count, aivsim::Scalar<T> value) {
    aivsim::fill_gm(output, count, value, MAX_REPEAT_TIMES * ONE_REPEAT_BYTE_SIZE);
    PipeBarrier<PIPE_MTE3>();
}

template <class T>
void InitGlobalMemory(const GlobalTensor<T> &output, uint64_t count, aivsim::Scalar<T> value) {
    Fill(output, count, value);
}

} // namespace AscendC
