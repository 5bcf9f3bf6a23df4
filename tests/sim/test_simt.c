/* SIMT functions: divergence, barriers and atomics, their faults, and their time. */
#include <string.h>

#include "sim/base/text.h"
#include "tests/support/function.h"

#define SIMT(body) "simt(2048) f(gm u32 *y, gm u32 *x, ub u32 *t) {" body "}"

/* Defines a body both as a SIMT function, and as C for one thread. */
#define BOTH(name, ...)                                            \
    static const char name##_text[] = SIMT(#__VA_ARGS__);          \
    static void name(u32 *y, const u32 *x, u32 tid, u32 threads) { \
        (void)x, (void)threads;                                    \
        __VA_ARGS__                                                \
    }

typedef uint32_t u32;

// clang-format off
BOTH(collatz,
    u32 n = x[tid] % 97 + 1, steps = 0;
    while (n != 1) {
        if (n % 2) n = 3 * n + 1; else n /= 2;
        steps++;
    }
    y[tid] = steps;
)

BOTH(jumps,
    u32 sum = 0;
    y[tid] = 7;
    for (u32 i = 0; i < 12; i++) {
        if ((x[tid] >> i & 3) == 0) continue;
        for (u32 j = i; ; j += 3) {
            if (j > x[tid] % 23) break;
            if ((x[tid] + j) % 61 == 0) return;
            sum = sum * 5 + j;
        }
        if (sum % 7 == 3) break;
        if (sum % 7 == 4) sum ^= tid;
        else { u32 sum2 = sum + 1; sum += sum2; }
    }
    y[tid] = sum;
)

BOTH(strides,
    u32 a = 0, b = 1;
    for (u32 i = tid; i < 3000; i += threads, b += a) {
        if (i % 3 != 1) a = x[2999 - i];
        y[i] = (i > 5 && x[i - 6] % 2) || i == 0 ? a + b : x[i / 40];
    }
)
// clang-format on

static void diverging_threads_match_c(void **state) {
    static const struct {
        const char *text;
        void (*thread)(u32 *, const u32 *, u32, u32);
    } programs[] = {{collatz_text, collatz}, {jumps_text, jumps}, {strides_text, strides}};
    static const u32 thread_counts[] = {1, 31, 32, 33, 256, 257, 700, 2048};
    Bench *bench = *state;
    uint64_t seed = 1;
    for (int i = 0; i < COUNT_OF(bench->x.u64); i++)
        bench->x.u64[i] = random_bits(&seed);
    for (int p = 0; p < COUNT_OF(programs); p++)
        for (int i = 0; i < COUNT_OF(thread_counts); i++) {
            u32 threads = thread_counts[i];
            FunctionData expected;
            memset(&expected, POISON_BYTE, sizeof expected);
            for (u32 tid = 0; tid < threads; tid++)
                programs[p].thread(expected.u32, bench->x.u32, tid, threads);
            bench_cycles(bench, programs[p].text, text_short("threads=%u", threads).text);
            assert_memory_equal(&bench->y, &expected, sizeof expected);
        }
}

static void barriers_order_threads(void **state) {
    Bench *bench = *state;
    bench_cycles(bench,
                 SIMT("t[tid] = x[tid]; barrier(); for (u32 s = threads / 2; s > 0; "
                      "s /= 2) { if (tid < s) t[tid] += t[tid + s]; barrier(); } "
                      "y[tid] = t[0];"),
                 "threads=1024");
    for (int i = 0; i < 1024; i++)
        assert_int_equal(bench->y.u32[i], 1023 * 1024 / 2);
}

static void a_missed_barrier_is_a_deadlock(void **state) {
    static const char *const functions[] = {
        SIMT("if (tid == 300) return; barrier();"), SIMT("if (tid < 300) barrier();"),
        SIMT("if (tid < 300) barrier(); else barrier();"),
        SIMT("for (u32 i = tid; i < 812; i += threads) barrier();")};
    for (int i = 0; i < COUNT_OF(functions); i++)
        bench_run_faulty(*state, functions[i], "threads=512", FAULT_DEADLOCK, SEVERITY_ERROR,
                         "waits for thread 300");
}

