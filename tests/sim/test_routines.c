/* The routines, from streams: their values against the C library, their checks and their time. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/data/dtype.h"
#include "sim/routine/routine.h"
#include "sim/stream/script.h"
#include "tests/support/machine.h"

enum { COUNT = 8 };

/* The eight floats of `x` are in a, and z goes to the output after the case's lines. */
static AIV_PRINTF(3, 4) void run(Trial *trial, const char *x, const char *format, ...) {
    char lines[1024], text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(lines, sizeof lines, format, arguments);
    va_end(arguments);
    int used = snprintf(text, sizeof text,
                        "gm y 32 out\nbuffer a 0 1024\nbuffer z 1024 1024\nbuffer t 4096 16384\n"
                        "duplicate dst=a value=1 count=256\nbarrier all\n");
    for (int i = 0; *x; i++) {
        char *end;
        used += snprintf(text + used, sizeof text - (size_t)used,
                         "scalar_store ub=a+%d value=%.9g\n", 4 * i, strtod(x, &end));
        x = end;
    }
    snprintf(text + used, sizeof text - (size_t)used,
             "barrier all\n%s\nbarrier all\ncopy_out ub=z gm=y bytes=32\n", lines);
    trial_run_stream(trial, text);
}

static void assert_results(Trial *trial, const char *name, const double *wanted, int count) {
    float y[COUNT];
    outcome_read(&trial->outcome, 0, 0, sizeof y, y);
    for (int i = 0; i < count; i++) {
        float want = (float)wanted[i];
        if (isnan(want) ? !isnan(y[i])
                        : y[i] != want && !(fabsf(y[i] - want) <= 2e-6F * fabsf(want)))
            fail_msg("%s gives %g for element %d, not %g", name, y[i], i, want);
    }
}

static void mathematics_follows_the_c_library(void **state) {
    static const struct {
        const char *name;
        float (*of)(float);
    } cases[] = {{"Sin", sinf},     {"Cos", cosf},     {"Tan", tanf},       {"Asin", asinf},
                 {"Acos", acosf},   {"Atan", atanf},   {"Sinh", sinhf},     {"Cosh", coshf},
                 {"Tanh", tanhf},   {"Asinh", asinhf}, {"Acosh", acoshf},   {"Atanh", atanhf},
                 {"Erf", erff},     {"Erfc", erfcf},   {"Exp", expf},       {"Log", logf},
                 {"Log2", log2f},   {"Log10", log10f}, {"Lgamma", lgammaf}, {"Ceil", ceilf},
                 {"Floor", floorf}, {"Trunc", truncf}, {"Round", rintf},    {"Rint", rintf}};
    const float x[COUNT] = {0, 0.375F, -0.5F, 2.5F, -7.25F, INFINITY, -INFINITY, NAN};
    Trial *trial = trial_new("950");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        run(trial, "0 0.375 -0.5 2.5 -7.25 inf -inf nan", "routine %s dst=z a=a count=8",
            cases[i].name);
        assert_no_fault(trial);
        double wanted[COUNT];
        for (int j = 0; j < COUNT; j++)
            wanted[j] = cases[i].of(x[j]);
        assert_results(trial, cases[i].name, wanted, COUNT);
    }
    trial_free(trial);
}

static void worked_numbers_come_out(void **state) {
    const double euler = 0.5772156649015329;
    const struct {
        const char *x, *line;
        double wanted[4];
    } cases[] = {
        {"1 0.5 -0.5 -2", "Digamma a=a", {-euler, -euler - log(4), 2 - euler - log(4), NAN}},
        {"-258.5 5592.625 3 0", "Frac a=a", {-0.5, 0.625, 0, 0}},
        {"-3 0 2 nan", "Sign a=a", {-1, 0, 1, 0}},
        {"0 inf -inf 1", "Sigmoid a=a", {0.5, 1, 0, M_E / (1 + M_E)}},
        {"-2 0 4 nan", "Power a=a b_value=-1", {-0.5, INFINITY, 0.25, NAN}},
        {"3 nan 0 -inf", "Hypot a=a b_value=4", {5, NAN, 4, INFINITY}},
        {"0 nan 5 9", "Clamp a=a b_value=6 c_value=2", {2, NAN, 2, 2}},
        {"-3 0 2 4", "ReGlu a_value=3 b=a", {0, 0, 6, 12}},
    };
    Trial *trial = trial_new("950");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        run(trial, cases[i].x, "routine %s dst=z count=8", cases[i].line);
        assert_no_fault(trial);
        assert_results(trial, cases[i].line, cases[i].wanted, 4);
    }
    trial_free(trial);
}

