/* The language: its qualifiers and types, and how a call reaches the simulator. */
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "aivsim_device/boundary.h"
#include "aivsim_device/narrow_types.h"
#include "graph/c_types.h"
#ifndef AIVSIM_PROGRAM /* where DT_FLOAT and its like may be the host's names */
#include "kernel_type.h"
#endif

/* The vendor's compiler is an older Clang, for which these are no errors. */
#pragma clang diagnostic ignored "-Wmissing-template-arg-list-after-template-kw"
#pragma clang diagnostic ignored "-Wenum-constexpr-conversion"

// NOLINTBEGIN(bugprone-reserved-identifier): the vendor's names
/* An address says which memory it is in: see <aivsim/address.h>. */
#define __gm__
#define __ubuf__
#define __local_mem__
#define __tiling_data_ptr__
#ifdef AIVSIM_PROGRAM
#define __global__ __attribute__((annotate("aivc_kernel")))
#else
#define __global__
#endif
#define __aicore__
#define __host__
#define __vector__
#define __host_aicore__
#define __BLOCK_LOCAL__ /* every static is the block's own */
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define __forceinline__ inline
#define __inline__ inline
// NOLINTEND(bugprone-reserved-identifier)

#define GM_ADDR uint8_t *
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

/* For a function that does the user's arithmetic, and so takes scalar time at the caller's line. */
#define AIVSIM_USERS_WORK __attribute__((nodebug)) inline

using half = _Float16;
using float16_t = half;
using float32_t = float;
using bfloat16_t = __bf16;

extern "C" AivcState aivc_state;
extern "C" __ubuf__ char aivc_rest_of_ub[];

namespace AscendC {

template <class T> struct Complex {
    using EleType = T;
    T real, imag;

    Complex() = default;
    constexpr Complex(T real, T imag = 0) : real(real), imag(imag) {}
};

} // namespace AscendC

#if __NPU_ARCH__ == 3510
using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;
#endif

namespace aivsim {

constexpr bool on_950 = __NPU_ARCH__ == AIV_ARCH_950;

/* For a static_assert that fails only when its template is used. */
template <class...> constexpr bool never = false;

/* Comes once before each call of the simulator, as its first argument. */
inline AivCall here(int role = AIVC_OTHER) {
    aivc_arrive(&aivc_state, nullptr, role);
    return aivc_state.at;
}

inline AivKernel *kernel() {
    return aivc_state.at.kernel;
}

/* The offset after the kernel's `__ubuf__` arrays. */
inline uint32_t first_free_ub() {
    return uint32_t(reinterpret_cast<uint64_t>(aivc_rest_of_ub));
}

/* A type that the simulator does not know, such as a structure, is only moved, as its bits. */
template <class Given> constexpr AivDtype dtype_of() {
    using T = std::remove_cv_t<Given>;
    if constexpr (is_narrow<T>)
        return T::dtype;
    constexpr int width = __builtin_ctz(sizeof(T) | 8);
    constexpr AivDtype integers[2][4] = {{AIV_UINT8, AIV_UINT16, AIV_UINT32, AIV_UINT64},
                                         {AIV_INT8, AIV_INT16, AIV_INT32, AIV_INT64}};
    return std::is_same_v<T, half>                      ? AIV_FLOAT16
           : std::is_same_v<T, bfloat16_t>              ? AIV_BFLOAT16
           : std::is_same_v<T, float>                   ? AIV_FLOAT32
           : std::is_same_v<T, double>                  ? AIV_FLOAT64
           : std::is_same_v<T, AscendC::Complex<half>>  ? AIV_COMPLEX32
           : std::is_same_v<T, AscendC::Complex<float>> ? AIV_COMPLEX64
           : std::is_same_v<T, bool>                    ? AIV_BOOL
                                                        : integers[std::is_signed_v<T>][width];
}

template <class T> uint64_t bits_of(T value) {
    static_assert(sizeof value <= sizeof(uint64_t), "aivsim: a scalar is at most 8 bytes wide");
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    return bits;
}

template <class T> T from_bits(uint64_t bits) {
    static_assert(sizeof(T) <= sizeof bits, "aivsim: a scalar is at most 8 bytes wide");
    std::remove_cv_t<T> value;
    __builtin_memcpy(static_cast<void *>(&value), &bits, sizeof value);
    return value;
}

} // namespace aivsim