static void atomics_add_up_and_give_the_old_value(void **state) {
    Bench *bench = *state;
    bench_cycles(bench,
                 SIMT("if (tid < 8) t[tid] = 0, y[tid] = 0; barrier(); "
                      "y[8 + atomic_add(t, 1)] = 1; atomic_add(&y[tid % 8], x[tid]);"),
                 "threads=800");
    for (u32 i = 0; i < 8; i++)
        assert_int_equal(bench->y.u32[i], 100 * i + 8 * (99 * 100 / 2));
    for (int i = 0; i < 800; i++)
        assert_int_equal(bench->y.u32[8 + i], 1);
}

static void races_between_threads_are_found_from_order(void **state) {
    static const char *const racing[] = {SIMT("t[tid] = tid; y[tid] = t[tid ^ 1];"),
                                         SIMT("t[tid] = tid; y[tid] = t[threads - 1 - tid];"),
                                         SIMT("y[0] = tid;"),
                                         SIMT("y[tid] = 1; y[tid + 256] = 2;"),
                                         SIMT("((gm u8 *)y)[4 * tid + 5] = 1; y[tid] = 2;"),
                                         SIMT("t[tid] = 0; barrier(); t[5] += 1;"),
                                         SIMT("t[tid] = 0; barrier(); u32 v = t[0]; "
                                              "if (tid == threads - 1) t[0] = v + 1;"),
                                         SIMT("t[tid] = 0; barrier(); atomic_add(t, 1); "
                                              "if (tid == threads - 1) y[0] = t[0];")};
    static const char *const ordered[] = {
        SIMT("t[tid] = tid; barrier(); y[tid] = t[tid ^ 1];"),
        SIMT("t[tid] = tid; t[tid] += 1; y[tid] = t[tid]; y[tid] *= 2;"),
        SIMT("y[tid] = 0; ((gm u8 *)y)[4 * tid + 1] = 1;")};
    for (int i = 0; i < COUNT_OF(racing); i++)
        bench_run_faulty(*state, racing[i], "threads=512", FAULT_RACE, SEVERITY_ERROR,
                         "no barrier orders the two");
    for (int i = 0; i < COUNT_OF(ordered); i++)
        bench_run_clean(*state, ordered[i], "threads=512");
    bench_run_faulty(*state, SIMT("y[0] = 5;"), "threads=512", FAULT_RACE, SEVERITY_WARNING,
                     "does no harm");
}

static void one_warp_may_wait_for_another(void **state) {
    Bench *bench = *state;
    bench_run_clean(bench,
                    SIMT("if (tid == 0) t[0] = 0; barrier(); "
                         "if (tid >= 32) { while (t[0] == 0) {} y[tid] = t[1]; } "
                         "else { y[tid] = 7; if (tid == 0) t[1] = 7, t[0] = 1; }"),
                    "threads=96");
    for (int i = 0; i < 96; i++)
        assert_int_equal(bench->y.u32[i], 7);
    bench_run_clean(bench,
                    SIMT("if (tid == 0) t[0] = 0; barrier(); u32 seen = 0; "
                         "if (tid >= 32) { while (true) if (t[0] != 0) { seen = 1; break; } } "
                         "else t[0] = 1; if (seen == 1) y[tid] = 8;"),
                    "threads=64");
    assert_int_equal(bench->y.u32[63], 8);
    bench_run_faulty(bench, SIMT("t[tid] = 1; while (t[tid]) {}"), "threads=96",
                     FAULT_KERNEL_CRASHED, SEVERITY_ERROR, "no running thread will change it");
    bench_run_faulty(bench, SIMT("u32 i = 0; while (x[i] < 3) i++; y[0] = i + tid;"), "threads=96",
                     FAULT_RACE, SEVERITY_ERROR, "no barrier orders the two");
}

