/* The rules on the vendor's pages for Lock, asc_lock and PipeBarrier. */
#include <stdio.h>

#include "tests/support/machine.h"

#define SECTION(pipe, work) "get_buf " pipe " 0\n" work "rls_buf " pipe " 0\n"
#define LOAD "copy_in ub=0 gm=x bytes=2048\n"
#define RELOAD "copy_in ub=0 gm=x+2048 bytes=2048\n"
#define STORE "copy_out gm=y ub=0 bytes=2048\n"

static Trial *run(const char *lines) {
    char text[1024];
    snprintf(text, sizeof text, "gm x 4096\ngm y 2048 out\n%s", lines);
    Trial *trial = trial_new("950");
    trial->keep_records = true;
    trial_run_stream(trial, text);
    return trial;
}

static void expect_clean(const char *lines) {
    Trial *trial = run(lines);
    assert_no_fault(trial);
    trial_free(trial);
}

static void expect_warning(const char *lines, const char *words) {
    Trial *trial = run(lines);
    assert_contains(assert_fault(trial, FAULT_FLAG_MISUSE, SEVERITY_WARNING)->message, words);
    trial_free(trial);
}

static void a_lock_does_not_order_a_pipe_after_itself(void **state) {
    Trial *trial = run(SECTION("mte2", LOAD) SECTION("mte2", RELOAD));
    assert_fault(trial, FAULT_RACE, SEVERITY_ERROR);
    assert_true(trial_instruction(trial, OP_COPY_IN, 1)->start_cycle <
                trial_instruction(trial, OP_COPY_IN, 0)->end_cycle);
    trial_free(trial);
    expect_clean(SECTION("mte2", LOAD) "barrier mte2\n" SECTION("mte2", RELOAD));
}

static void another_pipe_in_between_orders_both(void **state) {
    expect_clean(SECTION("mte2", LOAD) SECTION("v", "") SECTION("mte2", RELOAD));
}

static void a_second_section_still_comes_after_other_pipes(void **state) {
    expect_clean(SECTION("mte2", LOAD) "get_buf mte3 0 no_wait\nrls_buf mte3 0 no_wait\n" SECTION(
        "mte3", STORE));
}

static void a_pair_must_have_one_mode(void **state) {
    expect_warning("get_buf v 0 no_wait\nrls_buf v 0\n", "another mode");
    expect_warning("get_buf v 0\nrls_buf v 0 no_wait\n", "another mode");
}

static void the_scalar_pipe_has_no_barrier(void **state) {
    expect_warning("barrier s\n", "no barrier on pipe S");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lock_does_not_order_a_pipe_after_itself),
        cmocka_unit_test(another_pipe_in_between_orders_both),
        cmocka_unit_test(a_second_section_still_comes_after_other_pipes),
        cmocka_unit_test(a_pair_must_have_one_mode),
        cmocka_unit_test(the_scalar_pipe_has_no_barrier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
