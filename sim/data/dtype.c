#include "sim/data/dtype.h"

#include <aivsim/minifloat.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "sim/base/array.h"

static const struct {
    int bytes;
    DtypeKind kind;
    AivDtype part;
    const char *names[5]; /* NumPy's first */
} dtypes[AIV_DTYPE_COUNT] = {
    [AIV_INT8] = {1, DTYPE_SIGNED, AIV_INT8, {"int8", "int8_t", "i8", "s8"}},
    [AIV_UINT8] = {1, DTYPE_UNSIGNED, AIV_UINT8, {"uint8", "uint8_t", "u8"}},
    [AIV_INT16] = {2, DTYPE_SIGNED, AIV_INT16, {"int16", "int16_t", "i16", "s16", "short"}},
    [AIV_UINT16] = {2, DTYPE_UNSIGNED, AIV_UINT16, {"uint16", "uint16_t", "u16"}},
    [AIV_INT32] = {4, DTYPE_SIGNED, AIV_INT32, {"int32", "int32_t", "i32", "s32", "int"}},
    [AIV_UINT32] = {4, DTYPE_UNSIGNED, AIV_UINT32, {"uint32", "uint32_t", "u32"}},
    [AIV_INT64] = {8, DTYPE_SIGNED, AIV_INT64, {"int64", "int64_t", "i64", "s64", "long"}},
    [AIV_UINT64] = {8, DTYPE_UNSIGNED, AIV_UINT64, {"uint64", "uint64_t", "u64"}},
    [AIV_FLOAT16] = {2, DTYPE_FLOAT, AIV_FLOAT16, {"float16", "fp16", "f16", "half"}},
    [AIV_BFLOAT16] = {2, DTYPE_FLOAT, AIV_BFLOAT16, {"bfloat16", "bf16", "bfloat16_t"}},
    [AIV_FLOAT32] = {4, DTYPE_FLOAT, AIV_FLOAT32, {"float32", "fp32", "f32", "float", "single"}},
    [AIV_FLOAT64] = {8, DTYPE_FLOAT, AIV_FLOAT64, {"float64", "fp64", "f64", "double"}},
    [AIV_COMPLEX32] = {4, DTYPE_COMPLEX, AIV_FLOAT16, {"complex32", "c32", "chalf"}},
    [AIV_COMPLEX64] = {8, DTYPE_COMPLEX, AIV_FLOAT32, {"complex64", "c64", "cfloat"}},
    [AIV_COMPLEX128] = {16, DTYPE_COMPLEX, AIV_FLOAT64, {"complex128", "c128", "cdouble"}},
    [AIV_BOOL] = {1, DTYPE_BOOL, AIV_BOOL, {"bool", "bool_", "boolean"}},
    [AIV_FLOAT8_E4M3FN] = {1,
                           DTYPE_FLOAT,
                           AIV_FLOAT8_E4M3FN,
                           {"float8_e4m3fn", "fp8_e4m3fn", "fp8_e4m3fn_t", "float8_e4m3_t",
                            "e4m3"}},
    [AIV_FLOAT8_E5M2] = {1,
                         DTYPE_FLOAT,
                         AIV_FLOAT8_E5M2,
                         {"float8_e5m2", "fp8_e5m2", "fp8_e5m2_t", "float8_e5m2_t", "e5m2"}},
    [AIV_FLOAT8_E8M0] = {1,
                         DTYPE_FLOAT,
                         AIV_FLOAT8_E8M0,
                         {"float8_e8m0", "float8_e8m0fnu", "fp8_e8m0", "fp8_e8m0_t", "e8m0"}},
    [AIV_HIFLOAT8] = {1, DTYPE_FLOAT, AIV_HIFLOAT8, {"hifloat8", "hifloat8_t", "hif8"}},
    [AIV_FLOAT4_E2M1X2] = {1,
                           DTYPE_PAIR,
                           AIV_FLOAT4_E2M1X2,
                           {"float4_e2m1x2", "float4_e2m1fn_x2", "fp4x2_e2m1_t", "e2m1x2"}},
    [AIV_FLOAT4_E1M2X2] = {1,
                           DTYPE_PAIR,
                           AIV_FLOAT4_E1M2X2,
                           {"float4_e1m2x2", "fp4x2_e1m2_t", "e1m2x2"}},
    [AIV_INT4X2] = {1, DTYPE_PAIR, AIV_INT4X2, {"int4x2", "int4x2_t", "i4x2"}},
};

int aiv_dtype_bytes(AivDtype dtype) {
    return dtypes[dtype].bytes;
}

