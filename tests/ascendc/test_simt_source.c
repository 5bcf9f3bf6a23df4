/* SIMT functions from Ascend C source: values, faults, masked stores, time and recordings. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/base/hash.h"
#include "sim/base/text.h"
#include "tests/ascendc/kernels/simt_bodies.h"
#include "tests/support/program.h"
#include "tests/support/source.h"

enum { WORDS = 1024, Y = 2 };

static int32_t choice[3];
static uint64_t x[WORDS];
static union {
    uint64_t u64[WORDS];
    uint32_t u32[2 * WORDS];
    int32_t i32[2 * WORDS];
    float f32[2 * WORDS];
} y;
static const char *text;
static CompiledKernel *kernel;

/* The kernel is compiled once, for all the tests. */
static Trial *begin(void) {
    Trial *trial = trial_new("950");
    trial->keep_records = true;
    for (int i = 0; i < WORDS; i++)
        x[i] = hash_mix((uint64_t)i + 1);
    trial_add_tensor(trial, "choice", TENSOR_INPUT, AIV_INT32, 3, choice);
    trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_UINT64, WORDS, x);
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_UINT64, WORDS, NULL);
    if (!kernel) {
        write_file("simt_bodies.h",
                   read_file(SOURCE_DIR "/tests/ascendc/kernels/simt_bodies.h", NULL));
        text = strdup(read_file(SOURCE_DIR "/tests/ascendc/kernels/simt.cpp", NULL));
        kernel = source_compile(trial, text);
    }
    return trial;
}

static void run(Trial *trial, int which, int a, int b) {
    memcpy(choice, (int32_t[]){which, a, b}, sizeof choice);
    source_run(trial, kernel, which == SHAPED ? 2 : 1);
    outcome_read(&trial->outcome, Y, 0, sizeof y, &y);
}

static void run_clean(Trial *trial, int which, int a, int b) {
    run(trial, which, a, b);
    assert_no_fault(trial);
}

static void threads_compute_what_the_host_does(void **state) {
#define BODY_ROW(name) {#name, name},
    static const struct {
        const char *name;
        uint64_t (*compute)(uint64_t, uint64_t);
    } bodies[] = {EACH_BODY(BODY_ROW)};
    Trial *trial = begin();
    for (int body = 0; body < BODY_COUNT; body++) {
        run_clean(trial, body, 300, WORDS - 1);
        for (int i = 0; i < WORDS - 1; i++)
            if (y.u64[i] != bodies[body].compute(x[i], x[i + 1]))
                fail_msg("%s gives %#lx for element %d, and not %#lx", bodies[body].name, y.u64[i],
                         i, bodies[body].compute(x[i], x[i + 1]));
    }
    run(trial, 0, 513, 1);
    assert_contains(assert_fault(trial, FAULT_BAD_PARAMETER, SEVERITY_WARNING)->message,
                    "its launch bound is 512");
    trial_free(trial);
}

static void threads_and_blocks_know_their_places(void **state) {
    Trial *trial = begin();
    for (uint32_t rows = 1; rows <= 7; rows += 6) {
        uint32_t layers = rows == 1 ? 1 : 3, each = 5 * rows * layers;
        run_clean(trial, SHAPED, (int)rows, (int)layers);
        for (uint32_t i = 0; i < 2 * each; i++)
            assert_int_equal(y.u32[i], i % 5 | i / 5 % rows << 8 | i % each / (5 * rows) << 16 |
                                           i / each << 24 | 2 << 28);
    }
    trial_free(trial);
}

static void structures_come_by_value(void **state) {
    Trial *trial = begin();
    run_clean(trial, ARGUMENTS, 9, 0);
    for (int i = 0; i < 64; i++)
        assert_int_equal(y.u64[i], x[i] + (uint64_t)(-3 * (i % 20 * (i % 20) + 9) - 300 + 6 +
                                                     (i ? -300 % i : -1)));
    trial_free(trial);
}

