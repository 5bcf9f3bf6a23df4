/* Arithmetic and casts on tensors, lane by lane. */
#pragma once

#include "aivsim_device/vector_masks.h"

/* The last arguments add to a call's template parameters, and `mode` may use what they add. */
#define AIVSIM_OF_ONE(Name, row, mode, ...)                                                        \
    AIV_DECLARE_OPERATION(row);                                                                    \
    template <class T __VA_ARGS__>                                                                 \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, int32_t count) {                 \
        aivsim::issue(aiv_operation_##row, aivsim::with(aivsim::counted(count), 0, mode), dst, a); \
    }                                                                                              \
    template <class T, bool isSetMask = true __VA_ARGS__>                                          \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, aivsim::Mask mask,               \
              uint8_t repeats, const UnaryRepeatParams &strides) {                                 \
        aivsim::issue_unary(aiv_operation_##row,                                                   \
                            aivsim::with(mask.over(repeats, isSetMask, sizeof(T)), 0, mode),       \
                            strides, dst, a);                                                      \
    }

#define AIVSIM_OF_TWO(Name, row, mode, ...)                                                       \
    AIV_DECLARE_OPERATION(row);                                                                   \
    template <class T __VA_ARGS__>                                                                \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b,        \
              int32_t count) {                                                                    \
        aivsim::issue(aiv_operation_##row, aivsim::with(aivsim::counted(count), 0, mode), dst, a, \
                      b);                                                                         \
    }                                                                                             \
    template <class T, bool isSetMask = true __VA_ARGS__>                                         \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b,        \
              aivsim::Mask mask, uint8_t repeats, const BinaryRepeatParams &strides) {            \
        aivsim::issue_binary(aiv_operation_##row,                                                 \
                             aivsim::with(mask.over(repeats, isSetMask, sizeof(T)), 0, mode),     \
                             strides, dst, a, b);                                                 \
    }

#define AIVSIM_WITH_SCALAR(Name, row)                                                          \
    AIV_DECLARE_OPERATION(row);                                                                \
    template <class T, bool isSetMask = true>                                                  \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, aivsim::Scalar<T> value,     \
              int32_t count) {                                                                 \
        aivsim::issue(aiv_operation_##row,                                                     \
                      aivsim::with(aivsim::counted(count, isSetMask), aivsim::bits_of(value)), \
                      dst, a);                                                                 \
    }                                                                                          \
    template <class T, bool isSetMask = true>                                                  \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, aivsim::Scalar<T> value,     \
              aivsim::Mask mask, uint8_t repeats, const UnaryRepeatParams &strides) {          \
        aivsim::issue_unary(                                                                   \
            aiv_operation_##row,                                                               \
            aivsim::with(mask.over(repeats, isSetMask, sizeof(T)), aivsim::bits_of(value)),    \
            strides, dst, a);                                                                  \
    }

/* A call whose algorithm the 950 lets a kernel choose. Each is computed exactly, at the cost of the
 * default; those in `keeping` keep subnormals. */
