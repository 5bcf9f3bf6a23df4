/* The SIMT mathematics, on any float type. Both of its spellings are made from these lists. */
#pragma once

#include "aivsim_device/simt/vectors.h"

// clang-format off
/* X(C's name without its f, the name in AscendC::Simt, the operation) */
#define AIVSIM_SIMT_UNARY_OF_C(X) \
    X(sqrt, Sqrt, "sqrt") X(exp, Exp, "exp") X(log, Log, "log") X(floor, Floor, "floor") \
    X(ceil, Ceil, "ceil") X(trunc, Trunc, "trunc") X(rint, Rint, "rint") \
    X(nearbyint, NearbyInt, "rint") X(round, Round, "math.round") X(sin, Sin, "math.sin") \
    X(cos, Cos, "math.cos") X(tan, Tan, "math.tan") X(asin, Asin, "math.asin") \
    X(acos, Acos, "math.acos") X(atan, Atan, "math.atan") X(sinh, Sinh, "math.sinh") \
    X(cosh, Cosh, "math.cosh") X(tanh, Tanh, "math.tanh") X(asinh, Asinh, "math.asinh") \
    X(acosh, Acosh, "math.acosh") X(atanh, Atanh, "math.atanh") X(exp2, Exp2, "math.exp2") \
    X(exp10, Exp10, "math.exp10") X(expm1, Expm1, "math.expm1") X(log2, Log2, "math.log2") \
    X(log10, Log10, "math.log10") X(log1p, Log1p, "math.log1p") X(logb, Logb, "math.logb") \
    X(cbrt, Cbrt, "math.cbrt") X(erf, Erf, "math.erf") X(erfc, Erfc, "math.erfc") \
    X(tgamma, Tgamma, "math.tgamma") X(lgamma, Lgamma, "math.lgamma")

#define AIVSIM_SIMT_BINARY_OF_C(X) \
    X(atan2, Atan2, "math.atan2") X(pow, Pow, "math.pow") X(hypot, Hypot, "math.hypot") \
    X(fmod, Mod, "remainder") X(remainder, Remainder, "math.remainder") X(fdim, Fdim, "math.fdim") \
    X(copysign, CopySign, "math.copysign") X(nextafter, NextAfter, "math.nextafter")

/* Those that C's library lacks. */
#define AIVSIM_SIMT_UNARY_OF_DEVICE(X) \
    X(rsqrt, Rsqrt, "math.rsqrt") X(sinpi, Sinpi, "math.sinpi") X(cospi, Cospi, "math.cospi") \
    X(tanpi, Tanpi, "math.tanpi") X(erfinv, Erfinv, "math.erfinv") X(erfcx, Erfcx, "math.erfcx") \
    X(erfcinv, Erfcinv, "math.erfcinv") X(cyl_bessel_i0, CylBesselI0, "math.i0") \
    X(cyl_bessel_i1, CylBesselI1, "math.i1")
// clang-format on

namespace aivsim::simt {

constexpr float ROOT_OF_2 = 1.41421356237309504880F;

/* On each member, if they are pairs. */
template <class T, class... Others> T each(const char *operation, T first, Others... others) {
    if constexpr (is_pair<T>)
        return {pure(operation, first.x, others.x...), pure(operation, first.y, others.y...)};
    else
        return pure(operation, first, others...);
}

template <class T> bool is_nan(T x) {
    return x != x;
}

template <class T> bool is_infinite(T x) {
    return pure("abs", x) == T(__builtin_inff());
}

template <class T> bool is_finite(T x) {
    return pure("abs", x) < T(__builtin_inff());
}

/* Without overflow on the way. */
template <class... Others> float length(float first, Others... others) {
    ((first = pure("math.hypot", first, float(others))), ...);
    return first;
}

inline float length_of_array(int count, const float *values) {
    float total = 0;
    for (int i = 0; i < count; i++)
        total = length(total, values[i]);
    return total;
}

inline float normal_cdf(float x) {
    return pure("math.erfc", -x / ROOT_OF_2) / 2;
}

inline int exponent_of(float x) {
    return is_nan(x) ? INT32_MIN : convert<int>("convert.trunc", pure("math.logb", x));
}

inline float scale(float x, int64_t exponent) {
    return pure("math.ldexp", x, float(exponent));
}

inline float fraction_and_exponent(float x, int &exponent) {
    exponent = x != 0 && is_finite(x) ? exponent_of(x) + 1 : 0;
    return scale(x, -exponent);
}

/* The quotient keeps its sign and its three low bits. */
inline float remainder_and_quotient(float x, float y, int &quotient) {
    float size = pure("abs", y), reduced = pure("remainder", pure("abs", x), 8 * size);
    float whole = (reduced - pure("math.remainder", reduced, size)) / size;
    quotient = convert<int>("convert.rint", whole) & 7;
    quotient = (x < 0) != (y < 0) ? -quotient : quotient;
    return pure("math.remainder", x, y);
}

} // namespace aivsim::simt
