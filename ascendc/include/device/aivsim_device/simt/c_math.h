/* The SIMT mathematics under C's names. What C's library has too is declared just as it declares
 * it, so that <math.h> may be included as well; the rest are templates, which give way to others.
 */
#pragma once

#include "aivsim_device/simt/namespace.h"

#define AIVSIM_UNARY(name, Name, operation) extern "C" float name##f(float) noexcept;
#define AIVSIM_BINARY(name, Name, operation) extern "C" float name##f(float, float) noexcept;
#define AIVSIM_FUNCTION(...) template <class = void> AIVSIM_SIMT_FUNCTION(__VA_ARGS__)
#define AIVSIM_DEVICE(name, Name, operation) \
    AIVSIM_FUNCTION(float, name##f, (float x), pure(operation, x))
#define AIVSIM_EXTREMES(prefix, T)                             \
    AIVSIM_FUNCTION(T, prefix##min, (T a, T b), b < a ? b : a) \
    AIVSIM_FUNCTION(T, prefix##max, (T a, T b), a < b ? b : a)

// clang-format off
AIVSIM_SIMT_UNARY_OF_C(AIVSIM_UNARY)
AIVSIM_SIMT_BINARY_OF_C(AIVSIM_BINARY)
AIVSIM_SIMT_UNARY_OF_DEVICE(AIVSIM_DEVICE)
AIVSIM_UNARY(fabs, , ) AIVSIM_UNARY(j0, , ) AIVSIM_UNARY(j1, , ) AIVSIM_UNARY(y0, , ) AIVSIM_UNARY(y1, , )
AIVSIM_BINARY(fmin, , ) AIVSIM_BINARY(fmax, , )
extern "C" float fmaf(float, float, float) noexcept;
extern "C" float ldexpf(float, int) noexcept;
extern "C" long labs(long) noexcept;
extern "C" long long llabs(long long) noexcept;

AIVSIM_EXTREMES(u, unsigned)
AIVSIM_EXTREMES(ll, long long)
AIVSIM_EXTREMES(ull, unsigned long long)
template <class T> AIVSIM_SIMT_FUNCTION(bool, isnan, (T x), is_nan(x))
template <class T> AIVSIM_SIMT_FUNCTION(bool, isinf, (T x), is_infinite(x))
template <class T> AIVSIM_SIMT_FUNCTION(bool, isfinite, (T x), is_finite(x))
AIVSIM_FUNCTION(int, signbit, (float x), bit_cast<uint32_t>(x) >> 31)
extern "C" long lrintf(float) noexcept;
extern "C" long lroundf(float) noexcept;
extern "C" long long llrintf(float) noexcept;
extern "C" long long llroundf(float) noexcept;
extern "C" AIVSIM_SIMT_FUNCTION(int, ilogbf, (float x) noexcept, exponent_of(x))
extern "C" AIVSIM_SIMT_FUNCTION(float, scalbnf, (float x, int exponent) noexcept, scale(x, exponent))
extern "C" AIVSIM_SIMT_FUNCTION(float, scalblnf, (float x, long exponent) noexcept, scale(x, exponent))
extern "C" AIVSIM_SIMT_FUNCTION(float, frexpf, (float x, int *exponent) noexcept, fraction_and_exponent(x, *exponent))
extern "C" AIVSIM_SIMT_FUNCTION(float, remquof, (float x, float y, int *quotient) noexcept, remainder_and_quotient(x, y, *quotient))
extern "C" AIVSIM_SIMT_FUNCTION(float, modff, (float x, float *whole) noexcept, *whole = truncf(x), copysignf(is_infinite(x) ? 0 : x - truncf(x), x))
extern "C" AIVSIM_SIMT_FUNCTION(void, sincosf, (float x, float *sine, float *cosine) noexcept, AscendC::Simt::Sincos(x, *sine, *cosine))
extern "C" AIVSIM_SIMT_FUNCTION(float, jnf, (int order, float x) noexcept, AscendC::Simt::Jn(order, x))
extern "C" AIVSIM_SIMT_FUNCTION(float, ynf, (int order, float x) noexcept, AscendC::Simt::Yn(order, x))
AIVSIM_FUNCTION(void, sincospif, (float x, float *sine, float *cosine), AscendC::Simt::Sincospi(x, *sine, *cosine))
AIVSIM_FUNCTION(float, fdividef, (float x, float y), x / y)
AIVSIM_FUNCTION(float, rcbrtf, (float x), 1 / cbrtf(x))
AIVSIM_FUNCTION(float, rhypotf, (float x, float y), 1 / length(x, y))
AIVSIM_FUNCTION(float, norm3df, (float a, float b, float c), length(a, b, c))
AIVSIM_FUNCTION(float, rnorm3df, (float a, float b, float c), 1 / length(a, b, c))
AIVSIM_FUNCTION(float, norm4df, (float a, float b, float c, float d), length(a, b, c, d))
AIVSIM_FUNCTION(float, rnorm4df, (float a, float b, float c, float d), 1 / length(a, b, c, d))
AIVSIM_FUNCTION(float, normf, (int count, const float *values), length_of_array(count, values))
AIVSIM_FUNCTION(float, rnormf, (int count, const float *values), 1 / length_of_array(count, values))
AIVSIM_FUNCTION(float, normcdff, (float x), normal_cdf(x))
AIVSIM_FUNCTION(float, normcdfinvf, (float x), -ROOT_OF_2 * pure("math.erfcinv", 2 * x))

#undef AIVSIM_EXTREMES
#undef AIVSIM_DEVICE
#undef AIVSIM_FUNCTION
#undef AIVSIM_BINARY
#undef AIVSIM_UNARY

#define ASCRT_INF_F __builtin_inff()
#define ASCRT_NAN_F __builtin_nanf("")
#define ASCRT_MIN_DENORM_F __FLT_DENORM_MIN__
#define ASCRT_MAX_NORMAL_F __FLT_MAX__
#define ASCRT_NORM_HUGE_F __FLT_MAX__
#define ASCRT_NEG_ZERO_F (-0.0F)
#define ASCRT_ZERO_F 0.0F
#define ASCRT_ONE_F 1.0F
#define ASCRT_THIRD_F (1.0F / 3)
#define ASCRT_SQRT_TWO_F 1.41421356237309505F
#define ASCRT_SQRT_HALF_F (ASCRT_SQRT_TWO_F / 2)
#define ASCRT_PI_F 3.14159265358979324F
#define ASCRT_PIO2_F (ASCRT_PI_F / 2)
#define ASCRT_PIO4_F (ASCRT_PI_F / 4)
#define ASCRT_PIO8_F (ASCRT_PI_F / 8)
#define ASCRT_3PIO4_F 2.35619449019234493F
#define ASCRT_2_OVER_PI_F 0.63661977236758134F
#define ASCRT_SQRT_2_OVER_PI_F 0.79788456080286536F
#define ASCRT_L2E_F 1.44269504088896341F
#define ASCRT_L2T_F 3.32192809488736235F
#define ASCRT_LG2_F 0.30102999566398120F
#define ASCRT_LGE_F 0.43429448190325183F
#define ASCRT_LN2_F 0.69314718055994531F
#define ASCRT_LNT_F 2.30258509299404568F
#define ASCRT_LNPI_F 1.14472988584940017F
#define ASCRT_TWO_TO_M126_F 0x1p-126F
#define ASCRT_TWO_TO_23_F 0x1p23F
#define ASCRT_TWO_TO_24_F 0x1p24F
#define ASCRT_TWO_TO_31_F 0x1p31F
#define ASCRT_TWO_TO_32_F 0x1p32F
#define ASCRT_TWO_TO_126_F 0x1p126F
#define ASCRT_NEG_SIGN_BIT_U (1U << 31)
#define ASCRT_EXP_BIT_FLOAT_U (0xFFU << 23)
#define ASCRT_MAN_BIT_FLOAT_U ((1U << 23) - 1)
#define ASCRT_INF_U ASCRT_EXP_BIT_FLOAT_U
#define ASCRT_INT32_INF_S (0xFF << 23)
#define ASCRT_MIN_VAL_S INT32_MIN
#define ASCRT_MAX_VAL_S INT32_MAX
    // clang-format on
