#include "sim/arithmetic/convert.h"

#include <aivsim/minifloat.h>

#include "sim/arithmetic/formulas.h"

VECTORISED void widen_floats(AivDtype dtype, float *to, const void *from, int count) {
    const Loose16 *halves = from;
    if (dtype == AIV_FLOAT16)
        EACH(to[i] = float16_to_float(halves[i]));
    else if (dtype == AIV_BFLOAT16)
        EACH(to[i] = bfloat16_to_float(halves[i]));
    else if (dtype_is_float8(dtype))
        EACH(to[i] = aiv_minifloat_value(dtype, ((const uint8_t *)from)[i]));
    else
        memcpy(to, from, (size_t)count * sizeof *to);
}

VECTORISED void narrow_floats(AivDtype dtype, void *to, const float *from, int count) {
    Loose16 *halves = to;
    Loose32 *words = to;
    if (dtype == AIV_FLOAT16)
        EACH(halves[i] = float16_from_float(from[i]));
    else if (dtype == AIV_BFLOAT16)
        EACH(halves[i] = bfloat16_from_float(from[i]));
    else if (dtype_is_float8(dtype))
        EACH(((uint8_t *)to)[i] = aiv_minifloat_code(dtype, from[i]));
    else
        EACH(words[i] = float_result_bits(from[i]));
}

VECTORISED void widen_integers(AivDtype dtype, uint64_t *to, const void *from, int count) {
    int size = aiv_dtype_bytes(dtype);
    uint64_t sign = (uint64_t)dtype_is_signed(dtype) << (8 * size - 1);
    switch (size) {
    case 1: EACH(to[i] = (((const uint8_t *)from)[i] ^ sign) - sign); break;
    case 2: EACH(to[i] = (((const Loose16 *)from)[i] ^ sign) - sign); break;
    case 4: EACH(to[i] = (((const Loose32 *)from)[i] ^ sign) - sign); break;
    default: memcpy(to, from, (size_t)count * sizeof *to);
    }
}

VECTORISED void narrow_integers(AivDtype dtype, void *to, const uint64_t *from, int count) {
    switch (aiv_dtype_bytes(dtype)) {
    case 1: EACH(((uint8_t *)to)[i] = (uint8_t)from[i]); break;
    case 2: EACH(((Loose16 *)to)[i] = (uint16_t)from[i]); break;
    case 4: EACH(((Loose32 *)to)[i] = (uint32_t)from[i]); break;
    default: memcpy(to, from, (size_t)count * sizeof *from);
    }
}

VECTORISED void widen_to_doubles(AivDtype dtype, double *to, const void *from, int count) {
    const Loose16 *halves = from;
    switch (dtype) {
    case AIV_FLOAT16: EACH(to[i] = float16_to_float(halves[i])); break;
    case AIV_BFLOAT16: EACH(to[i] = bfloat16_to_float(halves[i])); break;
    case AIV_FLOAT32: EACH(to[i] = ((const LooseFloat *)from)[i]); break;
    case AIV_FLOAT64: memcpy(to, from, (size_t)count * sizeof *to); break;
    default: EACH(to[i] = aiv_minifloat_value(dtype, ((const uint8_t *)from)[i]));
    }
}

VECTORISED void narrow_from_doubles(AivDtype dtype, void *to, const double *from, int count) {
    Loose16 *halves = to;
    switch (dtype) {
    case AIV_FLOAT16: EACH(halves[i] = float16_from_float(float_rounded_to_odd(from[i]))); break;
    case AIV_BFLOAT16: EACH(halves[i] = bfloat16_from_float(float_rounded_to_odd(from[i]))); break;
    case AIV_FLOAT32: EACH(((Loose32 *)to)[i] = float_result_bits((float)from[i])); break;
    case AIV_FLOAT64: EACH(((Loose64 *)to)[i] = double_result_bits(from[i])); break;
    default: EACH(((uint8_t *)to)[i] = aiv_minifloat_code(dtype, float_rounded_to_odd(from[i])));
    }
}

/* ---- Casts ---- */

VECTORISED static void round_to_whole(double *x, AivRoundMode mode, int count) {
    switch (mode) {
    case AIV_CAST_FLOOR: EACH(x[i] = floor(x[i])); break;
    case AIV_CAST_CEIL: EACH(x[i] = ceil(x[i])); break;
    case AIV_CAST_ROUND: EACH(x[i] = round(x[i])); break;
    case AIV_CAST_TRUNC: EACH(x[i] = trunc(x[i])); break;
    case AIV_CAST_ODD: EACH(x[i] = fmod(floor(x[i]), 2) != 0 ? floor(x[i]) : ceil(x[i])); break;
    default: EACH(x[i] = rint(x[i]));
    }
}

