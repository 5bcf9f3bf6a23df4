#include "sim/arithmetic/arithmetic.h"

#include "sim/arithmetic/convert.h"
#include "sim/arithmetic/formulas.h"

static const struct {
    uint8_t operand_count, way;
} operations[] = {
#define OPERATION(name, operands, way, real, whole) {operands, way},
#include "sim/arithmetic/operations.def"
#undef OPERATION
};

int arithmetic_operand_count(Arithmetic operation) {
    return operations[operation].operand_count;
}

VECTORISED void arithmetic_fill(void *out, uint64_t bits, int size, int count) {
    switch (size) {
    case 1: memset(out, (uint8_t)bits, (size_t)count); break;
    case 2: EACH(((Loose16 *)out)[i] = (uint16_t)bits); break;
    case 4: EACH(((Loose32 *)out)[i] = (uint32_t)bits); break;
    default: EACH(((Loose64 *)out)[i] = bits);
    }
}

#define FOR_BITWISE(real)                                                 \
    EACH({                                                                \
        __attribute__((unused)) uint8_t a = x[i], b = y[i], signs = y[i]; \
        out[i] = (uint8_t)(real);                                         \
    })
#define FOR_BY_SIGN FOR_BITWISE
#define FOR_NEVER(real)
#define FOR_SIMPLY(real)
#define FOR_CAREFULLY(real)

VECTORISED static void on_bytes(Arithmetic operation, uint8_t *out, const uint8_t *x,
                                const uint8_t *y, int count) {
    switch (operation) {
#define OPERATION(name, operands, way, real, whole) \
    case ARITHMETIC_##name:                         \
        FOR_##way(real) return;
#include "sim/arithmetic/operations.def"
#undef OPERATION
    case ARITHMETIC_COUNT: return;
    }
}

static void compute_chunk(Calculation how, void *out, const void *const *operands, int count) {
    FloatWay way = operations[how.operation].way;
    int size = aiv_dtype_bytes(how.dtype);
    if (way == BITWISE && how.dtype != AIV_BOOL) {
        on_bytes(how.operation, out, operands[0], operands[1], count * size);
    } else if (dtype_is_complex(how.dtype)) {
        complex_compute(how, out, operands, count);
    } else if (!dtype_is_float(how.dtype)) {
        integers_compute(how, out, operands, count);
    } else if (way == BY_SIGN) {
        uint64_t signs[CHUNK];
        arithmetic_fill(signs, UINT64_C(1) << (8 * size - 1), size, count);
        on_bytes(how.operation, out, operands[0], (const uint8_t *)signs, count * size);
    } else {
        floats_compute(how, out, operands, count);
    }
}

void arithmetic_compute(Calculation how, void *out, const void *a, const void *b, const void *c,
                        int count) {
    const uint8_t *x = a, *y = b ?: a, *z = c ?: a;
    ptrdiff_t size = aiv_dtype_bytes(how.dtype);
    for (int first = 0; first < count; first += CHUNK) {
        ptrdiff_t at = first * size;
        compute_chunk(how, (uint8_t *)out + at, (const void *[]){x + at, y + at, z + at},
                      (int)aiv_min(CHUNK, count - first));
    }
}

/* ---- Comparisons ---- */

#define COMPARE(a, b)                                 \
    switch (mode) {                                   \
    case AIV_EQ: EACH(truths[i] = (a) == (b)); break; \
    case AIV_NE: EACH(truths[i] = (a) != (b)); break; \
    case AIV_LT: EACH(truths[i] = (a) < (b)); break;  \
    case AIV_LE: EACH(truths[i] = (a) <= (b)); break; \
    case AIV_GT: EACH(truths[i] = (a) > (b)); break;  \
    case AIV_GE: EACH(truths[i] = (a) >= (b)); break; \
    }

VECTORISED static void compare_chunk(AivCmpMode mode, AivDtype dtype, uint8_t *restrict truths,
                                     const void *a, const void *b, int count) {
    if (dtype_is_float(dtype)) {
        double x[CHUNK], y[CHUNK];
        widen_to_doubles(dtype, x, a, count);
        widen_to_doubles(dtype, y, b, count);
        COMPARE(x[i], y[i])
    } else {
        uint64_t x[CHUNK], y[CHUNK], flip = (uint64_t)!dtype_is_signed(dtype) << 63;
        widen_integers(dtype, x, a, count);
        widen_integers(dtype, y, b, count);
        COMPARE((int64_t)(x[i] ^ flip), (int64_t)(y[i] ^ flip))
    }
}

void arithmetic_compare(AivCmpMode mode, AivDtype dtype, uint8_t *truths, const void *a,
                        const void *b, int count) {
    ptrdiff_t size = aiv_dtype_bytes(dtype);
    for (int first = 0; first < count; first += CHUNK)
        compare_chunk(mode, dtype, truths + first, (const uint8_t *)a + first * size,
                      (const uint8_t *)b + first * size, (int)aiv_min(CHUNK, count - first));
}

/* ---- Reductions ---- */

uint64_t arithmetic_identity(Calculation how) {
    return dtype_bits_from_double(how.dtype, how.operation == ARITHMETIC_ADD   ? -0.0
                                             : how.operation == ARITHMETIC_MAX ? -INFINITY
                                                                               : INFINITY);
}

#define SPLIT(Bits)                                         \
    EACH((((Bits *)even)[i] = ((const Bits *)pairs)[2 * i], \
          ((Bits *)odd)[i] = ((const Bits *)pairs)[2 * i + 1]))

VECTORISED static void split_pairs(void *even, void *odd, const void *pairs, int size, int count) {
    switch (size) {
    case 1: SPLIT(uint8_t); break;
    case 2: SPLIT(Loose16); break;
    case 4: SPLIT(Loose32); break;
    default: SPLIT(Loose64);
    }
}

void arithmetic_fold(Calculation how, void *elements, int count, int levels) {
    uint64_t even[CHUNK], odd[CHUNK];
    uint8_t *bytes = elements;
    ptrdiff_t size = aiv_dtype_bytes(how.dtype);
    for (int level = 1; level <= levels; level++)
        for (int first = 0; first < count >> level; first += CHUNK) {
            int pairs = (int)aiv_min(CHUNK, (count >> level) - first);
            split_pairs(even, odd, bytes + 2 * size * first, (int)size, pairs);
            compute_chunk(how, bytes + size * first, (const void *[]){even, odd, odd}, pairs);
        }
}
