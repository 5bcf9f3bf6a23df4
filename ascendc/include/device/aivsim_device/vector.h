/* Vector operations on tensors. */
#pragma once

#include <aivsim/vector.h>

#include "aivsim_device/tensors.h"

namespace AscendC {

struct BinaryRepeatParams {
    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
};

} // namespace AscendC

namespace aivsim {

inline AivVector counted(int64_t count) {
    return {count,     AIV_UNSET, AIV_UNSET,   {UINT64_MAX, UINT64_MAX},
            AIV_UNSET, AIV_UNSET, {AIV_UNSET}, {AIV_UNSET},
            AIV_UNSET, AIV_UNSET};
}

inline AivVector repeated(int64_t lanes, uint8_t repeats, const AscendC::BinaryRepeatParams &p) {
    return {AIV_UNSET,
            repeats,
            lanes,
            {UINT64_MAX, UINT64_MAX},
            p.dstBlkStride,
            p.dstRepStride,
            {p.src0BlkStride},
            {p.src0RepStride},
            p.src1BlkStride,
            p.src1RepStride};
}

} // namespace aivsim

namespace AscendC {

#define AIVSIM_BINARY(Name, function)                                                             \
    template <class T>                                                                            \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b,        \
              int32_t count) {                                                                    \
        AivVector vector = aivsim::counted(count);                                                \
        (function)(aivsim::here(AIVC_COMPUTE), dst.operand(), a.operand(), b.operand(), &vector); \
    }                                                                                             \
    template <class T>                                                                            \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b,        \
              uint64_t lanes, uint8_t repeats, const BinaryRepeatParams &strides) {               \
        AivVector vector = aivsim::repeated(lanes, repeats, strides);                             \
        (function)(aivsim::here(AIVC_COMPUTE), dst.operand(), a.operand(), b.operand(), &vector); \
    }

AIVSIM_BINARY(Add, aiv_add)
AIVSIM_BINARY(And, aiv_and)
AIVSIM_BINARY(Or, aiv_or)

template <class T> void Duplicate(const LocalTensor<T> &dst, const T &value, int32_t count) {
    AivVector vector = aivsim::counted(count);
    (aiv_duplicate)(aivsim::here(AIVC_COMPUTE), dst.operand(), value, &vector);
}

template <class T>
void Duplicate(const LocalTensor<T> &dst, const T &value, uint64_t lanes, uint8_t repeats,
               uint8_t block_stride, uint8_t repeat_stride) {
    AivVector vector = aivsim::repeated(lanes, repeats, {block_stride, 1, 1, repeat_stride});
    (aiv_duplicate)(aivsim::here(AIVC_COMPUTE), dst.operand(), value, &vector);
}

} // namespace AscendC
