/* The arithmetic library: its three shapes agree, and results are rounded once. */
#include <math.h>
#include <string.h>

#include "sim/arithmetic/arithmetic.h"
#include "sim/arithmetic/convert.h"
#include "sim/data/dtype.h"
#include "tests/support/check.h"

enum { COUNT = 17 * LANE_BLOCK }; /* more than the library widens at a time */

static uint64_t seed, packed[3][COUNT];

/* Random bits, with small numbers among them. */
static void fill(AivDtype dtype) {
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < COUNT; i++)
            packed[k][i] = random_bits(&seed);
        for (int i = k; i < COUNT; i += k + 2)
            aiv_set_element(dtype, packed[k], i, (double)random_between(&seed, -40, 70));
    }
}

static void elements_lanes_and_scalars_agree(void **state) {
    static const bool for_floats[] = {
#define OPERATION(name, operands, way, ...) #way[0] != 'N',
#include "sim/arithmetic/operations.def"
#undef OPERATION
    };
    for (AivDtype dtype = 0; dtype <= AIV_FLOAT64; dtype++) {
        uint64_t lanes[3][COUNT], results[COUNT], wanted[COUNT];
        fill(dtype);
        for (int k = 0; k < 3; k++)
            widen_integers(dtype, lanes[k], packed[k], COUNT);
        for (Arithmetic operation = 0; operation < ARITHMETIC_COUNT; operation++) {
            if (dtype_is_float(dtype) && !for_floats[operation])
                continue;
            Calculation how = {operation, dtype};
            arithmetic_compute(how, results, packed[0], packed[1], packed[2], COUNT);
            widen_integers(dtype, wanted, results, COUNT);
            arithmetic_on_lanes(
                how, results,
                (Source[]){{lanes[0], LANE_BLOCK}, {lanes[1], LANE_BLOCK}, {lanes[2], LANE_BLOCK}},
                COUNT);
            assert_memory_equal(results, wanted, sizeof wanted);
            for (int i = 0; i < COUNT; i += 7)
                assert_int_equal(arithmetic_on_scalars(how, lanes[0][i], lanes[1][i], lanes[2][i]),
                                 wanted[i]);
        }
    }
}

static void a_multiply_add_is_the_c_librarys(void **state) {
    for (int round = 0; round < 20; round++) {
        float x[3][COUNT], results[COUNT];
        for (int i = 0; i < COUNT; i++) {
            /* Products near half of the addend's last place, where two roundings would show. */
            x[0][i] = 1 + (float)random_between(&seed, 0, 3) * 0x1p-23F;
            x[1][i] = 0x1p-24F * (1 - (float)random_between(&seed, 0, 6) * 0x1p-24F);
            x[2][i] = 1 + (float)random_between(&seed, 0, 99) * 0x1p-23F;
        }
        arithmetic_compute((Calculation){ARITHMETIC_FMA, AIV_FLOAT32}, results, x[0], x[1], x[2],
                           COUNT);
        for (int i = 0; i < COUNT; i++)
            assert_true(results[i] == fmaf(x[0][i], x[1][i], x[2][i]));
    }
}

/* Whatever the types, floor and ceiling hold the value between them, and are next to each other. */
static void directed_casts_bracket_their_value(void **state) {
    for (int pair = 0; pair < 12 * 3; pair++) {
        AivDtype from = pair % 12, to = AIV_FLOAT16 + pair / 12;
        uint64_t low[COUNT], high[COUNT], wide[3][COUNT];
        if (from == to)
            continue;
        fill(from);
        convert_elements((Conversion){to, from, AIV_CAST_FLOOR}, low, packed[0], COUNT);
        convert_elements((Conversion){to, from, AIV_CAST_CEIL}, high, packed[0], COUNT);
        widen_integers(from, wide[0], packed[0], COUNT);
        widen_integers(to, wide[1], low, COUNT);
        widen_integers(to, wide[2], high, COUNT);
        for (int i = 0; i < COUNT; i++) {
            long double value = dtype_is_float(from)    ? aiv_element(from, packed[0], i)
                                : dtype_is_signed(from) ? (long double)(int64_t)wide[0][i]
                                                        : (long double)wide[0][i];
            double below = aiv_element(to, low, i), above = aiv_element(to, high, i);
            if (isnan(value))
                continue;
            assert_true(below <= value && value <= above);
            assert_int_equal(value < 0 ? wide[1][i] - wide[2][i] : wide[2][i] - wide[1][i],
                             below != value);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elements_lanes_and_scalars_agree),
        cmocka_unit_test(a_multiply_add_is_the_c_librarys),
        cmocka_unit_test(directed_casts_bracket_their_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
