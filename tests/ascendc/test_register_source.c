/* The register API, from Ascend C source: values, faults, scalar time and recorded streams. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/data/dtype.h"
#include "sim/stream/stream.h"
#include "tests/support/program.h"
#include "tests/support/source.h"

enum {
    SCALE,
    ROWS,
    LANES,
    CASTS,
    WIDE,
    NARROW,
    DIVISIONS,
    PAST_THE_END,
    KERNELS_CALL,
    BESIDE_A_COPY,
    FILTER,
    SCALARS,
    IN_C,
    UNSET_MASK
};
enum { WORDS = 1024 };

static int32_t choice[2], x[WORDS], y[WORDS];
static const char *text;
static CompiledKernel *kernel;
static Trial *trial;

static void begin(void) {
    trial = trial_new("950");
    trial->keep_records = true;
    for (int i = 0; i < WORDS; i++)
        x[i] = i;
    trial_add_tensor(trial, "choice", TENSOR_INPUT, AIV_INT32, 2, choice);
    trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_INT32, WORDS, x);
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT32, WORDS, NULL);
    text = read_file(SOURCE_DIR "/tests/ascendc/kernels/registers.cpp", NULL);
    kernel = source_compile(trial, text);
}

static void end(void) {
    trial_free(trial);
    source_free(kernel);
}

static void run(int which, int count) {
    memcpy(choice, (int32_t[]){which, count}, sizeof choice);
    source_run(trial, kernel, 1);
    outcome_read(&trial->outcome, 2, 0, sizeof y, y);
}

static void run_clean(int which, int count) {
    run(which, count);
    assert_no_fault(trial);
}

static void check_lanes(void) {
    run_clean(LANES, 0);
    for (int i = 0; i < 64; i++) {
        int a = 2 * i, b = a + 1;
        bool third = i % 3 == 0;
        const int32_t expected[] = {third ? b : 0,
                                    third ? a + b : a,
                                    a < 40 && !third ? a : b,
                                    i < 22 ? 6 * i : 0,
                                    (i + 2) / 3,
                                    64 + (i ^ 1),
                                    68 - i,
                                    2 * ((68 - i) % 64),
                                    i == 0   ? 38
                                    : i == 1 ? 19
                                             : 0,
                                    i < 8 ? 128 * i + 56 : 0,
                                    8 + i / 8,
                                    i < 24 ? i / 8 * 16 + i % 8 : 0,
                                    16 * (i + 3),
                                    a};
        for (int row = 0; row < COUNT_OF(expected); row++)
            if (y[64 * row + i] != expected[row])
                fail_msg("result %d has %d in lane %d", row, y[64 * row + i], i);
        assert_int_equal((uint32_t)y[64 * COUNT_OF(expected) + i / 8] >> i % 8 * 4 & 15, third);
    }
}

/* The numbers for 257 and for the division are those of the reference's pages on Cast and Div. */
static void check_casts(void) {
    for (int i = 0; i < 128; i++)
        aiv_set_element(AIV_FLOAT16, x, i, i - 0.5);
    for (int global = 0; global < 2; global++) {
        run_clean(CASTS, global);
        for (int i = 0; i < 64; i++) {
            assert_true(aiv_element(AIV_FLOAT32, y, i) == i - 0.5);
            assert_true(aiv_element(AIV_FLOAT32, y, 64 + i) == 2 * i + 0.5);
            assert_int_equal(((uint8_t *)(y + 128))[2 * i], global ? 255 : 1);
        }
        assert_int_equal((uint32_t)y[160], 0xFF800000);
        assert_int_equal((uint32_t)y[161], 0xFF15E301);
    }
}

static void check_c_calls(void) {
    run_clean(IN_C, 0);
    for (int i = 0; i < 64; i++) {
        int a = 64 + i, product = i < 10 ? 7 * a : 0;
        const int32_t expected[] = {product,
                                    i >= 8 && i < 12 ? 5 : product,
                                    (a + 3) / 4 << 16,
                                    i < 10 || a > 100 ? a : 7,
                                    8 + i / 8 * 24 + i % 8,
                                    i < 32 ? 5 : 0,
                                    i,
                                    128 + i,
                                    256 + i,
                                    8 + i,
                                    136 + i,
                                    264 + i};
        for (int row = 0; row < COUNT_OF(expected); row++)
            if (y[64 * row + i] != expected[row])
                fail_msg("result %d has %d in lane %d", row, y[64 * row + i], i);
    }
}

static void check_scalars(void) {
    run_clean(FILTER, 200);
    assert_int_equal(y[0], 67 * 4);
    for (int i = 0; i < 80; i++)
        assert_int_equal(y[1 + i], i < 67 ? 3 * i : -1);
    run_clean(SCALARS, 0);
    for (int i = 0; i < 192; i++)
        assert_int_equal(y[i], i + i / 64 * 64 * 64 + 63 * 32 + 5);
    assert_contains(trial->outcome.printed.items, "x[5] was 5\n");
    assert_contains(trial->outcome.printed.items, "dump_size=6\n[0, 1, 2, 3, 4, -7]");
}

