/* TransDataTo5HD, for each way of giving its two lists of 16 blocks. */
#pragma once

#include "aivsim_device/vector_masks.h"

namespace AscendC {

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = AIV_LISTED_BLOCKS;

struct TransDataTo5HDParams {
    constexpr TransDataTo5HDParams() {}
    constexpr TransDataTo5HDParams(bool dst_high, bool src_high, uint8_t repeats,
                                   uint16_t dst_stride, uint16_t src_stride)
        : dstHighHalf(dst_high), srcHighHalf(src_high), repeatTimes(repeats),
          dstRepStride(dst_stride), srcRepStride(src_stride) {}

    bool dstHighHalf = false, srcHighHalf = false;
    uint8_t repeatTimes = 1;
    uint16_t dstRepStride = 0, srcRepStride = 0;
};

} // namespace AscendC

namespace aivsim {

template <class T> AivTensor listed(const AscendC::LocalTensor<T> *list, int i) {
    return list[i].operand();
}

template <class T> AivTensor listed(const uint64_t *list, int i) {
    return local_at(reinterpret_cast<T *>(list[i])).operand();
}

template <class T> AivTensor listed(const AscendC::LocalTensor<uint64_t> &list, int i) {
    return local_at(reinterpret_cast<T *>(list.GetValue(i))).operand();
}

template <class T, class List>
void transpose_blocks(const List &dst, const List &a, const AscendC::TransDataTo5HDParams &p) {
    AivBlocks to = {{}, p.dstRepStride, p.dstHighHalf}, from = {{}, p.srcRepStride, p.srcHighHalf};
    for (int i = 0; i < AIV_LISTED_BLOCKS; i++) {
        to.starts[i] = listed<T>(dst, i);
        from.starts[i] = listed<T>(a, i);
    }
    (aiv_transpose_blocks)(here(AIVC_COMPUTE), &to, &from, p.repeatTimes);
}

} // namespace aivsim

namespace AscendC {

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dst)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&a)[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams &p) {
    aivsim::transpose_blocks<T>(dst, a, p);
}

template <class T> void TransDataTo5HD(uint64_t *dst, uint64_t *a, const TransDataTo5HDParams &p) {
    aivsim::transpose_blocks<T>(dst, a, p);
}

/* The addresses are in UB, and the scalar unit reads them. */
template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t> &dst, const LocalTensor<uint64_t> &a,
                    const TransDataTo5HDParams &p) {
    aivsim::transpose_blocks<T>(dst, a, p);
}

} // namespace AscendC
