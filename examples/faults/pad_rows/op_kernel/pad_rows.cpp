// Appends zeros to each row. It has a mistake that its own cases miss: see docs/debugging.md.
#include "kernel_operator.h"
#include "pad_rows_tiling.h"

using namespace AscendC;

__aicore__ inline DataCopyExtParams Burst(uint32_t floats) {
    return {1, uint32_t(floats * sizeof(float)), 0, 0, 0};
}

extern "C" __global__ __aicore__ void pad_rows(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                               GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(PadRowsTiling);
    GET_TILING_DATA(t, tiling);
    const uint32_t width = t.columns + t.zeros;
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float *)x);
    yGm.SetGlobalBuffer((__gm__ float *)y);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> inQueue;
    TQue<TPosition::VECOUT, 1> outQueue;
    pipe.InitBuffer(inQueue, 2, t.columns * sizeof(float));
    pipe.InitBuffer(outQueue, 2, width * sizeof(float));

    int64_t first = GetBlockIdx() * t.coreRows;
    for (int64_t row = first; row < first + t.coreRows && row < t.rows; row++) {
        LocalTensor<float> in = inQueue.AllocTensor<float>();
        DataCopyPad(in, xGm[row * t.columns], Burst(t.columns), {false, 0, 0, 0});
        inQueue.EnQue(in);

        in = inQueue.DeQue<float>();
        LocalTensor<float> out = outQueue.AllocTensor<float>();
        Duplicate(out[t.columns], 0.0f, t.zeros);
        PipeBarrier<PIPE_V>();
        Muls(out, in, 1.0f, t.columns);
        outQueue.EnQue(out);
        inQueue.FreeTensor(in);

        out = outQueue.DeQue<float>();
        DataCopyPad(yGm[row * width], out, Burst(width));
        outQueue.FreeTensor(out);
    }
}
