/* The operator folders in examples/ascendc, against their goldens. */
#include <string.h>

#include "tests/support/program.h"

static const Output *check_clean(const char *arguments) {
    const Output *out = aivsim("run examples/ascendc/%s --require-verified --json", arguments);
    assert_status(out, 0);
    assert_string_equal(json_text_at(out, "$.faults"), "[]");
    return out;
}

static void diag_flat_stores_its_tiles_and_passes_its_cases(void **state) {
    /* 64 cores have 16 rows each, and a tile of 32 KiB holds 8. */
    check_clean("diag_flat --shape 1024");
    assert_int_equal(db_number("aivsim.db", "SELECT count(*) FROM tiles"), 128);
    /* Rows of 53 elements, in pieces of 16. */
    const Output *out =
        check_clean("diag_flat --shape 50 --attr diagonal=-3 --const TILE_BYTES=64");
    assert_int_equal(json_number_at(out, "$.tiles"), 53 * 4);
    check_clean("diag_flat --shape 0 --attr diagonal=2");
    assert_status(aivsim("cases examples/ascendc/diag_flat --require-verified"), 0);
}

static void add_takes_each_key_on_a_chip(void **state) {
    assert_int_equal(json_number_at(check_clean("add --shape 100x1000 --cores 3"), "$.key"), 1);
    const Output *out = check_clean("add --shape 100001 --dtype float16 --chip 910b --cores 2");
    assert_int_equal(json_number_at(out, "$.key"), 2);
    out = aivsim("run examples/ascendc/add --shape x=4x8 --shape y=32");
    assert_status(out, 2);
    assert_non_null(strstr(out->err, "x is [4, 8] and y is [32]"));
}

static void mat_vec_takes_its_bias_or_does_without(void **state) {
    check_clean("mat_vec --shape matrix=333x77 --shape vector=77 --shape bias=333 --attr alpha=0.5 "
                "--chip 910b --cores 2 --range 0,1");
    check_clean("mat_vec --shape matrix=21x5001 --shape vector=5001 --range 0,1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(diag_flat_stores_its_tiles_and_passes_its_cases),
        program_test(add_takes_each_key_on_a_chip),
        program_test(mat_vec_takes_its_bias_or_does_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
