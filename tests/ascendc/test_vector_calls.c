/* The vector calls of the device headers. kernels/vector_calls.cpp holds the checks. */
#include <stdlib.h>

#include "tests/support/program.h"
#include "tests/support/source.h"

static void check_calls(const char *chip) {
    Trial *trial = trial_new(chip);
    int32_t y[2];
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT32, COUNT_OF(y), NULL);
    trial_add_tensor(trial, "room", TENSOR_OUTPUT, AIV_FLOAT32, 256, NULL);
    CompiledKernel *kernel = source_compile(
        trial, read_file(SOURCE_DIR "/tests/ascendc/kernels/vector_calls.cpp", NULL));
    source_run(trial, kernel, 1);
    assert_no_fault(trial);
    outcome_read(&trial->outcome, 0, 0, sizeof y, y);
    if (y[0] != 0)
        fail_msg("the check in line %d fails on %s", y[0], chip);
    assert_true(y[1] > 100);

    /* The stream holds every mode that the calls set, and all that the kernel read. */
    int64_t cycles = trial->outcome.totals.cycles;
    char *stream = trial_record(trial, &trial->launch, EVERY_BLOCK);
    assert_contains(stream, "\nfrom_source\n");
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

static void a_count_that_is_not_used_is_not_waited_for(void **state) {
    Trial *trial = trial_new("910b");
    trial->keep_records = true;
    CompiledKernel *kernel = source_compile(
        trial,
        "#include \"kernel_operator.h\"\nusing namespace AscendC;\n"
        "extern \"C\" __global__ void kernel() {\n"
        "    LocalTensor<float> a(TPosition::VECCALC, 0, 64), z(TPosition::VECCALC, 256, 64);\n"
        "    uint64_t kept;\n"
        "    GatherMask(z, a, 1, false, 0, {1, 1, 8, 0}, kept);\n"
        "    Neg(z, a, 64);\n}\n");
    source_run(trial, kernel, 1);
    for (size_t i = 0; i < trial->instructions.count; i++)
        assert_int_not_equal(trial->instructions.items[i].opcode, OP_READ_RESULT);
    assert_contains(assert_fault(trial, FAULT_BAD_PARAMETER, SEVERITY_ERROR)->message,
                    "has no neg");
    trial_free(trial);
    source_free(kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(every_call_gives_its_values_on_910b),
        program_test(every_call_gives_its_values_on_950),
        program_test(a_count_that_is_not_used_is_not_waited_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
