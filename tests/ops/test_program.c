/* The operators as a user runs them: on files that NumPy saved, from a C file, from a record. */
#include "tests/support/program.h"

#include <stdio.h>
#include <string.h>

static FILE *start_numpy(const char *action, const char *group) {
    char command[64];
    snprintf(command, sizeof command, "/usr/bin/python3 cases.py %s %s", action, group);
    FILE *numpy = popen(command, "r");
    assert_non_null(numpy);
    return numpy;
}

static void run_group(const char *group) {
    write_file("cases.py", read_file(SOURCE_DIR "/tests/ops/numpy_cases.py", NULL));
    char runs[8192] = "";
    FILE *numpy = start_numpy("write", group);
    assert_in_range(fread(runs, 1, sizeof runs - 1, numpy), 1, sizeof runs - 2);
    assert_int_equal(pclose(numpy), 0);

    char *rest = NULL;
    for (char *run = strtok_r(runs, "\n", &rest); run; run = strtok_r(NULL, "\n", &rest)) {
        const Output *out = aivsim("run %s --trace none --json", run);
        assert_status(out, 0);
        assert_string_equal(json_text_at(out, "$.verified"), "1");
    }
    assert_int_equal(pclose(start_numpy("check", group)), 0);
}

static void diagonals_are_numpys_bit_for_bit(void **state) {
    (void)state;
    run_group("diag");
}

static void abs_and_atan_are_numpys_on_extreme_inputs(void **state) {
    (void)state;
    run_group("elementwise");
}

static void singular_values_are_lapacks(void **state) {
    (void)state;
    run_group("jacobi");
}

static void the_example_adds_on_both_chips(void **state) {
    (void)state;
    const char *const runs[] = {"--shape 100000", "--shape 7x1001 --chip 910b --dtype float16"};
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        const Output *out = aivsim("run examples/add.c %s --json", runs[i]);
        assert_status(out, 0);
        assert_string_equal(json_text_at(out, "$.verified"), "1");
        assert_int_equal(json_length_at(out, "$.faults"), 0);
    }
}

static void a_record_in_a_file_runs_if_it_has_a_kernel(void **state) {
    (void)state;
    const char *run = "run diag_v2 --chip 910b --shape 326x326 --dtype int8 --tiling t.bin --json";
    int64_t record[18] = {326, 326, 0, 326, 3, 160, 6, 2101, 128};
    write_bytes("t.bin", record, sizeof record);
    const Output *out = aivsim("%s", run);
    assert_status(out, 0);
    assert_string_equal(json_text_at(out, "$.verified"), "1");
    assert_int_equal(json_number_at(out, "$.blocks"), 3);

    write_bytes("t.bin", record, sizeof record - 8);
    assert_status(aivsim("%s", run), 2);

    record[7] = 2405;
    write_bytes("t.bin", record, sizeof record);
    out = aivsim("%s", run);
    assert_status(out, 2);
    assert_contains(out->err, "2405");

    record[7] = 2101;
    record[0] = 100000;
    write_bytes("t.bin", record, sizeof record);
    out = aivsim("%s", run);
    assert_status(out, 1);
    assert_string_equal(json_text_at(out, "$.faults[0].kind"), "gm_out_of_range");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(diagonals_are_numpys_bit_for_bit),
        program_test(abs_and_atan_are_numpys_on_extreme_inputs),
        program_test(singular_values_are_lapacks),
        program_test(the_example_adds_on_both_chips),
        program_test(a_record_in_a_file_runs_if_it_has_a_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
