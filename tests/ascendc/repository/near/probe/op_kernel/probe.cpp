#include "../helper/put.h"
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR offset, GM_ADDR factors, GM_ADDR y,
                                            GM_ADDR seen, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(t, tiling);
    if (TILING_KEY_IS(12)) {
        int32_t fields[] = {t.first, t.inner.small, t.inner.pair[0], t.inner.pair[1], t.last};
        for (int i = 0; i < 5; i++)
            Put((__gm__ int32_t *)seen + i, fields[i]);
        Put(AscendC::ListTensorDesc(y).GetDataPtr<DTYPE_X>(0), DTYPE_X(0));
    }
}
