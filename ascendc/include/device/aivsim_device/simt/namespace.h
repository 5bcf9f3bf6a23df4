/* AscendC::Simt, and the compiler's own integer functions. */
#pragma once

#include <aivsim/address.h>

#include "aivsim_device/simt/functions.h"
#include "aivsim_device/simt/threads.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the vendor's names
#define AIVSIM_SIMT_FUNCTION(Result, name, parameters, ...) \
    inline Result name parameters {                         \
        using namespace aivsim::simt;                       \
        return __VA_ARGS__;                                 \
    }

// clang-format off
AIVSIM_SIMT_FUNCTION(int32_t, __mulhi, (int32_t a, int32_t b), high_product(a, b))
AIVSIM_SIMT_FUNCTION(uint32_t, __umulhi, (uint32_t a, uint32_t b), high_product(a, b))
AIVSIM_SIMT_FUNCTION(int64_t, __mul64hi, (int64_t a, int64_t b), high_product(a, b))
AIVSIM_SIMT_FUNCTION(uint64_t, __umul64hi, (uint64_t a, uint64_t b), high_product(a, b))
AIVSIM_SIMT_FUNCTION(int64_t, __mul_i32toi64, (int32_t a, int32_t b), int64_t(a) * b)
AIVSIM_SIMT_FUNCTION(uint64_t, __mul_i32toi64, (uint32_t a, uint32_t b), uint64_t(a) * b)
AIVSIM_SIMT_FUNCTION(uint32_t, __byte_perm, (uint32_t x, uint32_t y, uint32_t s), permute_bytes(x, y, s))
AIVSIM_SIMT_FUNCTION(uint32_t, __umul24, (uint32_t a, uint32_t b), (a & 0xFFFFFF) * (b & 0xFFFFFF))
AIVSIM_SIMT_FUNCTION(int32_t, __mul24, (uint32_t a, uint32_t b), uint32_t(int32_t(a << 8) >> 8) * uint32_t(int32_t(b << 8) >> 8))
AIVSIM_SIMT_FUNCTION(uint32_t, __sad, (int32_t a, int32_t b, uint32_t sum), sum + (a < b ? uint32_t(b) - a : uint32_t(a) - b))
AIVSIM_SIMT_FUNCTION(uint32_t, __usad, (uint32_t a, uint32_t b, uint32_t sum), sum + (a < b ? b - a : a - b))
AIVSIM_SIMT_FUNCTION(int32_t, __hadd, (int32_t a, int32_t b), (a & b) + ((a ^ b) >> 1))
AIVSIM_SIMT_FUNCTION(int32_t, __rhadd, (int32_t a, int32_t b), (a | b) - ((a ^ b) >> 1))
AIVSIM_SIMT_FUNCTION(uint32_t, __uhadd, (uint32_t a, uint32_t b), (a & b) + ((a ^ b) >> 1))
AIVSIM_SIMT_FUNCTION(uint32_t, __urhadd, (uint32_t a, uint32_t b), (a | b) - ((a ^ b) >> 1))
AIVSIM_SIMT_FUNCTION(float, __fdividef, (float a, float b), a / b)
AIVSIM_SIMT_FUNCTION(float, __saturatef, (float x), x > 0 ? (x < 1 ? x : 1) : 0)