static void a_fault_names_the_statement_and_the_thread(void **state) {
    const Fault *fault = bench_run_faulty(*state,
                                          "simt f(gm u32 *y, gm u32 *x, ub u32 *t) {\n"
                                          "    u32 i = tid + 3995;\n"
                                          "    t[i] = 1; # a comment\n}",
                                          "threads=200", FAULT_BUFFER_OVERRUN, SEVERITY_ERROR,
                                          "SIMT store `t[i] = 1` in f, warp 3, thread 101 writes");
    assert_int_equal(fault->site->line, 3);
    assert_int_equal(fault->address, 3 * FUNCTION_BYTES);
}

static void addresses_are_checked(void **state) {
    static const struct {
        const char *function;
        FaultKind kind;
        Severity severity;
        const char *words;
    } cases[] = {
        {SIMT("*(ub u32 *)((ub u8 *)t + 4 * tid + 2) = 0;"), FAULT_UB_MISALIGNED, SEVERITY_ERROR,
         "340"},
        {SIMT("t[tid + 100000] = 0;"), FAULT_UB_OUT_OF_RANGE, SEVERITY_ERROR, "341"},
        {SIMT("t[0x1fffffffffffffff - tid] = 0;"), FAULT_UB_OUT_OF_RANGE, SEVERITY_ERROR, "341"},
        {SIMT("y[tid] = x[tid * 1000];"), FAULT_GM_OUT_OF_RANGE, SEVERITY_ERROR, "thread 5 "},
        {SIMT("y[tid] = x[(i32)tid - 1];"), FAULT_GM_OUT_OF_RANGE, SEVERITY_WARNING, "thread 0 "},
        {SIMT("y[tid] = x[0x2000000000000000 + tid * 77];"), FAULT_GM_OUT_OF_RANGE, SEVERITY_ERROR,
         "355"},
        {SIMT("y[tid] = *(gm u32 *)((gm u8 *)x + 1);"), FAULT_BAD_PARAMETER, SEVERITY_ERROR,
         "multiple of 4"},
        {SIMT("y[tid] = t[tid];"), FAULT_UNINITIALISED_READ, SEVERITY_WARNING, "nothing"}};
    Bench *bench = *state;
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        bench->trial->options.timing_only = i % 2;
        bench_run_faulty(bench, cases[i / 2].function, "threads=64", cases[i / 2].kind,
                         cases[i / 2].severity, cases[i / 2].words);
    }
}

static void only_a_partial_store_is_masked(void **state) {
    static const char partial[] = SIMT("if (tid % 101 == 0) t[tid] = 1;");
    Bench *bench = *state;
    bench_run_clean(bench, partial, "threads=200");
    assert_int_equal(bench->trial->outcome.notes.count, 1);
    assert_contains(bench->trial->outcome.notes.items[0], "--simt-stores masked");

    bench->trial->launch.masked_simt_stores = true;
    const Fault *fault = bench_run_faulty(bench, partial, "threads=200", FAULT_UB_MISALIGNED,
                                          SEVERITY_ERROR, "warp 3: first active thread 101");
    assert_string_equal(fault->code, "340");
    assert_int_equal(fault->address, 2 * FUNCTION_BYTES + 404);
    bench_run_clean(bench, SIMT("if (tid % 8 == 0) t[tid] = 1;"), "threads=200");
    bench_run_clean(bench, SIMT("for (u32 i = tid; i < 333; i += threads) t[i + 1] = 1;"),
                    "threads=200");
    bench_run_clean(bench, SIMT("if (tid % 2 == 0) return; t[tid] = 1;"), "threads=200");
}

