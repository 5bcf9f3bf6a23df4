/* The rows of operations.def for integers, which are all done in lanes of 64 bits. */
#include "sim/arithmetic/convert.h"
#include "sim/arithmetic/formulas.h"

#define UNROLLED _Pragma("GCC unroll 8")

#define OPERATION(name, operand_count, way, real, whole)                       \
    case ARITHMETIC_##name:                                                    \
        for (int first = 0; first < count;                                     \
             first += width, x += steps[0], y += steps[1], z += steps[2])      \
            INDEPENDENT UNROLLED for (int i = 0; i < width; i++) {             \
                __attribute__((unused)) uint64_t a = x[i], b = y[i], c = z[i]; \
                out[first + i] = (((uint64_t)(whole)&kept) ^ sign) - sign;     \
            }                                                                  \
        return;

/* `width` is a constant, so that each loop is compiled for a whole block or for a single lane. */
INLINE void compute(Calculation how, uint64_t *out, const Source *operands, int count, int width) {
    const uint64_t *x = operands[0].lanes, *y = operands[1].lanes, *z = operands[2].lanes;
    const ptrdiff_t steps[] = {operands[0].step, operands[1].step, operands[2].step};
    bool is_signed = how.dtype <= AIV_UINT64 && how.dtype % 2 == 0;
    uint64_t bits = how.dtype <= AIV_UINT64 ? 8U << how.dtype / 2 : 1;
    uint64_t kept = UINT64_MAX >> (64 - bits), sign = (uint64_t)is_signed << (bits - 1);
    switch (how.operation) {
#include "sim/arithmetic/operations.def"
    case ARITHMETIC_COUNT: return;
    }
}

_Static_assert(AIV_INT8 == 0 && AIV_UINT16 == 3 && AIV_UINT64 == 7,
               "compute() counts on this order");

/* The types of addresses get loops of their own, with no wrapping and no test of the type. */
VECTORISED static void on_blocks(Calculation how, uint64_t *out, const Source *operands,
                                 int count) {
    if (how.dtype == AIV_UINT64)
        compute((Calculation){how.operation, AIV_UINT64}, out, operands, count, LANE_BLOCK);
    else if (how.dtype == AIV_INT64)
        compute((Calculation){how.operation, AIV_INT64}, out, operands, count, LANE_BLOCK);
    else
        compute(how, out, operands, count, LANE_BLOCK);
}

void integers_compute(Calculation how, void *out, const void *const *operands, int count) {
    uint64_t wide[3][CHUNK];
    int last = arithmetic_operand_count(how.operation) - 1;
    int padded = (int)aiv_align_up(count, LANE_BLOCK);
    for (int k = 0; k <= last; k++) {
        widen_integers(how.dtype, wide[k], operands[k], count);
        memset(wide[k] + count, 0, (size_t)(padded - count) * sizeof wide[k][0]);
    }
    Source sources[] = {
        {wide[0], LANE_BLOCK}, {wide[last > 0], LANE_BLOCK}, {wide[last], LANE_BLOCK}};
    on_blocks(how, wide[0], sources, padded);
    narrow_integers(how.dtype, out, wide[0], count);
}

static bool is_whole(AivDtype dtype) {
    return dtype <= AIV_UINT64 || dtype == AIV_BOOL || dtype_is_pair(dtype);
}

/* Floats are packed, computed as elements, and spread again. */
static void on_float_lanes(Calculation how, uint64_t *out, const Source *operands, int count) {
    uint64_t packed[3][CHUNK];
    int size = aiv_dtype_bytes(how.dtype), last = arithmetic_operand_count(how.operation) - 1;
    for (int first = 0; first < count; first += CHUNK) {
        int length = (int)aiv_min(CHUNK, count - first);
        for (int k = 0; k <= last; k++)
            if (operands[k].step)
                narrow_integers(how.dtype, packed[k], operands[k].lanes + first, length);
            else
                arithmetic_fill(packed[k], operands[k].lanes[0], size, length);
        arithmetic_compute(how, packed[0], packed[0], packed[last > 0], packed[last], length);
        widen_integers(how.dtype, out + first, packed[0], length);
    }
}

void arithmetic_on_lanes(Calculation how, uint64_t *out, const Source *operands, int count) {
    (is_whole(how.dtype) ? on_blocks : on_float_lanes)(how, out, operands, count);
}

uint64_t arithmetic_on_scalars(Calculation how, uint64_t a, uint64_t b, uint64_t c) {
    uint64_t result = 0;
    if (is_whole(how.dtype))
        compute(how, &result, (Source[]){{&a}, {&b}, {&c}}, 1, 1);
    else
        arithmetic_compute(how, &result, &a, &b, &c, 1);
    return result;
}
