/* Calls that do two or three steps of arithmetic at once. */
#pragma once

#include "aivsim_device/vector_arithmetic.h"

#define AIVSIM_NARROWING(Name, row)                                                         \
    AIV_DECLARE_OPERATION(row);                                                             \
    template <class T, class U>                                                             \
    void Name(const LocalTensor<T> &dst, const LocalTensor<U> &a, const LocalTensor<U> &b,  \
              uint32_t count) {                                                             \
        aivsim::issue(aiv_operation_##row, aivsim::counted(count), dst, a, b);              \
    }                                                                                       \
    template <class T, class U, bool isSetMask = true>                                      \
    void Name(const LocalTensor<T> &dst, const LocalTensor<U> &a, const LocalTensor<U> &b,  \
              aivsim::Mask mask, uint8_t repeats, const BinaryRepeatParams &strides) {      \
        aivsim::issue_binary(aiv_operation_##row, mask.over(repeats, isSetMask, sizeof(U)), \
                             strides, dst, a, b);                                           \
    }

/* The second source has the first's width, and may differ from it in sign. */
#define AIVSIM_BY_COUNT(Name, row)                                                         \
    AIV_DECLARE_OPERATION(row);                                                            \
    template <class T, class U>                                                            \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<U> &b, \
              int32_t count) {                                                             \
        static_assert(sizeof(T) == sizeof(U), #Name " takes tensors of one width");        \
        aivsim::issue(aiv_operation_##row, aivsim::counted(count), dst, a,                 \
                      b.template ReinterpretCast<T>());                                    \
    }

namespace AscendC {

AIVSIM_OF_TWO(FusedMulAdd, fused_mul_add, 0)
AIVSIM_OF_TWO(MulAddRelu, mul_add_relu, 0)
AIVSIM_OF_TWO(FusedMulAddRelu, mul_add_relu, 0)
AIVSIM_OF_TWO(AddRelu, add_relu, 0)
AIVSIM_OF_TWO(SubRelu, sub_relu, 0)
AIVSIM_NARROWING(AddReluCast, add_relu)
AIVSIM_NARROWING(SubReluCast, sub_relu)
AIVSIM_NARROWING(MulCast, mul_cast)
AIVSIM_BY_COUNT(AbsSub, abs_sub)
AIVSIM_BY_COUNT(FusedAbsSub, abs_sub)
AIVSIM_BY_COUNT(ExpSub, exp_sub)
AIVSIM_BY_COUNT(FusedExpSub, exp_sub)
AIVSIM_BY_COUNT(Prelu, prelu)
AIVSIM_BY_COUNT(ShiftLeft, shift_left_by)
AIVSIM_BY_COUNT(ShiftRight, shift_right_by)

AIV_DECLARE_OPERATION(mul_wide);
AIV_DECLARE_OPERATION(magnitude);
AIV_DECLARE_OPERATION(round_whole);

template <class T>
void Mull(const LocalTensor<T> &low, const LocalTensor<T> &high, const LocalTensor<T> &a,
          const LocalTensor<T> &b, uint32_t count) {
    aivsim::issue(aiv_operation_mul_wide, aivsim::counted(count), low, high, a, b);
}

template <class T, class U, class = std::enable_if_t<std::is_same_v<U, Complex<T>>>>
void Abs(const LocalTensor<T> &dst, const LocalTensor<U> &a, int32_t count) {
    aivsim::issue(aiv_operation_magnitude, aivsim::counted(count), dst, a);
}

template <class T, RoundMode mode>
void Truncate(const LocalTensor<T> &dst, const LocalTensor<T> &a, uint32_t count) {
    aivsim::issue(aiv_operation_round_whole, aivsim::with(aivsim::counted(count), 0, int(mode) - 1),
                  dst, a);
}

} // namespace AscendC
