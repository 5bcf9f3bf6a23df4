/* Scalar helpers. They are the user's own arithmetic, and are timed as that. */
#pragma once

#include "aivsim_device/constants.h"

/* Templates, so that the C library's functions of these names can be declared as well. */
template <class A, class B> AIVSIM_USERS_WORK constexpr std::common_type_t<A, B> min(A a, B b) {
    return b < a ? b : a;
}

template <class A, class B> AIVSIM_USERS_WORK constexpr std::common_type_t<A, B> max(A a, B b) {
    return a < b ? b : a;
}

template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
AIVSIM_USERS_WORK constexpr T abs(T value) {
    return value <= 0 ? T(0) - value : value;
}

template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
AIVSIM_USERS_WORK T sqrt(T value) {
    return T(sizeof(T) > sizeof(float) ? __builtin_sqrt(value) : __builtin_sqrtf(value));
}

namespace AscendC {

AIVSIM_USERS_WORK constexpr uint32_t DivCeil(uint32_t a, uint32_t b) {
    return (a + (b - 1)) / b;
}

AIVSIM_USERS_WORK constexpr uint32_t Ceil(uint32_t a, uint32_t b) {
    return DivCeil(a, b);
}

AIVSIM_USERS_WORK constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) {
    return DivCeil(a, b);
}

AIVSIM_USERS_WORK constexpr int32_t CeilDivision(int32_t a, int32_t b) {
    return b ? (a + (b - 1)) / b : 0;
}

AIVSIM_USERS_WORK constexpr uint32_t AlignUp(uint32_t a, uint32_t multiple) {
    return DivCeil(a, multiple) * multiple;
}

template <int bit> AIVSIM_USERS_WORK int64_t GetBitCount(uint64_t value) {
    return __builtin_popcountll(bit ? value : ~value);
}

/* The place of the lowest such bit; or -1. */
template <int bit> AIVSIM_USERS_WORK int64_t GetSFFValue(uint64_t value) {
    return __builtin_ffsll(bit ? value : ~value) - 1;
}

AIVSIM_USERS_WORK int64_t CountLeadingZero(uint64_t value) {
    return value ? __builtin_clzll(value) : 64;
}

template <int bit> AIVSIM_USERS_WORK int64_t ScalarGetCountOfValue(uint64_t value) {
    return GetBitCount<bit>(value);
}

template <int bit> AIVSIM_USERS_WORK int64_t ScalarGetSFFValue(uint64_t value) {
    return GetSFFValue<bit>(value);
}

AIVSIM_USERS_WORK int64_t ScalarCountLeadingZero(uint64_t value) {
    return CountLeadingZero(value);
}

/* Those after the sign bit; or -1 if all are. */
AIVSIM_USERS_WORK int64_t CountBitsCntSameAsSignBit(int64_t value) {
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <class T, class U = uint64_t> U GetScalarBitcodeValue(T value) {
    return U(aivsim::bits_of(value));
}

template <class T, class U, RoundMode mode> AIVSIM_USERS_WORK U Cast(T value) {
    static_assert(std::is_same_v<T, float> &&
                      (std::is_same_v<U, half> ? mode == RoundMode::CAST_ODD
                                               : std::is_same_v<U, int32_t> &&
                                                     mode >= RoundMode::CAST_RINT &&
                                                     mode <= RoundMode::CAST_ROUND),
                  "a scalar Cast goes from float: to half by CAST_ODD, or to int32_t by CAST_RINT, "
                  "CAST_FLOOR, CAST_CEIL or CAST_ROUND");
    if constexpr (std::is_same_v<U, half>) {
        half near = half(value);
        uint64_t inner = aivsim::bits_of(near) - (__builtin_fabsf(near) > __builtin_fabsf(value));
        return aivsim::from_bits<half>(inner | (float(near) != value));
    } else {
        float whole = mode == RoundMode::CAST_FLOOR   ? __builtin_floorf(value)
                      : mode == RoundMode::CAST_CEIL  ? __builtin_ceilf(value)
                      : mode == RoundMode::CAST_ROUND ? __builtin_roundf(value)
                                                      : __builtin_rintf(value);
        return whole >= 0x1p31F   ? INT32_MAX
               : whole < -0x1p31F ? INT32_MIN
               : whole == whole   ? int32_t(whole)
                                  : 0;
    }
}

template <class T, class U, RoundMode mode> AIVSIM_USERS_WORK U ScalarCast(T value) {
    return Cast<T, U, mode>(value);
}

template <class T, class U = float,
          class = std::enable_if_t<aivsim::is_narrow<T> || std::is_same_v<T, bfloat16_t>>>
AIVSIM_USERS_WORK U Cast(T value) {
    return float(value);
}

AIVSIM_USERS_WORK bfloat16_t Cast(float value) {
    return bfloat16_t(value);
}

template <class T> AIVSIM_USERS_WORK float ToFloat(T value) {
    return float(value);
}

AIVSIM_USERS_WORK bfloat16_t ToBfloat16(float value) {
    return bfloat16_t(value);
}

} // namespace AscendC