static void one_load_can_reach_every_memory(void **state) {
    Trial *trial = begin();
    run_clean(trial, ANYWHERE, 0, 0);
    for (uint64_t i = 0; i < 64; i++)
        assert_int_equal(y.u64[i], ((uint64_t[]){x[i], 1000 + (i ^ 32), 88, i})[i % 4]);
    run(trial, ANYWHERE, 1, 0);
    assert_contains(assert_fault(trial, FAULT_GM_OUT_OF_RANGE, SEVERITY_ERROR)->message,
                    "uses the address 0x8\n");
    trial_free(trial);
}

static void assert_stack(const AivSite *site, const char *const *lines) {
    for (; *lines; lines++, site = aiv_site_caller(site)) {
        assert_non_null(site);
        assert_string_equal(site->file, "kernel.cpp");
        assert_int_equal(site->line, source_line_of(text, *lines));
    }
    assert_null(site);
}

static const char *const callee_stack[] = {"// the callee's load", "// calls the callee",
                                           "// launches", NULL};

static void a_fault_names_the_line_its_callers_and_the_thread(void **state) {
    Trial *trial = begin();
    run(trial, STRAY, 1 << 24, 0);
    const Fault *fault = assert_fault(trial, FAULT_GM_OUT_OF_RANGE, SEVERITY_ERROR);
    assert_contains(fault->message, "`return from[index]` in Stray, warp 1, thread 37");
    assert_stack(fault->site, callee_stack);

    run(trial, STRAY, 0, 4);
    fault = assert_fault(trial, FAULT_BAD_PARAMETER, SEVERITY_ERROR);
    assert_contains(fault->message, "byte 32 of the thread's own arrays, of 32 bytes");
    assert_stack(fault->site, (const char *[]){"// its own array", "// launches", NULL});

    run_clean(trial, OVERRUN, 256, 0);
    run(trial, OVERRUN, 257, 0);
    fault = assert_fault(trial, FAULT_BUFFER_OVERRUN, SEVERITY_ERROR);
    assert_contains(fault->message, "thread 256");
    assert_int_equal(fault->site->line, source_line_of(text, "// past its buffer"));
    trial_free(trial);
}

static bool has_note(const Trial *trial, const char *words) {
    for (size_t i = 0; i < trial->outcome.notes.count; i++)
        if (strstr(trial->outcome.notes.items[i], words))
            return true;
    return false;
}

static void a_store_is_masked_only_if_the_source_puts_it_under_a_condition(void **state) {
    Trial *trial = begin();
    static const char *const lines[] = {"// under a condition", "// in one arm", "// between two"};
    for (int how = IN_LOOP; how <= BETWEEN_RETURNS; how++) {
        trial->launch.masked_simt_stores = false;
        run_clean(trial, STORES, how, 40);
        assert_int_equal(has_note(trial, "would raise error 340"), how >= CONDITIONAL);
        trial->launch.masked_simt_stores = true;
        run(trial, STORES, how, 40);
        if (how < CONDITIONAL)
            assert_no_fault(trial);
        else
            assert_int_equal(assert_fault(trial, FAULT_UB_MISALIGNED, SEVERITY_ERROR)->site->line,
                             source_line_of(text, lines[how - CONDITIONAL]));
    }
    trial_free(trial);
}

static void arrays_in_ub_are_shared_and_come_before_the_buffers(void **state) {
    Trial *trial = begin();
    run_clean(trial, SHARED_ARRAYS, 9, 0);
    for (uint32_t i = 0; i < 64; i++)
        assert_int_equal(y.u32[i], 100 * (i % 8) + i / 8);
    assert_int_equal(y.u32[128], (8 * 9 + 8 + 8) * sizeof(uint32_t)); /* `ten` has a block */
    assert_int_equal(y.u32[129], y.u32[128]);
    run(trial, SHARED_ARRAYS, 7, 0);
    assert_contains(assert_fault(trial, FAULT_RACE, SEVERITY_ERROR)->message, "buffer tile + 28");
    assert_int_equal(trial->launch.tensor_count, 4); /* only one constant is a tensor */
    trial_free(trial);
}

