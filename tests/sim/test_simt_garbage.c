/* Garbage that SIMT threads load is a fault only where it reaches an output, an address or a
 * branch. */
#include <stdio.h>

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
        bench_run(*state, function_of(cases[i][0]), "threads=300");
        const Fault *fault = trial_find_fault(((Bench *)*state)->trial, FAULT_UNINITIALISED_READ);
        if (!fault)
            fail_msg("no fault in %s", cases[i][0]);
        assert_contains(fault->message, cases[i][1]);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(garbage_that_goes_nowhere_is_no_fault),
        BENCH_TEST(garbage_is_reported_where_it_matters),
        BENCH_TEST(garbage_from_past_a_buffer_is_an_overrun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
