#pragma once

#include "kernel_operator.h"

template <typename T> __aicore__ inline void Put(__gm__ T *place, T value) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(place);
    tensor.SetValue(0, value);
    AscendC::DataCacheCleanAndInvalid<T, AscendC::CacheLine::ENTIRE_DATA_CACHE>(tensor);
}
