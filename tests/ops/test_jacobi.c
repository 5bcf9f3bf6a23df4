/* Jacobi's kernel and its check. test_program.c compares it with LAPACK. */
#include <math.h>
#include <string.h>

#include "ops/jacobi/jacobi.h"
#include "tests/support/request.h"

enum { MOST = 12 };

static void run_cleanly(Trial *trial) {
    trial_run_operator(trial);
    assert_only_warnings(trial, 0);
    assert_verified(trial);
}

static void give_input(Trial *trial, const float *a) {
    trial->request.inputs[0].contents = (Contents){CONTENTS_BYTES, .bytes = (const uint8_t *)a};
}

static void read_singular_values(const Trial *trial, int64_t count, float *s) {
    outcome_read(&trial->outcome, 1 + JACOBI_S, 0, count * (int64_t)sizeof *s, s);
}

/* Upstream's schedule leaves rows of 6 x 6 unwritten, and pairs of 14 x 20 unmet. */
static void any_split_into_sets_and_buckets_decomposes(void **state) {
    (void)state;
    const char *const requests[] = {"950 float32 2x2", "910b float32 2x1x6x6", "950 float32 14x20",
                                    "910b float32 19x130 cores=1", "950 float32 3x0x4x4"};
    for (int i = 0; i < COUNT_OF(requests); i++) {
        Trial *trial = trial_from("jacobi %s", requests[i]);
        run_cleanly(trial);
        trial_free(trial);
    }
    for (uint64_t round = 0, seed = 0; round < 10; round++) {
        int m = (int)random_between(&seed, 3, 13), n = (int)random_between(&seed, m, 70);
        int cores = (int)random_between(&seed, 1, 4), bucket = (int)random_between(&seed, 1, 4);
        Trial *trial = trial_from("jacobi %s float32 %dx%d cores=%d bucket=%d iterations=7",
                                  round % 2 ? "950" : "910b", m, n, cores, bucket);
        run_cleanly(trial);
        trial_free(trial);
    }
}

static void hard_inputs_give_their_known_values(void **state) {
    (void)state;
    static const struct {
        int m, n;
        float a[MOST], s[3];
    } cases[] = {
        {2, 2, {2, 1, 1, 2}, {3, 1}},                            /* equal norms */
        {2, 2, {1, 0, 0, 2}, {2, 1}},                            /* orthogonal, and out of order */
        {3, 3, {0, 1, 0, 0, 0, 1, 1, 0, 0}, {1, 1, 1}},          /* both */
        {3, 3, {0, 0, 0, 3, 4, 0, 0, 0, 0}, {5, 0, 0}},          /* zero rows */
        {3, 4, {0}, {0, 0, 0}},                                  /* nothing else */
        {3, 4, {1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2}, {6, 0, 0}}, /* rank 1 */
        {2, 2, {2e18F, 1e18F, 1e18F, 2e18F}, {3e18F, 1e18F}},
        {2, 2, {2e-14F, 1e-14F, 1e-14F, 2e-14F}, {3e-14F, 1e-14F}},
    };
    for (int c = 0; c < COUNT_OF(cases); c++) {
        Trial *trial = trial_from("jacobi 910b float32 %dx%d", cases[c].m, cases[c].n);
        give_input(trial, cases[c].a);
        run_cleanly(trial);
        float s[3];
        read_singular_values(trial, cases[c].m, s);
        for (int i = 0; i < cases[c].m; i++)
            assert_true(fabsf(s[i] - cases[c].s[i]) <= 1e-6 * cases[c].s[0]);
        trial_free(trial);
    }
}

/* Orthogonal rows are only ever exchanged, and one sweep alone does not put them in order. */
static void the_last_sweep_sorts_any_order(void **state) {
    (void)state;
    for (uint64_t round = 0, seed = 0; round < 30; round++) {
        enum { MOST_ROWS = 24 };
        int m = (int)random_between(&seed, 2, MOST_ROWS), order[MOST_ROWS] = {0};
        float a[MOST_ROWS * MOST_ROWS] = {0}, s[MOST_ROWS];
        for (int i = 0; i < m; i++) {
            int64_t other = random_between(&seed, 0, i);
            order[i] = order[other];
            order[other] = i + 1;
        }
        for (int i = 0; i < m; i++)
            a[i * m + i] = (float)order[i];
        int cores = (int)random_between(&seed, 1, 7), bucket = (int)random_between(&seed, 1, 8);
        Trial *trial = trial_from("jacobi 950 float32 %dx%d iterations=1 cores=%d bucket=%d", m, m,
                                  cores, bucket);
        give_input(trial, a);
        run_cleanly(trial);
        read_singular_values(trial, m, s);
        for (int i = 0; i < m; i++)
            assert_true(s[i] == m - i);
        trial_free(trial);
    }
}

static void the_time_needs_no_values(void **state) {
    (void)state;
    Trial *trial = trial_from("jacobi 910b float32 7x100 iterations=2");
    trial_run_operator(trial);
    int64_t cycles = trial->outcome.totals.cycles;
    trial->options.timing_only = true;
    trial_run_operator(trial);
    assert_false(trial->outcome.totals.has_values);
    assert_int_equal(trial->outcome.totals.cycles, cycles);
    trial_free(trial);
}

static void expect_verdict(Trial *trial, AivVerdict verdict, const char *reason) {
    assert_int_equal(trial_verify(trial), verdict);
    assert_contains(trial->error.message, reason);
    trial_free(trial);
}

static void the_check_says_what_falls_short(void **state) {
    (void)state;
    Trial *trial = trial_from("jacobi 950 float32 8x8 iterations=1");
    trial_run_operator(trial);
    expect_verdict(trial, AIV_UNCHECKED, "has not converged");

    float a[] = {1, 2, 3, 4};
    for (int round = 0; round < 3; round++) {
        trial = trial_from("jacobi 950 float32 2x2");
        give_input(trial, a);
        a[0] = (float[]){1, NAN, 1e25F}[round];
        trial_run_operator(trial);
        a[3] += 0.01F; /* the result is now that of another matrix */
        expect_verdict(
            trial, round == 1 ? AIV_UNCHECKED : AIV_WRONG,
            (const char *[]){"off by 0.01", "holds an infinity or a NaN", "scale it"}[round]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_split_into_sets_and_buckets_decomposes),
        cmocka_unit_test(hard_inputs_give_their_known_values),
        cmocka_unit_test(the_last_sweep_sorts_any_order),
        cmocka_unit_test(the_time_needs_no_values),
        cmocka_unit_test(the_check_says_what_falls_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