/* An address in UB or among a thread's variables is an offset, and one in GM is the pointer. */
#define AIVSIM_SPACE(Name, name, FLAT, origin) \
    AIVSIM_SIMT_FUNCTION(unsigned, __is##Name, (const void *p), uint64_t(p) / AIV_FLAT_##FLAT == 1) \
    AIVSIM_SIMT_FUNCTION(size_t, __cvta_generic_to_##name, (const void *p), uint64_t(p) - (origin)) \
    AIVSIM_SIMT_FUNCTION(void *, __cvta_##name##_to_generic, (size_t address), reinterpret_cast<void *>(address + (origin)))
AIVSIM_SPACE(Ubuf, ubuf, UB, AIV_FLAT_UB)
AIVSIM_SPACE(Local, local, PRIVATE, AIV_FLAT_PRIVATE)
AIVSIM_SPACE(Global, global, GM, 0)
#undef AIVSIM_SPACE
template <class T> AIVSIM_SIMT_FUNCTION(T, __brev, (T x), pure("bits.reverse", x))
template <class T> AIVSIM_SIMT_FUNCTION(int32_t, __clz, (T x), count_bits("bits.leading_zeros", x))
template <class T> AIVSIM_SIMT_FUNCTION(int32_t, __popc, (T x), count_bits("bits.count", x))
template <class T> AIVSIM_SIMT_FUNCTION(int32_t, __ffs, (T x), first_set_bit(x))
// clang-format on
// NOLINTEND(bugprone-reserved-identifier)

namespace AscendC {

    /* For Simt::UintDiv, on the scalar unit. The shift is the logarithm of the divisor, rounded up.
     */
    template <class T>
    AIVSIM_USERS_WORK void GetUintDivMagicAndShift(T & magic, T & shift, T divisor) {
        static_assert(std::is_unsigned_v<T> && sizeof(T) >= 4, "the type is uint32_t or uint64_t");
        using Wide = std::conditional_t<sizeof(T) == 4, uint64_t, __uint128_t>;
        shift = divisor > 1 ? 64 - __builtin_clzll(divisor - 1) : 0;
        magic = T((((Wide(1) << shift) - divisor) << 8 * sizeof(T)) / (divisor ? divisor : 1) + 1);
    }

    namespace Simt {

    enum class SatMode { NO_SAT, SAT };

    template <int32_t axis = 0> uint32_t GetThreadIdx() {
        return axis == 0 ? threadIdx.x : axis == 1 ? threadIdx.y : threadIdx.z;
    }

    template <int32_t axis = 0> uint32_t GetThreadNum() {
        return axis == 0 ? blockDim.x : axis == 1 ? blockDim.y : blockDim.z;
    }

    template <class To, class From, auto mode, SatMode saturation = SatMode::NO_SAT>
    To Cast(From x) {
        using Mode = decltype(mode);
        constexpr bool saturates = saturation == SatMode::SAT;
#define AIVSIM_ROUNDING(name) saturates ? "convert." name "_sat" : "convert." name
        constexpr const char *operation = mode == Mode::CAST_FLOOR   ? AIVSIM_ROUNDING("floor")
                                          : mode == Mode::CAST_CEIL  ? AIVSIM_ROUNDING("ceil")
                                          : mode == Mode::CAST_ROUND ? AIVSIM_ROUNDING("round")
                                          : mode == Mode::CAST_TRUNC ? AIVSIM_ROUNDING("trunc")
                                          : mode == Mode::CAST_ODD   ? AIVSIM_ROUNDING("odd")
                                                                     : AIVSIM_ROUNDING("rint");
#undef AIVSIM_ROUNDING
        return aivsim::simt::convert<To>(operation, x);
    }

#define AIVSIM_GENERIC(...) template <class T> AIVSIM_SIMT_FUNCTION(__VA_ARGS__)
#define AIVSIM_MIXED(...) template <class T, class U> AIVSIM_SIMT_FUNCTION(__VA_ARGS__)
#define AIVSIM_UNARY(c_name, Name, operation) AIVSIM_GENERIC(T, Name, (T x), each(operation, x))
#define AIVSIM_BINARY(c_name, Name, operation) \
    AIVSIM_GENERIC(T, Name, (T x, T y), each(operation, x, y))

    // clang-format off
AIVSIM_SIMT_FUNCTION(uint32_t, GetBlockIdx, (), blockIdx.x)
AIVSIM_SIMT_FUNCTION(uint32_t, GetBlockNum, (), gridDim.x)
AIVSIM_SIMT_FUNCTION(int32_t, GetWarpSize, (), warpSize)
AIVSIM_SIMT_FUNCTION(void, ThreadBarrier, (), asc_syncthreads())
AIVSIM_SIMT_FUNCTION(void, ThreadFence, (), asc_threadfence())
AIVSIM_SIMT_FUNCTION(int32_t, WarpAllSync, (int32_t predicate), asc_all(predicate))
AIVSIM_SIMT_FUNCTION(int32_t, WarpAnySync, (int32_t predicate), asc_any(predicate))
AIVSIM_SIMT_FUNCTION(int32_t, Uni, (int32_t predicate), asc_all(predicate) || !asc_any(predicate))
AIVSIM_SIMT_FUNCTION(uint32_t, WarpBallotSync, (int32_t predicate), asc_ballot(predicate))
AIVSIM_SIMT_FUNCTION(uint32_t, WarpActiveMask, (), asc_activemask())
AIVSIM_GENERIC(T, AtomicCas, (T *address, T expected, T value), asc_atomic_cas(address, expected, value))

AIVSIM_GENERIC(T, UintDiv, (T dividend, T magic, T shift), (high_product(dividend, magic) + dividend) >> shift)
AIVSIM_GENERIC(T, MulHi, (T a, T b), high_product(a, b))
AIVSIM_GENERIC(T, BytePerm, (T x, T y, T selector), permute_bytes(x, y, selector))
AIVSIM_GENERIC(T, Brev, (T x), __brev(x))
AIVSIM_GENERIC(int32_t, Clz, (T x), __clz(x))
AIVSIM_GENERIC(int32_t, Popc, (T x), __popc(x))
AIVSIM_GENERIC(int32_t, Ffs, (T x), __ffs(x))

AIVSIM_SIMT_UNARY_OF_C(AIVSIM_UNARY)
AIVSIM_SIMT_UNARY_OF_DEVICE(AIVSIM_UNARY)
AIVSIM_SIMT_BINARY_OF_C(AIVSIM_BINARY)
AIVSIM_GENERIC(T, Abs, (T x), each("abs", x))
AIVSIM_GENERIC(T, Fma, (T x, T y, T z), each("fma", x, y, z))
AIVSIM_GENERIC(T, Max, (T x, T y), each(std::is_integral_v<T> ? "max" : "math.fmax", x, y))
AIVSIM_GENERIC(T, Min, (T x, T y), each(std::is_integral_v<T> ? "min" : "math.fmin", x, y))
AIVSIM_GENERIC(bool, IsNan, (T x), is_nan(x))
AIVSIM_GENERIC(bool, IsInf, (T x), is_infinite(x))
AIVSIM_GENERIC(bool, IsFinite, (T x), is_finite(x))
AIVSIM_GENERIC(T, Rcbrt, (T x), 1 / Cbrt(x))
AIVSIM_GENERIC(T, Rhypot, (T x, T y), 1 / length(x, y))
AIVSIM_GENERIC(T, Norm3d, (T a, T b, T c), length(a, b, c))
AIVSIM_GENERIC(T, Rnorm3d, (T a, T b, T c), 1 / length(a, b, c))
AIVSIM_GENERIC(T, Norm4d, (T a, T b, T c, T d), length(a, b, c, d))
AIVSIM_GENERIC(T, Rnorm4d, (T a, T b, T c, T d), 1 / length(a, b, c, d))
AIVSIM_GENERIC(T, Normcdf, (T x), normal_cdf(x))
AIVSIM_GENERIC(int, Ilogb, (T x), exponent_of(x))
AIVSIM_GENERIC(void, Sincos, (T x, T &sine, T &cosine), void((sine = Sin(x), cosine = Cos(x))))
AIVSIM_GENERIC(void, Sincospi, (T x, T &sine, T &cosine), void((sine = Sinpi(x), cosine = Cospi(x))))
AIVSIM_GENERIC(T, J0, (T x), pure("math.j0", x))
AIVSIM_GENERIC(T, J1, (T x), pure("math.j1", x))
AIVSIM_GENERIC(T, Y0, (T x), pure("math.y0", x))
AIVSIM_GENERIC(T, Y1, (T x), pure("math.y1", x))
AIVSIM_MIXED(U, Jn, (T order, U x), pure("math.jn", U(order), x))
AIVSIM_MIXED(U, Yn, (T order, U x), pure("math.yn", U(order), x))
AIVSIM_MIXED(U, Norm, (T count, U *values), length_of_array(count, values))
AIVSIM_MIXED(U, Rnorm, (T count, U *values), 1 / length_of_array(count, values))
AIVSIM_MIXED(T, Ldexp, (T x, U exponent), scale(x, exponent))
AIVSIM_MIXED(T, ScaLbn, (T x, U exponent), scale(x, exponent))
AIVSIM_MIXED(T, Frexp, (T x, U &exponent), fraction_and_exponent(x, exponent))
AIVSIM_MIXED(T, RemQuo, (T x, T y, U *quotient), remainder_and_quotient(x, y, *quotient))
    // clang-format on

#undef AIVSIM_BINARY
#undef AIVSIM_UNARY
#undef AIVSIM_MIXED
#undef AIVSIM_GENERIC

    } // namespace Simt
} // namespace AscendC