const char *aiv_dtype_name(AivDtype dtype) {
    return dtypes[dtype].names[0];
}

DtypeKind dtype_kind(AivDtype dtype) {
    return dtypes[dtype].kind;
}

AivDtype dtype_part(AivDtype dtype) {
    return dtypes[dtype].part;
}

double dtype_largest(AivDtype dtype) {
    switch (dtype) {
    case AIV_FLOAT16: return 65504;
    case AIV_BFLOAT16: return 0x1.FEp127;
    case AIV_FLOAT32: return FLT_MAX;
    case AIV_FLOAT64: return DBL_MAX;
    default: return aiv_minifloat(dtype).largest;
    }
}

static const char *without_namespace(const char *name) {
    static const char *const prefixes[] = {"ge::", "dt_", "acl_", "torch.", "np.", "numpy."};
    for (int i = 0; i < COUNT_OF(prefixes); i++)
        name = text_after_prefix(name, prefixes[i]) ?: name;
    return name;
}

bool dtype_parse(const char *text, AivDtype *dtype, AivError *error) {
    Nearest nearest = {.word = without_namespace(text)};
    for (AivDtype each = 0; each < AIV_DTYPE_COUNT; each++) {
        const char *const *names = dtypes[each].names;
        for (int i = 0; i < COUNT_OF(dtypes[each].names) && names[i]; i++)
            if (strcasecmp(nearest.word, names[i]) == 0) {
                *dtype = each;
                return true;
            }
    }
    for (AivDtype each = 0; each < AIV_DTYPE_COUNT; each++)
        nearest_consider(&nearest, aiv_dtype_name(each));
    return aiv_refuse(
        error,
        "unknown type '%s' (the types are int8 to int64, uint8 to uint64, float16 to "
        "float64, bfloat16, complex32 to complex128, bool, float8_e4m3fn, float8_e5m2, "
        "float8_e8m0, hifloat8, and the pairs float4_e2m1x2, float4_e1m2x2 and int4x2)%s",
        text, nearest_hint(&nearest).text);
}

static uint64_t all_ones(AivDtype dtype) {
    return UINT64_MAX >> (64 - 8 * aiv_dtype_bytes(dtype_part(dtype)));
}

static uint64_t largest_integer(AivDtype dtype) {
    return dtype == AIV_BOOL ? 1 : all_ones(dtype) >> dtype_is_signed(dtype);
}

/* Rounds to odd, after which rounding to 16 bits or 8 gives what one rounding would have. */
static float round_to_odd(long double value) {
    float near = (float)value;
    if (near == value || isnan(near))
        return near;
    return float_from_bits((float_to_bits(near) - (fabsl(near) > fabsl(value))) | 1);
}

/* A long double holds every double and every int64 exactly. */
static uint64_t float_bits(AivDtype dtype, long double value) {
    if (dtype == AIV_FLOAT16)
        return float16_from_float(round_to_odd(value));
    if (dtype == AIV_BFLOAT16)
        return bfloat16_from_float(round_to_odd(value));
    if (dtype_is_float8(dtype))
        return aiv_minifloat_code(dtype, round_to_odd(value));
    if (dtype == AIV_FLOAT32)
        return isnan(value) ? FLOAT32_NAN : float_to_bits((float)value);
    double wide = (double)value;
    uint64_t bits;
    memcpy(&bits, &wide, sizeof bits);
    return isnan(wide) ? FLOAT64_NAN : bits;
}

uint64_t dtype_bits_from_double(AivDtype dtype, double value) {
    if (dtype_is_float(dtype_part(dtype)))
        return float_bits(dtype_part(dtype), value);
    if (dtype == AIV_BOOL)
        return value != 0;
    uint64_t largest = largest_integer(dtype);
    if (value >= (double)largest)
        return largest;
    if (value > 0)
        return (uint64_t)value;
    if (isnan(value) || !dtype_is_signed(dtype))
        return 0;
    return (uint64_t)(int64_t)fmax(value, -(double)largest - 1) & all_ones(dtype);
}

uint64_t dtype_bits_from_int64(AivDtype dtype, int64_t value) {
    if (dtype_is_float(dtype_part(dtype)))
        return float_bits(dtype_part(dtype), value);
    return dtype == AIV_BOOL ? value != 0 : (uint64_t)value & all_ones(dtype);
}