static void sorting_is_stable_and_places_zeros_and_nans(void **state) {
    static const struct {
        const char *line;
        int32_t wanted[COUNT];
    } cases[] = {
        {"RadixSort second=uint32 count=8", {5, 7, 3, 1, 0, 4, 6, 2}},
        {"RadixSort second=uint32 count=8 descending=1", {2, 6, 0, 4, 1, 3, 7, 5}},
        {"RadixSort second=uint32 count=8 dtype=uint32", {1, 0, 4, 6, 2, 3, 7, 5}},
        /* Elements from the ninth on are 1. */
        {"MergeSort second=uint32 count=32", {2, 5, 7, 1, 3, 8, 9, 10}},
        {"TopK k=8 rows=1 columns=8 pitch=32 descending=1", {2, 6, 0, 4, 8, 9, 10, 11}},
        {"RadixTopK k=8 rows=1 columns=9 pitch=32 descending=1", {2, 6, 0, 4, 8, 1, 3, 7}},
        {"RadixTopK k=8 rows=1 columns=9 pitch=32 unsorted=1", {0, 1, 3, 4, 5, 6, 7, 8}},
        {"TopK k=4 rows=2 columns=32 pitch=32 short_rows=1", {2, 5, 7, 1, 0, 1, 2, 3}},
        {"TopK k=8 rows=1 columns=9 pitch=32 finished=t+8192", {9, 9, 9, 9, 9, 9, 9, 9}},
    };
    Trial *trial = trial_new("950");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        run(trial, "2 0 nan -0 2 -inf inf -3",
            "scalar_store ub=t+8192 dtype=bool value=1\nbarrier all\nroutine %s dst=t dst_index=z "
            "a=a",
            cases[i].line);
        assert_no_fault(trial);
        int32_t places[COUNT];
        outcome_read(&trial->outcome, 0, 0, sizeof places, places);
        assert_memory_equal(places, cases[i].wanted, sizeof places);
    }
    trial_free(trial);
}

/* The source counts up from 0, so each result is the place that it came from. */
static void each_format_has_its_elements_in_place(void **state) {
    static const struct {
        const char *name;
        int at, wanted, axes[4];
    } cases[] = {
        /* Element [0, 1, 3, 17] of [1, 2, 16, 24], which in NZ is at 512 + 256 + 3 * 16 + 1. */
        {"TransposeNzToNd0213", (3 * 2 + 1) * 32 + 17, 817, {1, 2, 16, 24}},
        {"TransposeNzToNz0213", ((3 * 2 + 1) * 2 + 1) * 16 + 1, 817, {1, 2, 16, 24}},
        {"TransposeMergeToNd", 3 * 48 + 41, 817, {1, 2, 16, 24}},
        {"TransposeMergeToNz", 2 * 256 + 3 * 16 + 9, 817, {1, 2, 16, 24}},
        {"TransposeSplitToNz", 817, 2 * 256 + 3 * 16 + 9, {1, 2, 16, 24}},
        {"TransposeSplitToNd", (16 + 3) * 32 + 17, 2 * 256 + 3 * 16 + 9, {1, 2, 16, 24}},
        /* Element [1, 2, 3] of [4, 5, 6]. */
        {"Transpose021", 30 + 3 * 5 + 2, 45, {4, 5, 6, 1}},
        {"Transpose102", 2 * 24 + 6 + 3, 45, {4, 5, 6, 1}},
        {"Transpose210", 3 * 20 + 2 * 4 + 1, 45, {4, 5, 6, 1}},
        /* Element [0, 19, 0, 1] of [1, 32, 2, 16], and then [1, 17, 0, 2] of [2, 20, 1, 3]. */
        {"TransDataToNdc1hwc0", 256 + 16 + 3, 19 * 32 + 1, {1, 32, 2, 16}},
        {"TransDataFromNdc1hwc0", 37 * 16 + 2, (3 * 3 + 2) * 16 + 1, {2, 20, 1, 3}},
        {"TransDataToFractalZ", (5 * 16 + 1) * 16 + 1, 37 * 16 + 2, {2, 20, 1, 3}},
        {"TransDataToFractalZ", (5 * 16 + 2) * 16 + 1, 0, {2, 20, 1, 3}},
        {"TransDataFromFractalZ", 37 * 16 + 2, (5 * 16 + 1) * 16 + 1, {2, 20, 1, 3}},
    };
    Trial *trial = trial_new("950");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const int *axes = cases[i].axes;
        run(trial, "",
            "routine Arange dtype=int16 dst=t step=1 count=2048\nbarrier all\n"
            "routine %s dtype=int16 dst=t+8192 a=t axis0=%d axis1=%d axis2=%d axis3=%d\nbarrier "
            "all\nmove dtype=int16 dst=z a=t+%d count=16",
            cases[i].name, axes[0], axes[1], axes[2], axes[3], 8192 + cases[i].at / 16 * 32);
        assert_no_fault(trial);
        int16_t block[16];
        outcome_read(&trial->outcome, 0, 0, sizeof block, block);
        assert_int_equal(block[cases[i].at % 16], cases[i].wanted);
    }
    trial_free(trial);
}

