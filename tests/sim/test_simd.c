/* SIMD functions: masks, the forms of access, their faults, and their time. */
#include <math.h>
#include <stdio.h>

#include "sim/data/dtype.h"
#include "tests/support/function.h"

#define SIMD(body) "simd f(ub u32 *y, ub u32 *x, ub u32 *t) {" body "}"
#define SIMD_F16(body) "simd f(ub f16 *y, ub f16 *x) {" body "}"

/* Asserts what the function leaves in y[i], for a few registers' worth of i. */
#define assert_gives(state, function, expected)                        \
    do {                                                               \
        bench_cycles(*(state), function, "");                          \
        for (uint32_t i = 0; i < 300; i++)                             \
            assert_int_equal(((Bench *)*(state))->y.u32[i], expected); \
    } while (0)

static void a_mask_lasts_to_the_end_of_its_block(void **state) {
    assert_gives(state,
                 SIMD("for (i32 i = 0; i < 300; i += lanes) { mask(150 - i); "
                      "store(y + i, load(x + i) + 1); }"),
                 i < 150 ? i + 1 : 0);
    assert_gives(state, SIMD("vec u32 v = 1; { mask(3); mask(5); v = 2; } store(y, v);"),
                 i < 5 ? 2 : i < 64);
    assert_gives(state, SIMD("mask(0xffffffffffffffff); store(y, 1);"), i < 64);
}

static void both_arms_of_a_vec_condition_run(void **state) {
    assert_gives(state,
                 SIMD("vec u32 v = load(x); u32 arms = 0; vec bool odd = (v & 1) == 1; "
                      "mask(60); if (odd) { v += 100; odd = false; arms++; } else { "
                      "mask(10); v = 7; arms++; } store(y, v * arms);"),
                 i >= 60 ? 0
                         : 2 * (i % 2    ? i + 100
                                : i < 10 ? 7
                                         : i));
    assert_gives(state, SIMD("vec u32 v = arange(u32); if (v > 9 && v % 4 != 0) store(y, v);"),
                 i < 64 && i > 9 && i % 4 ? i : 0);
    assert_gives(state, SIMD("vec u32 v = arange(u32); store(y, v < 4 ? gather(x, v * 1000) : 1);"),
                 i < 4 ? 1000 * i : i < 64);
}

static void each_form_of_access_moves_its_elements(void **state) {
    assert_gives(state, SIMD("store(y, load_broadcast(x + 5));"), i < 64 ? 5 : 0);
    assert_gives(state, SIMD("mask(0); store_first(y + 3, load_broadcast(x + 9));"),
                 i == 3 ? 9 : 0);
    assert_gives(state, SIMD("store(y, load_strided(x, 3));"), i < 64 ? i / 8 * 24 + i % 8 : 0);
    assert_gives(state, SIMD("mask(20); store_strided(y, load(x + 8), 2);"),
                 i % 16 < 8 && i < 36 ? 8 + i / 16 * 8 + i % 8 : 0);
    assert_gives(state,
                 SIMD("vec u32 a, b; load_deinterleave(a, b, x); store_interleave(y, b, a);"),
                 i < 128 ? i ^ 1 : 0);
    assert_gives(state, SIMD("scatter(y, 3 * arange(u32), gather(x, 63 - arange(u32)));"),
                 i % 3 == 0 && i < 192 ? 63 - i / 3 : 0);
    assert_gives(state,
                 SIMD("prime(x + 1); for (u32 i = 0; i < 100; i += 50) { mask(50); "
                      "store_unaligned(y + 3 + i, load_unaligned(x + 1 + i)); } flush();"),
                 i >= 3 && i < 103 ? i - 2 : 0);
}

