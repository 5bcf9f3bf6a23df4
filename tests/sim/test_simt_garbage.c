/* Garbage that SIMT threads load is a fault only where it reaches an output, an address or a
 * branch. */
#include <stdio.h>

#include "sim/base/text.h"
#include "tests/support/function.h"

/* Only the first 100 words of t, and the low half of the next, are written. */
static const char *function_of(const char *body) {
    static char text[1024];
    snprintf(text, sizeof text,
             "simt f(gm u32 *y, gm u32 *x, ub u32 *t) {\n"
             "if (tid < 100) t[tid] = tid; if (tid == 0) ((ub u16 *)t)[200] = 7; barrier();\n%s }",
             body);
    return text;
}

static void garbage_that_goes_nowhere_is_no_fault(void **state) {
    static const char *const bodies[] = {
        "u32 v = t[tid] * 3 + 1; if (tid < 100) y[tid] = v;",
        "u32 v = t[tid]; y[tid] = tid < 100 ? v : 0;",
        "u32 v = t[tid]; if (tid >= 100) v = 5; y[tid] = v;",
        "y[tid] = t[tid] & (tid < 100 ? 0xFFFFFFFF : 0);",
        "y[tid] = t[tid] * (tid < 100 ? 1 : 0);",
        "y[tid] = (t[100] + 1) & 0xFFFF;",
        "y[tid] = x[t[100] << 16 >> 16];",
        "y[tid] = (u16)t[100];",
        "y[tid] = t[tid]; y[tid] = 0;",
        "t[tid + 1024] = t[tid];",
        "u32 v = t[tid + 4000]; y[tid] = tid > 999 ? v : 0;", /* past the buffer */
    };
    for (int i = 0; i < COUNT_OF(bodies); i++)
        bench_cycles(*state, function_of(bodies[i]), "threads=300");
}

static void garbage_is_reported_where_it_matters(void **state) {
    static const char *const cases[][2] = {
        {"y[tid] = t[tid] + 1;", "798 bytes of garbage to GM y + 402"},
        {"y[tid] = t[tid];", "warp 3, thread 100, which reads"},
        {"y[tid] = tid == 0 ? t[100] : 0;", "2 bytes of garbage to GM y + 2"},
        {"y[tid] = tid == 0 ? t[100] >> 16 : 0;", "2 bytes of garbage to GM y + 0,"},
        {"y[tid] = (u32)((f32)t[tid] * 0.0f);", "garbage to GM y + 400"},
        {"y[tid] = t[tid] > 5 ? 1 : 2;", "garbage to GM y + 400"},
        {"t[tid + 1024] = t[tid]; barrier(); y[tid] = t[1323 - tid];", "garbage to GM y + 0,"},
        {"atomic_add(&t[999], 1); barrier(); y[tid] = t[999];", "1200 bytes of garbage"},
        {"u32 v = 0; if (tid == 290) v = t[tid]; y[tid] = v;", "4 bytes of garbage to GM y + 1160"},
        {"y[tid] = x[t[tid] & 1];", "thread 100"},
        {"if (t[tid] == 3) y[tid] = 1;", "thread 100"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Fault *fault =
            bench_run_faulty(*state, function_of(cases[i][0]), "threads=300",
                             FAULT_UNINITIALISED_READ, SEVERITY_WARNING, cases[i][1]);
        assert_contains(fault->message, "nothing in this block has written");
    }
}

static void garbage_from_past_a_buffer_is_an_overrun(void **state) {
    Bench *bench = *state;
    for (int timing_only = 0; timing_only < 2; timing_only++) {
        bench->trial->options.timing_only = timing_only;
        bench_run_faulty(bench, function_of("y[tid] = t[tid == 200 ? 4096 : 0];"), "threads=300",
                         FAULT_BUFFER_OVERRUN, SEVERITY_ERROR, "4 bytes of garbage to GM y + 800");
    }
}

/* Thread 5 alone loads garbage, into r5. `ops` make r9 of it, which every thread stores. */
static void assert_garbage_bytes(Bench *bench, const char *ops, const char *words) {
    char text[1024];
    snprintf(text, sizeof text,
             "simt(1024) f ops {\nprivate 16\nr1 = parameter y gm\nr2 = parameter x gm\n"
             "r3 = parameter t ub\nr4 = equal u32 tid 5\nr6 = load u32 r3 tid\n"
             "r5 = select u32 r6 tid r4\n%s\nstore u32 r1 tid r9\n}",
             ops);
    if (words)
        bench_run_faulty(bench, text, "threads=64", FAULT_UNINITIALISED_READ, SEVERITY_WARNING,
                         words);
    else
        bench_run_clean(bench, text, "threads=64");
}

static void garbage_crosses_lanes_with_its_value(void **state) {
    assert_garbage_bytes(*state, "r9 = warp.shuffle u32 r5 0 32", NULL);
    assert_garbage_bytes(*state, "r9 = warp.shuffle_down u32 r5 2 32",
                         "4 bytes of garbage to GM y + 12,");
    assert_garbage_bytes(*state, "r9 = warp.sum u32 r5 0 0", "128 bytes of garbage to GM y + 0,");
    assert_garbage_bytes(*state, "r7 = warp.ballot u32 r5 0 0\nr9 = and u32 r7 31", NULL);
    assert_garbage_bytes(*state, "r7 = warp.ballot u32 r5 0 0\nr9 = and u32 r7 32", "to GM y + 0,");
}

static void garbage_passes_through_private_memory(void **state) {
    static const char form[] =
        "store u32 0x2000000000000000 1 r5\nr9 = load u32 0x2000000000000000 %d";
    assert_garbage_bytes(*state, text_short(form, 0).text, NULL);
    assert_garbage_bytes(*state, text_short(form, 1).text, "4 bytes of garbage to GM y + 20,");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(garbage_that_goes_nowhere_is_no_fault),
        BENCH_TEST(garbage_is_reported_where_it_matters),
        BENCH_TEST(garbage_crosses_lanes_with_its_value),
        BENCH_TEST(garbage_passes_through_private_memory),
        BENCH_TEST(garbage_from_past_a_buffer_is_an_overrun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
