/* Lane-wise arithmetic on floats. A double has over twice the digits of any narrower type, so a
 * sum, product, quotient or root that is rounded to double first still rounds correctly to that
 * type. */
#include "sim/vf/lanes.h"

#include <math.h>

#include "sim/base/vectorise.h"
#include "sim/data/dtype.h"

#define INLINE static inline __attribute__((always_inline))

#define EACH(value)                 \
    for (int i = 0; i < count; i++) \
    out[i] = (value)

INLINE uint64_t double_to_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINE double double_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Rounding to odd keeps enough of what was lost for a later rounding to come out right. */
INLINE float float_rounded_to_odd(double value) {
    float near = (float)value;
    uint32_t cut = float_to_bits(near) - (fabs((double)near) > fabs(value));
    return float_from_bits(cut | ((double)near != value));
}

INLINE double sum_rounded_to_odd(double a, double b) {
    double sum = a + b, b_part = sum - a, lost = (a - (sum - b_part)) + (b - b_part);
    uint64_t bits = double_to_bits(sum), inexact = fabs(lost) > 0;
    return double_from_bits((bits - (inexact & (bits ^ double_to_bits(lost)) >> 63)) | inexact);
}

/* A 64-bit integer, rounded to odd where a double has too few digits. */
INLINE double integer_rounded_to_odd(uint64_t bits, bool is_signed) {
    bool negative = is_signed && (int64_t)bits < 0;
    uint64_t size = negative ? -bits : bits;
    if (size >> 53)
        size = (size & ~UINT64_C(0x7FF)) | (size & 0x7FF ? 0x800 : 0);
    return negative ? -(double)size : (double)size;
}

/* Of two zeros, the positive one is the greater. */
INLINE double greater(double a, double b) {
    uint64_t x = double_to_bits(a), y = double_to_bits(b);
    uint64_t first = -(uint64_t)((a > b) | (a != a)), equal = -(uint64_t)(a == b);
    return double_from_bits(((x & first) | (y & ~first)) & (x | ~equal));
}

INLINE uint32_t narrow_to_float(double value) {
    float near = (float)value;
    return select_bits(near != near, FLOAT32_NAN, float_to_bits(near));
}

VECTORISED static void widen(VfType type, double *restrict out, const uint64_t *in, int count) {
    switch (type) {
    case VF_F16: EACH(float16_to_float((uint16_t)in[i])); break;
    case VF_BF16: EACH(bfloat16_to_float((uint16_t)in[i])); break;
    case VF_F32: EACH(float_from_bits((uint32_t)in[i])); break;
    case VF_F64: EACH(double_from_bits(in[i])); break;
    case VF_U64: EACH((double)in[i]); break;
    default: EACH((double)(int64_t)in[i]);
    }
}

VECTORISED static void spread(double *out, double value, int count) {
    EACH(value);
}

VECTORISED static void narrow(VfType type, uint64_t *restrict out, const double *in, int count) {
    switch (type) {
    case VF_F16: EACH(float16_from_float(float_rounded_to_odd(in[i]))); break;
    case VF_BF16: EACH(bfloat16_from_float(float_rounded_to_odd(in[i]))); break;
    case VF_F32: EACH(narrow_to_float(in[i])); break;
    case VF_F64: EACH(in[i] != in[i] ? FLOAT64_NAN : double_to_bits(in[i])); break;
    default:
        EACH((uint64_t)dtype_bits_to_int64((AivDtype)type,
                                           dtype_bits_from_double((AivDtype)type, in[i])));
    }
}

VECTORISED static void compare(VfCode code, uint64_t *restrict out, const double *a,
                               const double *b, int count) {
    switch (code) {
    case VF_EQUAL: EACH(a[i] == b[i]); break;
    case VF_UNEQUAL: EACH(a[i] != b[i]); break;
    case VF_LESS: EACH(a[i] < b[i]); break;
    default: EACH(a[i] <= b[i]);
    }
}

VECTORISED static void calculate(const VfOp *op, double *restrict out, const double *a,
                                 const double *b, const double *c, int count) {
    switch ((VfCode)op->code) {
    case VF_ADD: EACH(a[i] + b[i]); break;
    case VF_SUBTRACT: EACH(a[i] - b[i]); break;
    case VF_MULTIPLY: EACH(a[i] * b[i]); break;
    case VF_DIVIDE: EACH(a[i] / b[i]); break;
    case VF_REMAINDER: EACH(fmod(a[i], b[i])); break;
    case VF_MIN: EACH(-greater(-a[i], -b[i])); break;
    case VF_MAX: EACH(greater(a[i], b[i])); break;
    case VF_FMA:
        if (op->type == VF_F64)
            EACH(fma(a[i], b[i], c[i]));
        else
            EACH(sum_rounded_to_odd(a[i] * b[i], c[i]));
        break;
    case VF_SQRT: EACH(sqrt(a[i])); break;
    case VF_EXP: EACH(exp(a[i])); break;
    case VF_EXP_SUB: EACH(exp(a[i] - b[i])); break;
    case VF_LOG: EACH(log(a[i])); break;
    case VF_FLOOR: EACH(floor(a[i])); break;
    case VF_CEIL: EACH(ceil(a[i])); break;
    case VF_TRUNC: EACH(trunc(a[i])); break;
    default: EACH(rint(a[i]));
    }
}

static void widen_operand(const VfOp *op, double *out, Source source, int count) {
    VfType type = op->code == VF_CAST ? op->from : op->type;
    int distinct = source.step ? count : 1;
    if ((type == VF_I64 || type == VF_U64) && op->type != VF_F64)
        for (int i = 0; i < distinct; i++)
            out[i] = integer_rounded_to_odd(source.lanes[i], type == VF_I64);
    else
        widen(type, out, source.lanes, distinct);
    if (distinct < count)
        spread(out, out[0], count);
}

static void compute_halves(const VfOp *op, uint64_t *out, const Source *operands, int count) {
    VfOp half = {op->code, VF_F16};
    uint64_t high[2][MAX_LANES] = {0};
    for (int k = 0; k < 2; k++)
        for (int i = 0; i < count; i++)
            high[k][i] = operands[k].lanes[operands[k].step ? i : 0] >> 16;
    floats_compute(&half, out, operands, count);
    floats_compute(&half, high[0],
                   (Source[]){{high[0], WARP_THREADS}, {high[1], WARP_THREADS}, {high[1]}}, count);
    EACH(out[i] | high[0][i] << 16);
}

void floats_compute(const VfOp *op, uint64_t *out, const Source *operands, int count) {
    if (op->type == VF_F16X2) {
        compute_halves(op, out, operands, count);
        return;
    }
    double wide[3][MAX_LANES], results[MAX_LANES];
    for (int k = 0; k < vf_operand_count(op->code); k++)
        widen_operand(op, wide[k], operands[k], count);
    if (op->code == VF_CAST) {
        narrow(op->type, out, wide[0], count);
    } else if (vf_is_comparison(op->code)) {
        compare(op->code, out, wide[0], wide[1], count);
    } else {
        calculate(op, results, wide[0], wide[1], wide[2], count);
        narrow(op->type, out, results, count);
    }
}
