/* Filling, copying, gathering and rearranging tensors. */
#pragma once

#include "aivsim_device/vector_masks.h"

AIV_DECLARE_OPERATION(duplicate);
AIV_DECLARE_OPERATION(duplicate_element);
AIV_DECLARE_OPERATION(count_up);
AIV_DECLARE_OPERATION(move);
AIV_DECLARE_OPERATION(broadcast);
AIV_DECLARE_OPERATION(interleave);
AIV_DECLARE_OPERATION(deinterleave);
AIV_DECLARE_OPERATION(split);
AIV_DECLARE_OPERATION(transpose);
AIV_DECLARE_OPERATION(transpose_matrix);
AIV_DECLARE_OPERATION(gather);
AIV_DECLARE_OPERATION(gather_blocks);
AIV_DECLARE_OPERATION(scatter);
AIV_DECLARE_OPERATION(compress);
AIV_DECLARE_OPERATION(compress_pattern);

namespace AscendC {

struct CopyRepeatParams {
    CopyRepeatParams() {}
    CopyRepeatParams(uint16_t dst_blocks, uint16_t src_blocks, uint16_t dst_repeats,
                     uint16_t src_repeats)
        : dstStride(dst_blocks), srcStride(src_blocks), dstRepeatSize(dst_repeats),
          srcRepeatSize(src_repeats) {}

    uint16_t dstStride = 0, srcStride = 0, dstRepeatSize = 8, srcRepeatSize = 8;
};

struct BrcbRepeatParams : ReservedRepeatParams {
    BrcbRepeatParams() {}
    BrcbRepeatParams(uint16_t blocks, uint16_t repeats)
        : dstBlkStride(blocks), dstRepStride(repeats) {}

    uint16_t dstBlkStride = 1, dstRepStride = 8;
};

struct GatherRepeatParams : BrcbRepeatParams {
    using BrcbRepeatParams::BrcbRepeatParams;
};

struct GatherMaskParams {
    GatherMaskParams() {}
    GatherMaskParams(uint8_t blocks, uint16_t repeats, uint16_t source_repeats,
                     uint8_t pattern_repeats)
        : src0BlockStride(blocks), repeatTimes(repeats), src0RepeatStride(source_repeats),
          src1RepeatStride(pattern_repeats) {}

    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 0, src0RepeatStride = 8;
    uint8_t src1RepeatStride = 8;
};

struct TransposeParamsExt {
    TransposeParamsExt() {}
    TransposeParamsExt(uint16_t batches, uint16_t channels, uint16_t height, uint16_t width,
                       TransposeType type)
        : nSize(batches), cSize(channels), hSize(height), wSize(width), transposeType(type) {}

    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };

} // namespace AscendC

namespace aivsim {

template <class T> AivStrided moved_on(const AscendC::LocalTensor<T> &tensor, uint32_t bytes) {
    AivStrided operand = strided(tensor);
    operand.tensor.offset_bytes += bytes;
    return operand;
}

/* Returns how many elements it kept. */
template <class T, class... Choice>
uint64_t compress(const AivOperation &operation, int pattern, bool counts, uint32_t count,
                  const AscendC::GatherMaskParams &p, const AscendC::LocalTensor<T> &dst,
                  const AscendC::LocalTensor<T> &a, const Choice &...choice) {
    issue(operation, {counts ? AIV_BY_ROWS : AIV_BY_REPEATS, pattern, count, p.repeatTimes}, dst,
          strided(a, p.src0BlockStride, p.src0RepeatStride), choice...);
    aiv_set_mask_counts(aivc_state.at, false);
    return result_if_used(aivc_state.at, AIV_RESULT_KEPT);
}

} // namespace aivsim

namespace AscendC {

#define AIVSIM_FILL(Name, row)                                                              \
    template <class T>                                                                      \
    void Name(const LocalTensor<T> &dst, aivsim::Scalar<T> value, int32_t count) {          \
        aivsim::issue(aiv_operation_##row,                                                  \
                      aivsim::with(aivsim::counted(count), aivsim::bits_of(value)), dst);   \
    }                                                                                       \
    template <class T, bool isSetMask = true>                                               \
    void Name(const LocalTensor<T> &dst, aivsim::Scalar<T> value, aivsim::Mask mask,        \
              uint8_t repeats, uint16_t block_stride, uint8_t repeat_stride) {              \
        aivsim::issue(                                                                      \
            aiv_operation_##row,                                                            \
            aivsim::with(mask.over(repeats, isSetMask, sizeof(T)), aivsim::bits_of(value)), \
            aivsim::strided(dst, block_stride, repeat_stride));                             \
    }
AIVSIM_FILL(Duplicate, duplicate)
AIVSIM_FILL(CreateVecIndex, count_up)

template <class T>
void Duplicate(const LocalTensor<T> &dst, const LocalTensor<T> &a, int32_t count) {
    aivsim::issue(aiv_operation_duplicate_element, aivsim::counted(count), dst, a);
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &a, uint32_t count) {
    static_assert(aivsim::on_950 || aivsim::never<T>, "only the 950 has Copy with a count");
    aivsim::issue(aiv_operation_move, aivsim::counted(count), dst, a);
}

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &a, aivsim::Mask mask, uint8_t repeats,
          const CopyRepeatParams &p) {
    aivsim::issue(aiv_operation_move, mask.over(repeats, isSetMask, sizeof(T)),
                  aivsim::strided(dst, p.dstStride, p.dstRepeatSize),
                  aivsim::strided(a, p.srcStride, p.srcRepeatSize));
}