static void warps_shuffle_vote_and_reduce(void **state) {
    Trial *trial = begin();
    run_clean(trial, WARPS, 0, 0);
    for (int i = 0; i < 64; i++) {
        const int32_t *out = &y.i32[12 * i];
        int first = i / 32 * 32, sum = 0;
        int sources[] = {i / 16 * 16 + 5, i % 16 < 2 ? i : i - 2, i % 32 > 28 ? i : i + 3, i ^ 5};
        for (int k = 0; k < COUNT_OF(sources); k++)
            assert_int_equal(out[k], 3 * sources[k] - 50);
        assert_int_equal(out[4], i % 32);
        if (i % 4 == 1)
            continue;
        uint32_t votes = 0;
        for (int k = first; k < first + 32; k++) {
            votes |= (uint32_t)(k % 4 != 1 && k % 3 == 0) << (k - first);
            sum += k % 4 != 1 ? 3 * k - 50 : 0;
        }
        int32_t expected[] = {(int32_t)votes, (int32_t)0xDDDDDDDD,  first ? 7 : 2, sum,
                              3 * first - 50, 3 * (first + 31) - 50};
        assert_memory_equal(out + 5, expected, sizeof expected);
    }
    trial_free(trial);
}

/* float8_e4m3fn's 1 is 0x38, each doubling adds 8, and its largest is 0x7E, or 448. */
static void groups_within_a_warp_work_together(void **state) {
    Trial *trial = begin();
    run_clean(trial, GROUPS, 7, 0);
    for (uint32_t i = 0; i < 64; i++) {
        uint32_t first = i / 8 * 8;
        while ((first % 3 == 0) != (i % 3 == 0))
            first++;
        const uint32_t expected[] = {
            10 * (i ^ 7),       (i ^ 1) + i / 8 * 100, 0xAA,          first, i % 4,
            0x7E38 + i % 8 * 8, 448 + (1 << i % 8),    INT32_MAX - i, 3,     1};
        for (int row = 0; row < COUNT_OF(expected); row++)
            if (y.u32[64 * row + i] != expected[row])
                fail_msg("result %d has %u in thread %u", row, y.u32[64 * row + i], i);
    }
    run(trial, GROUPS, 32, 0);
    assert_fault(trial, FAULT_RACE, SEVERITY_ERROR);
    trial_free(trial);
}

