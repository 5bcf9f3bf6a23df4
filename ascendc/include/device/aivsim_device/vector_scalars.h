/* Calls between a tensor and a scalar. On the 950 the scalar may come first, and may be the first
 * element of a tensor. */
#pragma once

#include "aivsim_device/vector_masks.h"

namespace AscendC {

struct BinaryDefaultType {};

/* Of two tensors, which holds the scalar. */
struct BinaryConfig {
    int8_t scalarTensorIndex = 1;
};
constexpr BinaryConfig DEFAULT_BINARY_CONFIG;

} // namespace AscendC

namespace aivsim {

template <class T> constexpr bool is_tensor = false;
template <class T> constexpr bool is_tensor<AscendC::LocalTensor<T>> = true;

/* Sorts out the two sources of such a call. */
template <int held, class A, class B> struct Sides {
    static constexpr bool is_held = is_tensor<A> && is_tensor<B>;
    static constexpr bool scalar_first = is_held ? held == 0 : !is_tensor<A>;
    static_assert(is_tensor<A> || is_tensor<B>, "one of the two sources must be a tensor");
    static_assert(on_950 || !(is_held || scalar_first),
                  "only the 950 takes a scalar in first place, or from a tensor");
    using Element = typename std::conditional_t<scalar_first, B, A>::PrimType;

    /* `place` gives the tensor its strides, and `rest` follow the sources. */
    template <class... Rest>
    static void issue(const AivOperation &with_value, const AivOperation &with_element,
                      AivIssue how, const AivStrided &dst, AivStrided place, const A &a, const B &b,
                      const Rest &...rest) {
        const auto &tensor = pick<scalar_first>(a, b);
        const auto &scalar = pick<!scalar_first>(a, b);
        place.tensor = tensor.operand();
        if constexpr (is_held) {
            aivsim::issue(with_element, how, dst, place, scalar, rest...);
        } else {
            how.value = bits_of(static_cast<Element>(scalar));
            aivsim::issue(with_value, how, dst, place, rest...);
        }
    }

    template <bool second> static const auto &pick(const A &a, const B &b) {
        if constexpr (second)
            return b;
        else
            return a;
    }
};

constexpr AivStrided packed = {{}, AIV_UNSET, AIV_UNSET};

} // namespace aivsim

#define AIVSIM_EITHER_SIDE(Name, row, ordered)                                                 \
    AIV_DECLARE_OPERATION(row);                                                                \
    AIV_DECLARE_OPERATION(row##_element);                                                      \
    template <class = BinaryDefaultType, bool isSetMask = true,                                \
              const BinaryConfig &config = DEFAULT_BINARY_CONFIG, class T, class A, class B>   \
    void Name(const LocalTensor<T> &dst, const A &a, const B &b, int32_t count) {              \
        using Sides = aivsim::Sides<config.scalarTensorIndex, A, B>;                           \
        Sides::issue(                                                                          \
            aiv_operation_##row, aiv_operation_##row##_element,                                \
            aivsim::with(aivsim::counted(count, isSetMask), 0, ordered &&Sides::scalar_first), \
            aivsim::strided(dst), aivsim::packed, a, b);                                       \
    }                                                                                          \
    template <class = BinaryDefaultType, bool isSetMask = true,                                \
              const BinaryConfig &config = DEFAULT_BINARY_CONFIG, class T, class A, class B>   \
    void Name(const LocalTensor<T> &dst, const A &a, const B &b, aivsim::Mask mask,            \
              uint8_t repeats, const UnaryRepeatParams &p) {                                   \
        using Sides = aivsim::Sides<config.scalarTensorIndex, A, B>;                           \
        Sides::issue(aiv_operation_##row, aiv_operation_##row##_element,                       \
                     aivsim::with(mask.over(repeats, isSetMask, sizeof(T)), 0,                 \
                                  ordered &&Sides::scalar_first),                              \
                     aivsim::strided(dst, p.dstBlkStride, p.dstRepStride),                     \
                     {{}, p.srcBlkStride, p.srcRepStride}, a, b);                              \
    }

namespace AscendC {

AIVSIM_EITHER_SIDE(Adds, adds, false)
AIVSIM_EITHER_SIDE(Subs, subs, true)
AIVSIM_EITHER_SIDE(Muls, muls, false)
AIVSIM_EITHER_SIDE(Divs, divs, true)
AIVSIM_EITHER_SIDE(Maxs, maxs, false)
AIVSIM_EITHER_SIDE(Mins, mins, false)
AIVSIM_EITHER_SIDE(Ands, ands, false)
AIVSIM_EITHER_SIDE(Ors, ors, false)

} // namespace AscendC
