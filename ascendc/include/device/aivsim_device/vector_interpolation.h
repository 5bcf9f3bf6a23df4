/* BilinearInterpolation, made of the basic calls that the reference describes it by. */
#pragma once

#include "aivsim_device/sync.h"
#include "aivsim_device/vector.h"

#if __NPU_ARCH__ != 3510 /* where it is given no space to work in */
namespace AscendC {

template <class T>
void BilinearInterpolation(const LocalTensor<T> &dst, const LocalTensor<T> &a,
                           const LocalTensor<uint32_t> &offsets, const LocalTensor<T> &weights,
                           aivsim::Mask mask, uint8_t terms, bool weight_a_block,
                           uint16_t dst_blocks, uint16_t dst_pitch, uint8_t sums,
                           const LocalTensor<uint8_t> &work) {
    constexpr int lanes = B16_DATA_NUM_PER_REPEAT, blocks = DEFAULT_BLK_NUM;
    const int repeats = terms * sums;
    const LocalTensor<T> products = work.ReinterpretCast<T>(), spread = products[repeats * lanes];
    Gatherb(work.ReinterpretCast<uint16_t>(), a.template ReinterpretCast<uint16_t>(), offsets,
            repeats, {});
    Brcb(spread, weights, weight_a_block ? repeats : (repeats + blocks - 1) / blocks, {});
    PipeBarrier<PIPE_V>();
    Mul(products, products, spread, mask, repeats,
        BinaryRepeatParams(1, 1, weight_a_block, blocks, blocks, weight_a_block ? blocks : 1));
    for (int i = 0; i < repeats; i++) {
        const LocalTensor<T> sum = dst[i / terms * dst_pitch];
        PipeBarrier<PIPE_V>();
        if (i % terms)
            Add(sum, products[i * lanes], sum, mask, 1,
                BinaryRepeatParams(dst_blocks, 1, dst_blocks, 0, 0, 0));
        else
            Copy(sum, products[i * lanes], mask, 1, CopyRepeatParams(dst_blocks, 1, 0, 0));
    }
}

} // namespace AscendC
#endif