static void the_widest_type_sets_the_lanes(void **state) {
    assert_gives(state, SIMD("store((ub u8 *)t, 0); store(y, lanes);"), i < 64 ? 64 : 0);
    assert_gives(state, SIMD("store(y, (u32)load((ub u16 *)x));"),
                 i < 64 && i % 2 == 0 ? i / 2 : 0);
    assert_gives(state, SIMD("store((ub u8 *)y, (u8)255 + load_broadcast((ub u8 *)x + 8));"),
                 i < 64 ? 0x01010101 : 0);
    assert_gives(state, SIMD("use_lanes(40); store(y, lanes);"), i < 40 ? 40 : 0);
}

static void reductions_take_the_active_lanes(void **state) {
    assert_gives(state, SIMD("mask(11); store(y, reduce_sum(load(x)));"), i == 0 ? 55 : 0);
    assert_gives(
        state,
        SIMD("vec u32 v = load(x); "
             "if (v > 6 && v < 40) v = broadcast(reduce_min(v)) + broadcast(reduce_max(v)); "
             "store(y, v);"),
        i >= 64           ? 0
        : i > 6 && i < 40 ? 46
                          : i);
    Bench *bench = *state;
    bench_run_clean(bench,
                    SIMD_F16("use_lanes(96); store_first(y, reduce_sum(arange(f16))); mask(0); "
                             "store_first(y + 1, reduce_max(arange(f16)));"),
                    "");
    assert_int_equal(bench->y.u16[0], float16_from_float(95 * 48));
    assert_int_equal(bench->y.u16[1], float16_from_float(-INFINITY));
}

static void mistakes_are_reported(void **state) {
    static const struct {
        const char *function;
        FaultKind kind;
        Severity severity;
        const char *words;
    } cases[] = {
        {SIMD("store(y, load(x + 4));"), FAULT_UB_MISALIGNED, SEVERITY_ERROR,
         "SIMD load `store(y, load(x + 4))` in f"},
        {SIMD("mask(0); store(y + 1, 0);"), FAULT_UB_MISALIGNED, SEVERITY_ERROR, "340"},
        {SIMD("store_first((ub u32 *)((ub u8 *)y + 2), 0);"), FAULT_UB_MISALIGNED, SEVERITY_ERROR,
         "multiple of 4"},
        {SIMD("store(y, gather(x + 1, arange(u32)));"), FAULT_UB_MISALIGNED, SEVERITY_WARNING,
         "base"},
        {SIMD("store(y, gather(x, arange(u32) << 20));"), FAULT_UB_OUT_OF_RANGE, SEVERITY_ERROR,
         "lane 1 "},
        {SIMD("store_strided(y, 0, -0x7fffffffffffff);"), FAULT_UB_OUT_OF_RANGE, SEVERITY_ERROR,
         "341"},
        {SIMD("store(y + 4064, 0);"), FAULT_BUFFER_OVERRUN, SEVERITY_ERROR, "128 past its end"},
        {SIMD("store(y, load_unaligned(x + 1));"), FAULT_BAD_PARAMETER, SEVERITY_ERROR,
         "not primed"},
        {SIMD("store_unaligned(y + 1, 0);"), FAULT_UNFLUSHED_STORE, SEVERITY_ERROR, "flush()"},
        {SIMD("store((ub f32 *)y, (f32)load(x));"), FAULT_BAD_PARAMETER, SEVERITY_WARNING,
         "from uint32 to float32, which the device does not have"},
        {SIMD("store(t, 1); store(y, load(t));"), FAULT_RACE, SEVERITY_WARNING, "mem_barrier()"},
        {SIMD("for (u32 i = 0; i >= 0; i++) store(y, i);"), FAULT_KERNEL_CRASHED, SEVERITY_ERROR,
         "still running"}};
    Bench *bench = *state;
    bench->trial->options.max_instructions = 10000;
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        bench->trial->options.timing_only = i % 2;
        bench_run_faulty(bench, cases[i / 2].function, "", cases[i / 2].kind, cases[i / 2].severity,
                         cases[i / 2].words);
    }
    bench->trial->options.max_instructions = 0;
    bench_run_faulty(bench, SIMD("for (u32 i = 0; i < 64;) store(y + i, load(x + i));"), "",
                     FAULT_KERNEL_CRASHED, SEVERITY_ERROR, "never ends");
    bench_run_clean(bench, SIMD("mask(32); store(y + 4064, load(x + 4064));"), "");
    bench_run_clean(bench, SIMD("vec u32 v = load(x + 4064); mask(32); store(y, v * 2);"), "");
    bench_run_clean(bench, SIMD("store(t, 1); mem_barrier(); store(y, load(t));"), "");
}