double dtype_bits_to_double(AivDtype dtype, uint64_t bits) {
    double wide;
    switch (dtype_part(dtype)) {
    case AIV_FLOAT16: return float16_to_float((uint16_t)bits);
    case AIV_BFLOAT16: return bfloat16_to_float((uint16_t)bits);
    case AIV_FLOAT32: return float_from_bits((uint32_t)bits);
    case AIV_FLOAT64: memcpy(&wide, &bits, sizeof wide); return wide;
    case AIV_UINT64: return (double)bits;
    default:
        return dtype_is_float8(dtype) ? aiv_minifloat_value(dtype, (uint8_t)bits)
                                      : (double)dtype_bits_to_int64(dtype, bits);
    }
}

int64_t dtype_bits_to_int64(AivDtype dtype, uint64_t bits) {
    if (dtype_is_float(dtype_part(dtype)))
        return (int64_t)dtype_bits_from_double(AIV_INT64, dtype_bits_to_double(dtype, bits));
    uint64_t sign = dtype_is_signed(dtype) ? largest_integer(dtype) + 1 : 0;
    return (int64_t)(((bits & all_ones(dtype)) ^ sign) - sign);
}

/* With a constant size, each copy is one load or store. */
static void copy_part(void *to, const void *from, AivDtype dtype) {
    switch (aiv_dtype_bytes(dtype_part(dtype))) {
    case 1: memcpy(to, from, 1); break;
    case 2: memcpy(to, from, 2); break;
    case 4: memcpy(to, from, 4); break;
    default: memcpy(to, from, 8);
    }
}

double aiv_element(AivDtype dtype, const void *elements, int64_t index) {
    uint64_t bits = 0;
    copy_part(&bits, (const char *)elements + index * aiv_dtype_bytes(dtype), dtype);
    return dtype_bits_to_double(dtype, bits);
}

void aiv_set_element(AivDtype dtype, void *elements, int64_t index, double value) {
    uint64_t bits = dtype_bits_from_double(dtype, value);
    copy_part((char *)elements + index * aiv_dtype_bytes(dtype), &bits, dtype);
}

static bool parse_float(AivDtype dtype, const char *text, uint64_t *bits) {
    const char *payload = text_after_prefix(text, "nan(");
    if (payload) {
        char *end;
        *bits = strtoull(payload, &end, 16);
        return strcmp(end, ")") == 0 && *bits <= all_ones(dtype) &&
               isnan(dtype_bits_to_double(dtype, *bits));
    }
    double value;
    if (!text_parse_real(text, &value))
        return false;
    *bits = dtype_bits_from_double(dtype, value);
    double held = dtype_bits_to_double(dtype, *bits);
    return isfinite(value) ? isfinite(held) && (value > 0 || dtype != AIV_FLOAT8_E8M0)
                           : isnan(value) || held == value;
}

static bool parse_integer(AivDtype dtype, const char *text, uint64_t *bits) {
    bool as_bits = dtype_is_signed(dtype) && text_after_prefix(text, "0x");
    if (text_parse_unsigned(text, bits))
        return *bits <= (as_bits ? all_ones(dtype) : largest_integer(dtype));
    int64_t value;
    if (!dtype_is_signed(dtype) || !text_parse_integer(text, &value))
        return false;
    *bits = dtype_bits_from_int64(dtype, value);
    return dtype_bits_to_int64(dtype, *bits) == value;
}

bool dtype_bits_parse(AivDtype dtype, const char *text, uint64_t *bits, AivError *error) {
    AivDtype part = dtype_part(dtype);
    return (dtype_is_float(part) ? parse_float : parse_integer)(part, text, bits) ||
           aiv_refuse(error, "'%s' is not a value that %s can hold", text, aiv_dtype_name(dtype));
}

ShortText dtype_bits_text(AivDtype dtype, uint64_t bits) {
    bits &= all_ones(dtype);
    if (dtype_is_signed(dtype))
        return text_short("%" PRId64, dtype_bits_to_int64(dtype, bits));
    if (!dtype_is_float(dtype_part(dtype)))
        return text_short("%" PRIu64, bits);
    double value = dtype_bits_to_double(dtype, bits);
    if (isnan(value))
        return bits == dtype_bits_from_double(dtype, NAN) ? text_short("nan")
                                                          : text_short("nan(0x%" PRIx64 ")", bits);
    if (value == trunc(value) && fabs(value) < 1e15)
        return text_short("%.0f", value);
    for (int digits = 1;; digits++) {
        ShortText text = text_short("%.*g", digits, value);
        if (dtype_bits_from_double(dtype, strtod(text.text, NULL)) == bits)
            return text;
    }
}
