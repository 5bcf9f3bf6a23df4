/* The values of tensor-level vector operations, against arithmetic done here one lane at a time. */
#include <math.h>
#include <string.h>

#include "sim/data/dtype.h"
#include "tests/support/machine.h"

/* UB holds each operand in an area of its own. */
enum { DST, A, B, BITS, AREAS, AREA_BYTES = 8192, IMAGE_BYTES = AREAS * AREA_BYTES };

typedef __int128 Whole;

/* Each is a name, its types, its call, and the result for reals and for integers, from a, b and the
 * old d. */
#define NONE 0
#define OPERATIONS(X)                                                    \
    X(copy, ANY, UNARY, a, a)                                            \
    X(abs, ANY, UNARY, fabs(a), a < 0 ? -a : a)                          \
    X(neg, ANY, UNARY, -a, -a)                                           \
    X(relu, ANY, UNARY, a > 0 ? a : 0, a > 0 ? a : 0)                    \
    X(not, INTEGERS, UNARY, NONE, ~a)                                    \
    X(exp, REALS, UNARY, exp(a), NONE)                                   \
    X(ln, REALS, UNARY, log(a), NONE)                                    \
    X(sqrt, REALS, UNARY, sqrt(a), NONE)                                 \
    X(rsqrt, REALS, UNARY, pow(a, -0.5), NONE)                           \
    X(reciprocal, REALS, UNARY, 1 / a, NONE)                             \
    X(add, ANY, BINARY, a + b, a + b)                                    \
    X(sub, ANY, BINARY, a - b, a - b)                                    \
    X(mul, ANY, BINARY, (a * b), product(a, b))                          \
    X(div, ANY, BINARY, a / b, b ? a / b : -1)                           \
    X(maximum, ANY, BINARY, fmax(a, b), a > b ? a : b)                   \
    X(minimum, ANY, BINARY, fmin(a, b), a < b ? a : b)                   \
    X(and, INTEGERS, BINARY, NONE, (a & b))                              \
    X(or, INTEGERS, BINARY, NONE, a | b)                                 \
    X(mul_add_dst, ANY, BINARY, fma(a, b, d), product(a, b) + d)         \
    X(adds, ANY, SCALAR, a + b, a + b)                                   \
    X(muls, ANY, SCALAR, (a * b), product(a, b))                         \
    X(maxs, ANY, SCALAR, fmax(a, b), a > b ? a : b)                      \
    X(mins, ANY, SCALAR, fmin(a, b), a < b ? a : b)                      \
    X(axpy, ANY, SCALAR, fma(a, b, d), product(a, b) + d)                \
    X(leaky_relu, REALS, SCALAR, a < 0 ? a * b : a, NONE)                \
    X(shift_left, INTEGERS, SCALAR, NONE, product(a, (Whole)1 << b))     \
    X(shift_right, INTEGERS, SCALAR, NONE, a >> b)                       \
    X(duplicate, ANY, FILL, b, b)                                        \
    X(select, ANY, SELECT, chosen ? a : b, chosen ? a : b)               \
    X(select_scalar, ANY, SELECT_SCALAR, chosen ? a : b, chosen ? a : b) \
    X(brcb, ANY, BRCB, a, a)

typedef enum Types { ANY, REALS, INTEGERS } Types;
typedef enum Call { UNARY, BINARY, SCALAR, FILL, SELECT, SELECT_SCALAR, BRCB } Call;

#define X(name, ...) DO_##name,
typedef enum Operation { OPERATIONS(X) OPERATION_COUNT } Operation;
#undef X

#define X(name, types, call, ...) {#name, types, call},
static const struct {
    const char *name;
    Types types;
    Call call;
} operations[] = {OPERATIONS(X)};
#undef X

static const AivDtype dtypes[] = {AIV_FLOAT32, AIV_FLOAT16, AIV_BFLOAT16, AIV_INT8,
                                  AIV_UINT8,   AIV_INT16,   AIV_UINT16,   AIV_INT32,
                                  AIV_UINT32,  AIV_INT64,   AIV_UINT64};

