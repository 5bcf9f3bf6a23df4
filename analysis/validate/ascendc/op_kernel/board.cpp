// Kernels that do the same work as some published ones, with the same calls and traffic.
#include "board_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

template <typename T> __aicore__ inline GlobalTensor<T> TensorAt(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T *)address);
    return tensor;
}

#include "one_core.h"
#if __NPU_ARCH__ == 3510
#include "fill.h"
#include "rms_norm.h"
#include "threads.h"
#endif

extern "C" __global__ __aicore__ void board(GM_ADDR x, GM_ADDR index, GM_ADDR y, GM_ADDR workspace,
                                            GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(BoardTiling);
    GET_TILING_DATA(t, tiling);
    if (TILING_KEY_IS(1)) {
        OneCore(TensorAt<half>(x), TensorAt<half>(y), t);
    }
#if __NPU_ARCH__ == 3510
    if (TILING_KEY_IS(2)) {
        Atomics(y, t);
    } else if (TILING_KEY_IS(3)) {
        SparseProduct((__gm__ float *)x, (__gm__ uint32_t *)index, (__gm__ float *)y, t);
    } else if (TILING_KEY_IS(4)) {
        Angles((__gm__ float *)x, (__gm__ float *)y, t);
    } else if (TILING_KEY_IS(5)) {
        RmsNorm(TensorAt<half>(x), TensorAt<int8_t>(y), t);
    } else if (TILING_KEY_IS(6)) {
        FillTiles(TensorAt<uint32_t>(y), t);
    }
#endif
}
