/* `explain` names an example that really gives the code, and `chips` shows what a run would use. */
#include <string.h>

#include "sim/isa/fault.h"
#include "tests/support/program.h"

static void check_example(const char *code) {
    const Output *explained = aivsim("explain '%s' --json", code);
    assert_status(explained, 0);
    const char *example = json_text_at(explained, "$.errors[0].example");
    const char *chip = json_text_at(explained, "$.errors[0].example_chip");
    if (strcmp(example, "null") == 0)
        fail_msg("no example gives %s", code);
    bool own_chip = strcmp(chip, "null") == 0;
    const Output *run = aivsim("run %s %s %s --trace none --max-instructions 100000 --json",
                               example, own_chip ? "" : "--chip", own_chip ? "" : chip);
    assert_status(run, 1);
    assert_string_equal(json_text_at(run, "$.faults[0].code"), code);
    assert_string_equal(json_text_at(run, "$.faults[0].kind"),
                        json_text_at(explained, "$.errors[0].kind"));
}

static void each_code_that_the_simulator_raises_has_an_example(void **state) {
    const AivArch archs[] = {AIV_ARCH_950, AIV_ARCH_910B};
    for (DeviceError error = 0; error < DEVICE_ERROR_COUNT; error++)
        for (int i = 0; i < 2; i++)
            if (device_error_code(error, archs[i]))
                check_example(device_error_code(error, archs[i]));
}

static void a_log_is_explained_with_its_cores_causes_and_example(void **state) {
    const Output *out = aivsim("explain %s/tests/fuzz/corpus/log/950.log", SOURCE_DIR);
    assert_status(out, 0);
    assert_contains(out->out, "kernel DiagFlat_3501");
    assert_contains(out->out, "on cores 3, 12 of chip 0");
    assert_contains(out->out, "--simt-stores masked");
    assert_contains(out->out, "duplicate dtype=float32");
    assert_contains(out->out, "The host saw 507035");
    assert_null(strstr(aivsim("explain 0x800")->out, "SIMT"));
}

static void a_pasted_log_needs_no_quotes(void **state) {
    const Output *out = aivsim("explain --json core id is 9, error code = 82, dump info");
    assert_status(out, 0);
    assert_int_equal(json_length_at(out, "$.errors"), 1);
    assert_int_equal(json_number_at(out, "$.errors[0].core"), 9);
    assert_string_equal(json_text_at(out, "$.errors[0].kind"), "ub_out_of_range");
}

static void what_holds_no_code_is_refused(void **state) {
    const Output *out = aivsim("explain missing.log");
    assert_status(out, 2);
    assert_contains(out->err, "cannot read missing.log");
    out = aivsim("explain all is well");
    assert_status(out, 2);
    assert_contains(out->err, "no error code found");
}

static void chips_lists_the_parts_and_applies_changes(void **state) {
    assert_contains(aivsim("chips")->out, "Ascend910B4-1");
    assert_true(json_length_at(aivsim("chips --json"), "$.chips") >= 46);
    write_file("mine.ini", "base = 910b\nclock_mhz = 1000\n");
    const Output *out = aivsim("chips mine.ini --chip-set cores=8 --json");
    assert_status(out, 0);
    assert_int_equal(json_number_at(out, "$.clock_mhz"), 1000);
    assert_int_equal(json_number_at(out, "$.parameters[0].value"), 8);
    assert_string_equal(json_text_at(out, "$.parameters[0].status"), "set");
    assert_status(aivsim("chips 950 --chip-set ub_bytes=4096"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(each_code_that_the_simulator_raises_has_an_example),
        program_test(a_log_is_explained_with_its_cores_causes_and_example),
        program_test(a_pasted_log_needs_no_quotes),
        program_test(what_holds_no_code_is_refused),
        program_test(chips_lists_the_parts_and_applies_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
