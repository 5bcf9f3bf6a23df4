/* The element types of 8 and 4 bits. Each is its bits, and has no arithmetic of its own. */
#pragma once

#include <aivsim/minifloat.h>
#include <type_traits>

namespace aivsim {

/* As a number, a pair is its first value. */
template <AivDtype type> struct Minifloat {
    static constexpr AivDtype dtype = type;
    uint8_t data;

    Minifloat() = default;

    template <class N, class = std::enable_if_t<!std::is_class_v<N> && !std::is_pointer_v<N>>>
    AIV_MINIFLOAT_FUNCTION Minifloat(N value) : data(aiv_minifloat_code(type, float(value))) {}

    AIV_MINIFLOAT_FUNCTION operator float() const {
        return aiv_minifloat_value(type, type >= AIV_FLOAT4_E2M1X2 ? data & 0xF : data);
    }
};

} // namespace aivsim

using hifloat8_t = aivsim::Minifloat<AIV_HIFLOAT8>;
using float8_e4m3_t = aivsim::Minifloat<AIV_FLOAT8_E4M3FN>;
using float8_e5m2_t = aivsim::Minifloat<AIV_FLOAT8_E5M2>;
using float8_e8m0_t = aivsim::Minifloat<AIV_FLOAT8_E8M0>;
using float4_e2m1x2_t = aivsim::Minifloat<AIV_FLOAT4_E2M1X2>;
using float4_e1m2x2_t = aivsim::Minifloat<AIV_FLOAT4_E1M2X2>;
using fp8_e4m3fn_t = float8_e4m3_t;
using fp8_e5m2_t = float8_e5m2_t;
using fp8_e8m0_t = float8_e8m0_t;
using fp4x2_e2m1_t = float4_e2m1x2_t;
using fp4x2_e1m2_t = float4_e1m2x2_t;

struct int4x2_t {
    static constexpr AivDtype dtype = AIV_INT4X2;
    uint8_t data;
};

/* One value. A tensor of them has two in each byte. */
struct int4b_t {
    static constexpr AivDtype dtype = AIV_INT4X2;
    uint8_t storage;

    int4b_t() = default;
    constexpr int4b_t(int64_t value) : storage(value & 0xF) {}

    constexpr operator int8_t() const {
        return ((storage & 0xF) ^ 8) - 8;
    }
};

namespace AscendC {
using ::fp4x2_e1m2_t, ::fp4x2_e2m1_t, ::fp8_e4m3fn_t, ::fp8_e5m2_t, ::fp8_e8m0_t, ::hifloat8_t,
    ::int4b_t, ::int4x2_t;
}

namespace aivsim {

template <class T, class = void> constexpr bool is_narrow = false;
template <class T>
constexpr bool is_narrow<T, std::enable_if_t<std::is_same_v<decltype(T::dtype), const AivDtype>>> =
    true;

/* A tensor of these is indexed and counted by single values. */
template <class T>
constexpr bool counts_halves = std::is_same_v<T, int4b_t> || std::is_same_v<T, fp4x2_e2m1_t> ||
                               std::is_same_v<T, fp4x2_e1m2_t>;

template <class T> constexpr uint64_t bytes_of(uint64_t count) {
    return count * sizeof(T) >> counts_halves<T>;
}

template <class T> constexpr uint64_t count_in(uint64_t bytes) {
    return bytes / sizeof(T) << counts_halves<T>;
}

} // namespace aivsim