/* `nearest` is the float closest to `exact`. The other candidate is one step from it. */
static uint64_t round_float(AivDtype dtype, uint64_t nearest, long double exact,
                            AivRoundMode mode) {
    double near = dtype_bits_to_double(dtype, nearest);
    if (near == exact || isnan(near))
        return nearest;
    uint64_t inner = nearest - (fabs(near) > fabsl(exact)), outer = inner + 1;
    switch (mode) {
    case AIV_CAST_FLOOR: return exact < 0 ? outer : inner;
    case AIV_CAST_CEIL: return exact < 0 ? inner : outer;
    case AIV_CAST_TRUNC: return inner;
    case AIV_CAST_ODD: return inner | 1;
    case AIV_CAST_ROUND:
        return dtype_bits_to_double(dtype, inner) + dtype_bits_to_double(dtype, outer) == 2 * exact
                   ? outer
                   : nearest;
    default: return nearest;
    }
}

/* Mends results that were rounded to nearest. `exact` is each one's value before that. */
#define ROUND_BY_MODE(exact)                                        \
    uint64_t near[CHUNK];                                           \
    widen_integers(how.to, near, out, count);                       \
    EACH(near[i] = round_float(how.to, near[i], exact, how.round)); \
    narrow_integers(how.to, out, near, count)

static uint64_t limit_of(AivDtype dtype, double infinity) {
    return (uint64_t)dtype_bits_to_int64(dtype, dtype_bits_from_double(dtype, infinity));
}

void convert_saturate_floats(AivDtype dtype, void *elements, int count) {
    double most = dtype_largest(dtype);
    for (int i = 0; i < count; i++) {
        double x = aiv_element(dtype, elements, i);
        if (!isfinite(x))
            aiv_set_element(dtype, elements, i, isnan(x) ? 0 : copysign(most, x));
    }
}

static void floats_to_floats(Conversion how, void *out, const void *in, int count) {
    bool plain = how.to != how.from && (how.round == AIV_CAST_RINT || how.to == AIV_FLOAT32);
    if (plain && how.to != AIV_FLOAT64 && how.from != AIV_FLOAT64) {
        float narrow[CHUNK];
        widen_floats(how.from, narrow, in, count);
        narrow_floats(how.to, out, narrow, count);
        return;
    }
    double x[CHUNK];
    widen_to_doubles(how.from, x, in, count);
    if (how.to == how.from)
        round_to_whole(x, how.round, count);
    narrow_from_doubles(how.to, out, x, count);
    if (how.to != how.from && how.round != AIV_CAST_RINT) {
        ROUND_BY_MODE(x[i]);
    }
}

static void floats_to_integers(Conversion how, void *out, const void *in, int count) {
    double x[CHUNK];
    uint64_t bits[CHUNK];
    widen_to_doubles(how.from, x, in, count);
    round_to_whole(x, how.round, count);
    AivDtype range = how.overflow == OVERFLOW_WRAPS && how.to != AIV_UINT64 ? AIV_INT64 : how.to;
    if (aiv_dtype_bytes(range) == 8 || range == AIV_BOOL) {
        EACH(bits[i] = dtype_bits_from_double(range, x[i]));
    } else {
        double least = (double)(int64_t)limit_of(range, -INFINITY);
        double most = (double)limit_of(range, INFINITY);
        EACH(bits[i] = (uint64_t)(int64_t)(x[i] > most    ? most
                                           : x[i] < least ? least
                                           : x[i] != x[i] ? 0
                                                          : x[i]));
    }
    narrow_integers(how.to, out, bits, count);
}

/* A 64-bit integer, rounded to odd where a double has too few digits. */
INLINE double integer_rounded_to_odd(uint64_t bits, bool is_signed) {
    bool negative = is_signed && (int64_t)bits < 0;
    uint64_t size = negative ? -bits : bits;
    if (size >> 53)
        size = (size & ~UINT64_C(0x7FF)) | (size & 0x7FF ? 0x800 : 0);
    return negative ? -(double)size : (double)size;
}

static void integers_to_floats(Conversion how, void *out, const void *in, int count) {
    double x[CHUNK];
    uint64_t bits[CHUNK];
    bool is_signed = dtype_is_signed(how.from);
    widen_integers(how.from, bits, in, count);
    if (aiv_dtype_bytes(how.from) == 8 && how.to != AIV_FLOAT64)
        EACH(x[i] = integer_rounded_to_odd(bits[i], is_signed));
    else
        EACH(x[i] = how.from == AIV_UINT64 ? (double)bits[i] : (double)(int64_t)bits[i]);
    narrow_from_doubles(how.to, out, x, count);
    if (how.round != AIV_CAST_RINT) {
        ROUND_BY_MODE(is_signed ? (long double)(int64_t)bits[i] : (long double)bits[i]);
    }
}

VECTORISED static void integers_to_integers(Conversion how, void *out, const void *in, int count) {
    uint64_t x[CHUNK];
    widen_integers(how.from, x, in, count);
    if (how.overflow != OVERFLOW_WRAPS) {
        uint64_t least = limit_of(how.to, -INFINITY), most = limit_of(how.to, INFINITY);
        bool is_signed = dtype_is_signed(how.from);
        EACH(x[i] = below(x[i], 0, is_signed) ? (below(x[i], least, true) ? least : x[i])
                                              : (x[i] > most ? most : x[i]));
    }
    narrow_integers(how.to, out, x, count);
}

