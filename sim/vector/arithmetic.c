#include "sim/vector/arithmetic.h"

#include <math.h>

#include "sim/arithmetic/convert.h"
#include "sim/base/vectorise.h"
#include "sim/data/dtype.h"

enum { MAX_FLOATS = BATCH_BYTES / 2, MAX_INTEGERS = BATCH_BYTES };

#define EACH(value)                 \
    for (int i = 0; i < count; i++) \
    out[i] = (value)

/* The operation on two vectors that a scalar form or a reduction comes down to. */
static Opcode basic_opcode(Opcode opcode) {
    switch (opcode) {
    case OP_ADDS:
    case OP_REDUCE_SUM:
    case OP_BLOCK_REDUCE_SUM: return OP_ADD;
    case OP_RELU:
    case OP_MAXS:
    case OP_REDUCE_MAX:
    case OP_BLOCK_REDUCE_MAX: return OP_MAX;
    case OP_MINS:
    case OP_REDUCE_MIN:
    case OP_BLOCK_REDUCE_MIN: return OP_MIN;
    case OP_MULS: return OP_MUL;
    case OP_AXPY: return OP_MUL_ADD_DST;
    case OP_COMPARE_SCALAR: return OP_COMPARE;
    case OP_SELECT_SCALAR: return OP_SELECT;
    default: return opcode;
    }
}

/* ---- Operations on bits ---- */

VECTORISED void fill_lanes(void *lanes, uint64_t bits, int size, int count) {
    switch (size) {
    case 1: memset(lanes, (uint8_t)bits, (size_t)count); break;
    case 2: {
        Loose16 *out = lanes;
        EACH((uint16_t)bits);
        break;
    }
    case 4: {
        Loose32 *out = lanes;
        EACH((uint32_t)bits);
        break;
    }
    default: {
        Loose64 *out = lanes;
        EACH(bits);
    }
    }
}

VECTORISED static void combine_bytes(Opcode opcode, uint8_t *restrict out, const uint8_t *a,
                                     const uint8_t *b, int count) {
    switch (opcode) {
    case OP_AND: EACH(a[i] & b[i]); break;
    case OP_OR: EACH(a[i] | b[i]); break;
    case OP_ABS: EACH(a[i] & ~b[i]); break;
    default: EACH(a[i] ^ b[i]);
    }
}

static void select_lanes(uint8_t *out, const uint8_t *choice, const uint8_t *a, const uint8_t *b,
                         int size, int count) {
    memcpy(out, b, (size_t)count * size);
    for (int first = 0; first < count; first += 8) {
        int lanes = (int)aiv_min(8, count - first);
        if (choice[first / 8] == UINT8_MAX)
            memcpy(out + first * size, a + first * size, (size_t)lanes * size);
        else if (choice[first / 8] != 0)
            for (int i = first; i < first + lanes; i++)
                if (choice[i / 8] >> i % 8 & 1)
                    memcpy(out + i * size, a + i * size, (size_t)size);
    }
}

static void broadcast_lanes(uint8_t *out, const uint8_t *seeds, int size, int count) {
    int block_lanes = UB_BLOCK_BYTES / size;
    for (int first = 0; first < count; first += block_lanes, seeds += size) {
        uint64_t bits = 0;
        memcpy(&bits, seeds, (size_t)size);
        fill_lanes(out + first * size, bits, size, (int)aiv_min(block_lanes, count - first));
    }
}

/* ---- Comparisons ---- */

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

static void pack_orders(Comparison comparison, uint8_t *bits, const uint8_t *orders, int count) {
    static const uint8_t holds[] = {[CMP_EQ] = EQUAL,   [CMP_NE] = LESS | GREATER | UNORDERED,
                                    [CMP_LT] = LESS,    [CMP_LE] = LESS | EQUAL,
                                    [CMP_GT] = GREATER, [CMP_GE] = GREATER | EQUAL};
    for (int first = 0; first < count; first += 8) {
        unsigned byte = 0;
        for (int i = 0; i < 8 && first + i < count; i++)
            byte |= (unsigned)((orders[first + i] & holds[comparison]) != 0) << i;
        bits[first / 8] = (uint8_t)byte;
    }
}

/* ---- Floats ---- */

/* Of two zeros, the positive one is the greater. */
static inline float greater(float a, float b) {
    uint32_t x = float_to_bits(a), y = float_to_bits(b);
    return float_from_bits(select_bits(a == b, x & y, select_bits((a > b) | (a != a), x, y)));
}

VECTORISED static void float_arithmetic(Opcode opcode, float *restrict out, const LooseFloat *dst,
                                        const LooseFloat *a, const LooseFloat *b, int count) {
    switch (opcode) {
    case OP_ADD: EACH(a[i] + b[i]); break;
    case OP_SUB: EACH(a[i] - b[i]); break;
    case OP_MUL: EACH(a[i] * b[i]); break;
    case OP_DIV: EACH(a[i] / b[i]); break;
    case OP_MAX: EACH(greater(a[i], b[i])); break;
    case OP_MIN: EACH(-greater(-a[i], -b[i])); break;
    case OP_MUL_ADD_DST: EACH((float)((double)a[i] * b[i] + dst[i])); break;
    case OP_LEAKY_RELU: EACH(a[i] * (a[i] < 0 ? b[i] : 1)); break;
    case OP_SQRT: EACH(sqrtf(a[i])); break;
    case OP_RSQRT: EACH((float)(1 / sqrt((double)a[i]))); break;
    case OP_RECIPROCAL: EACH(1 / a[i]); break;
    case OP_EXP: EACH((float)exp((double)a[i])); break;
    default: EACH((float)log((double)a[i]));
    }
}