static void a_repeated_call_is_checked_again(void **state) {
    Trial *trial = ((Bench *)*state)->trial;
    trial->options.timing_only = true;
    trial_run_stream(trial,
                     "gm y 256 out\nsimd f(ub u32 *to) { store(to, 1); }\n"
                     "call f to=0\nbarrier all\ncopy_out gm=y ub=0 bytes=256\ncall f to=0\n");
    assert_contains(assert_fault(trial, FAULT_RACE, SEVERITY_WARNING)->message, "UB 0x0");
    const InstructionRecord *first = trial_instruction(trial, OP_CALL, 0),
                            *second = trial_instruction(trial, OP_CALL, 1);
    assert_int_equal(first->end_cycle - first->start_cycle,
                     second->end_cycle - second->start_cycle);
}

/* What one more pass of a loop costs, times 100. */
static int64_t hundred_passes(Bench *bench, const char *body) {
    char function[256];
    snprintf(
        function, sizeof function,
        "simd f(ub f32 *y, ub f32 *x, u32 n) { vec f32 a, b; for (u32 i = 0; i < n; i++) { %s } }",
        body);
    return bench_cycles(bench, function, "n=400") - bench_cycles(bench, function, "n=300");
}

static void ports_and_chains_bound_a_loop(void **state) {
    Bench *bench = *state;
    Chip *chip = &bench->trial->chip;
    chip->simd_ports = 2;
    chip->simd_exp_cycles = 4;
    assert_int_equal(hundred_passes(bench, "a += 1;"), 100 * chip->simd_add_latency);
    assert_int_equal(hundred_passes(bench, "a = a * 2 + 1;"),
                     100 * (chip->simd_add_latency + chip->simd_multiply_latency));
    assert_int_equal(hundred_passes(bench, "a += 1; b += 1;"), 100 * chip->simd_add_latency);
    assert_int_equal(hundred_passes(bench, "b = exp(a);"), 100 * 4 / 2);
}

static void strided_blocks_conflict_in_a_bank_group(void **state) {
    const Chip *chip = &((Bench *)*state)->trial->chip;
    assert_int_equal(chip->ub_bank_groups, 8);
    assert_true(bench_run_clean(*state, SIMD("store_strided(y, 0, 8);"), "").conflict_cycles > 0);
    assert_int_equal(bench_run_clean(*state, SIMD("store_strided(y, 0, 9);"), "").conflict_cycles,
                     0);
}

static void a_timing_only_run_has_values_only_if_they_steer(void **state) {
    Bench *bench = *state;
    bench->trial->options.timing_only = true;
    bench_run_clean(bench, SIMD("vec u32 v = gather(x, arange(u32)); store(y, v > 3 ? v : 0);"),
                    "");
    assert_false(bench->trial->outcome.totals.has_values);
    bench_run_clean(bench, SIMD("store(y, gather(x, load(x)));"), "");
    assert_true(bench->trial->outcome.totals.has_values);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(a_mask_lasts_to_the_end_of_its_block),
        BENCH_TEST(both_arms_of_a_vec_condition_run),
        BENCH_TEST(each_form_of_access_moves_its_elements),
        BENCH_TEST(the_widest_type_sets_the_lanes),
        BENCH_TEST(reductions_take_the_active_lanes),
        BENCH_TEST(mistakes_are_reported),
        BENCH_TEST(a_repeated_call_is_checked_again),
        BENCH_TEST(ports_and_chains_bound_a_loop),
        BENCH_TEST(strided_blocks_conflict_in_a_bank_group),
        BENCH_TEST(a_timing_only_run_has_values_only_if_they_steer),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
