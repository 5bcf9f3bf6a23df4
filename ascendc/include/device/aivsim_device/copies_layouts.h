/* The forms of DataCopy that the library makes of many plain copies: slices, and to and from NZ. */
#pragma once

#include "aivsim_device/copies.h"

namespace AscendC {

constexpr int32_t K_MAX_DIM = 8;

/* `stride` is the gap between two pieces. A piece has `burstLen` blocks, or on an outer axis one
 * element. */
struct SliceInfo {
    SliceInfo() {}
    SliceInfo(uint32_t first, uint32_t last, uint32_t gap, uint32_t blocks, uint32_t size = 0)
        : startIndex(first), endIndex(last), stride(gap), burstLen(blocks), shapeValue(size) {}

    uint32_t startIndex = 0, endIndex = ONE_BLK_SIZE - 1, stride = 0, burstLen = ONE_BLK_SIZE,
             shapeValue = 0;
};

struct Nd2NzParams {
    uint16_t ndNum = 0, nValue = 0;
    uint32_t dValue = 0;
    uint64_t srcNdMatrixStride = 0, srcDValue = 0;
    uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
    uint32_t dstNzMatrixStride = 0;

    Nd2NzParams() {}
    Nd2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t source_matrices,
                uint64_t source_rows, uint16_t strips, uint16_t row_blocks,
                uint32_t destination_matrices)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(source_matrices),
          srcDValue(source_rows), dstNzC0Stride(strips), dstNzNStride(row_blocks),
          dstNzMatrixStride(destination_matrices) {}
};

struct Nz2NdParamsFull {
    uint16_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0,
             dstDStride = 0, dstNdMatrixStride = 1;

    Nz2NdParamsFull() {}
    Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t source_matrices,
                    uint16_t strips, uint16_t destination_rows, uint16_t destination_matrices)
        : ndNum(matrices), nValue(rows), dValue(columns), srcNdMatrixStride(source_matrices),
          srcNStride(strips), dstDStride(destination_rows),
          dstNdMatrixStride(destination_matrices) {}
};

} // namespace AscendC

namespace aivsim {

/* The element at which a slice's piece of this number starts; or -1 after the last. */
inline int64_t slice_piece(const AscendC::SliceInfo *axes, uint32_t rank, int64_t length,
                           int64_t piece) {
    int64_t start = 0, pitch = 1;
    for (uint32_t i = 0; i < rank; pitch *= axes[i++].shapeValue, length = 1) {
        int64_t step = aiv_max(length + axes[i].stride, 1);
        int64_t pieces = aiv_max(
            (int64_t(axes[i].endIndex) + 1 - axes[i].startIndex + axes[i].stride) / step, 1);
        start += (axes[i].startIndex + piece % pieces * step) * pitch;
        piece /= pieces;
    }
    return piece ? -1 : start;
}

template <class To, class From>
void copy_slices(const To &to, const From &from, const AscendC::SliceInfo *to_axes,
                 const AscendC::SliceInfo *from_axes, uint32_t rank) {
    int64_t length = from_axes->burstLen * AscendC::ONE_BLK_SIZE / sizeof(typename To::PrimType);
    for (int64_t piece = 0, start; (start = slice_piece(from_axes, rank, length, piece)) >= 0;
         piece++)
        copy_blocks(to[slice_piece(to_axes, rank, length, piece)], from[start], {length, 1});
}

} // namespace aivsim

namespace AscendC {

template <class T>
void DataCopy(const LocalTensor<T> &to, const GlobalTensor<T> &from, const SliceInfo *to_axes,
              const SliceInfo *from_axes, uint32_t rank = 1) {
    aivsim::copy_slices(to, from, to_axes, from_axes, rank);
}

template <class T>
void DataCopy(const GlobalTensor<T> &to, const LocalTensor<T> &from, const SliceInfo *to_axes,
              const SliceInfo *from_axes, uint32_t rank = 1) {
    aivsim::copy_slices(to, from, to_axes, from_axes, rank);
}

/* Each copy takes a strip of columns that is one block wide. The last is filled up with zeros. */
template <class T>
void DataCopy(const LocalTensor<T> &to, const GlobalTensor<T> &from, const Nd2NzParams &p) {
    constexpr uint32_t width = ONE_BLK_SIZE / sizeof(T);
    for (uint32_t matrix = 0; matrix < p.ndNum; matrix++)
        for (uint32_t column = 0; column < p.dValue; column += width) {
            uint32_t columns = aiv_min(width, p.dValue - column);
            DataCopyPad(to[matrix * p.dstNzMatrixStride + column * p.dstNzC0Stride],
                        from[matrix * p.srcNdMatrixStride + column],
                        DataCopyExtParams(p.nValue, columns * sizeof(T),
                                          (p.srcDValue - columns) * sizeof(T), p.dstNzNStride - 1,
                                          0),
                        DataCopyPadExtParams<T>(true, 0, width - columns, T{}));
        }
}

/* These strips have 16 columns, whatever the type. */
template <class T>
void DataCopy(const GlobalTensor<T> &to, const LocalTensor<T> &from, const Nz2NdParamsFull &p) {
    constexpr uint32_t width = 16;
    for (uint32_t matrix = 0; matrix < p.ndNum; matrix++)
        for (uint32_t column = 0; column < p.dValue; column += width)
            DataCopyPad(to[matrix * p.dstNdMatrixStride + column],
                        from[matrix * p.srcNdMatrixStride * width * width + column * p.srcNStride],
                        DataCopyExtParams(p.nValue, width * sizeof(T), 0,
                                          (p.dstDStride - width) * sizeof(T), 0));
}

} // namespace AscendC
