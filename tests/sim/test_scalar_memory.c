/* The scalar unit's ways past its cache, taking turns, and the CTRL register. */
#include <aivsim/cores.h>
#include <aivsim/vector.h>

#include <stdlib.h>

#include "tests/support/machine.h"

enum { BLOCKS = 6 };

/* Each block writes its own word of one cache line, and the last to finish adds them up. */
static void last_one_sums(AivKernel *k) {
    AivTensor y = aiv_global(k, "y"), arrivals = aiv_at(y, BLOCKS);
    if (aiv_block_idx(k) == 0)
        aiv_set_uncached(k, arrivals, 0);
    aiv_sync_all(k);
    aiv_set_uncached(k, aiv_at(y, aiv_block_idx(k)), 1 << aiv_block_idx(k));
    if (aiv_update(k, AIV_UPDATE_ADD, arrivals, 1, 0) < BLOCKS - 1)
        return;
    uint64_t sum = 0;
    for (int i = 0; i < BLOCKS; i++)
        sum += aiv_get_uncached(k, aiv_at(y, i));
    aiv_update(k, AIV_UPDATE_COMPARE_EXCHANGE, arrivals, 1, BLOCKS + 1);
    aiv_update(k, AIV_UPDATE_COMPARE_EXCHANGE, arrivals, sum, BLOCKS);
    aiv_update(k, AIV_UPDATE_MAX, arrivals, (uint64_t)-5, 0);
}

static void an_atomic_orders_what_came_before_it(void **state) {
    Trial *trial = trial_new("950");
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT32, BLOCKS + 1, NULL);
    trial_run_kernel(trial, last_one_sums, BLOCKS);
    char *stream = trial_record(trial, &trial->launch, EVERY_BLOCK);
    for (int replayed = 0; replayed < 2; replayed++) {
        int32_t sum;
        assert_no_fault(trial);
        outcome_read(&trial->outcome, 0, sizeof sum * BLOCKS, sizeof sum, &sum);
        assert_int_equal(sum, (1 << BLOCKS) - 1);
        trial_run_stream(trial, stream);
    }
    free(stream);
    trial_free(trial);
}

/* Twice round, each block appends its number as an octal digit. */
static void take_turns(AivKernel *k) {
    AivTensor y = aiv_global(k, "y"), words = aiv_global(k, "words");
    AivTensor local = aiv_init_buffer(k, "local", AIV_INT32, 32);
    aiv_duplicate(k, local, 0, .count = 8);
    if (aiv_block_idx(k) == 0)
        aiv_set_uncached(k, y, 0);
    aiv_start_turns(k, words, local);
    for (int round = 0; round < 2; round++) {
        aiv_scalar(k, .ops = 900 * (BLOCKS - aiv_block_idx(k)));
        aiv_await_turn(k, words, local);
        aiv_set_uncached(k, y, aiv_get_uncached(k, y) << 3 | (uint64_t)aiv_block_idx(k));
        aiv_end_turn(k, words, local);
    }
}

static void blocks_take_turns_in_order(void **state) {
    Trial *trial = trial_new("910b");
    uint64_t y;
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_UINT64, 1, NULL);
    trial_add_tensor(trial, "words", TENSOR_OUTPUT, AIV_INT32, 8 * BLOCKS, NULL);
    trial_run_kernel(trial, take_turns, BLOCKS);
    assert_no_fault(trial);
    outcome_read(&trial->outcome, 0, 0, sizeof y, &y);
    assert_int_equal(y, 0012345012345);
    trial_free(trial);
}

static bool waits;

/* Block 1 comes long after the flag is set. */
static void look_at_a_flag(AivKernel *k) {
    AivTensor flag = aiv_global(k, "flag");
    if (aiv_block_idx(k) == 0) {
        aiv_set_uncached(k, flag, 1);
        return;
    }
    aiv_scalar(k, .ops = 20000);
    uint64_t seen;
    do {
        aiv_flush_line(k, flag);
        seen = aiv_get_bits(k, flag, 0);
    } while (waits && seen != 1);
    aiv_set_uncached(k, aiv_global(k, "y"), seen);
}

static void a_poll_that_need_not_wait_is_told_from_a_race(void **state) {
    for (int i = 0; i < 2; i++) {
        Trial *trial = trial_new("910b");
        int32_t y;
        waits = i;
        trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT32, 1, NULL);
        trial_add_tensor(trial, "flag", TENSOR_OUTPUT, AIV_INT32, 1, NULL);
        trial_run_kernel(trial, look_at_a_flag, 2);
        outcome_read(&trial->outcome, 0, 0, sizeof y, &y);
        assert_int_equal(y, 1);
        if (waits)
            assert_no_fault(trial);
        else
            assert_fault(trial, FAULT_RACE, SEVERITY_ERROR);
        trial_free(trial);
    }
}

static uint64_t control_bit;

static void overflow(AivKernel *k) {
    AivTensor wide = aiv_local(AIV_INT32, 0), y = aiv_local(AIV_INT16, 256);
    aiv_set_control(k, aiv_control(k) ^ control_bit);
    aiv_duplicate(k, wide, 0x17000, .count = 16);
    aiv_cast(k, y, wide, AIV_CAST_NONE, .count = 16);
    aiv_adds(k, y, y, 1, .count = 16);
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_data_copy(k, aiv_global(k, "y"), y, .count = 16);
}

static void control_says_what_overflows_do(void **state) {
    const struct {
        int bit;
        int16_t y;
    } cases[] = {{AIV_CTRL_FLOATS_OVERFLOW, INT16_MIN},
                 {AIV_CTRL_CASTS_WRAP, 0x7001},
                 {AIV_CTRL_INTEGERS_SATURATE, INT16_MAX}};
    Trial *trial = trial_new("950");
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT16, 16, NULL);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int16_t y;
        control_bit = UINT64_C(1) << cases[i].bit;
        trial_run_kernel(trial, overflow, 1);
        outcome_read(&trial->outcome, 0, 0, sizeof y, &y);
        assert_int_equal(y, cases[i].y);
    }
    control_bit = UINT64_C(1) << 50;
    trial_run_kernel(trial, overflow, 1);
    assert_contains(assert_fault(trial, FAULT_BAD_PARAMETER, SEVERITY_ERROR)->message,
                    "bit 50 of CTRL is not modelled");
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_atomic_orders_what_came_before_it),
        cmocka_unit_test(blocks_take_turns_in_order),
        cmocka_unit_test(a_poll_that_need_not_wait_is_told_from_a_race),
        cmocka_unit_test(control_says_what_overflows_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