#define ROW "rows=1 columns=32 pitch=32"

static void integers_keep_all_their_bits(void **state) {
    static const struct {
        const char *line;
        int64_t wanted;
    } cases[] = {
        {"Power dtype=int8 a_value=-1 b_value=-3 count=32", -1},
        {"Power dtype=int32 a_value=3 b_value=21 count=8", 0x6F7C52B36F7C52B3},
        {"Clamp dtype=int64 a_value=0x7000000000000003 c_value=0x7000000000000002 count=4",
         0x7000000000000002},
        {"BitwiseXor dtype=int64 a_value=-1 b_value=5 count=4", -6},
        {"Arange dtype=int32 first=7 step=-2 count=8", 0x500000007},
        /* 2049 is 2048 as a float16, so only in float32 does 1 remain. */
        {"Quantize second=int8 third=float32 a=a scale_value=2049 offset_value=-2048 " ROW,
         0x0101010101010101},
        {"Quantize second=int8 third=float32 a=a scale_value=2049 offset_value=-2048 halves=1 " ROW,
         0},
        /* 448 is the largest float8_e4m3fn, and 3 has the code 5 in float4_e2m1. */
        {"Quantize second=float8_e4m3fn third=float32 a=a scale_value=500 " ROW,
         0x7E7E7E7E7E7E7E7E},
        {"Quantize second=float4_e2m1x2 third=float32 a=a scale_value=3 rows=1 columns=64 pitch=64",
         0x5555555555555555},
        /* The known answer of Random123 for seven rounds of zeros. */
        {"PhiloxRandom dtype=uint32 rounds=7 rows=1 columns=8", 0x0D893F645F6FB709},
    };
    Trial *trial = trial_new("950");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        run(trial, "", "routine %s dst=z", cases[i].line);
        assert_no_fault(trial);
        int64_t first;
        outcome_read(&trial->outcome, 0, 0, sizeof first, &first);
        assert_int_equal(first, cases[i].wanted);
    }
    trial_free(trial);
}

#define SPACE " tmp=t tmp_bytes=16384"
#define THEN "\nbarrier all\n"
#define MOVE_TO_Z(from) THEN "move dst=z a=" from " count=8"