static void thread_counts_are_checked(void **state) {
    Bench *bench = *state;
    bench_run_faulty(bench, SIMT(""), "threads=0", FAULT_BAD_PARAMETER, SEVERITY_ERROR,
                     "1 to 2048");
    bench_run_faulty(bench, SIMT(""), "threads=2049", FAULT_BAD_PARAMETER, SEVERITY_ERROR,
                     "1 to 2048");
    bench_run_faulty(bench, "simt f(gm u32 *y, gm u32 *x) { y[tid] = threads; }", "threads=1025",
                     FAULT_BAD_PARAMETER, SEVERITY_WARNING, "bound is 1024");
    assert_int_equal(bench->y.u32[1024], 1025);
}

static void an_endless_loop_ends_at_the_limit(void **state) {
    static const char *const functions[] = {SIMT("for (;;){}"), SIMT("while (tid == 77){}"),
                                            SIMT("while (true) barrier();"),
                                            SIMT("t[tid] = 1; while (t[tid]) t[tid] = 2;")};
    Bench *bench = *state;
    bench->trial->options.max_instructions = 200000;
    for (int i = 0; i < COUNT_OF(functions); i++)
        bench_run_faulty(bench, functions[i], "threads=512", FAULT_KERNEL_CRASHED, SEVERITY_ERROR,
                         "200000 instructions");
}

static void a_loop_that_stands_still_ends_long_before_the_limit(void **state) {
    static const char *const functions[] = {
        SIMT("u32 sum; for (u32 i = tid; i < 99; i += 0) { sum++; y[tid] = sum; }"),
        SIMT("while (tid < 99) atomic_add(&y[x[tid]], 1);"),
        SIMT("u32 i = tid; while (i < 99) for (u32 j = 0; j < 9; j++) t[tid] = j;"),
        SIMT("for (u32 i = 0; i < 9; i++) while (i == 3 && tid == 7) {}")};
    Bench *bench = *state;
    for (int i = 0; i < COUNT_OF(functions); i++)
        bench_run_faulty(bench, functions[i], "threads=32", FAULT_KERNEL_CRASHED, SEVERITY_ERROR,
                         "never ends");
    /* The inner loop closes once each time, always in the same state. */
    bench_run_clean(
        bench,
        SIMT("u32 sum; for (u32 i = 0; i < 20000; i++) for (u32 j = 0; j < 1; j++) sum++;"
             "y[tid] = sum;"),
        "threads=32");
    assert_int_equal(bench->y.u32[31], 20000);
    bench_run_clean(bench, SIMT("t[0] = 0; while (atomic_add(t, 1) < 40000) {} y[0] = t[0];"),
                    "threads=1");
    assert_int_equal(bench->y.u32[0], 40001);
}

static void cores_share_the_limit(void **state) {
    Trial *trial = ((Bench *)*state)->trial;
    trial->options.max_instructions = 8000;
    trial_run_stream(trial,
                     "blocks 4\nsimt f() { for (u32 i = 0; i >= 0; i++) {} }\ncall f threads=1");
    assert_contains(assert_fault(trial, FAULT_KERNEL_CRASHED, SEVERITY_ERROR)->message,
                    "after 2000 instructions");
}

static void a_timing_only_run_has_values_only_if_they_steer(void **state) {
    Bench *bench = *state;
    const Totals *totals = &bench->trial->outcome.totals;
    bench->trial->options.timing_only = true;
    bench_run_clean(bench, SIMT("t[tid] = 1; y[tid] = x[tid] + t[tid];"), "threads=512");
    assert_true(totals->sampled && !totals->has_values);
    bench_run_clean(bench, SIMT("t[tid] = 1; y[tid] = x[x[tid]] + t[tid];"), "threads=512");
    assert_true(!totals->sampled && !totals->has_values);
    bench_run_clean(bench, SIMT("y[tid] = x[tid];"), "threads=64");
    assert_true(!totals->sampled && !totals->has_values);
    bench_run_clean(bench, SIMT("t[tid] = 1; y[tid] = x[t[tid]];"), "threads=512");
    assert_true(!totals->sampled && totals->has_values);
}

