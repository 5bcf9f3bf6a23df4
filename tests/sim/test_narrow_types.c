/* The types of 8 and 4 bits, against the vendor's tables of their values. */
#include <aivsim/minifloat.h>

#include <math.h>

#include "sim/arithmetic/convert.h"
#include "sim/base/array.h"
#include "sim/data/dtype.h"
#include "tests/support/check.h"

static unsigned cast(AivDtype to, float value, AivRoundMode round, Overflow overflow) {
    uint8_t code;
    convert_elements((Conversion){to, AIV_FLOAT32, round, overflow}, &code, &value, 1);
    return code;
}

static void codes_have_their_documented_values(void **state) {
    static const struct {
        AivDtype dtype;
        unsigned code;
        float value;
    } known[] = {{AIV_FLOAT8_E4M3FN, 0x81, -0x1p-9F},
                 {AIV_FLOAT8_E4M3FN, 0x7E, 448},
                 {AIV_FLOAT8_E4M3FN, 0x38, 1},
                 {AIV_FLOAT8_E8M0, 0, 0x1p-127F},
                 {AIV_FLOAT8_E8M0, 127, 1},
                 {AIV_FLOAT8_E8M0, 254, 0x1p127F},
                 {AIV_HIFLOAT8, 0x2E, 14},
                 {AIV_HIFLOAT8, 0x01, 0x1p-22F},
                 {AIV_HIFLOAT8, 0x08, 1},
                 {AIV_HIFLOAT8, 0x19, 0.5625F},
                 {AIV_HIFLOAT8, 0x43, 28},
                 {AIV_HIFLOAT8, 0x7E, 0x1p-15F},
                 {AIV_HIFLOAT8, 0x6E, 32768},
                 {AIV_HIFLOAT8, 0xEF, -INFINITY},
                 {AIV_FLOAT4_E2M1X2, 1, 0.5F},
                 {AIV_FLOAT4_E2M1X2, 0xF, -6},
                 {AIV_FLOAT4_E1M2X2, 1, 0.25F},
                 {AIV_FLOAT4_E1M2X2, 7, 1.75F}};
    for (int i = 0; i < COUNT_OF(known); i++)
        assert_true(aiv_minifloat_value(known[i].dtype, known[i].code) == known[i].value);
    for (unsigned code = 0; code < 256; code++) {
        float half = float16_to_float((uint16_t)(code << 8));
        float value = aiv_minifloat_value(AIV_FLOAT8_E5M2, code);
        assert_true(value == half || (isnan(value) && isnan(half)));
    }
}

/* The neighbours of a value are found by looking at every code. */
static void a_cast_gives_the_neighbour_that_its_mode_names(void **state) {
    const AivDtype types[] = {AIV_FLOAT8_E4M3FN, AIV_FLOAT8_E5M2, AIV_HIFLOAT8, AIV_FLOAT4_E2M1X2,
                              AIV_FLOAT4_E1M2X2};
    for (const AivDtype *type = types; type < types + COUNT_OF(types); type++) {
        unsigned codes = dtype_is_pair(*type) ? 8 : 128;
        for (unsigned low = 0; low < codes; low++) {
            float below = aiv_minifloat_value(*type, low), above = INFINITY;
            unsigned high = 0;
            for (unsigned code = 0; code < codes; code++) {
                float value = aiv_minifloat_value(*type, code);
                if (value > below && value < above)
                    above = value, high = code;
            }
            if (!high)
                continue;
            float middle = (below + above) / 2;
            assert_int_equal(cast(*type, below, AIV_CAST_CEIL, 0), low);
            assert_int_equal(cast(*type, middle, AIV_CAST_TRUNC, 0), low);
            assert_int_equal(cast(*type, middle, AIV_CAST_ROUND, 0), high);
            assert_int_equal(cast(*type, -middle, AIV_CAST_FLOOR, 0), high | codes);
            assert_int_equal(cast(*type, nextafterf(middle, 0), AIV_CAST_ROUND, 0), low);
            if (*type != AIV_HIFLOAT8)
                assert_int_equal(cast(*type, middle, AIV_CAST_RINT, 0), low % 2 ? high : low);
        }
    }
}

static void values_out_of_range_follow_the_type(void **state) {
    assert_int_equal(cast(AIV_FLOAT8_E4M3FN, 464, AIV_CAST_RINT, 0), 0x7E);
    assert_int_equal(cast(AIV_FLOAT8_E4M3FN, 465, AIV_CAST_RINT, 0), 0x7F);
    assert_int_equal(cast(AIV_FLOAT8_E4M3FN, -1e9F, AIV_CAST_RINT, OVERFLOW_SATURATES_ALL), 0xFE);
    assert_int_equal(cast(AIV_FLOAT8_E5M2, 61440, AIV_CAST_RINT, 0), 0x7C);
    assert_int_equal(cast(AIV_FLOAT8_E5M2, NAN, AIV_CAST_RINT, OVERFLOW_SATURATES_ALL), 0);
    assert_int_equal(cast(AIV_HIFLOAT8, 40960, AIV_CAST_ROUND, 0), 0x6F);
    assert_int_equal(cast(AIV_HIFLOAT8, -0.0F, AIV_CAST_ROUND, 0), 0);
    assert_int_equal(cast(AIV_FLOAT8_E8M0, -7.9F, AIV_CAST_RINT, 0), 129);
    assert_int_equal(cast(AIV_FLOAT8_E8M0, INFINITY, AIV_CAST_RINT, 0), 0xFE);
    assert_int_equal(cast(AIV_FLOAT4_E2M1X2, -INFINITY, AIV_CAST_RINT, 0), 0xF);
    assert_int_equal(cast(AIV_FLOAT4_E1M2X2, NAN, AIV_CAST_RINT, 0), 0);
}

/* 17 lies a quarter of the way from 16 to 20, and a float32 near it has steps of 2^-19. */
static void hybrid_rounding_takes_its_threshold_from_the_low_bits(void **state) {
    assert_int_equal(cast(AIV_HIFLOAT8, 17 + 0x1000 * 0x1p-19F, AIV_CAST_HYBRID, 0), 0x41);
    assert_int_equal(cast(AIV_HIFLOAT8, 17 + 0x1100 * 0x1p-19F, AIV_CAST_HYBRID, 0), 0x40);
    assert_int_equal(cast(AIV_HIFLOAT8, 1.03125F, AIV_CAST_HYBRID, 0), 0x08);
}

static void pairs_pack_the_first_value_low(void **state) {
    const int16_t wide[] = {1, -2, 100, -100}, held[] = {1, -2, 7, -8};
    uint8_t packed[2];
    int16_t back[4];
    convert_elements((Conversion){AIV_INT4X2, AIV_INT16}, packed, wide, 4);
    assert_memory_equal(packed, "\xE1\x87", 2);
    convert_elements((Conversion){AIV_INT16, AIV_INT4X2}, back, packed, 4);
    assert_memory_equal(back, held, sizeof held);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codes_have_their_documented_values),
        cmocka_unit_test(a_cast_gives_the_neighbour_that_its_mode_names),
        cmocka_unit_test(values_out_of_range_follow_the_type),
        cmocka_unit_test(hybrid_rounding_takes_its_threshold_from_the_low_bits),
        cmocka_unit_test(pairs_pack_the_first_value_low),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
