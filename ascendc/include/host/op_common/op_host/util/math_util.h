/* Whole-number rounding. A divisor of 0 leaves the number as it is, and a multiple of 0 is 0. */
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace Ops::Base {

template <class T> std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T a, T b) {
    return b ? a / b : a;
}

template <class T> std::enable_if_t<std::is_integral_v<T>, T> CeilDiv(T a, T b) {
    return b ? a / b + (a % b != 0 && (a < 0) == (b < 0)) : a;
}

template <class T> std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T a, T multiple) {
    return FloorDiv(a, multiple) * multiple;
}

/* The type's largest value if the multiple is beyond it. */
template <class T> std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T a, T multiple) {
    T aligned;
    bool beyond = __builtin_mul_overflow(CeilDiv(a, multiple), multiple, &aligned);
    return beyond ? std::numeric_limits<T>::max() : aligned;
}

template <class T> std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T a, T b) {
    return a == b || std::fabs(a - b) <= std::numeric_limits<T>::epsilon();
}

} // namespace Ops::Base