static void atomics_give_what_any_order_would(void **state) {
    enum { THREADS = 100 };
    Trial *trial = begin();
    run_clean(trial, ATOMICS, THREADS, 0);
    uint32_t squares = 0;
    for (uint32_t i = 0; i < THREADS; i++)
        squares ^= i * i;
    uint32_t expected[] = {
        4950, (uint32_t)-200,    40, 7, ~0xFFU, 0x1FF, squares, THREADS % 7, 7 - THREADS % 7, 1,
        9,    5 * (THREADS - 1), 5};
    for (int i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(y.u32[i], expected[i]);
    assert_true(y.f32[13] == THREADS / 2.0);
    trial_free(trial);
}

static void halves_round_at_each_step_and_casts_as_they_say(void **state) {
    Trial *trial = begin();
    run_clean(trial, HALVES, 2048, 1000000007);
    /* Halves lie 2 apart from 2048, and 4 from 4096; bfloat16s lie 2 apart from 256. */
    static const float expected[] = {2048,  256,   1025, 6144, 2050,  -2048,
                                     65504, -2049, 2048, 32,   12345, 0x0601};
    for (int i = 0; i < COUNT_OF(expected); i++)
        if (y.f32[i] != expected[i])
            fail_msg("result %d is %g, and not %g", i, y.f32[i], expected[i]);
    trial_free(trial);
}

static int64_t cycles_for(Trial *trial, int which, int a) {
    run_clean(trial, which, a, 0);
    const InstructionRecord *call = trial_instruction(trial, OP_CALL, 0);
    return call->end_cycle - call->start_cycle;
}

static void loads_start_before_the_first_is_used(void **state) {
    Trial *trial = begin();
    int64_t quick = cycles_for(trial, TWO_LOADS, 0);
    trial->chip.simt_miss_latency += 10000;
    assert_int_equal(cycles_for(trial, TWO_LOADS, 0) - quick, 10000);
    assert_int_equal(y.u64[0], x[0] / 3 + x[512]);
    trial_free(trial);
}

static void only_a_very_large_angle_takes_the_long_reduction(void **state) {
    Trial *trial = begin();
    int64_t near = cycles_for(trial, MATHEMATICS, 7000000),
            far = cycles_for(trial, MATHEMATICS, 7200000);
    trial->chip.simt_far_angle_factor += 1000;
    assert_int_equal(cycles_for(trial, MATHEMATICS, 7000000), near);
    assert_float_equal(cycles_for(trial, MATHEMATICS, 7200000) - far,
                       1000 * trial->chip.simt_dependent_cycles, 1);
    trial_free(trial);
}

static void the_mathematics_is_within_a_few_places_of_the_truth(void **state) {
    Trial *trial = begin();
    run_clean(trial, MATHEMATICS, 75, 0);
    double v = 0.75, bessel = 0;
    for (int k = 0; k < 64; k++) /* by its integral, since the product uses its series */
        bessel += exp(v * cos(M_PI * (k + 0.5) / 64)) / 64;
    double expected[] = {sin(v),
                         cos(v),
                         sin(v),
                         cos(v),
                         tanh(v),
                         pow(v, v),
                         log1p(v),
                         v,
                         sqrt(0.5),
                         1 / sqrt(v),
                         atan2(v, -1),
                         v,
                         (1 + erf(v / sqrt(2))) / 2,
                         bessel,
                         24,
                         75 / 128.0,
                         7,
                         -2,
                         11 % 8,
                         -5,
                         4,
                         -0.25,
                         -5,
                         v * 1e-30};
    for (int i = 0; i < COUNT_OF(expected); i++)
        if (!(fabs(y.f32[i] / expected[i] - 1) < (i == COUNT_OF(expected) - 1 ? 1e-5 : 3e-7)))
            fail_msg("result %d is %.9g, and not %.9g", i, y.f32[i], expected[i]);
    trial_free(trial);
}

static int64_t call_cycles(const Trial *trial) {
    const InstructionRecord *call = trial_instruction(trial, OP_CALL, 0);
    return call->end_cycle - call->start_cycle;
}

static void casts_addresses_and_phis_cost_what_they_do_in_the_dialect(void **state) {
    Trial *trial = begin(), *other = trial_new("950");
    other->keep_records = true;
    run_clean(trial, STORES, IN_LOOP, 256);
    trial_run_stream(other, "simt f(ub u32 *out, gm u32 *x, u32 n) {\n"
                            "    for (u32 j = tid + 1; j < n; j += threads) out[j] = x[j];\n}\n"
                            "gm x 8192\nbuffer out 0 1024\ncall f threads=64 out=out x=x n=256\n");
    assert_int_equal(call_cycles(trial), call_cycles(other));
    trial_free(other);
    trial_free(trial);
}

static void a_recording_replays_alike_and_a_timing_only_run_takes_as_long(void **state) {
    static const int cases[][3] = {{BODY_arrays_and_structures, 70, 100},
                                   {BODY_nested_loops, 70, 100},
                                   {SHAPED, 2, 3},
                                   {ARGUMENTS},
                                   {ANYWHERE},
                                   {WARPS},
                                   {ATOMICS, 64},
                                   {HALVES, 5, 7},
                                   {STRAY, 1 << 24}};
    Trial *trial = begin(), *replay = trial_new("950");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        run(trial, cases[i][0], cases[i][1], cases[i][2]);
        int64_t cycles = trial->outcome.totals.cycles;
        char *stream = trial_record(trial, &trial->launch, EVERY_BLOCK);
        trial_run_stream(replay, stream);
        free(stream);
        assert_int_equal(replay->outcome.totals.cycles, cycles);
        uint64_t again[WORDS];
        outcome_read(&replay->outcome, Y, 0, sizeof again, again);
        assert_memory_equal(again, &y, sizeof again);

        trial->options.timing_only = true;
        source_run(trial, kernel, trial->launch.blocks);
        trial->options.timing_only = false;
        assert_int_equal(trial->outcome.totals.cycles, cycles);
    }
    assert_stack(assert_fault(replay, FAULT_GM_OUT_OF_RANGE, SEVERITY_ERROR)->site, callee_stack);
    trial_free(replay);
    trial_free(trial);
}

