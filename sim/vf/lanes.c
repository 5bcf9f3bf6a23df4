#include "sim/vf/lanes.h"

#include "sim/arithmetic/convert.h"
#include "sim/base/vectorise.h"

_Static_assert((int)WARP_THREADS == LANE_BLOCK, "a Source's blocks are warps");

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

static const uint8_t arithmetic_of[] = {
    [VF_NEGATE] = ARITHMETIC_NEGATE,
    [VF_ABS] = ARITHMETIC_ABS,
    [VF_ADD] = ARITHMETIC_ADD,
    [VF_SUBTRACT] = ARITHMETIC_SUBTRACT,
    [VF_MULTIPLY] = ARITHMETIC_MULTIPLY,
    [VF_DIVIDE] = ARITHMETIC_DIVIDE,
    [VF_REMAINDER] = ARITHMETIC_REMAINDER,
    [VF_MODULO] = ARITHMETIC_MODULO,
    [VF_MULHI] = ARITHMETIC_MULHI,
    [VF_MIN] = ARITHMETIC_MIN,
    [VF_MAX] = ARITHMETIC_MAX,
    [VF_AND] = ARITHMETIC_AND,
    [VF_OR] = ARITHMETIC_OR,
    [VF_XOR] = ARITHMETIC_XOR,
    [VF_SHIFT_LEFT] = ARITHMETIC_SHIFT_LEFT_MODULO,
    [VF_SHIFT_RIGHT] = ARITHMETIC_SHIFT_RIGHT_MODULO,
    [VF_FMA] = ARITHMETIC_FMA,
    [VF_SQRT] = ARITHMETIC_SQRT,
    [VF_EXP] = ARITHMETIC_EXP,
    [VF_EXP_SUB] = ARITHMETIC_EXP_SUB,
    [VF_LOG] = ARITHMETIC_LOG,
    [VF_FLOOR] = ARITHMETIC_FLOOR,
    [VF_CEIL] = ARITHMETIC_CEIL,
    [VF_TRUNC] = ARITHMETIC_TRUNC,
    [VF_RINT] = ARITHMETIC_RINT,
};

static AivDtype dtype_of(VfType type) {
    return type == VF_BOOL ? AIV_UINT8 : type == VF_F16X2 ? AIV_FLOAT16 : (AivDtype)type;
}

static Calculation calculation_of(const VfOp *op) {
    return (Calculation){arithmetic_of[op->code], dtype_of(op->type)};
}

static void pack_operand(VfType type, void *elements, Source source, int count) {
    if (source.step)
        lanes_pack(type, elements, source.lanes, count);
    else
        arithmetic_fill(elements, source.lanes[0], vf_size(type), count);
}

/* What the library does only to elements that lie end to end. */
static void compute_packed(const VfOp *op, uint64_t *out, const Source *operands, int count) {
    uint64_t packed[3][MAX_LANES], results[MAX_LANES];
    int last = vf_operand_count(op->code) - 1;
    for (int k = 0; k <= last; k++)
        pack_operand(op->code == VF_CAST ? op->from : op->type, packed[k], operands[k], count);
    VfType result_type = op->type;
    if (op->code == VF_CAST) {
        bool to_whole = !vf_is_float(op->type);
        Conversion how = {dtype_of(op->type), dtype_of(op->from),
                          to_whole ? AIV_CAST_TRUNC : AIV_CAST_RINT};
        convert_elements(how, results, packed[0], count);
    } else if (vf_is_comparison(op->code)) {
        static const AivCmpMode modes[] = {AIV_EQ, AIV_NE, AIV_LT, AIV_LE};
        arithmetic_compare(modes[op->code - VF_EQUAL], dtype_of(op->type), (uint8_t *)results,
                           packed[0], packed[1], count);
        result_type = VF_BOOL;
    } else {
        arithmetic_compute(calculation_of(op), results, packed[0], packed[last > 0], packed[last],
                           2 * count);
    }
    lanes_unpack(result_type, out, results, count);
}

/* Does all but what arithmetic_on_lanes() would, for which it returns false. `width` is a constant,
 * so that each loop is compiled for a whole block or for a single lane. */
INLINE bool compute(const VfOp *op, uint64_t *out, const Source *sources, int count, int width) {
    const Source operands[] = {sources[0], sources[1], sources[2]};
    const uint64_t *a = operands[0].lanes, *b = operands[1].lanes, *c = operands[2].lanes;
    VfType type = op->type;
    int size_shift = vf_size_shift(type);
    uint64_t top = UINT64_C(1) << ((8 << size_shift) - 1), sign = vf_is_signed(type) ? top : 0;
    /* Flipping the top bit of a u64 lets a signed comparison order it. */
    uint64_t flip = type == VF_U64 ? top : 0;
    bool packs = op->code == VF_CAST
                     ? type != op->from && (vf_is_float(type) || vf_is_float(op->from))
                 : vf_is_comparison(op->code) ? vf_is_float(type)
                                              : type == VF_F16X2 && op->code >= VF_NEGATE;
    if (packs) {
        compute_packed(op, out, sources, count);
        return true;
    }
    switch ((VfCode)op->code) {
    case VF_MOVE: EACH(a[i]); return true;
    case VF_SELECT: EACH(b[i] ^ ((a[i] ^ b[i]) & -(c[i] & 1))); return true;
    case VF_ADVANCE: EACH(a[i] + (b[i] << size_shift)); return true;
    case VF_CAST: EACH(((a[i] & (2 * top - 1)) ^ sign) - sign); return true;
    case VF_EQUAL: EACH(a[i] == b[i]); return true;
    case VF_UNEQUAL: EACH(a[i] != b[i]); return true;
    case VF_LESS: EACH(SIGNED(a[i] ^ flip) < SIGNED(b[i] ^ flip)); return true;
    case VF_AT_MOST: EACH(SIGNED(a[i] ^ flip) <= SIGNED(b[i] ^ flip)); return true;
    default: return false;
    }
}

VECTORISED void lanes_compute(const VfOp *op, uint64_t *out, const Source *operands, int count) {
    if (!compute(op, out, operands, count, WARP_THREADS))
        arithmetic_on_lanes(calculation_of(op), out, operands, count);
}

uint64_t scalar_compute(const VfOp *op, uint64_t a, uint64_t b, uint64_t c) {
    uint64_t result = 0;
    return compute(op, &result, (Source[]){{&a}, {&b}, {&c}}, 1, 1)
               ? result
               : arithmetic_on_scalars(calculation_of(op), a, b, c);
}

void lanes_unpack(VfType type, uint64_t *lanes, const void *elements, int count) {
    widen_integers((AivDtype)vf_carrier(type), lanes, elements, count);
}

void lanes_pack(VfType type, void *elements, const uint64_t *lanes, int count) {
    narrow_integers((AivDtype)vf_carrier(type), elements, lanes, count);
}

void lanes_fill(uint64_t *lanes, uint64_t bits, int count) {
    arithmetic_fill(lanes, bits, sizeof *lanes, count);
}
