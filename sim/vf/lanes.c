#include "sim/vf/lanes.h"

#include "sim/base/vectorise.h"
#include "sim/vector/convert.h"

/* A result may replace an operand, but only lane for lane. */
#ifdef __clang__
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#endif

#define INLINE static inline __attribute__((always_inline))

#define EACH(value)                                                                           \
    for (int first = 0; first < count;                                                        \
         first += width, a += operands[0].step, b += operands[1].step, c += operands[2].step) \
    INDEPENDENT for (int i = 0; i < width; i++) out[first + i] = (uint64_t)(value)

#define SIGNED(x) ((int64_t)(x))

INLINE uint64_t divide(uint64_t a, uint64_t b, bool is_signed) {
    if (b == 0)
        return UINT64_MAX;
    if ((a | b) >> 32 == 0)
        return (uint32_t)a / (uint32_t)b;
    if (!is_signed)
        return a / b;
    return SIGNED(b) == -1 ? -a : (uint64_t)(SIGNED(a) / SIGNED(b));
}

INLINE bool works_on_floats(const VfOp *op) {
    return op->code >= VF_CAST &&
           (vf_is_float(op->type) || (op->code == VF_CAST && vf_is_float(op->from)));
}

/* `width` is a constant, so that each loop is compiled for a whole block or for a single lane. */
INLINE void compute(const VfOp *op, uint64_t *out, const Source *sources, int count, int width) {
    const Source operands[] = {sources[0], sources[1], sources[2]};
    const uint64_t *a = operands[0].lanes, *b = operands[1].lanes, *c = operands[2].lanes;
    if (works_on_floats(op)) {
        floats_compute(op, out, sources, count);
        return;
    }
    VfType type = op->type;
    int size_shift = vf_size_shift(type), bits = 8 << size_shift;
    uint64_t top = UINT64_C(1) << (bits - 1), last_bit = (uint64_t)bits - 1;
    /* Flipping the top bit of a u64 lets a signed comparison order it. */
    uint64_t flip = type == VF_U64 ? top : 0;
    bool is_signed = vf_is_signed(type);
    uint64_t common_count = b[0] & last_bit; /* a shift is far quicker if all lanes share it */

    /* Results that may not fit the type break out of the switch, to be wrapped. */
    switch ((VfCode)op->code) {
    case VF_MOVE: EACH(a[i]); return;
    case VF_SELECT: EACH(b[i] ^ ((a[i] ^ b[i]) & -c[i])); return;
    case VF_ADVANCE: EACH(a[i] + (b[i] << size_shift)); return;
    case VF_AND: EACH(a[i] & b[i]); return;
    case VF_OR: EACH(a[i] | b[i]); return;
    case VF_XOR: EACH(a[i] ^ b[i]); return;
    case VF_EQUAL: EACH(a[i] == b[i]); return;
    case VF_UNEQUAL: EACH(a[i] != b[i]); return;
    case VF_LESS: EACH(SIGNED(a[i] ^ flip) < SIGNED(b[i] ^ flip)); return;
    case VF_AT_MOST: EACH(SIGNED(a[i] ^ flip) <= SIGNED(b[i] ^ flip)); return;
    case VF_MIN: EACH(SIGNED(a[i] ^ flip) < SIGNED(b[i] ^ flip) ? a[i] : b[i]); return;
    case VF_MAX: EACH(SIGNED(a[i] ^ flip) < SIGNED(b[i] ^ flip) ? b[i] : a[i]); return;
    case VF_SHIFT_RIGHT:
        if (operands[1].step == 0 && !is_signed)
            EACH(a[i] >> common_count);
        else if (is_signed)
            EACH(SIGNED(a[i]) >> (b[i] & last_bit));
        else
            EACH(a[i] >> (b[i] & last_bit));
        return;
    case VF_NEGATE:
        if (!vf_is_float(type)) {
            EACH(-a[i]);
            break;
        }
        top |= type == VF_F16X2 ? top >> 16 : 0;
        EACH(a[i] ^ top);
        return;
    case VF_ABS:
        if (is_signed) {
            EACH(SIGNED(a[i]) < 0 ? -a[i] : a[i]);
            break;
        }
        top = vf_is_float(type) ? top : 0;
        EACH(a[i] & ~top);
        return;
    case VF_MULHI:
        if (type == VF_U64)
            EACH((__uint128_t)a[i] * b[i] >> 64);
        else if (type == VF_I64)
            EACH((__int128_t)SIGNED(a[i]) * SIGNED(b[i]) >> 64);
        else
            EACH(a[i] * b[i] >> bits);
        break;
    case VF_ADD: EACH(a[i] + b[i]); break;
    case VF_SUBTRACT: EACH(a[i] - b[i]); break;
    case VF_MULTIPLY: EACH(a[i] * b[i]); break;
    case VF_DIVIDE: EACH(divide(a[i], b[i], is_signed)); break;
    case VF_REMAINDER: EACH(a[i] - b[i] * divide(a[i], b[i], is_signed)); break;
    case VF_SHIFT_LEFT: EACH(a[i] << (b[i] & last_bit)); break;
    default: EACH(a[i]); /* a cast between integers */
    }
    uint64_t kept = 2 * top - 1, sign = is_signed ? top : 0;
    if (bits < 64)
        for (int i = 0; i < count; i++)
            out[i] = ((out[i] & kept) ^ sign) - sign;
}

VECTORISED void lanes_compute(const VfOp *op, uint64_t *out, const Source *operands, int count) {
    compute(op, out, operands, count, WARP_THREADS);
}

uint64_t scalar_compute(const VfOp *op, uint64_t a, uint64_t b, uint64_t c) {
    uint64_t result = 0;
    compute(op, &result, (Source[]){{&a}, {&b}, {&c}}, 1, 1);
    return result;
}

void lanes_unpack(VfType type, uint64_t *lanes, const void *elements, int count) {
    widen_integers((AivDtype)vf_carrier(type), lanes, elements, count);
}

void lanes_pack(VfType type, void *elements, const uint64_t *lanes, int count) {
    narrow_integers((AivDtype)vf_carrier(type), elements, lanes, count);
}

VECTORISED void lanes_fill(uint64_t *lanes, uint64_t bits, int count) {
    for (int i = 0; i < count; i++)
        lanes[i] = bits;
}