static void mistakes_are_reported(void **state) {
    static const struct {
        const char *lines, *said; /* NULL if it is clean */
        FaultKind kind;
        Severity severity;
    } cases[] = {
        {"Sin dst=z a=a count=8 tmp=t tmp_bytes=768"},
        {"Sin dst=z a=a count=8 tmp=t tmp_bytes=767", "needs 768 bytes", FAULT_BAD_PARAMETER,
         SEVERITY_WARNING},
        {"Sin dst=z a=a count=8 tmp=t tmp_bytes=95", "needs 768 bytes", FAULT_BAD_PARAMETER},
        {"Sin dst=z a=a count=8 tmp=t tmp_bytes=512 reuse"},
        {"Sin dst=z a=a count=8 tmp=a tmp_bytes=768", "overlaps a", FAULT_BAD_PARAMETER},
        {"Sin dst=z a=a count=8 dtype=bfloat16" SPACE, "no Sin for bfloat16", FAULT_BAD_PARAMETER},
        {"Rint dst=z a=a count=8", "has no Rint", FAULT_BAD_PARAMETER},
        {"Sin dst=z a=a+4 count=8" SPACE, "Sin", FAULT_UB_MISALIGNED},
        {"Sin dst=z a=a count=300000000" SPACE, "too large", FAULT_BAD_PARAMETER},
        {"Sin dst=a+32 a=a count=16" SPACE, "over part of a", FAULT_BAD_PARAMETER},
        {"Asin dst=a a=a count=16" SPACE, "over a", FAULT_BAD_PARAMETER, SEVERITY_WARNING},
        {"Log dst=a a=a count=16" MOVE_TO_Z("a")},
        {"Sum dst=z a=a rows=8 columns=5 pitch=5" SPACE, "multiple of 32", FAULT_BAD_PARAMETER},
        {"TopK dst=z dst_index=z+64 a=a k=9 rows=1 columns=8 pitch=32" SPACE, "k must be",
         FAULT_BAD_PARAMETER},
        {"TopK dst=z dst_index=z+64 a=a k=8 rows=1 columns=8 pitch=32 tmp=t tmp_bytes=639",
         "needs 640", FAULT_BAD_PARAMETER},
        {"Pad dst=z a=a left=1 rows=2 columns=7 pitch=8" SPACE, "on the right",
         FAULT_BAD_PARAMETER},
        {"Pad dst=z a=a right=2 rows=2 columns=7 pitch=7" SPACE, "must end in",
         FAULT_BAD_PARAMETER},
        {"DropOutBits dst=z a=a mask=a+512 mask_pitch=1 rows=2 columns=16", "too short",
         FAULT_BAD_PARAMETER},

        {"Log dst=t a=a count=8" THEN "routine Sin dst=z a=a count=8" SPACE MOVE_TO_Z("t"),
         "temporary space", FAULT_UNINITIALISED_READ, SEVERITY_WARNING},
        {"Log dst=t+768 a=a count=8" THEN "routine Sin dst=z a=a count=8" SPACE MOVE_TO_Z("t+768")},
        {"ReduceSumRA dst=z a=a rows=4 columns=8 pitch=8 reuse" MOVE_TO_Z("a"), "its source",
         FAULT_UNINITIALISED_READ, SEVERITY_WARNING},
        /* Only the first eight elements of t are written. */
        {"Log dst=t a=a count=8" THEN "routine Log dst=z a=t count=64"},
        {"Log dst=t a=a count=8" THEN
         "routine ReduceMaxRA dst=z a=t rows=2 columns=8 pitch=8 reuse",
         "", FAULT_UNINITIALISED_READ, SEVERITY_WARNING},
    };
    Trial *trial = trial_new("910b");
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        trial->options.timing_only = i % 2;
        run(trial, "", "routine %s", cases[i / 2].lines);
        if (cases[i / 2].said)
            assert_contains(assert_fault(trial, cases[i / 2].kind, cases[i / 2].severity)->message,
                            cases[i / 2].said);
        else
            assert_no_fault(trial);
    }
    assert_false(trial_parse_stream(trial, "routine Sinn dst=0 a=32 count=1\n"));
    assert_contains(trial->error.message, "no routine 'Sinn'");
    trial_free(trial);
}

/* In a row of zeros but for 64 at its start, the mean is 1/8, and the first eighth's is 1. With an
 * alpha of 1/2, that eighth is raised by 7/8 and the others are lowered by 1/8. */
static void flash_v3_shifts_each_eighth_by_its_mean(void **state) {
    Trial *trial = trial_new("950");
    run(trial, "",
        "duplicate dtype=float16 dst=t value=0 count=512" THEN
        "scalar_store dtype=float16 ub=t value=64" THEN
        "routine SoftmaxFlashV3 dtype=float16 dst=t a=t sum=a max=z mean=a+32 alpha=0.5 rows=1 "
        "columns=512" THEN "add dst=z a=z b=a+32 count=1");
    assert_no_fault(trial);
    assert_results(trial, "SoftmaxFlashV3", (double[]){64.875 + 0.125, 64.875}, 2);
    trial_free(trial);
}

