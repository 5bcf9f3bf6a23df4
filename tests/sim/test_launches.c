/* What a launch can hold: tensors, blocks and static variables. */
#include <stdio.h>

#include "tests/support/machine.h"

enum { BLOCKS = 150, STEPS = 3 };

static struct { int64_t sum; } variables;

/* Each load lets the other cores run. */
static void sums_in_a_static(AivKernel *k) {
    for (int step = 0; step < STEPS; step++) {
        variables.sum += aiv_block_idx(k);
        aiv_get_bits(k, aiv_global(k, "x"), 0);
    }
    AivTensor place = aiv_at(aiv_global(k, "y"), 8 * aiv_block_idx(k));
    aiv_set_bits(k, place, 0, (uint64_t)variables.sum);
    aiv_flush_line(k, place);
}

static void each_block_has_its_own_statics(void **state) {
    Trial *trial = trial_new("950");
    trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_INT64, 8, NULL);
    int y = trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT64, 8 * BLOCKS, NULL);
    variables.sum = 1000;
    trial->launch.statics = (Statics){&variables, sizeof variables};
    trial_run_kernel(trial, sums_in_a_static, BLOCKS);
    assert_no_fault(trial);
    for (int64_t block = 0, sum; block < BLOCKS; block++) {
        outcome_read(&trial->outcome, y, 64 * block, sizeof sum, &sum);
        assert_int_equal(sum, 1000 + STEPS * block);
    }
    assert_int_equal(variables.sum, 1000);
    trial_free(trial);
}

static void copies_first_tensor_to_last(AivKernel *k) {
    char last[16];
    snprintf(last, sizeof last, "t%d", MAX_GM_TENSORS - 1);
    AivTensor local = aiv_init_buffer(k, "local", AIV_INT64, 32);
    aiv_data_copy(k, local, aiv_global(k, "t0"), .count = 4);
    aiv_sync_pipes(k, AIV_MTE2, AIV_MTE3);
    aiv_data_copy(k, aiv_global(k, last), local, .count = 4);
}

static void the_last_of_many_tensors_can_be_written(void **state) {
    static const int64_t first[4] = {3, 1, 4, 1}, zeros[4];
    Trial *trial = trial_new("910b");
    for (int i = 0; i < MAX_GM_TENSORS; i++) {
        char name[16];
        snprintf(name, sizeof name, "t%d", i);
        trial_add_tensor(trial, name, TENSOR_INPUT, AIV_INT64, 4, i ? zeros : first);
    }
    assert_null(launch_add_tensor(&trial->launch, "more", TENSOR_INPUT, &(AivTensorType){0},
                                  &trial->error));
    trial_run_kernel(trial, copies_first_tensor_to_last, 1);
    assert_no_fault(trial);
    int64_t last[4];
    outcome_read(&trial->outcome, MAX_GM_TENSORS - 1, 0, sizeof last, last);
    assert_memory_equal(last, first, sizeof last);
    trial_free(trial);
}

static void the_runtime_takes_65535_blocks(void **state) {
    for (int i = 0; i < 2; i++) {
        Trial *trial = trial_new(i ? "950" : "910b");
        trial_run_stream(trial, "blocks 65535\nscalar ops=1");
        assert_no_fault(trial);
        assert_true(trial->outcome.totals.finished);
        trial_run_stream(trial, "blocks 65536\nscalar ops=1");
        assert_contains(assert_fault(trial, FAULT_LAUNCH_REFUSED, SEVERITY_ERROR)->message,
                        "65535");
        assert_int_equal(trial->outcome.totals.instructions, 0);
        trial_free(trial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_block_has_its_own_statics),
        cmocka_unit_test(the_last_of_many_tensors_can_be_written),
        cmocka_unit_test(the_runtime_takes_65535_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
