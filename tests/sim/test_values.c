/* Numbers, types and shapes are read, converted and generated exactly. */
#include <math.h>
#include <stdlib.h>

#include "sim/base/array.h"
#include "sim/data/contents.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"
#include "tests/support/check.h"

static void integers_are_whole_texts_that_fit(void **state) {
    static const struct {
        const char *text;
        int64_t value;
    } good[] = {{"010", 10},
                {"+7", 7},
                {"-0x10", -16},
                {"0XfF", 255},
                {"9223372036854775807", INT64_MAX},
                {"-9223372036854775808", INT64_MIN}};
    static const char *const bad[] = {"",
                                      "-",
                                      "0x",
                                      " 1",
                                      "1 ",
                                      "1.0",
                                      "1e3",
                                      "--1",
                                      "0x0x1",
                                      "12k",
                                      "9223372036854775808",
                                      "-9223372036854775809"};
    int64_t value;
    for (int i = 0; i < COUNT_OF(good); i++) {
        assert_true(text_parse_integer(good[i].text, &value));
        assert_int_equal(value, good[i].value);
    }
    for (int i = 0; i < COUNT_OF(bad); i++)
        assert_false(text_parse_integer(bad[i], &value));
}

static void sizes_read_as_people_say_them(void **state) {
    assert_string_equal(text_bytes(1023).text, "1023 B");
    assert_string_equal(text_bytes(1536).text, "1.5 KiB");
    assert_string_equal(text_bytes((1 << 20) - 1).text, "1.0 MiB");
    assert_string_equal(text_bytes(INT64_MAX).text, "8 EiB");
}

static void types_have_aliases_and_a_typo_gets_a_hint(void **state) {
    static const struct {
        const char *text;
        AivDtype dtype;
    } names[] = {{"FP16", AIV_FLOAT16},      {"half", AIV_FLOAT16},
                 {"DT_FLOAT", AIV_FLOAT32},  {"ge::DT_BF16", AIV_BFLOAT16},
                 {"dt_double", AIV_FLOAT64}, {"torch.bool", AIV_BOOL}};
    AivDtype dtype;
    AivError error;
    for (int i = 0; i < COUNT_OF(names); i++) {
        assert_true(dtype_parse(names[i].text, &dtype, &error));
        assert_int_equal(dtype, names[i].dtype);
    }
    assert_false(dtype_parse("flaot32", &dtype, &error));
    assert_contains(error.message, "did you mean 'float32'?");
    assert_false(dtype_parse("string", &dtype, &error));
    assert_null(strstr(error.message, "did you mean"));
}

/* Every positive value is checked against its definition, and so is the rounding on each side of
 * the tie with its neighbour: a double's step away, which rounding twice would lose. */
static void check_16_bit_float(AivDtype dtype, int fraction_bits, int bias) {
    uint64_t infinity = (uint64_t)(2 * bias + 1) << fraction_bits;
    for (uint64_t bits = 0; bits < infinity; bits++) {
        int exponent = (int)(bits >> fraction_bits), one = 1 << fraction_bits;
        double step = ldexp(1, (exponent ?: 1) - bias - fraction_bits);
        double value = step * (double)(bits % one + (exponent ? one : 0)), tie = value + step / 2;
        assert_true(dtype_bits_to_double(dtype, bits) == value);
        assert_true(dtype_bits_to_double(dtype, bits | 0x8000) == -value);
        assert_int_equal(dtype_bits_from_double(dtype, -value), bits | 0x8000);
        assert_int_equal(dtype_bits_from_double(dtype, nextafter(tie, 0)), bits);
        assert_int_equal(dtype_bits_from_double(dtype, tie), bits + bits % 2);
        assert_int_equal(dtype_bits_from_double(dtype, nextafter(tie, INFINITY)), bits + 1);
    }
    assert_int_equal(dtype_bits_from_double(dtype, 1e300), infinity);
    assert_true(dtype_bits_to_double(dtype, infinity) == INFINITY);
    assert_true(isnan(dtype_bits_to_double(dtype, infinity + 1)));
    assert_int_equal(dtype_bits_from_double(dtype, -NAN), infinity | 1U << (fraction_bits - 1));
}

static void narrow_floats_round_once_with_ties_to_even(void **state) {
    check_16_bit_float(AIV_FLOAT16, 10, 15);
    check_16_bit_float(AIV_BFLOAT16, 7, 127);
}

static void doubles_saturate_and_integers_wrap(void **state) {
    assert_int_equal(dtype_bits_from_double(AIV_INT8, -2.9), 0xFE);
    assert_int_equal(dtype_bits_from_double(AIV_INT8, -1e9), 0x80);
    assert_int_equal(dtype_bits_from_double(AIV_UINT16, -1), 0);
    assert_int_equal(dtype_bits_from_double(AIV_INT32, NAN), 0);
    assert_int_equal(dtype_bits_from_double(AIV_INT64, 0x1p63), INT64_MAX);
    assert_int_equal(dtype_bits_from_double(AIV_UINT64, INFINITY), UINT64_MAX);
    assert_int_equal(dtype_bits_from_int64(AIV_UINT8, 257), 1);
    assert_int_equal(dtype_bits_to_int64(AIV_INT16, 0xFFFF), -1);
}

static void any_value_survives_being_text(void **state) {
    uint64_t random = 1, parsed;
    AivError error;
    for (AivDtype dtype = 0; dtype < AIV_BOOL; dtype++)
        for (int i = 0; i < 300; i++) {
            uint64_t bits = random_bits(&random) >> (64 - 8 * aiv_dtype_bytes(dtype_part(dtype)));
            assert_true(
                dtype_bits_parse(dtype, dtype_bits_text(dtype, bits).text, &parsed, &error));
            assert_int_equal(parsed, bits);
        }
    assert_string_equal(dtype_bits_text(AIV_FLOAT32, float_to_bits(0.1F)).text, "0.1");
    assert_false(dtype_bits_parse(AIV_INT8, "128", &parsed, &error));
    assert_false(dtype_bits_parse(AIV_UINT8, "-1", &parsed, &error));
    assert_false(dtype_bits_parse(AIV_FLOAT16, "70000", &parsed, &error));
}

