/* Comparing and selecting, with the bits in a tensor or in the compare mask. */
#pragma once

#include "aivsim_device/vector_masks.h"

AIV_DECLARE_OPERATION(compare);
AIV_DECLARE_OPERATION(compare_scalar);
AIV_DECLARE_OPERATION(compare_to_mask);
AIV_DECLARE_OPERATION(select);
AIV_DECLARE_OPERATION(select_scalar);
AIV_DECLARE_OPERATION(select_same);
AIV_DECLARE_OPERATION(select_by_mask);
AIV_DECLARE_OPERATION(select_mask_scalar);
AIV_DECLARE_OPERATION(get_compare_mask);
AIV_DECLARE_OPERATION(set_compare_mask);

namespace AscendC {

enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

} // namespace AscendC

namespace aivsim {

inline AivIssue comparing(AivIssue how, AscendC::CMPMODE mode, uint64_t value = 0) {
    using AscendC::CMPMODE;
    return with(how, value,
                mode == CMPMODE::LT   ? AIV_LT
                : mode == CMPMODE::GT ? AIV_GT
                : mode == CMPMODE::EQ ? AIV_EQ
                : mode == CMPMODE::LE ? AIV_LE
                : mode == CMPMODE::GE ? AIV_GE
                : mode == CMPMODE::NE ? AIV_NE
                                      : -1);
}

inline const AivOperation &selecting(AscendC::SELMODE mode) {
    return mode == AscendC::SELMODE::VSEL_CMPMASK_SPR ? aiv_operation_select_same
                                                      : aiv_operation_select;
}

/* What `bits = a < b` assigns. It covers the whole of a. */
template <class T> struct Comparison {
    static constexpr bool assigns_tensor = true;
    AscendC::CMPMODE mode;
    const AscendC::LocalTensor<T> &a, &b;

    template <class U> void assign_to(const AscendC::LocalTensor<U> &bits) const {
        issue(aiv_operation_compare, comparing(counted(a.GetSize()), mode), bits, a, b);
    }
};

} // namespace aivsim

namespace AscendC {

template <class T, class U>
void Compare(const LocalTensor<U> &bits, const LocalTensor<T> &a, const LocalTensor<T> &b,
             CMPMODE mode, uint32_t count) {
    aivsim::issue(aiv_operation_compare, aivsim::comparing(aivsim::counted(count), mode), bits, a,
                  b);
}

template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U> &bits, const LocalTensor<T> &a, const LocalTensor<T> &b,
             CMPMODE mode, aivsim::Mask mask, uint8_t repeats, const BinaryRepeatParams &strides) {
    aivsim::issue_binary(aiv_operation_compare,
                         aivsim::comparing(mask.over(repeats, isSetMask, sizeof(T)), mode), strides,
                         bits, a, b);
}

template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T> &a, const LocalTensor<T> &b, CMPMODE mode, aivsim::Mask mask,
             const BinaryRepeatParams &p) {
    aivsim::issue(aiv_operation_compare_to_mask,
                  aivsim::comparing(mask.over(1, isSetMask, sizeof(T)), mode),
                  aivsim::strided(a, p.src0BlkStride), aivsim::strided(b, p.src1BlkStride));
}

#define AIVSIM_COMPARE_SCALAR(Name)                                                            \
    template <class T, class U>                                                                \
    void Name(const LocalTensor<U> &bits, const LocalTensor<T> &a, aivsim::Scalar<T> value,    \
              CMPMODE mode, uint32_t count) {                                                  \
        aivsim::issue(aiv_operation_compare_scalar,                                            \
                      aivsim::comparing(aivsim::counted(count), mode, aivsim::bits_of(value)), \
                      bits, a);                                                                \
    }                                                                                          \
    template <class T, class U, bool isSetMask = true>                                         \
    void Name(const LocalTensor<U> &bits, const LocalTensor<T> &a, aivsim::Scalar<T> value,    \
              CMPMODE mode, aivsim::Mask mask, uint8_t repeats,                                \
              const UnaryRepeatParams &strides) {                                              \
        aivsim::issue_unary(aiv_operation_compare_scalar,                                      \
                            aivsim::comparing(mask.over(repeats, isSetMask, sizeof(T)), mode,  \
                                              aivsim::bits_of(value)),                         \
                            strides, bits, a);                                                 \
    }