static void what_is_not_modelled_is_refused_at_its_line(void **state) {
    static const char *const cases[][2] = {
        {"*y = Depth(*y);", "kernel.cpp:4: the recursive call of Depth"},
        {"PipeBarrier<PIPE_ALL>();", "kernel.cpp:4: a SIMT function cannot make this call"},
        {"static int calls; *y = ++calls;", "kernel.cpp:4: this use of the static variable"},
        {"int many[4096] = {}; many[*y] = 1; *y = many[y[1]];",
         "kernel.cpp:4: in the SIMT function F: a vector function may have at most 8192 bytes"},
        {"} int Index() { return threadIdx.x; } int index = Index(); void Rest() {",
         "kernel.cpp:4: threadIdx is only for a SIMT function"}};
    Trial *trial = trial_new("950");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char *source;
        assert_true(
            asprintf(&source,
                     "#include \"kernel_operator.h\"\n"
                     "int Depth(int n) { return n < 2 ? n : Depth(n - 1) ^ Depth(n - 2); }\n"
                     "using namespace AscendC; __simt_vf__ void F(__gm__ int *y) {\n%s\n}\n"
                     "extern \"C\" __global__ void kernel(GM_ADDR y) {\n"
                     "    asc_vf_call<F>(dim3(1), (__gm__ int *)y);\n}\n",
                     cases[i][0]) > 0);
        assert_null(source_try(trial, source, NULL));
        assert_contains(trial->error.message, cases[i][1]);
        free(source);
    }
    trial_free(trial);
}

static int free_kernel(void **state) {
    if (kernel)
        source_free(kernel);
    free((char *)text);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(threads_compute_what_the_host_does),
        program_test(threads_and_blocks_know_their_places),
        program_test(structures_come_by_value),
        program_test(one_load_can_reach_every_memory),
        program_test(a_fault_names_the_line_its_callers_and_the_thread),
        program_test(a_store_is_masked_only_if_the_source_puts_it_under_a_condition),
        program_test(arrays_in_ub_are_shared_and_come_before_the_buffers),
        program_test(warps_shuffle_vote_and_reduce),
        program_test(groups_within_a_warp_work_together),
        program_test(atomics_give_what_any_order_would),
        program_test(halves_round_at_each_step_and_casts_as_they_say),
        program_test(loads_start_before_the_first_is_used),
        program_test(only_a_very_large_angle_takes_the_long_reduction),
        program_test(the_mathematics_is_within_a_few_places_of_the_truth),
        program_test(casts_addresses_and_phis_cost_what_they_do_in_the_dialect),
        program_test(a_recording_replays_alike_and_a_timing_only_run_takes_as_long),
        program_test(what_is_not_modelled_is_refused_at_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, free_kernel);
}