/* A kernel takes no arguments, so a test leaves them here. */
static struct {
    void (*work)(AivKernel *);
    int operation, mode;
    AivDtype dtype, from;
    int value;
    AivVector vector;
    int64_t block_stride[BITS], repeat_stride[BITS];
} given;

static _Alignas(8) uint8_t before[IMAGE_BYTES], expected[IMAGE_BYTES], after[IMAGE_BYTES];
static uint64_t seed;

static AivTensor area(int which) {
    return aiv_local(given.dtype, which * AREA_BYTES);
}

static void kernel(AivKernel *k) {
    aiv_data_copy(k, aiv_local(AIV_UINT8, 0), aiv_global(k, "x"), .count = IMAGE_BYTES);
    aiv_pipe_barrier(k, AIV_ALL);
    given.work(k);
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_data_copy(k, aiv_global(k, "y"), aiv_local(AIV_UINT8, 0), .count = IMAGE_BYTES);
}

/* Takes UB from `before` to `after`. Which types a chip lacks is test_vector_reference.c's matter.
 */
static void run(const char *chip, void (*work)(AivKernel *)) {
    Trial *trial = trial_new(chip);
    trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_UINT8, IMAGE_BYTES, before);
    int y = trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_UINT8, IMAGE_BYTES, NULL);
    given.work = work;
    trial_run_kernel(trial, kernel, 1);
    assert_no_error(trial);
    for (size_t i = 0; i < trial->outcome.faults.count; i++)
        assert_contains(trial->outcome.faults.items[i].message, "it is computed as written");
    outcome_read(&trial->outcome, y, 0, IMAGE_BYTES, after);
    trial_free(trial);
}

/* Reals are whole numbers up to `most` if that is given, so that any order of sums is exact. */
static void fill(AivDtype dtype, int most) {
    given.dtype = dtype;
    for (int at = 0; at < IMAGE_BYTES; at += 8)
        memcpy(before + at, &(uint64_t){random_bits(&seed)}, 8);
    for (int i = 0;
         (most || dtype_is_float(dtype)) && i < BITS * AREA_BYTES / aiv_dtype_bytes(dtype); i++)
        aiv_set_element(dtype, before, i,
                        most ? (double)random_between(&seed, -most, most)
                             : (double)random_between(&seed, -999999, 999999) / 1e5);
}

static int lanes(void) {
    return 256 / aiv_dtype_bytes(given.dtype);
}

/* A count, a number of lanes or a mask of bits; and strides under which dst never meets itself. */
static void choose_lanes(void) {
    AIV_VECTOR(unset, .repeats = random_between(&seed, 1, 10))
    AivVector *v = &given.vector;
    *v = unset;
    int64_t form = lanes() == 256 ? 0 : random_between(&seed, 0, 3);
    if (form == 0) {
        v->count = random_between(&seed, 1, v->repeats * lanes());
        v->repeats = AIV_UNSET;
    } else if (form == 1) {
        v->lanes = random_between(&seed, 1, lanes() + 8);
    } else {
        for (int i = 0; i < 2; i++)
            v->mask[i] =
                form == 2 ? random_bits(&seed) : UINT64_C(0x1F1) << random_between(&seed, 0, 30);
    }
    for (int i = DST; i < BITS; i++) {
        bool plain = random_between(&seed, 0, 2) == 0;
        given.block_stride[i] = plain ? 1 : random_between(&seed, i == DST, 3);
        given.repeat_stride[i] =
            plain ? 8 : random_between(&seed, i == DST ? 8 * given.block_stride[i] : 0, 25);
    }
    v->dst_blk_stride = given.block_stride[DST], v->dst_rep_stride = given.repeat_stride[DST];
    v->src0_blk_stride = given.block_stride[A], v->src0_rep_stride = given.repeat_stride[A];
    v->src1_blk_stride = given.block_stride[B], v->src1_rep_stride = given.repeat_stride[B];
}

/* Lanes are numbered through all repeats. */
static int lanes_in_all(void) {
    return given.vector.count == AIV_UNSET ? given.vector.repeats * lanes() : given.vector.count;
}