#define AIVSIM_CONFIGURED(FORM, Name, NAME, row, keeping, ...) \
    enum class Name##Algo{__VA_ARGS__};                        \
    struct Name##Config {                                      \
        Name##Algo algo = Name##Algo::INTRINSIC;               \
    };                                                         \
    constexpr Name##Config DEFAULT_##NAME##_CONFIG;            \
    FORM(Name, row, (keeping) >> int(config.algo) & 1, ,       \
         const Name##Config &config = DEFAULT_##NAME##_CONFIG)

namespace AscendC {

AIVSIM_OF_ONE(Abs, abs, 0)
AIVSIM_OF_ONE(Neg, neg, 0)
AIVSIM_OF_ONE(Not, not, 0)
AIVSIM_OF_ONE(Relu, relu, 0)

// clang-format off
AIVSIM_CONFIGURED(AIVSIM_OF_ONE, Exp, EXP, exp, 0b100, INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
AIVSIM_CONFIGURED(AIVSIM_OF_ONE, Ln, LN, ln, 0b100, INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
AIVSIM_CONFIGURED(AIVSIM_OF_ONE, Reciprocal, RECIPROCAL, reciprocal, 0b100, INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
AIVSIM_CONFIGURED(AIVSIM_OF_ONE, Sqrt, SQRT, sqrt, 0b11010, INTRINSIC, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)
AIVSIM_CONFIGURED(AIVSIM_OF_ONE, Rsqrt, RSQRT, rsqrt, 0b11010, INTRINSIC, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)
AIVSIM_CONFIGURED(AIVSIM_OF_TWO, Div, DIV, div, 0b110000, INTRINSIC, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)
// clang-format on

AIVSIM_OF_TWO(Add, add, 0)
AIVSIM_OF_TWO(Sub, sub, 0)
AIVSIM_OF_TWO(Mul, mul, 0)
AIVSIM_OF_TWO(Max, max, 0)
AIVSIM_OF_TWO(Min, min, 0)
AIVSIM_OF_TWO(And, and, 0)
AIVSIM_OF_TWO(Or, or, 0)

AIVSIM_WITH_SCALAR(LeakyRelu, leaky_relu)
AIVSIM_WITH_SCALAR(ShiftLeft, shift_left)
AIVSIM_WITH_SCALAR(ShiftRight, shift_right)

AIV_DECLARE_OPERATION(shift_right_rounded);
AIV_DECLARE_OPERATION(axpy);
AIV_DECLARE_OPERATION(mul_add_dst);
AIV_DECLARE_OPERATION(cast);
AIV_DECLARE_OPERATION(dequantise);

/* Only signed types are rounded. */
template <class T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T> &dst, const LocalTensor<T> &a, aivsim::Scalar<T> value,
                aivsim::Mask mask, uint8_t repeats, const UnaryRepeatParams &strides,
                bool rounded) {
    aivsim::issue_unary(
        rounded && std::is_signed_v<T> ? aiv_operation_shift_right_rounded
                                       : aiv_operation_shift_right,
        aivsim::with(mask.over(repeats, isSetMask, sizeof(T)), aivsim::bits_of(value)), strides,
        dst, a);
}

template <class T, class U>
void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &a, aivsim::Scalar<U> value,
          int32_t count) {
    aivsim::issue(aiv_operation_axpy, aivsim::with(aivsim::counted(count), aivsim::bits_of(value)),
                  dst, a);
}

template <class T, class U, bool isSetMask = true>
void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &a, aivsim::Scalar<U> value,
          aivsim::Mask mask, uint8_t repeats, const UnaryRepeatParams &strides) {
    aivsim::issue_unary(
        aiv_operation_axpy,
        aivsim::with(mask.over(repeats, isSetMask, sizeof(T)), aivsim::bits_of(value)), strides,
        dst, a);
}

template <class T, class U>
void MulAddDst(const LocalTensor<T> &dst, const LocalTensor<U> &a, const LocalTensor<U> &b,
               int32_t count) {
    aivsim::issue(aiv_operation_mul_add_dst, aivsim::counted(count), dst, a, b);
}

template <class T, class U, bool isSetMask = true>
void MulAddDst(const LocalTensor<T> &dst, const LocalTensor<U> &a, const LocalTensor<U> &b,
               aivsim::Mask mask, uint8_t repeats, const BinaryRepeatParams &strides) {
    aivsim::issue_binary(aiv_operation_mul_add_dst, mask.over(repeats, isSetMask, sizeof(T)),
                         strides, dst, a, b);
}

} // namespace AscendC

/* ---- Cast ---- */

namespace aivsim {

template <class T> constexpr bool is_number = std::is_integral_v<T> || dtype_of<T>() >= AIV_FLOAT16;

template <class T, class U>
void cast(AivIssue how, AscendC::RoundMode mode, AivStrided dst, AivStrided a) {
    static_assert(is_number<T> && is_number<U>,
                  "aivsim: a Cast from or to this type is not modelled");
    if (std::is_same_v<T, half> && std::is_same_v<U, int32_t>)
        issue(AscendC::aiv_operation_dequantise, how, dst, a);
    else
        issue(AscendC::aiv_operation_cast,
              with(how, 0, int(mode) - (mode != AscendC::RoundMode::CAST_NONE)), dst, a);
}

/* What `dst = a + b` assigns. It covers the whole of dst. */
template <class T> struct Formula {
    static constexpr bool assigns_tensor = true;
    const AivOperation &operation;
    const AscendC::LocalTensor<T> &a, &b;

    void assign_to(const AscendC::LocalTensor<T> &dst) const {
        issue(operation, counted(dst.GetSize()), dst, a, b);
    }
};

} // namespace aivsim

namespace AscendC {

template <class T, class U>
void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &a, RoundMode mode, uint32_t count) {
    aivsim::cast<T, U>(aivsim::counted(count), mode, aivsim::strided(dst), aivsim::strided(a));
}

template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &a, RoundMode mode, aivsim::Mask mask,
          uint8_t repeats, const UnaryRepeatParams &p) {
    aivsim::cast<T, U>(mask.over(repeats, isSetMask, aiv_max(sizeof(T), sizeof(U))), mode,
                       aivsim::strided(dst, p.dstBlkStride, p.dstRepStride),
                       aivsim::strided(a, p.srcBlkStride, p.srcRepStride));
}

#define AIVSIM_FORMULA(sign, row)                                                        \
    template <class T>                                                                   \
    aivsim::Formula<T> operator sign(const LocalTensor<T> &a, const LocalTensor<T> &b) { \
        return {aiv_operation_##row, a, b};                                              \
    }
AIVSIM_FORMULA(+, add)
AIVSIM_FORMULA(-, sub)
AIVSIM_FORMULA(*, mul)
AIVSIM_FORMULA(/, div)
AIVSIM_FORMULA(&, and)
AIVSIM_FORMULA(|, or)

/* The layer below Not, which some shipped kernels call. */
template <class T>
void NotImpl(T *to, T *from, aivsim::Mask mask, uint8_t repeats, const UnaryRepeatParams &strides) {
    Not(aivsim::local_at(to), aivsim::local_at(from), mask, repeats, strides);
}

} // namespace AscendC
