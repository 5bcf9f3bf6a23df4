/* The high-level calls of the device headers. kernels/high_level.cpp holds the checks. */
#include <stdlib.h>

#include "tests/support/program.h"
#include "tests/support/source.h"

static void check_calls(const char *chip) {
    Trial *trial = trial_new(chip);
    int32_t y[2];
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT32, COUNT_OF(y), NULL);
    CompiledKernel *kernel =
        source_compile(trial, read_file(SOURCE_DIR "/tests/ascendc/kernels/high_level.cpp", NULL));
    source_run(trial, kernel, 1);
    assert_no_fault(trial);
    outcome_read(&trial->outcome, 0, 0, sizeof y, y);
    if (y[0] != 0)
        fail_msg("the check in line %d fails on %s", y[0], chip);
    assert_true(y[1] > 30);

    /* The stream expects each value that the kernel read. */
    int64_t cycles = trial->outcome.totals.cycles;
    char *stream = trial_record(trial, &trial->launch, EVERY_BLOCK);
    assert_contains(stream, "routine Sin ");
    trial_run_stream(trial, stream);
    assert_no_fault(trial);
    assert_int_equal(trial->outcome.totals.cycles, cycles);
    free(stream);
    trial_free(trial);
    source_free(kernel);
}

static void every_call_gives_its_values_on_910b(void **state) {
    check_calls("910b");
}

static void every_call_gives_its_values_on_950(void **state) {
    check_calls("950");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(every_call_gives_its_values_on_910b),
        program_test(every_call_gives_its_values_on_950),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
