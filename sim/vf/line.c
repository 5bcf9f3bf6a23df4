#include "sim/vf/line.h"

#include "sim/base/vectorise.h"

/* A few threads that are on no line go one by one. More stairs than warps are not worth taking. */
enum { FEW_THREADS = 4, MOST_STAIRS = MAX_WARPS };

static uint64_t largest(VfType type) {
    return UINT64_MAX >> (64 - 8 * vf_size(type) + vf_is_signed(type));
}

/* For how many threads a line keeps the sign that it starts with, 0 counting as positive. */
static inline int keeps_sign(Line line, int count) {
    if ((line.first < 0) == (line.step < 0) || line.step == 0 ||
        (line.first < 0) == (line.first + line.step * (count - 1) < 0))
        return count;
    return (int)((line.first < 0 ? ~line.first / line.step : line.first / -line.step) + 1);
}

/* For how many threads a line that starts between 0 and `most` stays there. */
static int stays_within(Line line, int64_t most, int count) {
    return keeps_sign(line.step < 0 ? line : (Line){most - line.first, -line.step}, count);
}

/* The same, for the first of stairs that go on: 0 if there are too many of them. */
static int stays_on_stair(Line line, int64_t most, int count) {
    int64_t height = (line.step < 0 ? -line.step : line.step) * count;
    return height / MOST_STAIRS > most ? 0 : stays_within(line, most, count);
}

/* Wraps a line that was worked out modulo 2^64 to a type, as far as the type's next wrap. */
static inline int wrap(VfType type, uint64_t first, uint64_t step, int count, Line *result) {
    int spare = 64 - 8 * vf_size(type);
    if (spare == 0) {
        int64_t last;
        *result = (Line){(int64_t)first, (int64_t)step};
        bool tame = step + MAX_LINE_STEP <= 2 * MAX_LINE_STEP &&
                    !__builtin_add_overflow(result->first, result->step * (count - 1), &last);
        return tame ? count : 0;
    }
    uint64_t kept = UINT64_MAX >> spare, bias = kept - largest(type);
    Line biased = {(int64_t)((first + bias) & kept), (int64_t)(step << spare) >> spare};
    *result = (Line){biased.first - (int64_t)bias, biased.step};
    return stays_on_stair(biased, (int64_t)kept, count);
}

/* Whether a < b in the first thread, and for how many threads that is so. */
static inline int less(VfType type, Line a, Line b, int count, bool *truth) {
    if (type == VF_U64) {
        count = keeps_sign(b, keeps_sign(a, count));
        *truth = b.first < 0;
        if ((a.first < 0) != (b.first < 0))
            return count;
    }
    Line gap = {.step = a.step - b.step};
    *truth = a.first < b.first;
    return __builtin_sub_overflow(a.first, b.first, &gap.first) ? 0 : keeps_sign(gap, count);
}

/* The result's low bits are a's own, their inverse or constants, until a carry leaves them. */
static int combine_bits(VfCode code, Line a, int64_t bits, int count, Line *result) {
    bool low_set = bits & 1;
    if (code == VF_AND)
        *result = (Line){a.first & bits, low_set ? a.step : 0};
    else if (code == VF_OR)
        *result = (Line){a.first | bits, low_set ? 0 : a.step};
    else
        *result = (Line){a.first ^ bits, low_set ? -a.step : a.step};
    if (a.step == 0 || bits == 0 || bits == -1)
        return count;
    if (bits > 0 && bits < (a.step & -a.step)) { /* it meets only bits of a that never change */
        result->step = code == VF_AND ? 0 : a.step;
        return count;
    }
    int64_t low = (int64_t)((UINT64_C(1) << __builtin_ctzll(low_set ? ~bits : bits)) - 1);
    return stays_on_stair((Line){a.first & low, a.step}, low, count);
}

static int shift_right(VfType type, Line a, int shift, int count, Line *result) {
    int64_t low = (int64_t)((UINT64_C(1) << shift) - 1);
    bool even = (a.step & low) == 0;
    *result = (Line){a.first >> shift, even ? a.step >> shift : 0};
    if (type == VF_U64) {
        result->first = (int64_t)((uint64_t)a.first >> shift);
        count = keeps_sign(a, count);
    }
    return even ? count : stays_on_stair((Line){a.first & low, a.step}, low, count);
}

static int divide(VfCode code, Line a, int64_t divisor, int count, Line *result) {
    if (a.first < 0 || divisor <= 0)
        return 0;
    Line rest = {a.first % divisor, a.step % divisor ? a.step : 0};
    *result = code != VF_DIVIDE ? rest : (Line){a.first / divisor, (a.step - rest.step) / divisor};
    return stays_on_stair(rest, divisor - 1, keeps_sign(a, count));
}

/* ---- A rule for each operation ---- */

#define RULE(name) \
    static int name##_rule(const VfOp *op, const Line *a, const Line *b, int count, Line *result)
#define FIRST(line) ((uint64_t)(line)->first)
#define STEP(line) ((uint64_t)(line)->step)

static int shift_count(const VfOp *op, const Line *b) {
    return (int)(b->first & (8 * vf_size(op->type) - 1));
}

RULE(advance) {
    int shift = vf_size_shift(op->type);
    return wrap(VF_I64, FIRST(a) + (FIRST(b) << shift), STEP(a) + (STEP(b) << shift), count,
                result);
}

