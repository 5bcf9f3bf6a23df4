/* An operator's kernel, for keyed_test.cpp. */
#include "kernel_operator.h"

struct Record {
    int32_t addend;
};

extern "C" __global__ __aicore__ void keyed(GM_ADDR x, GM_ADDR tiling) {
    GET_TILING_DATA_WITH_STRUCT(Record, record, tiling);
    AscendC::GlobalTensor<int32_t> values;
    values.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t *>(x));
    values.SetValue(0, values.GetValue(0) * (TILING_KEY_IS(2) ? FACTOR : 1) + record.addend);
    AscendC::DataCacheCleanAndInvalid<int32_t, AscendC::CacheLine::ENTIRE_DATA_CACHE>(values);
}
