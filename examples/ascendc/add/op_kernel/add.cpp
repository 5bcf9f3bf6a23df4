// Copy in, add, copy out. Each queue has two buffers, so the three steps overlap.
#include "kernel_operator.h"

using namespace AscendC;

constexpr int32_t BUFFERS = 2; // try --const BUFFERS=1

// DataCopy moves whole blocks of 32 bytes. A ragged length needs DataCopyPad.
template <typename T, bool RAGGED> class Adder {
  public:
    __aicore__ inline Adder(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t perTile) {
        xGm.SetGlobalBuffer((__gm__ T *)x);
        yGm.SetGlobalBuffer((__gm__ T *)y);
        zGm.SetGlobalBuffer((__gm__ T *)z);
        pipe.InitBuffer(xQueue, BUFFERS, perTile * sizeof(T));
        pipe.InitBuffer(yQueue, BUFFERS, perTile * sizeof(T));
        pipe.InitBuffer(zQueue, BUFFERS, perTile * sizeof(T));
    }

    __aicore__ inline void Process(const AddTiling &t) {
        int64_t first = GetBlockIdx() * t.perCore;
        int64_t end = first + t.perCore < t.total ? first + t.perCore : t.total;
        for (int64_t at = first; at < end; at += t.perTile) {
            uint32_t count = end - at < t.perTile ? end - at : t.perTile;
            CopyIn(xQueue, xGm[at], count);
            CopyIn(yQueue, yGm[at], count);
            Compute(count);
            CopyOut(zGm[at], count);
        }
    }

  private:
    using InQueue = TQue<TPosition::VECIN, BUFFERS>;

    __aicore__ inline void CopyIn(InQueue &queue, const GlobalTensor<T> &from, uint32_t count) {
        LocalTensor<T> tile = queue.template AllocTensor<T>();
        if constexpr (RAGGED)
            DataCopyPad(tile, from, Burst(count), DataCopyPadExtParams<T>{false, 0, 0, 0});
        else
            DataCopy(tile, from, count);
        queue.EnQue(tile);
    }

    __aicore__ inline void Compute(uint32_t count) {
        LocalTensor<T> x = xQueue.template DeQue<T>(), y = yQueue.template DeQue<T>();
        LocalTensor<T> z = zQueue.template AllocTensor<T>();
        Add(z, x, y, count);
        zQueue.EnQue(z);
        xQueue.FreeTensor(x);
        yQueue.FreeTensor(y);
    }

    __aicore__ inline void CopyOut(const GlobalTensor<T> &to, uint32_t count) {
        LocalTensor<T> tile = zQueue.template DeQue<T>();
        if constexpr (RAGGED)
            DataCopyPad(to, tile, Burst(count));
        else
            DataCopy(to, tile, count);
        zQueue.FreeTensor(tile);
    }

    __aicore__ static inline DataCopyExtParams Burst(uint32_t count) {
        return {1, uint32_t(count * sizeof(T)), 0, 0, 0};
    }

    TPipe pipe;
    InQueue xQueue, yQueue;
    TQue<TPosition::VECOUT, BUFFERS> zQueue;
    GlobalTensor<T> xGm, yGm, zGm;
};

extern "C" __global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace,
                                          GM_ADDR tiling) {
    GET_TILING_DATA(t, tiling);
    if (TILING_KEY_IS(1)) {
        Adder<DTYPE_X, false>(x, y, z, t.perTile).Process(t);
    } else if (TILING_KEY_IS(2)) {
        Adder<DTYPE_X, true>(x, y, z, t.perTile).Process(t);
    }
}