static int64_t sigmoid_cycles(Trial *trial, int count, int tmp_bytes) {
    run(trial, "", "routine Sigmoid dst=z a=a count=%d tmp=t tmp_bytes=%d", count, tmp_bytes);
    const InstructionRecord *record = trial_instruction(trial, OP_ROUTINE, 0);
    return record->end_cycle - record->start_cycle;
}

/* The library has five plain steps for Sigmoid on 910B. */
static void time_follows_the_steps_and_the_space(void **state) {
    Trial *trial = trial_new("910b");
    trial->keep_records = true;
    const Chip *chip = &trial->chip;
    int64_t repeat =
        5 * chip->vector_multiply_cycles + chip->vector_divide_cycles + chip->vector_exp_cycles;
    int64_t pass =
        5 * chip->vector_multiply_latency + chip->vector_divide_latency + chip->vector_exp_latency;
    assert_int_equal(sigmoid_cycles(trial, 64, 1024), repeat + pass);
    assert_int_equal(sigmoid_cycles(trial, 256, 1024), 4 * repeat + pass);
    assert_int_equal(sigmoid_cycles(trial, 256, 256), 4 * repeat + 4 * pass);
    assert_int_equal(
        aiv_routine_space("Sigmoid", (AivRoutineSize){chip->arch, 2, 128, 4}).most_bytes, 1024);
    trial_free(trial);
}

static int64_t draw(uint64_t *seed, int64_t limit) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)(*seed >> 33) % limit;
}

static void print_any_call(FILE *out, const Routine *routine, TypeSet types, uint64_t *seed) {
    AivDtype dtype;
    do
        dtype = (AivDtype)draw(seed, AIV_DTYPE_COUNT);
    while (!type_set_has(types, dtype));
    fprintf(out, "routine %s dtype=%s tmp=65536 tmp_bytes=32768", routine->name,
            aiv_dtype_name(dtype));
    if (routine->second)
        fprintf(out, " second=%s", aiv_dtype_name(__builtin_ctz(routine->second)));
    if (routine->third)
        fprintf(out, " third=%s", aiv_dtype_name(__builtin_ctz(routine->third)));
    for (const Parameter *p = routine->parameters; p->name; p++) {
        int value = parameter_is_tensor(p)       ? 4096 * (int)(p - routine->parameters)
                    : p->kind == PARAMETER_PITCH ? 32
                                                 : (int)draw(seed, 12);
        if (!p->optional || draw(seed, 2))
            fprintf(out, " %s=%d", p->name, value);
    }
    fputc('\n', out);
}

/* Whatever its arguments, a routine stays within them, and needs no values for its time. */
static void any_call_replays_and_is_timed_without_values(void **state) {
    uint64_t seed = 1;
    Trial *trial = trial_new("950");
    trial->options.keep_going = true;
    for (const Routine *const *family = routine_families; *family; family++) {
        char *text;
        size_t bytes;
        FILE *out = open_memstream(&text, &bytes);
        for (const Routine *routine = *family; routine->name; routine++)
            for (int i = 0; i < 6; i++)
                print_any_call(out, routine, routine->on_950, &seed);
        fclose(out);
        trial->options.timing_only = false;
        trial_run_stream(trial, text);
        int64_t cycles = trial->outcome.totals.cycles;
        assert_true(trial->outcome.totals.finished);
        char *again = trial_record(trial, &trial->stream->launch, EVERY_BLOCK);
        trial->options.timing_only = true;
        trial_run_stream(trial, again);
        assert_int_equal(trial->outcome.totals.cycles, cycles);
        free(again);
        free(text);
    }
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mathematics_follows_the_c_library),
        cmocka_unit_test(worked_numbers_come_out),
        cmocka_unit_test(sorting_is_stable_and_places_zeros_and_nans),
        cmocka_unit_test(each_format_has_its_elements_in_place),
        cmocka_unit_test(integers_keep_all_their_bits),
        cmocka_unit_test(mistakes_are_reported),
        cmocka_unit_test(flash_v3_shifts_each_eighth_by_its_mean),
        cmocka_unit_test(time_follows_the_steps_and_the_space),
        cmocka_unit_test(any_call_replays_and_is_timed_without_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
