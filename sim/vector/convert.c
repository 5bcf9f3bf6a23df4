#include "sim/vector/convert.h"

#include <math.h>

#include "sim/base/vectorise.h"
#include "sim/data/dtype.h"
#include "sim/vector/arithmetic.h"

#define EACH(statement)             \
    for (int i = 0; i < count; i++) \
    statement

VECTORISED void widen_floats(AivDtype dtype, float *to, const void *from, int count) {
    const Loose16 *halves = from;
    if (dtype == AIV_FLOAT16)
        EACH(to[i] = float16_to_float(halves[i]));
    else if (dtype == AIV_BFLOAT16)
        EACH(to[i] = bfloat16_to_float(halves[i]));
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
    else
        EACH(words[i] = select_bits(isnan(from[i]) != 0, FLOAT32_NAN, float_to_bits(from[i])));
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

static double round_to_whole(double value, AivRoundMode mode) {
    switch (mode) {
    case AIV_CAST_FLOOR: return floor(value);
    case AIV_CAST_CEIL: return ceil(value);
    case AIV_CAST_ROUND: return round(value);
    case AIV_CAST_TRUNC: return trunc(value);
    case AIV_CAST_ODD: return fmod(floor(value), 2) != 0 ? floor(value) : ceil(value);
    default: return rint(value);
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

static uint64_t cast_float(AivDtype to, AivDtype from, double value, AivRoundMode mode) {
    if (to == from || dtype_is_integer(to))
        return dtype_bits_from_double(to, round_to_whole(value, mode));
    return round_float(to, dtype_bits_from_double(to, value), value, mode);
}

static uint64_t cast_integer(AivDtype to, AivDtype from, uint64_t bits, AivRoundMode mode) {
    bool negative = dtype_is_signed(from) && (int64_t)bits < 0;
    if (dtype_is_integer(to)) {
        uint64_t limit = dtype_bits_from_double(to, negative ? -INFINITY : INFINITY);
        if (negative)
            return (uint64_t)aiv_max((int64_t)bits, dtype_bits_to_int64(to, limit));
        return bits < limit ? bits : limit;
    }
    if (negative || bits <= INT64_MAX)
        return round_float(to, dtype_bits_from_int64(to, (int64_t)bits), (int64_t)bits, mode);
    /* A double holds the top bits, and one more that stands for all the rest. */
    uint64_t sticky = (bits | ((bits & 0x7FF) + 0x7FF)) & ~UINT64_C(0x7FF);
    return round_float(to, dtype_bits_from_double(to, (double)sticky), bits, mode);
}

void cast_lanes(AivDtype to_dtype, void *to, AivDtype from_dtype, const void *from, int count,
                AivRoundMode mode) {
    uint64_t bits[BATCH_BYTES];
    if (dtype_is_float(from_dtype)) {
        float values[BATCH_BYTES / 2];
        widen_floats(from_dtype, values, from, count);
        if (to_dtype != from_dtype && dtype_is_float(to_dtype) &&
            (mode == AIV_CAST_RINT || to_dtype == AIV_FLOAT32)) {
            narrow_floats(to_dtype, to, values, count);
            return;
        }
        EACH(bits[i] = cast_float(to_dtype, from_dtype, values[i], mode));
    } else {
        widen_integers(from_dtype, bits, from, count);
        EACH(bits[i] = cast_integer(to_dtype, from_dtype, bits[i], mode));
    }
    narrow_integers(to_dtype, to, bits, count);
}
