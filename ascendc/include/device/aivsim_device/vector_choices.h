/* Comparing and selecting, with the bits in a tensor or in the compare mask. */
#pragma once

#include "aivsim_device/vector_scalars.h"

AIV_DECLARE_OPERATION(compare);
AIV_DECLARE_OPERATION(compare_scalar);
AIV_DECLARE_OPERATION(compare_to_mask);
AIV_DECLARE_OPERATION(compare_element);
AIV_DECLARE_OPERATION(select);
AIV_DECLARE_OPERATION(select_element);
AIV_DECLARE_OPERATION(select_scalar);
AIV_DECLARE_OPERATION(select_same);
AIV_DECLARE_OPERATION(select_by_mask);
AIV_DECLARE_OPERATION(select_by_address);
AIV_DECLARE_OPERATION(select_mask_scalar);
AIV_DECLARE_OPERATION(get_compare_mask);
AIV_DECLARE_OPERATION(set_compare_mask);

namespace AscendC {

enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

} // namespace AscendC

namespace aivsim {

inline AivIssue comparing(AivIssue how, AscendC::CMPMODE mode, bool swapped = false) {
    using AscendC::CMPMODE;
    return with(how, 0,
                mode == CMPMODE::LT   ? (swapped ? AIV_GT : AIV_LT)
                : mode == CMPMODE::GT ? (swapped ? AIV_LT : AIV_GT)
                : mode == CMPMODE::EQ ? AIV_EQ
                : mode == CMPMODE::LE ? (swapped ? AIV_GE : AIV_LE)
                : mode == CMPMODE::GE ? (swapped ? AIV_LE : AIV_GE)
                : mode == CMPMODE::NE ? AIV_NE
                                      : -1);
}

inline const AivOperation &selecting(AscendC::SELMODE mode) {
    return mode == AscendC::SELMODE::VSEL_CMPMASK_SPR ? aiv_operation_select_same
                                                      : aiv_operation_select;
}

/* `first` and `second` have the strides of the two sources. Of two tensors, one is a scalar only if
 * the mode says so. */
template <int held, class U, class A, class B>
void select(AivIssue how, AscendC::SELMODE mode, const AivStrided &dst,
            const AscendC::LocalTensor<U> &bits, AivStrided first, AivStrided second, const A &a,
            const B &b) {
    if constexpr (is_tensor<A> && is_tensor<B>)
        if (!on_950 || mode != AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE) {
            first.tensor = a.operand();
            second.tensor = b.operand();
            return issue(selecting(mode), how, dst, first, second, bits);
        }
    if constexpr (on_950 || !is_tensor<B>) {
        constexpr bool scalar_first = Sides<held, A, B>::scalar_first;
        Sides<held, A, B>::issue(aiv_operation_select_scalar, aiv_operation_select_element,
                                 with(how, 0, scalar_first), dst, scalar_first ? second : first, a,
                                 b, bits);
    }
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

/* The layer below Compare, which some shipped kernels call. */
template <class T, class U>
void VcmpvImpl(U *bits, T *a, T *b, CMPMODE mode, aivsim::Mask mask, uint8_t repeats,
               const BinaryRepeatParams &strides) {
    Compare(aivsim::local_at(bits), aivsim::local_at(a), aivsim::local_at(b), mode, mask, repeats,
            strides);
}

template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T> &a, const LocalTensor<T> &b, CMPMODE mode, aivsim::Mask mask,
             const BinaryRepeatParams &p) {
    aivsim::issue(aiv_operation_compare_to_mask,
                  aivsim::comparing(mask.over(1, isSetMask, sizeof(T)), mode),
                  aivsim::strided(a, p.src0BlkStride), aivsim::strided(b, p.src1BlkStride));
}

#define AIVSIM_COMPARE_SCALAR(Name)                                                                \
    template <class = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,         \
              const BinaryConfig &config = DEFAULT_BINARY_CONFIG, class U, class A, class B>       \
    void Name(const LocalTensor<U> &bits, const A &a, const B &b, CMPMODE mode, uint32_t count) {  \
        using Sides = aivsim::Sides<config.scalarTensorIndex, A, B>;                               \
        Sides::issue(aiv_operation_compare_scalar, aiv_operation_compare_element,                  \
                     aivsim::comparing(aivsim::counted(count), mode, Sides::scalar_first),         \
                     aivsim::strided(bits), aivsim::packed, a, b);                                 \
    }                                                                                              \
    template <class = BinaryDefaultType, class = BinaryDefaultType, bool isSetMask = true,         \
              const BinaryConfig &config = DEFAULT_BINARY_CONFIG, class U, class A, class B>       \
    void Name(const LocalTensor<U> &bits, const A &a, const B &b, CMPMODE mode, aivsim::Mask mask, \
              uint8_t repeats, const UnaryRepeatParams &p) {                                       \
        using Sides = aivsim::Sides<config.scalarTensorIndex, A, B>;                               \
        Sides::issue(                                                                              \
            aiv_operation_compare_scalar, aiv_operation_compare_element,                           \
            aivsim::comparing(mask.over(repeats, isSetMask, sizeof(typename Sides::Element)),      \
                              mode, Sides::scalar_first),                                          \
            aivsim::strided(bits), {{}, p.srcBlkStride, p.srcRepStride}, a, b);                    \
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

template <class = BinaryDefaultType, class U = BinaryDefaultType,
          const BinaryConfig &config = DEFAULT_BINARY_CONFIG, class T, class A, class B>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const A &a, const B &b,
            SELMODE mode, uint32_t count) {
    aivsim::select<config.scalarTensorIndex>(aivsim::counted(count), mode, aivsim::strided(dst),
                                             bits, aivsim::packed, aivsim::packed, a, b);
}

template <class = BinaryDefaultType, class U = BinaryDefaultType, bool isSetMask = true,
          const BinaryConfig &config = DEFAULT_BINARY_CONFIG, class T, class A, class B>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const A &a, const B &b,
            SELMODE mode, aivsim::Mask mask, uint8_t repeats, const BinaryRepeatParams &p) {
    aivsim::select<config.scalarTensorIndex>(mask.over(repeats, isSetMask, sizeof(T)), mode,
                                             aivsim::strided(dst, p.dstBlkStride, p.dstRepStride),
                                             bits, {{}, p.src0BlkStride, p.src0RepStride},
                                             {{}, p.src1BlkStride, p.src1RepStride}, a, b);
}

/* These two take the lanes from the mask register, and what they lack from the compare mask. */
template <class T, SELMODE mode>
void Select(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b,
            uint8_t repeats, const BinaryRepeatParams &strides) {
    static_assert(mode != SELMODE::VSEL_TENSOR_SCALAR_MODE, "this Select takes two tensors");
    const LocalTensor<uint8_t> all_of_ub;
    aivsim::issue_binary(mode == SELMODE::VSEL_CMPMASK_SPR ? aiv_operation_select_by_mask
                                                           : aiv_operation_select_by_address,
                         aivsim::from_register(repeats), strides, dst, a, b, all_of_ub);
}

template <class T, class U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &bits, const LocalTensor<T> &a,
            uint8_t repeats, const BinaryRepeatParams &p) {
    aivsim::issue(aiv_operation_select_mask_scalar, aivsim::from_register(repeats),
                  aivsim::strided(dst, p.dstBlkStride, p.dstRepStride),
                  aivsim::strided(a, p.src0BlkStride, p.src0RepStride), bits);
}

} // namespace AscendC