static void shapes_are_read_in_each_notation(void **state) {
    static const char *const good[][2] = {{"326x326", "326x326"}, {"2, 3,4", "2x3x4"},
                                          {"(6,)", "6"},          {"[2 X 3]", "2x3"},
                                          {"0x8", "0x8"},         {"()", "scalar"}};
    static const char *const bad[][2] = {{"", "not a shape"},
                                         {"3x", "not a shape"},
                                         {"(3", "not a shape"},
                                         {"1.5", "not a shape"},
                                         {"3,,4", "not a shape"},
                                         {"3x-1", "negative"},
                                         {"1x1x1x1x1x1x1x1x1", "more than 8"},
                                         {"4294967296x4294967296", "too many"}};
    AivShape shape;
    AivError error;
    for (int i = 0; i < COUNT_OF(good); i++) {
        assert_true(shape_parse(good[i][0], &shape, &error));
        assert_string_equal(shape_text(&shape).text, good[i][1]);
    }
    for (int i = 0; i < COUNT_OF(bad); i++) {
        assert_false(shape_parse(bad[i][0], &shape, &error));
        assert_contains(error.message, bad[i][1]);
    }
}

enum { SAMPLE_BYTES = 32768 };

static void a_piece_of_seeded_data_equals_that_part_of_the_whole(void **state) {
    static uint8_t whole[SAMPLE_BYTES], piece[SAMPLE_BYTES];
    const int64_t start = INT64_C(1) << 40;
    uint64_t random = 2;
    for (int i = 0; i < 2 * AIV_DTYPE_COUNT; i++) {
        Contents contents = {CONTENTS_SEEDED, (AivDtype)(i / 2), 5};
        if (i % 2)
            contents.range = (ValueRange){true, -3, 100, {NAN, 7}, 2};
        contents_read(&contents, start, SAMPLE_BYTES, whole);
        for (int trial = 0; trial < 40; trial++) {
            int64_t bytes = random_between(&random, 1, trial % 2 ? 20 : 9000);
            int64_t offset = random_between(&random, 0, SAMPLE_BYTES - bytes);
            contents_read(&contents, start + offset, bytes, piece);
            assert_memory_equal(piece, whole + offset, bytes);
        }
        contents.seed++;
        contents_read(&contents, start, SAMPLE_BYTES, piece);
        assert_memory_not_equal(piece, whole, SAMPLE_BYTES);
    }
}

/* The values fill the range evenly, and none is outside it. */
static void check_spread(AivDtype dtype, ValueRange range, double low, double high) {
    static uint8_t data[SAMPLE_BYTES];
    contents_read(&(Contents){CONTENTS_SEEDED, dtype, 0, range}, 0, SAMPLE_BYTES, data);
    int count = SAMPLE_BYTES / aiv_dtype_bytes(dtype);
    double least = 1, most = 0, sum = 0;
    for (int i = 0; i < count; i++) {
        double share = (aiv_element(dtype, data, i) - low) / (high - low);
        least = fmin(least, share);
        most = fmax(most, share);
        sum += share;
    }
    assert_true(least >= 0 && least < 0.01 && most > 0.99 && most <= 1);
    assert_true(fabs(sum / count - 0.5) < 0.02);
}

static void seeded_data_fills_its_range(void **state) {
    for (AivDtype dtype = AIV_FLOAT16; dtype <= AIV_COMPLEX128; dtype++)
        check_spread(dtype, (ValueRange){0}, -10, 10);
    for (AivDtype dtype = 0; dtype < AIV_BOOL; dtype++)
        check_spread(dtype, (ValueRange){true, 2, 9}, 2, 9);
    check_spread(AIV_BOOL, (ValueRange){0}, 0, 1);
    check_spread(AIV_INT8, (ValueRange){0}, -128, 127);
    check_spread(AIV_INT16, (ValueRange){true, -5, INFINITY}, -5, 32767);
    check_spread(AIV_INT64, (ValueRange){true, -INFINITY, INFINITY}, -0x1p63, 0x1p63);
    check_spread(AIV_FLOAT16, (ValueRange){true, 1, INFINITY}, 1, 65504);
}

static void special_values_each_get_their_turn(void **state) {
    float data[320];
    Contents contents = {CONTENTS_SEEDED, AIV_FLOAT32, 0, {true, -1, 1, {NAN, INFINITY}, 2}};
    contents_read(&contents, 0, sizeof data, data);
    int nans = 0, infinities = 0;
    for (int i = 0; i < COUNT_OF(data); i++) {
        nans += isnan(data[i]) != 0;
        infinities += data[i] == INFINITY;
    }
    assert_int_equal(nans, 10);
    assert_int_equal(infinities, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_whole_texts_that_fit),
        cmocka_unit_test(sizes_read_as_people_say_them),
        cmocka_unit_test(types_have_aliases_and_a_typo_gets_a_hint),
        cmocka_unit_test(narrow_floats_round_once_with_ties_to_even),
        cmocka_unit_test(doubles_saturate_and_integers_wrap),
        cmocka_unit_test(any_value_survives_being_text),
        cmocka_unit_test(shapes_are_read_in_each_notation),
        cmocka_unit_test(a_piece_of_seeded_data_equals_that_part_of_the_whole),
        cmocka_unit_test(seeded_data_fills_its_range),
        cmocka_unit_test(special_values_each_get_their_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