VECTORISED static void order_floats(uint8_t *restrict out, const LooseFloat *a, const LooseFloat *b,
                                    int count) {
    EACH((a[i] < b[i]) * LESS | (a[i] == b[i]) * EQUAL | (a[i] > b[i]) * GREATER |
         ((a[i] != a[i]) | (b[i] != b[i])) * UNORDERED);
}

static const LooseFloat *as_floats(AivDtype dtype, float *room, const void *source, int count) {
    if (dtype == AIV_FLOAT32)
        return source;
    widen_floats(dtype, room, source, count);
    return room;
}

/* Every operation has the operand a, which stands in for those that it lacks. */
static void compute_floats(const Instruction *in, Opcode opcode, const Lanes *lanes) {
    float wide[ROLE_CHOICE][MAX_FLOATS], out[MAX_FLOATS];
    const void *const *from = lanes->sources;
    int count = lanes->count;
    const LooseFloat *a = as_floats(in->dtype, wide[ROLE_A], from[ROLE_A], count), *b = a, *dst = a;
    if (from[ROLE_B])
        b = as_floats(in->dtype, wide[ROLE_B], from[ROLE_B], count);
    if (from[ROLE_DST])
        dst = as_floats(in->dtype, wide[ROLE_DST], from[ROLE_DST], count);
    if (opcode == OP_COMPARE) {
        uint8_t orders[MAX_FLOATS];
        order_floats(orders, a, b, count);
        pack_orders(in->vector.compare, lanes->results, orders, count);
    } else if ((opcode == OP_EXP || opcode == OP_LN) && in->dtype != AIV_FLOAT32) {
        /* By way of float32, a few results would be rounded twice, to the wrong side. */
        for (int i = 0; i < count; i++)
            aiv_set_element(in->dtype, lanes->results, i, (opcode == OP_EXP ? exp : log)(a[i]));
    } else {
        float_arithmetic(opcode, out, dst, a, b, count);
        narrow_floats(in->dtype, lanes->results, out, count);
    }
}

/* ---- Integers ---- */