/* ---- Types of 8 and 4 bits, which go by way of float64 ---- */

static void widen_narrow(AivDtype dtype, double *to, const uint8_t *from, int count) {
    for (int i = 0; i < count; i++) {
        unsigned code = dtype_is_pair(dtype) ? from[i / 2] >> i % 2 * 4 & 0xF : from[i];
        to[i] =
            dtype == AIV_INT4X2 ? (double)((int)(code ^ 8) - 8) : aiv_minifloat_value(dtype, code);
    }
}

/* How many steps a value is rounded to, if the part that is cut off must reach a threshold that the
 * source's own lowest bits give: 14 of a float32, or of a float16 one, with a 1 after it. */
static double hybrid_steps(AivDtype from, double value, double steps) {
    if (fabs(value) >= 0x1p-3 && fabs(value) < 0x1p4)
        return round(steps);
    uint64_t bits = dtype_bits_from_double(from, value);
    double threshold = aiv_dtype_bytes(from) == 2 ? (double)((bits & 1) << 1 | 1) / 4
                                                  : (double)(bits & 0x3FFF) / 0x4000;
    double size = fabs(steps);
    return size < 0.5 ? 0 : copysign(floor(size) + (size - floor(size) >= threshold), steps);
}

static unsigned minifloat_of(Conversion how, double value) {
    if (isfinite(value)) {
        double step = aiv_minifloat_step(how.to, float_rounded_to_odd(value)), steps = value / step;
        if (how.round == AIV_CAST_HYBRID)
            steps = hybrid_steps(how.from, value, steps);
        round_to_whole(&steps, how.to == AIV_FLOAT8_E8M0 ? AIV_CAST_TRUNC : how.round, 1);
        value = steps * step;
    }
    double most = dtype_largest(how.to);
    if (how.overflow == OVERFLOW_SATURATES_ALL)
        value = isnan(value) ? 0 : fmax(-most, fmin(value, most));
    return aiv_minifloat_code(how.to, (float)value);
}

static unsigned int4_of(Conversion how, double value) {
    round_to_whole(&value, how.round, 1);
    int64_t whole = (int64_t)dtype_bits_from_double(AIV_INT64, value);
    return (how.overflow == OVERFLOW_WRAPS ? whole : aiv_max(-8, aiv_min(whole, 7))) & 0xF;
}

static bool is_narrow(AivDtype dtype) {
    return dtype_is_float8(dtype) || dtype_is_pair(dtype);
}

static void convert_narrow(Conversion how, uint8_t *out, const uint8_t *in, int count) {
    for (int first = 0; first < count; first += CHUNK) {
        double x[CHUNK];
        int length = (int)aiv_min(CHUNK, count - first);
        const uint8_t *from = in + (first * aiv_dtype_bytes(how.from) >> dtype_is_pair(how.from));
        uint8_t *to = out + (first * aiv_dtype_bytes(how.to) >> dtype_is_pair(how.to));
        if (is_narrow(how.from))
            widen_narrow(how.from, x, from, length);
        else if (how.from == AIV_FLOAT64)
            widen_to_doubles(how.from, x, from, length);
        else
            convert_elements((Conversion){AIV_FLOAT64, how.from}, x, from, length);
        if (how.to == AIV_FLOAT64)
            narrow_from_doubles(how.to, to, x, length);
        else if (!is_narrow(how.to))
            convert_elements((Conversion){how.to, AIV_FLOAT64, how.round, how.overflow}, to, x,
                             length);
        for (int i = 0; i < length && is_narrow(how.to); i++) {
            unsigned code = (how.to == AIV_INT4X2 ? int4_of : minifloat_of)(how, x[i]);
            if (dtype_is_pair(how.to))
                to[i / 2] = (uint8_t)(i % 2 ? to[i / 2] | code << 4 : code);
            else
                to[i] = (uint8_t)code;
        }
    }
}

void convert_elements(Conversion how, void *out, const void *in, int count) {
    if (is_narrow(how.to) || is_narrow(how.from)) {
        convert_narrow(how, out, in, count);
        return;
    }
    if (dtype_is_complex(how.to))
        count *= 2;
    how.to = dtype_part(how.to);
    how.from = dtype_part(how.from);
    bool to_float = dtype_is_float(how.to);
    void (*convert)(Conversion, void *, const void *, int) =
        dtype_is_float(how.from) ? (to_float ? floats_to_floats : floats_to_integers)
                                 : (to_float ? integers_to_floats : integers_to_integers);
    ptrdiff_t to_size = aiv_dtype_bytes(how.to), from_size = aiv_dtype_bytes(how.from);
    for (int first = 0; first < count; first += CHUNK) {
        int length = (int)aiv_min(CHUNK, count - first);
        uint8_t *to = (uint8_t *)out + first * to_size;
        convert(how, to, (const uint8_t *)in + first * from_size, length);
        if (to_float && how.overflow == OVERFLOW_SATURATES_ALL)
            convert_saturate_floats(how.to, to, length);
    }
}