static void calls_give_the_documented_values(void **state) {
    begin();
    run_clean(SCALE, 1000);
    for (int i = 0; i < WORDS; i++)
        assert_int_equal(y[i], i < 1000 ? 3 * i + 1 : -1);
    check_lanes();
    run_clean(WIDE, 50);
    for (int64_t i = 0; i < 64; i++) {
        int64_t sum, expected = (i * i << 40) + (i << 20);
        memcpy(&sum, y + 2 * i, sizeof sum);
        assert_int_equal(sum, i < 50 ? expected : -1);
        assert_int_equal(y[128 + i], i < 50 ? expected >> 32 : -1);
    }
    run_clean(NARROW, true);
    for (int i = 0; i < 64; i++)
        assert_int_equal(y[1 + i], i < 60 ? 2 + i / 3 * 5 + i % 3 : -1);
    check_c_calls();
    check_scalars();
    check_casts();
    end();
}

static void check_faults(void) {
    run(SCALE, WORDS + 1);
    const Fault *fault = assert_fault(trial, FAULT_BUFFER_OVERRUN, SEVERITY_ERROR);
    assert_int_equal(fault->site->line, source_line_of(text, "// scaled"));
    assert_int_equal(aiv_site_caller(fault->site)->line, source_line_of(text, "// calls Scale"));
    assert_contains(fault->message, "register store in Scale");

    run(NARROW, false);
    fault = assert_fault(trial, FAULT_UNFLUSHED_STORE, SEVERITY_ERROR);
    assert_int_equal(fault->site->line, source_line_of(text, "// narrowed"));
    assert_int_equal(y[55], 2 + 18 * 5);
    assert_int_equal(y[56], -1);

    run_clean(PAST_THE_END, 24);
    run(PAST_THE_END, 25);
    assert_int_equal(trial->outcome.faults.count, 1);
    assert_contains(trial->outcome.faults.items[0].message, "xBuffer");
}

static void check_replay(int which, int count) {
    run_clean(which, count);
    int64_t cycles = trial->outcome.totals.cycles;
    char *stream = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&stream, &bytes);
    Outcome outcome;
    assert_true(
        stream_record(&trial->launch, &trial->options, EVERY_BLOCK, out, &outcome, &trial->error));
    fclose(out);
    outcome_free(&outcome);
    Trial *replay = trial_new("950");
    trial_run_stream(replay, stream);
    assert_no_fault(replay);
    assert_int_equal(replay->outcome.totals.cycles, cycles);
    int32_t replayed[WORDS];
    outcome_read(&replay->outcome, 2, 0, sizeof replayed, replayed);
    assert_memory_equal(replayed, y, sizeof y);
    trial_free(replay);
    free(stream);

    trial->options.timing_only = true;
    source_run(trial, kernel, 1);
    assert_int_equal(trial->outcome.totals.cycles, cycles);
    trial->options.timing_only = false;
}

static void a_function_is_one_instruction_with_the_users_lines(void **state) {
    begin();
    check_faults();
    check_replay(ROWS, 0);
    assert_in_range(trial->outcome.functions.count, 1, 3);
    check_replay(FILTER, 200);
    check_replay(SCALARS, 0);
    run_clean(BESIDE_A_COPY, 104);
    run(BESIDE_A_COPY, 96);
    assert_fault(trial, FAULT_RACE, SEVERITY_ERROR);
    run(UNSET_MASK, 0);
    assert_fault(trial, FAULT_BAD_PARAMETER, SEVERITY_WARNING);
    assert_true(y[63] == -63 && y[64] == -1 && !trial_find_fault(trial, FAULT_RACE));
    run_clean(DIVISIONS, 4);
    int64_t cycles = trial->outcome.totals.cycles;
    assert_int_equal(y[0], 4 + 2 + 1 + 1);
    run_clean(DIVISIONS, 4000);
    assert_int_equal(trial->outcome.totals.cycles, cycles);

    choice[0] = KERNELS_CALL;
    Outcome outcome;
    assert_false(launch_simulate(&trial->launch, &trial->options, &outcome, &trial->error));
    assert_contains(trial->error.message,
                    text_short("kernel.cpp:%d: ", source_line_of(text, "// a call of the")).text);
    assert_contains(trial->error.message, "no register operation");
    outcome_free(&outcome);
    end();
}

static void a_type_that_the_device_lacks_is_refused(void **state) {
    trial = trial_new("950");
    assert_null(
        source_try(trial,
                   "#include \"kernel_operator.h\"\n"
                   "using namespace AscendC::Reg;\n"
                   "extern \"C\" __global__ void kernel() {\n"
                   "    __VEC_SCOPE__ { RegTensor<bfloat16_t> v; MaskReg m; Exp(v, v, m); }\n"
                   "}\n",
                   &(BuildOptions){0}));
    assert_contains(trial->error.message, "kernel.cpp:4");
    assert_contains(trial->error.message, "does not have this call for this type");
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(calls_give_the_documented_values),
        program_test(a_function_is_one_instruction_with_the_users_lines),
        program_test(a_type_that_the_device_lacks_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
