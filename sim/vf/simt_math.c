/* The SIMT mathematics library, and casts that choose their rounding. */
#include <float.h>
#include <math.h>

#include "sim/arithmetic/convert.h"
#include "sim/vf/simt_functions.h"

static double sin_pi(double x) {
    double turn = remainder(x, 2);
    if (fabs(turn) > 0.5)
        turn = copysign(1, turn) - turn;
    return turn == 0 ? copysign(0, x) : sin(M_PI * turn);
}

static double cos_pi(double x) {
    return sin(M_PI * (0.5 - fabs(remainder(x, 2))));
}

static double tan_pi(double x) {
    return sin_pi(x) / cos_pi(x);
}

/* Stands for the time of a long reduction. Its result is not used. */
static double far_angle(double x) {
    return remainder(x, 2 * M_PI);
}

static double reciprocal_root(double x) {
    return 1 / sqrt(x);
}

/* A Bessel function takes time in proportion to its order. */
enum { HIGHEST_ORDER = 1 << 12 };

static double bessel_jn(double order, double x) {
    return order >= 0 && order <= HIGHEST_ORDER ? jn((int)order, x) : NAN;
}

static double bessel_yn(double order, double x) {
    return order >= 0 && order <= HIGHEST_ORDER ? yn((int)order, x) : NAN;
}

static double log_gamma(double x) {
    return lgamma_r(x, &(int){0});
}

/* exp(x * x) * erfc(x). Far out, where each factor would leave a double's range, by its series. */
static double scaled_erfc(double x) {
    double small = 1 / (2 * x * x);
    return x < 25 ? exp(x * x) * erfc(x)
                  : (1 - small * (1 - 3 * small * (1 - 5 * small))) / (x * sqrt(M_PI));
}

/* Newton's method on log(erfc(x)), which is concave, and so converges from any start. */
static double inverse_erfc(double y) {
    enum { STEPS = 8 };
    if (y > 1)
        return -inverse_erfc(2 - y);
    double x = sqrt(-log(y));
    for (int i = 0; i < STEPS && isfinite(x); i++) {
        double scaled = scaled_erfc(x);
        x += (log(scaled) - x * x - log(y)) * scaled / M_2_SQRTPI;
    }
    return x + 0;
}

/* Near 0, taking y from 1 would lose its digits. */
static double inverse_erf(double y) {
    return fabs(y) < 1e-4 ? y / M_2_SQRTPI * (1 + M_PI / 12 * y * y)
                          : copysign(inverse_erfc(1 - fabs(y)), y);
}

/* The modified Bessel function of order 0 or 1, by its series, all of whose terms have one sign. */
static double bessel_i(double x, int order) {
    double term = order ? x / 2 : 1, sum = term;
    for (int k = 1; isfinite(sum) && fabs(term) > fabs(sum) * DBL_EPSILON; k++)
        sum += term *= x * x / (4.0 * k * (k + order));
    return sum;
}

static double bessel_i0(double x) {
    return bessel_i(x, 0);
}

static double bessel_i1(double x) {
    return bessel_i(x, 1);
}

static double scale(double x, double exponent) {
    return ldexp(x, (int)fmax(fmin(exponent, 1e4), -1e4));
}

static double next_float(double x, double towards) {
    return nextafterf((float)x, (float)towards);
}

/* A NaN gives way to a number, and -0 is below 0. */
static double greater_number(double a, double b) {
    return isnan(b) || a > b || (a == b && !signbit(a)) ? a : b;
}

static double lesser_number(double a, double b) {
    return -greater_number(-a, -b);
}

// clang-format off
const VfVariant vf_math_variants[] = {
    {"fmin",      FLOATS,  1, .binary = lesser_number},
    {"fmax",      FLOATS,  1, .binary = greater_number},
    {"copysign",  FLOATS,  1, .binary = copysign},
    {"round",     FLOATS,  1, .unary = round},
    {"fdim",      FLOATS,  2, .binary = fdim},
    {"logb",      FLOATS,  4, .unary = logb},
    {"ldexp",     FLOATS,  4, .binary = scale},
    {"nextafter", 1 << VF_F32, 8, .binary = next_float},
    {"rsqrt",     FLOATS,  8, .unary = reciprocal_root},
    {"exp2",      FLOATS,  8, .unary = exp2},
    {"exp10",     FLOATS,  8, .unary = exp10},
    {"log2",      FLOATS,  8, .unary = log2},
    {"log10",     FLOATS,  8, .unary = log10},
    {"expm1",     FLOATS, 16, .unary = expm1},
    {"log1p",     FLOATS, 16, .unary = log1p},
    {"hypot",     FLOATS, 16, .binary = hypot},
    {"sinh",      FLOATS, 16, .unary = sinh},
    {"cosh",      FLOATS, 16, .unary = cosh},
    {"tanh",      FLOATS, 16, .unary = tanh},
    {"sinpi",     FLOATS, 16, .unary = sin_pi},
    {"cospi",     FLOATS, 16, .unary = cos_pi},
    {"tanpi",     FLOATS, 24, .unary = tan_pi},
    {"sin",       FLOATS, 32, .unary = sin},
    {"cos",       FLOATS, 32, .unary = cos},
    {"asin",      FLOATS, 24, .unary = asin},
    {"acos",      FLOATS, 24, .unary = acos},
    {"atan",      FLOATS, 24, .unary = atan},
    {"cbrt",      FLOATS, 24, .unary = cbrt},
    {"erf",       FLOATS, 24, .unary = erf},
    {"tan",       FLOATS, 32, .unary = tan},
    {"atan2",     FLOATS, 32, .binary = atan2},
    {"asinh",     FLOATS, 32, .unary = asinh},
    {"acosh",     FLOATS, 32, .unary = acosh},
    {"atanh",     FLOATS, 32, .unary = atanh},
    {"remainder", FLOATS, 32, .binary = remainder},
    {"pow",       FLOATS, 48, .binary = pow},
    {"erfc",      FLOATS, 48, .unary = erfc},
    {"erfcx",     FLOATS, 48, .unary = scaled_erfc},
    {"erfinv",    FLOATS, 48, .unary = inverse_erf},
    {"erfcinv",   FLOATS, 48, .unary = inverse_erfc},
    {"tgamma",    FLOATS, 64, .unary = tgamma},
    {"lgamma",    FLOATS, 64, .unary = log_gamma},
    {"j0",        FLOATS, 64, .unary = j0},
    {"j1",        FLOATS, 64, .unary = j1},
    {"y0",        FLOATS, 64, .unary = y0},
    {"y1",        FLOATS, 64, .unary = y1},
    {"jn",        FLOATS, 64, .binary = bessel_jn},
    {"yn",        FLOATS, 64, .binary = bessel_yn},
    {"i0",        FLOATS, 64, .unary = bessel_i0},
    {"i1",        FLOATS, 64, .unary = bessel_i1},
    {"far_angle", FLOATS,  0, .unary = far_angle},
    {0}};
