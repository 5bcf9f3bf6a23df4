// SIMT threads draw one tile in UB while MTE3 copies out the one before.
#include <type_traits>

#include "diag_flat_tiling.h"
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"

using namespace AscendC;

constexpr int32_t BUFFERS = 2;

// The tile's first row holds x[index], if there is such an element, in the tile's column `hit`.
// Each row after it holds the next element, one column further on.
template <typename T>
__simt_vf__ __aicore__ LAUNCH_BOUND(THREADS) inline void DrawTile(__ubuf__ T *tile, __gm__ T *x,
                                                                  int32_t inputs, int32_t index,
                                                                  int32_t hit, int32_t rows,
                                                                  int32_t columns) {
    for (int32_t row = threadIdx.y; row < rows; row += blockDim.y) {
        T value = index + row >= 0 && index + row < inputs ? x[index + row] : T(0);
        for (int32_t column = threadIdx.x; column < columns; column += blockDim.x)
            tile[row * columns + column] = column - row == hit ? value : T(0);
    }
}

__aicore__ inline int32_t Least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

template <typename T>
__aicore__ inline void DrawBand(__gm__ T *x, __gm__ T *y, const DiagFlatTiling &t) {
    TPipe pipe;
    TQue<TPosition::VECOUT, BUFFERS> tiles;
    pipe.InitBuffer(tiles, BUFFERS, t.tileRows * t.tileColumns * sizeof(T));
    GlobalTensor<T> output;
    output.SetGlobalBuffer(y);

    int64_t first = GetBlockIdx() * t.bandRows, end = Least(first + t.bandRows, t.width);
    int32_t emptyRows = t.diagonal < 0 ? -t.diagonal : 0;
    dim3 threads(t.rowThreads, Least(THREADS / t.rowThreads, t.tileRows));
    for (int64_t row = first; row < end; row += t.tileRows) {
        for (int64_t column = 0; column < t.width; column += t.tileColumns) {
            int32_t rows = Least(t.tileRows, end - row);
            int32_t columns = Least(t.tileColumns, t.width - column);

            LocalTensor<T> tile = tiles.template AllocTensor<T>();
            asc_vf_call<DrawTile<T>>(threads, (__ubuf__ T *)tile.GetPhyAddr(), x, t.inputs,
                                     int32_t(row - emptyRows), int32_t(row + t.diagonal - column),
                                     rows, columns);
            tiles.EnQue(tile);

            tile = tiles.template DeQue<T>();
            DataCopyExtParams burst{1, uint32_t(rows * columns * sizeof(T)), 0, 0, 0};
            DataCopyPad(output[row * t.width + column], tile, burst);
            tiles.FreeTensor(tile);
        }
    }
}

template <int ELEMENT_BYTES>
__global__ __aicore__ void diag_flat(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(DiagFlatTiling);
    GET_TILING_DATA(t, tiling);
    using Small = std::conditional_t<ELEMENT_BYTES == 1, uint8_t, uint16_t>;
    using Large = std::conditional_t<ELEMENT_BYTES == 4, uint32_t, uint64_t>;
    using Bits = std::conditional_t<ELEMENT_BYTES <= 2, Small, Large>;
    DrawBand((__gm__ Bits *)x, (__gm__ Bits *)y, t);
}
