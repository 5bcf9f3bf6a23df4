/* SIMT's qualifiers and built-in variables, and how a header asks for an operation. Our compiler
 * translates SIMT functions, so nothing that is only declared here is ever linked. */
#pragma once

#include "aivsim_device/base.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the vendor's names
#define __simt_vf__
#define __simt_callee__
#define __launch_bounds__(threads) __attribute__((annotate("aivc_launch_bound", threads)))
// NOLINTEND(bugprone-reserved-identifier)
#define LAUNCH_BOUND(threads) __launch_bounds__(threads)

struct dim3 {
    uint32_t x, y, z;

    constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
};

namespace cce {
using ::dim3;
}

extern "C" const dim3 threadIdx, blockDim, blockIdx, gridDim;
constexpr int32_t warpSize = 32;

/* `operation` is a name from sim/vf/operations.def, and the types are AivDtypes. The first kind has
 * no effect, and no other thread has a part in its result. */
template <class Result, class... Operands>
Result aivc_simt_pure(const char *operation, int type, int from, Operands...);
template <class Result, class... Operands>
Result aivc_simt_act(const char *operation, int type, int from, Operands...);

namespace aivsim::simt {

/* A parameter whose type follows from another's. */
template <class T> using Same = std::enable_if_t<true, std::remove_cv_t<T>>;

template <class T>
constexpr bool is_16_bit_float = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;
template <class T> constexpr bool is_float = is_16_bit_float<T> || std::is_floating_point_v<T>;

/* The unsigned integer that carries a value's bits. */
template <class T>
using Bits =
    std::conditional_t<sizeof(T) == 1, uint8_t,
                       std::conditional_t<sizeof(T) == 2, uint16_t,
                                          std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

template <class To, class From> To bit_cast(From value) {
    return __builtin_bit_cast(To, value);
}

template <class T, class... Others> T pure(const char *operation, T first, Others... others) {
    return aivc_simt_pure<T>(operation, dtype_of<T>(), 0, first, others...);
}

template <class To, class From> To convert(const char *operation, From value) {
    return aivc_simt_pure<To>(operation, dtype_of<To>(), dtype_of<From>(), value);
}

template <class T> T high_product(T a, T b) {
    return pure("mulhi", a, b);
}

template <class T> int32_t count_bits(const char *operation, T value) {
    return int32_t(pure(operation, Bits<T>(value)));
}

template <class T> int32_t first_set_bit(T value) {
    return value ? count_bits("bits.trailing_zeros", value) + 1 : 0;
}

/* Each of the selector's four low digits picks one of the eight bytes of y above x. */
inline uint32_t permute_bytes(uint32_t x, uint32_t y, uint32_t selector) {
    return pure("bits.permute", x, y, selector);
}

} // namespace aivsim::simt