RULE(cast) {
    (void)b;
    return vf_is_float(op->from) ? 0 : wrap(op->type, FIRST(a), STEP(a), count, result);
}

RULE(negate) {
    (void)b;
    return wrap(op->type, -FIRST(a), -STEP(a), count, result);
}

RULE(add) {
    return wrap(op->type, FIRST(a) + FIRST(b), STEP(a) + STEP(b), count, result);
}

RULE(subtract) {
    return wrap(op->type, FIRST(a) - FIRST(b), STEP(a) - STEP(b), count, result);
}

RULE(multiply) {
    if (a->step && b->step)
        return 0;
    return wrap(op->type, FIRST(a) * FIRST(b), FIRST(a) * STEP(b) + STEP(a) * FIRST(b), count,
                result);
}

RULE(divide) {
    return b->step ? 0 : divide(op->code, *a, b->first, count, result);
}

RULE(shift_left) {
    int shift = shift_count(op, b);
    return b->step ? 0 : wrap(op->type, FIRST(a) << shift, STEP(a) << shift, count, result);
}

RULE(shift_right) {
    return b->step ? 0 : shift_right(op->type, *a, shift_count(op, b), count, result);
}

RULE(bits) {
    if (a->step && b->step)
        return 0;
    return combine_bits(op->code, a->step ? *a : *b, a->step ? b->first : a->first, count, result);
}

RULE(extreme) {
    bool truth;
    count = less(op->type, *a, *b, count, &truth);
    *result = truth == (op->code == VF_MIN) ? *a : *b;
    return count;
}

RULE(equal) {
    bool truth;
    *result = (Line){(a->first == b->first) == (op->code == VF_EQUAL)};
    if (a->step == b->step)
        return count;
    if (a->first == b->first)
        return 1;
    return a->first < b->first ? less(VF_I64, *a, *b, count, &truth)
                               : less(VF_I64, *b, *a, count, &truth);
}

RULE(less) {
    bool truth;
    count = less(op->type, *a, *b, count, &truth);
    *result = (Line){truth};
    return count;
}

RULE(at_most) {
    bool truth;
    count = less(op->type, *b, *a, count, &truth);
    *result = (Line){!truth};
    return count;
}

LineRule *const line_rules[VF_CODE_COUNT] = {
    [VF_ADVANCE] = advance_rule,
    [VF_CAST] = cast_rule,
    [VF_NEGATE] = negate_rule,
    [VF_ADD] = add_rule,
    [VF_SUBTRACT] = subtract_rule,
    [VF_MULTIPLY] = multiply_rule,
    [VF_DIVIDE] = divide_rule,
    [VF_REMAINDER] = divide_rule,
    [VF_MODULO] = divide_rule,
    [VF_SHIFT_LEFT] = shift_left_rule,
    [VF_SHIFT_RIGHT] = shift_right_rule,
    [VF_AND] = bits_rule,
    [VF_OR] = bits_rule,
    [VF_XOR] = bits_rule,
    [VF_MIN] = extreme_rule,
    [VF_MAX] = extreme_rule,
    [VF_EQUAL] = equal_rule,
    [VF_UNEQUAL] = equal_rule,
    [VF_LESS] = less_rule,
    [VF_AT_MOST] = at_most_rule,
};

int line_compute_without_rule(const VfOp *op, const Line *a, const Line *b, const Line *c,
                              int count, Line *result) {
    if (a->step | b->step | c->step) {
        if (count > FEW_THREADS)
            return 0;
        count = 1;
    }
    *result = (Line){(int64_t)scalar_compute(op, FIRST(a), FIRST(b), FIRST(c))};
    return count;
}

VECTORISED void line_fill(uint64_t *lanes, uint64_t first, uint64_t step, int count) {
    for (int i = 0; i < count; i++, first += step)
        lanes[i] = first;
}

/* ---- Ramps ---- */

bool ramp_compute(const VfOp *op, const Ramp *a, const Ramp *b, int count, Ramp *result) {
    int bits = 8 * vf_size(op->type);
    if (!vf_is_integer(op->type))
        return false;
    if ((op->code == VF_ADD && b->shift > 0) || (op->code == VF_MULHI && a->step == 0)) {
        const Ramp *other = a;
        a = b;
        b = other;
    }
    bool b_is_constant = b->shift == 0 && b->step == 0;
    if (op->code == VF_MULHI && b_is_constant && a->shift == 0)
        *result = (Ramp){a->first * b->first, a->step * b->first, bits};
    else if (op->code == VF_ADD && b->shift == 0 && a->shift <= 64)
        *result =
            (Ramp){a->first + (b->first << a->shift), a->step + (b->step << a->shift), a->shift};
    else if (op->code == VF_SHIFT_RIGHT && b_is_constant && a->shift <= 64)
        *result = (Ramp){a->first, a->step, a->shift + ((int)b->first & (bits - 1))};
    else if (op->code == VF_MOVE || (op->code == VF_CAST && !vf_is_float(op->from)))
        *result = *a;
    else
        return false;
    uint64_t last = ramp_at(result, count - 1);
    return last <= largest(op->type) && last <= INT64_MAX;
}

int ramp_next_rise(const Ramp *ramp, int thread, int count) {
    uint64_t value = ramp_at(ramp, thread);
    if (ramp_at(ramp, count - 1) == value)
        return count;
    return (int)((((__uint128_t)(value + 1) << ramp->shift) - ramp->first - 1) / ramp->step + 1);
}