static void a_sample_counts_the_traffic_of_every_warp(void **state) {
    InstructionRecord call = bench_run_clean(
        *state, SIMT("for (u32 i = tid; i < 4096; i += threads) y[i] = x[i];"), "threads=1024");
    assert_int_equal(call.bytes, 2 * FUNCTION_BYTES);
}

static void warps_hide_latency_until_the_schedulers_fill(void **state) {
    static const char chain[] = SIMT("u32 v = tid; for (u32 i = 0; i < 500; i++) v = v * 3 + 1; "
                                     "t[tid] = v;");
    int64_t one = bench_cycles(*state, chain, "threads=32");
    assert_in_range(bench_cycles(*state, chain, "threads=64"), one, one + one / 10);
    assert_true(bench_cycles(*state, chain, "threads=2048") > one + one / 2);
}

static void a_warp_waits_for_a_load_only_at_its_use(void **state) {
    int64_t together = bench_cycles(
        *state, SIMT("u32 a = x[tid], b = x[tid + 2048]; t[tid] = a; t[tid + 32] = b;"),
        "threads=32");
    int64_t apart =
        bench_cycles(*state, SIMT("t[tid] = x[tid]; t[tid + 32] = x[tid + 2048];"), "threads=32");
    int64_t again =
        bench_cycles(*state, SIMT("t[tid] = x[tid]; t[tid + 32] = x[tid];"), "threads=32");
    const Chip *chip = &((Bench *)*state)->trial->chip;
    assert_true(apart - together > chip_cycles(chip, chip->l2_latency_ns) / 2);
    assert_true(apart - again > chip_cycles(chip, chip->l2_latency_ns) / 2);
}

static void scattered_accesses_cost_more(void **state) {
    assert_true(
        bench_cycles(*state, SIMT("for (u32 i = 0; i < 50; i++) y[tid % 32 * 32 + tid / 32] = i;"),
                     "threads=1024") >
        4 * bench_cycles(*state, SIMT("for (u32 i = 0; i < 50; i++) y[tid] = i;"), "threads=1024"));
    /* A pitch of 34 words is the one that the vendor recommends for a transpose. */
    assert_true(bench_run_clean(*state, SIMT("t[tid % 32 * 32 + tid / 32] = 0;"), "threads=1024")
                    .conflict_cycles > 0);
    assert_int_equal(
        bench_run_clean(*state, SIMT("t[tid % 32 * 34 + tid / 32] = 0;"), "threads=1024")
            .conflict_cycles,
        0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(diverging_threads_match_c),
        BENCH_TEST(barriers_order_threads),
        BENCH_TEST(a_missed_barrier_is_a_deadlock),
        BENCH_TEST(atomics_add_up_and_give_the_old_value),
        BENCH_TEST(races_between_threads_are_found_from_order),
        BENCH_TEST(one_warp_may_wait_for_another),
        BENCH_TEST(a_fault_names_the_statement_and_the_thread),
        BENCH_TEST(addresses_are_checked),
        BENCH_TEST(only_a_partial_store_is_masked),
        BENCH_TEST(thread_counts_are_checked),
        BENCH_TEST(an_endless_loop_ends_at_the_limit),
        BENCH_TEST(a_loop_that_stands_still_ends_long_before_the_limit),
        BENCH_TEST(cores_share_the_limit),
        BENCH_TEST(a_timing_only_run_has_values_only_if_they_steer),
        BENCH_TEST(a_sample_counts_the_traffic_of_every_warp),
        BENCH_TEST(warps_hide_latency_until_the_schedulers_fill),
        BENCH_TEST(a_warp_waits_for_a_load_only_at_its_use),
        BENCH_TEST(scattered_accesses_cost_more),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