AIVSIM_COMPARE_SCALAR(Compares)
AIVSIM_COMPARE_SCALAR(CompareScalar)

#define AIVSIM_COMPARISON(sign, mode)                                                       \
    template <class T>                                                                      \
    aivsim::Comparison<T> operator sign(const LocalTensor<T> &a, const LocalTensor<T> &b) { \
        return {CMPMODE::mode, a, b};                                                       \
    }
AIVSIM_COMPARISON(<, LT)
AIVSIM_COMPARISON(>, GT)
AIVSIM_COMPARISON(==, EQ)
AIVSIM_COMPARISON(<=, LE)
AIVSIM_COMPARISON(>=, GE)
AIVSIM_COMPARISON(!=, NE)

template <class T> void GetCmpMask(const LocalTensor<T> &dst) {
    aivsim::issue(aiv_operation_get_compare_mask, aivsim::counted(16),
                  dst.template ReinterpretCast<uint8_t>());
}

template <class T> void SetCmpMask(const LocalTensor<T> &a) {
    aivsim::issue(aiv_operation_set_compare_mask, aivsim::counted(16),
                  a.template ReinterpretCast<uint8_t>());
}

/* ---- Select ---- */

template <class T, class U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &a,
            const LocalTensor<T> &b, SELMODE mode, uint32_t count) {
    aivsim::issue(aivsim::selecting(mode), aivsim::counted(count), dst, a, b, bits);
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &a,
            const LocalTensor<T> &b, SELMODE mode, aivsim::Mask mask, uint8_t repeats,
            const BinaryRepeatParams &strides) {
    aivsim::issue_binary(aivsim::selecting(mode), mask.over(repeats, isSetMask, sizeof(T)), strides,
                         dst, a, b, bits);
}

template <class T, class U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &a,
            aivsim::Scalar<T> value, SELMODE, uint32_t count) {
    aivsim::issue(aiv_operation_select_scalar,
                  aivsim::with(aivsim::counted(count), aivsim::bits_of(value)), dst, a, bits);
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &a,
            aivsim::Scalar<T> value, SELMODE, aivsim::Mask mask, uint8_t repeats,
            const BinaryRepeatParams &p) {
    aivsim::issue(aiv_operation_select_scalar,
                  aivsim::with(mask.over(repeats, isSetMask, sizeof(T)), aivsim::bits_of(value)),
                  aivsim::strided(dst, p.dstBlkStride, p.dstRepStride),
                  aivsim::strided(a, p.src0BlkStride, p.src0RepStride), bits);
}

/* These two take the lanes from the mask register, and what they lack from the compare mask. */
template <class T, SELMODE mode>
void Select(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b,
            uint8_t repeats, const BinaryRepeatParams &strides) {
    static_assert(
        mode == SELMODE::VSEL_CMPMASK_SPR,
        "aivsim: Select with the address of its bits in the compare mask is not modelled");
    aivsim::issue_binary(aiv_operation_select_by_mask, aivsim::from_register(repeats), strides, dst,
                         a, b);
}

template <class T, class U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &a,
            uint8_t repeats, const BinaryRepeatParams &p) {
    aivsim::issue(aiv_operation_select_mask_scalar, aivsim::from_register(repeats),
                  aivsim::strided(dst, p.dstBlkStride, p.dstRepStride),
                  aivsim::strided(a, p.src0BlkStride, p.src0RepStride), bits);
}

} // namespace AscendC
