/* Element types: their names, and single values of them.
 *
 * A value travels as its bits, in the low end of a uint64_t whose other bits are 0. For a complex
 * type those are the bits of one part. A pair of 4-bit values is a byte, which only a cast looks
 * into. */
#pragma once

#include <aivsim/types.h>

#include "sim/base/text.h"
#include "sim/data/float16.h"

/* The values are NumPy's letters. */
typedef enum DtypeKind {
    DTYPE_SIGNED = 'i',
    DTYPE_UNSIGNED = 'u',
    DTYPE_FLOAT = 'f',
    DTYPE_COMPLEX = 'c',
    DTYPE_BOOL = 'b',
    DTYPE_PAIR = 'V'
} DtypeKind;

DtypeKind dtype_kind(AivDtype dtype);

/* The type of a complex type's two parts. Any other type is its own part. */
AivDtype dtype_part(AivDtype dtype);

static inline bool dtype_is_float(AivDtype dtype) {
    return dtype_kind(dtype) == DTYPE_FLOAT;
}

static inline bool dtype_is_complex(AivDtype dtype) {
    return dtype_kind(dtype) == DTYPE_COMPLEX;
}

static inline bool dtype_is_pair(AivDtype dtype) {
    return dtype >= AIV_FLOAT4_E2M1X2 && dtype <= AIV_INT4X2;
}

static inline bool dtype_is_float8(AivDtype dtype) {
    return dtype >= AIV_FLOAT8_E4M3FN && dtype <= AIV_HIFLOAT8;
}

/* Whether only ml_dtypes has it, or not even that. */
static inline bool dtype_is_beyond_numpy(AivDtype dtype) {
    return dtype == AIV_BFLOAT16 || dtype == AIV_COMPLEX32 || dtype > AIV_BOOL;
}

static inline bool dtype_is_signed(AivDtype dtype) {
    return dtype_kind(dtype) == DTYPE_SIGNED;
}

static inline bool dtype_is_integer(AivDtype dtype) {
    return dtype_is_signed(dtype) || dtype_kind(dtype) == DTYPE_UNSIGNED;
}

/* The greatest finite value of a float type. */
double dtype_largest(AivDtype dtype);

/* Takes NumPy's names and the usual aliases, in any case: float16, fp16, half, DT_FLOAT16. */
bool dtype_parse(const char *text, AivDtype *dtype, AivError *error);

/* To an integer type, a double is cut off and saturates (NaN gives 0), and an int64 wraps. To a
 * float type both round once, to nearest. */
uint64_t dtype_bits_from_double(AivDtype dtype, double value);
uint64_t dtype_bits_from_int64(AivDtype dtype, int64_t value);
double dtype_bits_to_double(AivDtype dtype, uint64_t bits);
int64_t dtype_bits_to_int64(AivDtype dtype, uint64_t bits);

/* Reads "-3", "0xFF", "1.5e-3", "-inf" or "nan", and refuses a value that the type cannot hold.
 * A signed integer may be given by its bits in hex, and a NaN as in "nan(0x7e01)". */
bool dtype_bits_parse(AivDtype dtype, const char *text, uint64_t *bits, AivError *error);

/* A short text that dtype_bits_parse() reads back to the same bits. */
ShortText dtype_bits_text(AivDtype dtype, uint64_t bits);