template <class T>
void Brcb(const LocalTensor<T> &dst, const LocalTensor<T> &a, uint8_t repeats,
          const BrcbRepeatParams &p) {
    aivsim::issue(aiv_operation_broadcast, {AIV_BY_REPEATS, 0, 0, repeats},
                  aivsim::strided(dst, p.dstBlkStride, p.dstRepStride), a);
}

template <class T>
void Interleave(const LocalTensor<T> &dst, const LocalTensor<T> &dst2, const LocalTensor<T> &a,
                const LocalTensor<T> &b, int32_t count) {
    aivsim::issue(aiv_operation_interleave, aivsim::counted(count), dst, dst2, a, b);
}

template <class T>
void DeInterleave(const LocalTensor<T> &dst, const LocalTensor<T> &dst2, const LocalTensor<T> &a,
                  const LocalTensor<T> &b, int32_t count) {
    aivsim::issue(aiv_operation_deinterleave, aivsim::counted(count), dst, dst2, a, b);
}

template <class T>
void DeInterleave(const LocalTensor<T> &dst, const LocalTensor<T> &dst2, const LocalTensor<T> &a,
                  int32_t count) {
    aivsim::issue(aiv_operation_split, aivsim::counted(count), dst, dst2, a);
}

template <class T> void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &a) {
    aivsim::issue(aiv_operation_transpose, aivsim::counted(16 * 16), dst, a);
}

/* Between NCHW and NHWC, each batch is one matrix. The temporary space is left alone. */
template <class T>
void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<uint8_t> &,
               const TransposeParamsExt &p) {
    using Type = TransposeType;
    if (p.transposeType == Type::TRANSPOSE_ND2ND_B16)
        return Transpose(dst, a);
    if (p.transposeType == Type::TRANSPOSE_TYPE_NONE)
        return;
    if (p.transposeType < Type::TRANSPOSE_NCHW2NHWC || p.transposeType > Type::TRANSPOSE_NHWC2NCHW)
        aivsim::here(),
            aivc_fail(&aivc_state, "Transpose with TransposeParamsExt has this TransposeType");
    uint32_t pixels = p.hSize * p.wSize, batch = pixels * p.cSize;
    uint32_t columns = p.transposeType == Type::TRANSPOSE_NCHW2NHWC ? pixels : p.cSize;
    for (uint32_t n = 0; n < p.nSize; n++)
        aivsim::issue(aiv_operation_transpose_matrix, aivsim::with(aivsim::counted(batch), columns),
                      dst[n * batch], a[n * batch]);
}

template <class T>
void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &a,
            const LocalTensor<uint32_t> &offsets, uint32_t base, uint32_t count) {
    aivsim::issue(aiv_operation_gather, aivsim::counted(count), dst, aivsim::moved_on(a, base),
                  offsets);
}

template <class T>
void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &a,
            const LocalTensor<uint32_t> &offsets, uint32_t base, aivsim::Mask mask, uint8_t repeats,
            uint16_t repeat_stride) {
    aivsim::issue(aiv_operation_gather, mask.over(repeats, true, sizeof(T)),
                  aivsim::strided(dst, 1, repeat_stride), aivsim::moved_on(a, base), offsets);
}

template <class T>
void Gatherb(const LocalTensor<T> &dst, const LocalTensor<T> &a,
             const LocalTensor<uint32_t> &offsets, uint8_t repeats, const GatherRepeatParams &p) {
    aivsim::issue(aiv_operation_gather_blocks, {AIV_BY_REPEATS, 0, 0, repeats},
                  aivsim::strided(dst, p.dstBlkStride ?: 1, p.dstRepStride), a, offsets);
}

template <class T>
void Scatter(const LocalTensor<T> &dst, const LocalTensor<T> &a,
             const LocalTensor<uint32_t> &offsets, uint32_t base, uint32_t count) {
    aivsim::issue(aiv_operation_scatter, aivsim::counted(count), aivsim::moved_on(dst, base), a,
                  offsets);
}

template <class T>
void Scatter(const LocalTensor<T> &dst, const LocalTensor<T> &a,
             const LocalTensor<uint32_t> &offsets, uint32_t base, aivsim::Mask mask,
             uint8_t repeats, uint8_t repeat_stride) {
    aivsim::issue(aiv_operation_scatter, mask.over(repeats, true, sizeof(T)),
                  aivsim::moved_on(dst, base), aivsim::strided(a, 1, repeat_stride), offsets);
}

template <class T, class U, GatherMaskMode mode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<U> &pattern,
                bool counts, uint32_t count, const GatherMaskParams &p, uint64_t &kept) {
    static_assert(mode == GatherMaskMode::VERSION_V2, "aivsim: VERSION_V1 is not modelled");
    kept = aivsim::compress(aiv_operation_compress, 0, counts, count, p, dst, a,
                            aivsim::strided(pattern, 1, p.src1RepeatStride));
}

template <class T, GatherMaskMode mode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &a, uint8_t pattern, bool counts,
                uint32_t count, const GatherMaskParams &p, uint64_t &kept) {
    static_assert(mode == GatherMaskMode::VERSION_V2, "aivsim: VERSION_V1 is not modelled");
    kept = aivsim::compress(aiv_operation_compress_pattern, pattern - 1, counts, count, p, dst, a);
}

} // namespace AscendC
