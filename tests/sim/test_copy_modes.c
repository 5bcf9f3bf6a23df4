/* The modes that a kernel sets for its copies: atomic, padding and loops. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/machine.h"

enum { BLOCKS = 5, COUNT = 16, BYTES = 576 };

static AivAtomic atomic;

/* y starts as 10, and block b offers b * b + 3 for its first half. */
static void combine(AivKernel *k) {
    AivTensor y = aiv_global(k, "y"), part = aiv_init_buffer(k, "part", AIV_INT32, 4 * COUNT);
    int64_t block = aiv_block_idx(k);
    aiv_duplicate(k, part, 10, .count = COUNT);
    aiv_pipe_barrier(k, AIV_ALL);
    if (block == 0)
        aiv_data_copy(k, y, part, .count = COUNT);
    aiv_sync_all(k);
    aiv_duplicate(k, part, block * block + 3, .count = COUNT);
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_set_atomic(k, atomic, AIV_INT32);
    aiv_data_copy(k, y, part, .count = COUNT / 2);
}

static void atomic_copies_combine_and_do_not_race(void **state) {
    const int32_t wanted[] = {
        [AIV_ATOMIC_ADD] = 10 + 30 + 3 * BLOCKS, [AIV_ATOMIC_MAX] = 19, [AIV_ATOMIC_MIN] = 3};
    for (atomic = AIV_ATOMIC_NONE; atomic <= AIV_ATOMIC_MIN; atomic++) {
        Trial *trial = trial_new("910b");
        int32_t y[COUNT];
        trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT32, COUNT, NULL);
        trial_run_kernel(trial, combine, BLOCKS);
        outcome_read(&trial->outcome, 0, 0, sizeof y, y);
        if (atomic == AIV_ATOMIC_NONE)
            assert_fault(trial, FAULT_RACE, SEVERITY_ERROR);
        else
            assert_no_fault(trial);
        for (int i = 0; i < COUNT && atomic != AIV_ATOMIC_NONE; i++)
            assert_int_equal(y[i], i < COUNT / 2 ? wanted[atomic] : 10);
        trial_free(trial);
    }
}

static void garbage_stays_under_an_atomic_copy(void **state) {
    Trial *trial = trial_new("950");
    trial_run_stream(
        trial, "gm y 32 out\nduplicate dst=32 value=1 count=8\nbarrier all\n"
               "copy_out gm=y ub=0 bytes=32 atomic=add\ncopy_out gm=y ub=32 bytes=32 atomic=add\n");
    assert_fault(trial, FAULT_UNINITIALISED_READ, SEVERITY_WARNING);
    trial_free(trial);
}

static void copy_in_loops(AivKernel *k) {
    AivTensor ub = aiv_init_buffer(k, "ub", AIV_INT8, BYTES);
    aiv_duplicate(k, ub, 0, .count = BYTES);
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_set_loops(k, AIV_UB, (AivLoop[]){{2, 80, 128}, {2, 160, 288}});
    aiv_set_pad_bits(k, 0xFF);
    aiv_data_copy_pad(k, ub, aiv_global(k, "x"), .block_count = 2, .block_len = 40,
                      .right_padding = 1);
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_data_copy(k, aiv_global(k, "y"), ub, .count = BYTES);
}

/* The sizes are those of the vendor's example of loop mode. */
static void loops_repeat_every_burst_and_only_one_way(void **state) {
    int8_t x[320], y[BYTES], wanted[BYTES] = {0};
    for (int i = 0; i < COUNT_OF(x); i++)
        x[i] = (int8_t)(i % 100 + 1);
    for (int burst = 0; burst < 8; burst++) {
        int8_t *to = wanted + burst / 4 * 288 + burst % 4 * 64;
        memset(to, -1, 64);
        memcpy(to, x + 40 * burst, 40);
    }
    Trial *trial = trial_new("950");
    trial->keep_records = true;
    trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_INT8, COUNT_OF(x), x);
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT8, BYTES, NULL);
    trial_run_kernel(trial, copy_in_loops, 1);
    for (int replayed = 0; replayed < 2; replayed++) {
        assert_no_fault(trial);
        outcome_read(&trial->outcome, 1, 0, BYTES, y);
        assert_memory_equal(y, wanted, BYTES);
        assert_int_equal(trial_instruction(trial, OP_COPY_IN, 0)->bytes, sizeof x);
        char *stream = trial_record(trial, &trial->launch, EVERY_BLOCK);
        if (!replayed)
            trial_run_stream(trial, stream);
        free(stream);
    }
    trial_free(trial);
}

static void copy_on_the_spot(AivKernel *k) {
    AivTensor ub = aiv_local(AIV_INT8, 0);
    aiv_data_copy_pad(k, ub, aiv_global(k, "x"), .block_count = 3, .block_len = 32, .pitches = true,
                      .src_stride = 1);
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_data_copy_pad(k, aiv_global(k, "y"), ub, .block_count = 2, .block_len = 2, .pitches = true,
                      .dst_stride = 2);
}

static void only_the_950_has_strides_of_0_in_ub(void **state) {
    const int8_t x[34] = {1, 2, 3, 4}, wanted[] = {3, 4, 3, 4};
    for (int on_950 = 0; on_950 < 2; on_950++) {
        Trial *trial = trial_new(on_950 ? "950" : "910b");
        int8_t y[4];
        trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_INT8, COUNT_OF(x), x);
        trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT8, COUNT_OF(y), NULL);
        trial_run_kernel(trial, copy_on_the_spot, 1);
        if (on_950) {
            assert_no_fault(trial);
            outcome_read(&trial->outcome, 1, 0, sizeof y, y);
            assert_memory_equal(y, wanted, sizeof y);
        } else {
            assert_fault(trial, FAULT_BAD_PARAMETER, SEVERITY_ERROR);
        }
        trial_free(trial);
    }
}

static void copy_with_a_wide_gap(AivKernel *k) {
    aiv_data_copy(k, aiv_local(AIV_INT8, 0), aiv_global(k, "x[2]"), .block_count = 2,
                  .block_len = 1, .src_stride = 65537);
}

static void the_gaps_of_data_copy_have_16_bits(void **state) {
    Trial *trial = trial_new("910b");
    trial_add_tensor(trial, "x[2]", TENSOR_INPUT, AIV_INT8, 96, NULL);
    trial_run_kernel(trial, copy_with_a_wide_gap, 1);
    char *stream = trial_record(trial, &trial->launch, EVERY_BLOCK);
    assert_contains(stream, "gm=x[2] bytes=32 bursts=2 gm_gap=32");
    trial_run_stream(trial, stream);
    assert_no_error(trial);
    assert_contains(assert_fault(trial, FAULT_BAD_PARAMETER, SEVERITY_WARNING)->message, "16 bits");
    free(stream);
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(atomic_copies_combine_and_do_not_race),
        cmocka_unit_test(garbage_stays_under_an_atomic_copy),
        cmocka_unit_test(loops_repeat_every_burst_and_only_one_way),
        cmocka_unit_test(only_the_950_has_strides_of_0_in_ub),
        cmocka_unit_test(the_gaps_of_data_copy_have_16_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