static bool active(int i) {
    const AivVector *v = &given.vector;
    int lane = i % lanes();
    if (i >= lanes_in_all() || v->count != AIV_UNSET)
        return i < lanes_in_all();
    return v->lanes == AIV_UNSET ? v->mask[lane / 64] >> lane % 64 & 1 : lane < v->lanes;
}

static int64_t address(int which, int i) {
    int byte = i % lanes() * aiv_dtype_bytes(given.dtype);
    return which * AREA_BYTES + byte % 32 +
           32 * (i / lanes() * given.repeat_stride[which] + byte / 32 * given.block_stride[which]);
}

static double real_at(int64_t at) {
    return aiv_element(given.dtype, before + at, 0);
}

static Whole whole_at(int64_t at) {
    int bits = 8 * aiv_dtype_bytes(given.dtype);
    uint64_t raw = 0;
    memcpy(&raw, before + at, (size_t)bits / 8);
    return dtype_is_signed(given.dtype) && raw >> (bits - 1) ? raw - ((Whole)1 << bits) : raw;
}

/* ---- Lane by lane ---- */

static void call_operation(AivKernel *k) {
#define CALL_UNARY(f) (f)(at, area(DST), area(A), v)
#define CALL_BRCB CALL_UNARY
#define CALL_BINARY(f) (f)(at, area(DST), area(A), area(B), v)
#define CALL_SCALAR(f) (f)(at, area(DST), area(A), given.value, v)
#define CALL_FILL(f) (f)(at, area(DST), given.value, v)
#define CALL_SELECT(f) (f)(at, area(DST), area(BITS), area(A), area(B), v)
#define CALL_SELECT_SCALAR(f) (f)(at, area(DST), area(BITS), area(A), given.value, v)
#define X(name, types, call, ...) \
    case DO_##name: CALL_##call(aiv_##name); break;
    AivCall at = AIV_HERE(k);
    const AivVector *v = &given.vector;
    switch (given.operation) { OPERATIONS(X) }
#undef X
}

static Whole product(Whole a, Whole b) {
    return (Whole)((unsigned __int128)a * (unsigned __int128)b);
}

static double real_result(double a, double b, double d, bool chosen) {
#define X(name, types, call, real, whole) real,
    return (double[]){OPERATIONS(X)}[given.operation];
#undef X
}