// clang-format on

static void widen(Registers *registers, uint16_t reg, VfType type, double *values) {
    uint64_t elements[MAX_LANES];
    lanes_pack(type, elements, registers_read(registers, reg), registers->lanes);
    widen_to_doubles((AivDtype)type, values, elements, registers->lanes);
}

static void give(Registers *registers, const VfOp *op, const void *elements, const Mask *active) {
    uint64_t results[MAX_LANES];
    lanes_unpack(op->type, results, elements, registers->lanes);
    registers_merge(registers, op, results, active);
}

void vf_run_math(Registers *registers, const VfOp *op, const Mask *active) {
    const VfVariant *variant = vf_variant(op);
    double a[MAX_LANES], b[MAX_LANES];
    uint64_t elements[MAX_LANES];
    widen(registers, op->a, op->type, a);
    widen(registers, op->b, op->type, b);
    for (int lane = 0; lane < registers->lanes; lane++)
        if (mask_has(active, lane))
            a[lane] = variant->unary ? variant->unary(a[lane]) : variant->binary(a[lane], b[lane]);
    narrow_from_doubles((AivDtype)op->type, elements, a, registers->lanes);
    give(registers, op, elements, active);
}

/* First in the order of AivRoundMode, and then the floats of 8 bits, which are held as bytes. The
 * same again saturate. */
enum { ROUNDINGS = AIV_CAST_ODD + 1, WAYS = ROUNDINGS + 4 };

// clang-format off
const VfVariant vf_convert_variants[2 * WAYS + 1] = {
#define WAYS_WITH(suffix) \
    {"rint" suffix, NUMBERS, 1}, {"floor" suffix, NUMBERS, 1}, {"ceil" suffix, NUMBERS, 1}, \
    {"round" suffix, NUMBERS, 1}, {"trunc" suffix, NUMBERS, 1}, {"odd" suffix, NUMBERS, 1}, \
    {"e4m3" suffix, NUMBERS, 1}, {"e5m2" suffix, NUMBERS, 1}, {"hif8" suffix, NUMBERS, 1}, \
    {"hif8_hybrid" suffix, NUMBERS, 1}
    WAYS_WITH(""), WAYS_WITH("_sat")};
// clang-format on

static Conversion conversion_of(const VfOp *op) {
    static const Conversion bytes[WAYS - ROUNDINGS] = {{AIV_FLOAT8_E4M3FN, .round = AIV_CAST_RINT},
                                                       {AIV_FLOAT8_E5M2, .round = AIV_CAST_RINT},
                                                       {AIV_HIFLOAT8, .round = AIV_CAST_ROUND},
                                                       {AIV_HIFLOAT8, .round = AIV_CAST_HYBRID}};
    int way = op->variant % WAYS;
    Conversion how = {(AivDtype)op->type, (AivDtype)op->from, way < ROUNDINGS ? way : AIV_CAST_RINT,
                      op->variant < WAYS ? OVERFLOW_SATURATES_INTEGERS : OVERFLOW_SATURATES_ALL};
    if (way >= ROUNDINGS && op->type == VF_U8 && vf_is_float(op->from)) {
        how.to = bytes[way - ROUNDINGS].to;
        how.round = bytes[way - ROUNDINGS].round;
    } else if (way >= ROUNDINGS && op->from == VF_U8 && vf_is_float(op->type)) {
        how.from = bytes[way - ROUNDINGS].to;
    }
    return how;
}

void vf_run_convert(Registers *registers, const VfOp *op, const Mask *active) {
    uint64_t given[MAX_LANES], elements[MAX_LANES];
    lanes_pack(op->from, given, registers_read(registers, op->a), registers->lanes);
    convert_elements(conversion_of(op), elements, given, registers->lanes);
    give(registers, op, elements, active);
}
