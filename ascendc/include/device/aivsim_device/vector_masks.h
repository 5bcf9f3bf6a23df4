/* What the vector calls share: their strides, their masks, and the way to an instruction. */
#pragma once

#include <aivsim/vector.h>

#include "aivsim_device/tensors.h"

namespace AscendC {

constexpr uint64_t MASK_PLACEHOLDER = 0, MASK_PLACEHOLDER_LIST[2] = {}, FULL_MASK = UINT64_MAX;
constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;

/* Members that the documents reserve, and that kernels sometimes set. */
struct ReservedRepeatParams {
    uint32_t blockNumber = DEFAULT_BLK_NUM;
    bool repeatStrideMode = false, strideSizeMode = false;
};

struct UnaryRepeatParams : ReservedRepeatParams {
    UnaryRepeatParams() {}
    UnaryRepeatParams(uint16_t dst_blocks, uint16_t src_blocks, uint8_t dst_repeats,
                      uint8_t src_repeats)
        : dstBlkStride(dst_blocks), srcBlkStride(src_blocks), dstRepStride(dst_repeats),
          srcRepStride(src_repeats) {}

    uint16_t dstBlkStride = 1, srcBlkStride = 1;
    uint8_t dstRepStride = 8, srcRepStride = 8;
};

struct BinaryRepeatParams : ReservedRepeatParams {
    BinaryRepeatParams() {}
    BinaryRepeatParams(uint8_t dst_blocks, uint8_t a_blocks, uint8_t b_blocks, uint8_t dst_repeats,
                       uint8_t a_repeats, uint8_t b_repeats)
        : dstBlkStride(dst_blocks), src0BlkStride(a_blocks), src1BlkStride(b_blocks),
          dstRepStride(dst_repeats), src0RepStride(a_repeats), src1RepStride(b_repeats) {}

    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

inline void SetMaskCount() {
    aiv_set_mask_counts(aivsim::here(), true);
}

inline void SetMaskNorm() {
    aiv_set_mask_counts(aivsim::here(), false);
}

template <class T, MaskMode = MaskMode::NORMAL> void SetVectorMask(uint64_t high, uint64_t low) {
    aiv_set_mask(aivsim::here(), low, high);
}

template <class T, MaskMode mode = MaskMode::NORMAL> void SetVectorMask(int32_t length) {
    if (mode == MaskMode::COUNTER)
        aiv_set_mask(aivsim::here(), length, 0);
    else
        aiv_set_mask_lanes(aivsim::here(), length);
}

inline void ResetMask() {
    aiv_set_mask(aivsim::here(), FULL_MASK, FULL_MASK);
}

} // namespace AscendC

namespace aivsim {

/* A scalar operand takes the tensors' type, and has no say in it. */
template <class T> using Scalar = typename std::enable_if<true, T>::type;

/* A mask as a number or as an array of bits, which stand in the same place in every call. */
class Mask {
  public:
    template <class N, class = std::enable_if_t<std::is_arithmetic_v<N> || std::is_enum_v<N>>>
    Mask(N lanes) : lanes(int64_t(lanes)) {}
    Mask(const uint64_t *bits) : bits(bits) {}

    /* Only types of up to 2 bytes have lanes for the array's second word. */
    AivIssue over(int64_t repeats, bool is_set, size_t lane_bytes) const {
        AivIssue issue = {!is_set ? AIV_BY_REGISTER
                          : bits  ? AIV_BY_MASK
                                  : AIV_BY_LANES,
                          0, lanes, repeats};
        if (is_set && bits) {
            issue.mask[0] = bits[0];
            issue.mask[1] = lane_bytes <= 2 ? bits[1] : 0;
        }
        return issue;
    }

  private:
    int64_t lanes = 0;
    const uint64_t *bits = nullptr;
};

/* The 950 takes a call's count even where it is told not to set the mask. */
inline AivIssue counted(int64_t count, bool is_set = true) {
    return {is_set || on_950 ? AIV_BY_COUNT : AIV_BY_REGISTER, 0, count, 1};
}

inline AivIssue from_register(int64_t repeats) {
    return {AIV_BY_REGISTER, 0, 0, repeats};
}

inline AivIssue with(AivIssue issue, uint64_t value, int mode = 0) {
    issue.value = value;
    issue.mode = mode;
    return issue;
}

template <class T>
AivStrided strided(const AscendC::LocalTensor<T> &tensor, int64_t blocks = AIV_UNSET,
                   int64_t repeats = AIV_UNSET) {
    return {tensor.operand(), blocks, repeats};
}

inline const AivStrided &strided(const AivStrided &operand) {
    return operand;
}

/* Each operand is a tensor, or strided(). */
template <class... Operands>
void issue(const AivOperation &operation, const AivIssue &how, const Operands &...operands) {
    const AivStrided all[] = {strided(operands)...};
    aiv_issue(here(AIVC_COMPUTE), &operation, all, &how);
}

template <class T, class U>
void issue_unary(const AivOperation &operation, const AivIssue &how,
                 const AscendC::UnaryRepeatParams &p, const AscendC::LocalTensor<T> &dst,
                 const AscendC::LocalTensor<U> &a) {
    issue(operation, how, strided(dst, p.dstBlkStride, p.dstRepStride),
          strided(a, p.srcBlkStride, p.srcRepStride));
}

template <class T, class U, class... Rest>
void issue_binary(const AivOperation &operation, const AivIssue &how,
                  const AscendC::BinaryRepeatParams &p, const AscendC::LocalTensor<T> &dst,
                  const AscendC::LocalTensor<U> &a, const AscendC::LocalTensor<U> &b,
                  const Rest &...rest) {
    issue(operation, how, strided(dst, p.dstBlkStride, p.dstRepStride),
          strided(a, p.src0BlkStride, p.src0RepStride),
          strided(b, p.src1BlkStride, p.src1RepStride), rest...);
}

/* aiv_read_result(), which the compiler drops if the kernel makes no use of the result. The
 * device's does so too, and the scalar unit then does not wait. */
__attribute__((pure)) uint64_t result_if_used(AivCall at, AivResult result) noexcept
    __asm__("aiv_read_result");

} // namespace aivsim