static Whole whole_result(Whole a, Whole b, Whole d, bool chosen) {
#define X(name, types, call, real, whole) \
    if (given.operation == DO_##name)     \
        return whole;
    OPERATIONS(X)
#undef X
    return 0;
}

static void expect_lane(int i) {
    Call call = operations[given.operation].call;
    int size = aiv_dtype_bytes(given.dtype);
    int64_t d = address(DST, i), b = address(B, i);
    int64_t a = call == BRCB ? AREA_BYTES + i * size / 32 * size : address(A, i);
    bool vector_b = call == BINARY || call == SELECT;
    bool chosen = before[BITS * AREA_BYTES + i / 8] >> i % 8 & 1;
    if (!dtype_is_float(given.dtype)) {
        Whole result =
            whole_result(whole_at(a), vector_b ? whole_at(b) : given.value, whole_at(d), chosen);
        memcpy(expected + d, &result, (size_t)size);
        return;
    }
    double result =
        real_result(real_at(a), vector_b ? real_at(b) : given.value, real_at(d), chosen);
    aiv_set_element(given.dtype, expected + d, 0, result);
}

static void operations_touch_exactly_their_lanes(void **state) {
    (void)state;
    for (int type = 0; type < COUNT_OF(dtypes); type++) {
        fill(dtypes[type], 0);
        Types excluded = dtype_is_float(given.dtype) ? INTEGERS : REALS;
        for (int round = 0; round < 2 * OPERATION_COUNT; round++) {
            given.operation = round / 2;
            if (operations[given.operation].types == excluded)
                continue;
            given.value = (int)random_between(&seed, 1, 40);
            choose_lanes();
            memcpy(expected, before, IMAGE_BYTES);
            for (int i = 0; i < lanes_in_all(); i++)
                if (active(i))
                    expect_lane(i);
            run(given.dtype == AIV_FLOAT16 ? "910b" : "950", call_operation);
            if (memcmp(after, expected, IMAGE_BYTES) != 0)
                fail_msg("%s is wrong for %s", operations[given.operation].name,
                         aiv_dtype_name(given.dtype));
        }
    }
}

/* ---- Comparisons and reductions ---- */

static void call_compare(AivKernel *k) {
    if (given.operation)
        (aiv_compare_scalar)(AIV_HERE(k), area(DST), area(A), 1, given.mode, &given.vector);
    else
        (aiv_compare)(AIV_HERE(k), area(DST), area(A), area(B), given.mode, &given.vector);
}

static void comparisons_give_a_bit_for_each_lane(void **state) {
    (void)state;
    for (int round = 0; round < 66; round++) {
        fill(dtypes[round % COUNT_OF(dtypes)], 2);
        if (dtype_is_float(given.dtype))
            aiv_set_element(given.dtype, before + AREA_BYTES, 0, NAN);
        given.mode = round % 6;
        given.operation = (int)random_between(&seed, 0, 1);
        choose_lanes();
        run("950", call_compare);
        for (int i = 0; i < lanes_in_all(); i++) {
            double a = real_at(address(A, i)), b = given.operation ? 1 : real_at(address(B, i));
            bool holds[] = {[AIV_EQ] = a == b, [AIV_NE] = a != b,  [AIV_LT] = (a < b),
                            [AIV_LE] = a <= b, [AIV_GT] = (a > b), [AIV_GE] = a >= b};
            if (active(i))
                assert_int_equal(after[i / 8] >> i % 8 & 1, holds[given.mode]);
        }
    }
}

static void call_reduction(AivKernel *k) {
    AivUnary *const calls[] = {aiv_whole_reduce_sum, aiv_whole_reduce_max, aiv_whole_reduce_min,
                               aiv_block_reduce_sum, aiv_block_reduce_max, aiv_block_reduce_min};
    calls[given.operation](AIV_HERE(k), area(DST), area(A), &given.vector);
}

static void reductions_write_only_where_a_lane_is_active(void **state) {
    (void)state;
    const AivDtype types[] = {AIV_FLOAT32, AIV_FLOAT16, AIV_INT16, AIV_INT32, AIV_INT64};
    for (int round = 0; round < 90; round++) {
        fill(types[round % COUNT_OF(types)], 9);
        given.operation = round % 6;
        choose_lanes();
        int results = given.operation < 3 ? 1 : 8, group = lanes() / results;
        int64_t stride = given.vector.dst_rep_stride = random_between(&seed, 1, 3);
        memcpy(expected, before, IMAGE_BYTES);
        for (int first = 0; first < lanes_in_all(); first += group) {
            double sum = 0, most = -INFINITY, least = INFINITY;
            for (int i = first; i < first + group; i++) {
                double a = active(i) ? real_at(address(A, i)) : NAN;
                sum += isnan(a) ? 0 : a, most = fmax(most, a), least = fmin(least, a);
            }
            if (least <= most)
                aiv_set_element(given.dtype, expected,
                                first / lanes() * stride * results + first % lanes() / group,
                                (double[]){sum, most, least}[given.operation % 3]);
        }
        run("910b", call_reduction);
        assert_memory_equal(after, expected, IMAGE_BYTES);
    }
}

static void call_totals(AivKernel *k) {
    aiv_reduce_sum(k, area(DST), area(A), area(B), .count = 2000);
    aiv_reduce_max(k, aiv_at(area(DST), 1), area(A), area(B), .count = 2000);
    aiv_reduce_min(k, aiv_at(area(DST), 2), area(A), area(B), .count = 2000);
    AivTensor pile = aiv_at(area(DST), 64);
    aiv_add(k, pile, area(A), pile, .repeats = 30, .dst_rep_stride = 0, .src1_rep_stride = 0);
}

static void totals_run_across_repeats(void **state) {
    (void)state;
    fill(AIV_FLOAT32, 1000);
    float totals[128] = {0, -INFINITY, INFINITY};
    memcpy(totals + 3, before + 3 * sizeof(float), 125 * sizeof(float));
    for (int i = 0; i < 2000; i++) {
        float a = (float)real_at(AREA_BYTES + 4 * i);
        totals[0] += a, totals[1] = fmaxf(totals[1], a), totals[2] = fminf(totals[2], a);
        totals[64 + i % 64] += i < 30 * 64 ? a : 0;
    }
    run("910b", call_totals);
    assert_memory_equal(after, totals, sizeof totals);
}

/* ---- Casts ---- */

enum { CAST_COUNT = 150 }; /* more than a repeat, and not a whole number of blocks */

static void call_cast(AivKernel *k) {
    for (int mode = AIV_CAST_RINT; mode <= AIV_CAST_ODD; mode++)
        aiv_cast(k, aiv_at(area(DST), mode * 160), aiv_as(area(A), given.from), mode,
                 .count = CAST_COUNT);
}

static void casts_round_by_their_mode_and_saturate(void **state) {
    (void)state;
    static const struct {
        AivDtype from, to;
        double value, results[6]; /* rint, floor, ceil, round, trunc, odd */
    } cases[] = {
        {AIV_FLOAT32, AIV_INT32, 2.5, {2, 2, 3, 3, 2, 3}},
        {AIV_FLOAT16, AIV_INT8, -3.5, {-4, -4, -3, -4, -3, -3}},
        {AIV_FLOAT32, AIV_FLOAT32, -1.25, {-1, -2, -1, -1, -1, -1}},
        {AIV_FLOAT32, AIV_FLOAT16, 2049, {2048, 2048, 2050, 2050, 2048, 2050}},
        {AIV_FLOAT32, AIV_FLOAT16, 1e6, {INFINITY, 65504, INFINITY, INFINITY, 65504, 65504}},
        {AIV_FLOAT32, AIV_FLOAT16, 0x1p-25, {0, 0, 0x1p-24, 0x1p-24, 0, 0x1p-24}},
        {AIV_FLOAT32, AIV_BFLOAT16, -259, {-260, -260, -258, -260, -258, -258}},
        {AIV_INT32,
         AIV_FLOAT32,
         16777217,
         {16777216, 16777216, 16777218, 16777218, 16777216, 16777218}},
        {AIV_FLOAT16, AIV_UINT8, 300, {255, 255, 255, 255, 255, 255}},
        {AIV_INT64, AIV_INT16, -1e9, {-32768, -32768, -32768, -32768, -32768, -32768}},
        {AIV_INT8, AIV_UINT32, -5, {0, 0, 0, 0, 0, 0}},
        {AIV_FLOAT32, AIV_INT64, NAN, {0, 0, 0, 0, 0, 0}},
        {AIV_BFLOAT16, AIV_FLOAT32, 1.5, {1.5, 1.5, 1.5, 1.5, 1.5, 1.5}},
    };
    for (int c = 0; c < COUNT_OF(cases); c++) {
        fill(cases[c].to, 0);
        given.from = cases[c].from;
        for (int i = 0; i < CAST_COUNT; i++)
            aiv_set_element(given.from, before + AREA_BYTES, i, cases[c].value);
        memcpy(expected, before, IMAGE_BYTES);
        for (int i = 0; i < 6 * CAST_COUNT; i++)
            aiv_set_element(given.dtype, expected, i % 6 * 160 + i / 6, cases[c].results[i % 6]);
        run("950", call_cast);
        assert_memory_equal(after, expected, IMAGE_BYTES);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_touch_exactly_their_lanes),
        cmocka_unit_test(comparisons_give_a_bit_for_each_lane),
        cmocka_unit_test(reductions_write_only_where_a_lane_is_active),
        cmocka_unit_test(totals_run_across_repeats),
        cmocka_unit_test(casts_round_by_their_mode_and_saturate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
