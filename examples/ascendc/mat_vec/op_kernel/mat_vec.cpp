// The vector stays in UB. Each row of a tile is multiplied by it, and reduced to one sum.
#include "kernel_operator.h"
#include "mat_vec_tiling.h"

using namespace AscendC;

using InQueue = TQue<TPosition::VECIN, BUFFERS>;

// Copies in `rows` rows of `columns` floats, each to the start of a block.
__aicore__ inline LocalTensor<float> Load(InQueue &queue, GM_ADDR tensor, int64_t first,
                                          uint16_t rows, uint32_t columns) {
    GlobalTensor<float> from;
    from.SetGlobalBuffer((__gm__ float *)tensor + first);
    LocalTensor<float> tile = queue.AllocTensor<float>();
    DataCopyExtParams bursts{rows, uint32_t(columns * sizeof(float)), 0, 0, 0};
    DataCopyPad(tile, from, bursts, DataCopyPadExtParams<float>{false, 0, 0, 0});
    queue.EnQue(tile);
    return queue.DeQue<float>();
}

template <bool HAS_BIAS>
__global__ __aicore__ void mat_vec(GM_ADDR matrix, GM_ADDR vector, GM_ADDR bias, GM_ADDR y,
                                   GM_ADDR workspace, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(MatVecTiling);
    GET_TILING_DATA(t, tiling);
    const uint32_t columns = t.tile.columns, rowBytes = t.tile.pitch * sizeof(float);

    TPipe pipe;
    InQueue vectorQueue, matrixQueue, biasQueue;
    TQue<TPosition::VECOUT, BUFFERS> sumQueue;
    TBuf<TPosition::VECCALC> productBuffer, workBuffer;
    pipe.InitBuffer(vectorQueue, 1, rowBytes);
    pipe.InitBuffer(matrixQueue, BUFFERS, t.tile.rows * rowBytes);
    pipe.InitBuffer(biasQueue, BUFFERS, t.tile.rows * sizeof(float));
    pipe.InitBuffer(sumQueue, BUFFERS, t.tile.rows * sizeof(float));
    pipe.InitBuffer(productBuffer, rowBytes);
    pipe.InitBuffer(workBuffer, rowBytes);
    LocalTensor<float> products = productBuffer.Get<float>(), work = workBuffer.Get<float>();
    LocalTensor<float> weights = Load(vectorQueue, vector, 0, 1, columns);
    GlobalTensor<float> output;
    output.SetGlobalBuffer((__gm__ float *)y);

    int64_t first = GetBlockIdx() * t.coreRows;
    int64_t end = first + t.coreRows < t.rows ? first + t.coreRows : t.rows;
    for (int64_t at = first; at < end; at += t.tile.rows) {
        uint32_t rows = end - at < t.tile.rows ? end - at : t.tile.rows;
        LocalTensor<float> tile = Load(matrixQueue, matrix, at * columns, rows, columns);
        LocalTensor<float> sums = sumQueue.AllocTensor<float>();
        for (uint32_t row = 0; row < rows; row++) {
            Mul(products, tile[row * t.tile.pitch], weights, columns);
            PipeBarrier<PIPE_V>();
            ReduceSum(sums[row], products, work, columns);
            PipeBarrier<PIPE_V>();
        }
        matrixQueue.FreeTensor(tile);

        Muls(sums, sums, t.alpha, rows);
        if constexpr (HAS_BIAS) {
            LocalTensor<float> offsets = Load(biasQueue, bias, at, 1, rows);
            PipeBarrier<PIPE_V>();
            Add(sums, sums, offsets, rows);
            biasQueue.FreeTensor(offsets);
        }

        sumQueue.EnQue(sums);
        sums = sumQueue.DeQue<float>();
        DataCopyPad(output[at], sums,
                    DataCopyExtParams{1, uint32_t(rows * sizeof(float)), 0, 0, 0});
        sumQueue.FreeTensor(sums);
    }
    vectorQueue.FreeTensor(weights);
}