static uint64_t quotient(uint64_t a, uint64_t b, bool is_signed) {
    if (b == 0)
        return UINT64_MAX;
    if (!is_signed)
        return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t shifted_right(uint64_t a, uint64_t bits, bool is_signed) {
    if (is_signed)
        return (uint64_t)((int64_t)a >> (bits < 64 ? bits : 63));
    return bits < 64 ? a >> bits : 0;
}

/* `sign` is the top bit for a signed type, and else 0. Flipping it makes the order unsigned. */
VECTORISED static void integer_arithmetic(Opcode opcode, uint64_t sign, uint64_t *restrict out,
                                          const uint64_t *dst, const uint64_t *a, const uint64_t *b,
                                          int count) {
    switch (opcode) {
    case OP_ADD: EACH(a[i] + b[i]); break;
    case OP_SUB: EACH(a[i] - b[i]); break;
    case OP_MUL: EACH(a[i] * b[i]); break;
    case OP_DIV: EACH(quotient(a[i], b[i], sign)); break;
    case OP_MAX: EACH((a[i] ^ sign) > (b[i] ^ sign) ? a[i] : b[i]); break;
    case OP_MIN: EACH((a[i] ^ sign) < (b[i] ^ sign) ? a[i] : b[i]); break;
    case OP_MUL_ADD_DST: EACH(a[i] * b[i] + dst[i]); break;
    case OP_SHIFT_LEFT: EACH(b[i] < 64 ? a[i] << b[i] : 0); break;
    case OP_SHIFT_RIGHT: EACH(shifted_right(a[i], b[i], sign)); break;
    case OP_ABS: EACH(a[i] & sign ? -a[i] : a[i]); break;
    default: EACH(-a[i]);
    }
}

static uint64_t sign_bit(AivDtype dtype) {
    return (uint64_t)dtype_is_signed(dtype) << 63;
}

static void order_integers(uint64_t sign, uint8_t *out, const uint64_t *a, const uint64_t *b,
                           int count) {
    EACH(a[i] == b[i] ? EQUAL : (a[i] ^ sign) < (b[i] ^ sign) ? LESS : GREATER);
}

static void compute_integers(const Instruction *in, Opcode opcode, const Lanes *lanes) {
    uint64_t x[ROLE_CHOICE][MAX_INTEGERS], out[MAX_INTEGERS], sign = sign_bit(in->dtype);
    widen_integers(in->dtype, x[ROLE_A], lanes->sources[ROLE_A], lanes->count);
    if (lanes->sources[ROLE_B])
        widen_integers(in->dtype, x[ROLE_B], lanes->sources[ROLE_B], lanes->count);
    if (lanes->sources[ROLE_DST])
        widen_integers(in->dtype, x[ROLE_DST], lanes->sources[ROLE_DST], lanes->count);
    if (opcode == OP_COMPARE) {
        uint8_t orders[MAX_INTEGERS];
        order_integers(sign, orders, x[ROLE_A], x[ROLE_B], lanes->count);
        pack_orders(in->vector.compare, lanes->results, orders, lanes->count);
    } else {
        integer_arithmetic(opcode, sign, out, x[ROLE_DST], x[ROLE_A], x[ROLE_B], lanes->count);
        narrow_integers(in->dtype, lanes->results, out, lanes->count);
    }
}

/* ---- Any operation ---- */

/* False if the operation needs no constant in place of b. */
static bool constant_operand(const Instruction *in, int size, uint64_t *bits) {
    Form form = instruction_info(in)->form;
    switch (in->opcode) {
    case OP_RELU: *bits = 0; return true;
    case OP_NOT: *bits = in->dtype == AIV_BOOL ? 1 : UINT64_MAX; return true;
    case OP_ABS:
    case OP_NEG: *bits = UINT64_C(1) << (8 * size - 1); return true;
    default:
        *bits = in->vector.value;
        return form == FORM_WITH_SCALAR || form == FORM_COMPARE_SCALAR ||
               form == FORM_SELECT_SCALAR;
    }
}

void compute_lanes(const Instruction *in, const Lanes *given) {
    Lanes lanes = *given;
    int size = aiv_dtype_bytes(in->dtype), count = lanes.count;
    uint8_t constant[BATCH_BYTES];
    uint64_t bits;
    if (constant_operand(in, size, &bits)) {
        fill_lanes(constant, bits, size, count);
        lanes.sources[ROLE_B] = constant;
    }
    void *out = lanes.results;
    const void *a = lanes.sources[ROLE_A], *b = lanes.sources[ROLE_B];
    Opcode opcode = basic_opcode(in->opcode);
    bool real = dtype_is_float(in->dtype);
    if (opcode == OP_DUPLICATE)
        fill_lanes(out, in->vector.value, size, count);
    else if (opcode == OP_MOVE)
        memcpy(out, a, (size_t)count * size);
    else if (opcode == OP_BROADCAST)
        broadcast_lanes(out, a, size, count);
    else if (opcode == OP_SELECT)
        select_lanes(out, lanes.sources[ROLE_CHOICE], a, b, size, count);
    else if (opcode == OP_CAST)
        convert_elements((Conversion){in->dtype, in->vector.from, in->vector.round}, out, a, count);
    else if (opcode == OP_AND || opcode == OP_OR || opcode == OP_NOT ||
             (real && (opcode == OP_ABS || opcode == OP_NEG)))
        combine_bytes(opcode, out, a, b, count * size);
    else
        (real ? compute_floats : compute_integers)(in, opcode, &lanes);
}

/* ---- Reductions ---- */

uint64_t reduction_identity(const Instruction *in) {
    Opcode opcode = basic_opcode(in->opcode);
    double identity = opcode == OP_ADD ? -0.0 : opcode == OP_MAX ? -INFINITY : INFINITY;
    return dtype_bits_from_double(in->dtype, identity);
}

VECTORISED static void combine_float_pairs(Opcode opcode, float *restrict out, const float *x,
                                           int count) {
    switch (opcode) {
    case OP_ADD: EACH(x[2 * i] + x[2 * i + 1]); break;
    case OP_MAX: EACH(greater(x[2 * i], x[2 * i + 1])); break;
    default: EACH(-greater(-x[2 * i], -x[2 * i + 1]));
    }
}

static void reduce_floats(const Instruction *in, void *results, const void *source, int count,
                          int shift) {
    float x[2][MAX_FLOATS];
    widen_floats(in->dtype, x[0], source, count);
    for (int level = 1; level <= shift; level++)
        combine_float_pairs(basic_opcode(in->opcode), x[level % 2], x[!(level % 2)],
                            count >> level);
    narrow_floats(in->dtype, results, x[shift % 2], count >> shift);
}

/* The order makes no difference to integers, so halves are combined. */
static void reduce_integers(const Instruction *in, void *results, const void *source, int count,
                            int shift) {
    uint64_t x[MAX_INTEGERS], half[REPEAT_BYTES / 2];
    widen_integers(in->dtype, x, source, count);
    for (int i = 0; i < count >> shift; i++) {
        uint64_t *group = x + (i << shift);
        for (int n = 1 << shift >> 1; n > 0; n /= 2) {
            integer_arithmetic(basic_opcode(in->opcode), sign_bit(in->dtype), half, group, group,
                               group + n, n);
            memcpy(group, half, (size_t)n * sizeof *half);
        }
        x[i] = group[0];
    }
    narrow_integers(in->dtype, results, x, count >> shift);
}

void reduce_lanes(const Instruction *in, void *results, const void *source, int count, int shift) {
    (dtype_is_float(in->dtype) ? reduce_floats : reduce_integers)(in, results, source, count,
                                                                  shift);
}
