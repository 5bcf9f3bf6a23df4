/* What orders blocks: cross-core flags, the library's barriers, and a kernel's own polling. In each
 * kernel a block leaves its number in the workspace, meets the others, and fetches its neighbour's.
 */
#include <aivsim/cores.h>
#include <aivsim/vector.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/machine.h"

enum { BLOCKS = 6, ROUNDS = 20, WORDS = 8, MOST_BLOCKS = 64 };

static const char *const chips[] = {"910b", "950"};
static const int32_t zeros[4 * MOST_BLOCKS * WORDS];
static void (*meet)(AivKernel *k, int round);
static int rounds;

static AivTensor ub(int64_t address) {
    return aiv_local(AIV_INT32, address);
}

static int64_t neighbour(const AivKernel *k) {
    return aiv_block_idx(k) ^ 1;
}

static void exchanges(AivKernel *k) {
    int64_t block = aiv_block_idx(k);
    for (int round = 0; round < rounds; round++) {
        AivTensor shared = aiv_at(aiv_global(k, "shared"), round * MOST_BLOCKS * WORDS);
        aiv_scalar(k, .ops = 3000 * ((block * 7 + round * 3) % 5));
        aiv_duplicate(k, ub(0), 100 * round + block, .count = WORDS);
        aiv_sync_pipes(k, AIV_V, AIV_MTE3);
        aiv_data_copy(k, aiv_at(shared, block * WORDS), ub(0), .count = WORDS);
        meet(k, round);
        aiv_data_copy(k, ub(32), aiv_at(shared, neighbour(k) * WORDS), .count = WORDS);
        aiv_pipe_barrier(k, AIV_ALL);
        aiv_data_copy(k, aiv_at(aiv_global(k, "y"), block * WORDS), ub(32), .count = WORDS);
        aiv_pipe_barrier(k, AIV_ALL);
    }
}

static Trial *run(const char *chip, void (*how)(AivKernel *, int), int blocks, int round_count) {
    Trial *trial = trial_new(chip);
    trial->keep_records = true;
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT32, MOST_BLOCKS * WORDS, NULL);
    trial_add_tensor(trial, "shared", TENSOR_WORKSPACE, AIV_INT32, ROUNDS * MOST_BLOCKS * WORDS,
                     NULL);
    trial_add_tensor(trial, "words", TENSOR_INPUT, AIV_INT32, COUNT_OF(zeros), zeros);
    meet = how;
    rounds = round_count;
    trial_run_kernel(trial, exchanges, blocks);
    return trial;
}

/* Its recording must be as clean, and as long. */
static void check_orders(void (*how)(AivKernel *, int), int round_count) {
    for (int i = 0; i < COUNT_OF(chips); i++) {
        Trial *trial = run(chips[i], how, BLOCKS, round_count);
        assert_no_fault(trial);
        for (int32_t block = 0, got; block < BLOCKS; block++) {
            outcome_read(&trial->outcome, 0, 4 * block * WORDS, sizeof got, &got);
            assert_int_equal(got, 100 * (round_count - 1) + (block ^ 1));
        }
        int64_t cycles = trial->outcome.totals.cycles;
        char *text = trial_record(trial, &trial->launch, EVERY_BLOCK);
        trial_run_stream(trial, text);
        assert_no_fault(trial);
        assert_int_equal(trial->outcome.totals.cycles, cycles);
        free(text);
        trial_free(trial);
    }
}

static void check_finds(void (*how)(AivKernel *, int), int blocks, FaultKind kind,
                        const char *words) {
    Trial *trial = run("910b", how, blocks, kind == FAULT_FLAG_MISUSE ? ROUNDS : 1);
    assert_contains(assert_fault(trial, kind, SEVERITY_ERROR)->message, words);
    trial_free(trial);
}

/* ---- Cross-core flags ---- */

static void by_flag(AivKernel *k, int round) {
    aiv_cross_core_set(k, 0, AIV_MTE3, 3);
    aiv_cross_core_wait(k, 0, AIV_MTE2, 3);
}

static void by_pair_flag(AivKernel *k, int round) {
    aiv_cross_core_set(k, 1, AIV_MTE3, round % 2);
    aiv_cross_core_wait(k, 1, AIV_S, round % 2);
}

static void by_flag_on_the_wrong_pipe(AivKernel *k, int round) {
    aiv_cross_core_set(k, 0, AIV_V, 3);
    aiv_cross_core_wait(k, 0, AIV_S, 3);
}

static void by_flag_without_a_wait(AivKernel *k, int round) {
    aiv_cross_core_set(k, 0, AIV_MTE3, 3);
    aiv_sync_all(k);
}

static void by_flag_that_one_skips(AivKernel *k, int round) {
    if (aiv_block_idx(k) != 2)
        by_flag(k, round);
}

static void a_cross_core_flag_orders_the_work_of_its_pipe(void **state) {
    check_orders(by_flag, ROUNDS);
    check_orders(by_pair_flag, ROUNDS);
    check_finds(by_flag_on_the_wrong_pipe, BLOCKS, FAULT_RACE, "in block");
    check_finds(by_flag_without_a_wait, BLOCKS, FAULT_FLAG_MISUSE, "15 waits");
    check_finds(by_flag_that_one_skips, BLOCKS, FAULT_DEADLOCK, "5 of 6 blocks");
    check_finds(by_flag, 50, FAULT_DEADLOCK, "48 of 50 blocks");
}

static void a_wait_ends_a_fixed_time_after_the_last_set(void **state) {
    Trial *trial = run("950", by_flag, BLOCKS, 1);
    int64_t last_set = 0;
    for (int i = 0; i < BLOCKS; i++)
        last_set = aiv_max(last_set, trial_instruction(trial, OP_SET_CORES, i)->end_cycle);
    for (int i = 0; i < BLOCKS; i++)
        assert_int_equal(trial_instruction(trial, OP_WAIT_CORES, i)->start_cycle,
                         last_set + chip_cycles(&trial->chip, trial->chip.sync_all_ns));
    trial_free(trial);
}

/* ---- The library's barriers ---- */

static void by_soft_sync_all(AivKernel *k, int round) {
    aiv_soft_sync_all(k, aiv_global(k, "words"), ub(1024), 0);
}

static void by_soft_sync_all_on_poison(AivKernel *k, int round) {
    aiv_soft_sync_all(k, aiv_at(aiv_global(k, "shared"), MOST_BLOCKS * WORDS), ub(1024), 0);
}

static void by_ib(AivKernel *k, int round) {
    aiv_ib_set(k, aiv_global(k, "words"), ub(1024), aiv_block_idx(k), round % 2);
    aiv_ib_wait(k, aiv_global(k, "words"), ub(1024), neighbour(k), round % 2);
}

static void by_ib_of_itself(AivKernel *k, int round) {
    aiv_ib_set(k, aiv_global(k, "words"), ub(1024), aiv_block_idx(k), 0);
    aiv_ib_wait(k, aiv_global(k, "words"), ub(1024), aiv_block_idx(k), 0);
}

static void by_ib_of_another_event(AivKernel *k, int round) {
    aiv_ib_set(k, aiv_global(k, "words"), ub(1024), aiv_block_idx(k), 0);
    aiv_ib_wait(k, aiv_global(k, "words"), ub(1024), neighbour(k), 1);
}

static void the_barriers_in_software_order_those_that_meet(void **state) {
    check_orders(by_soft_sync_all, 4);
    check_orders(by_ib, 4);
    check_finds(by_ib_of_itself, BLOCKS, FAULT_RACE, "in block");
    check_finds(by_ib_of_another_event, BLOCKS, FAULT_DEADLOCK, "IBWait polls GM words + 224");
    check_finds(by_soft_sync_all, 50, FAULT_DEADLOCK, "SyncAll polls GM words + 1536");
    check_finds(by_soft_sync_all_on_poison, BLOCKS, FAULT_BAD_PARAMETER, "as zeros");
}

/* ---- A kernel's own polling ---- */

static AivTensor word_of(AivKernel *k, int64_t block) {
    return aiv_at(aiv_global(k, "words"), 2 * block * WORDS);
}

static void by_polling_with_copies(AivKernel *k, int round) {
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_set_value(k, ub(1024), 0, round + 1);
    aiv_data_copy_pad(k, word_of(k, aiv_block_idx(k)), ub(1024), .block_len = 4);
    do
        aiv_data_copy(k, ub(2048), word_of(k, neighbour(k)), .count = WORDS);
    while (aiv_get_value(k, ub(2048), 0) <= round);
}

static void by_polling_the_cache(AivKernel *k, int round) {
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_set_value(k, word_of(k, aiv_block_idx(k)), 0, round + 1);
    aiv_flush_line(k, word_of(k, aiv_block_idx(k)));
    do
        aiv_flush_line(k, word_of(k, neighbour(k)));
    while (aiv_get_value(k, word_of(k, neighbour(k)), 0) <= round);
}

static void count_and_poll(AivKernel *k, int round) {
    aiv_set_value(k, ub(1024), 0, 1);
    aiv_set_atomic(k, AIV_ATOMIC_ADD, AIV_INT32);
    aiv_data_copy_pad(k, word_of(k, 0), ub(1024), .block_len = 4);
    aiv_set_atomic(k, AIV_ATOMIC_NONE, AIV_INT32);
    do
        aiv_data_copy(k, ub(2048), word_of(k, 0), .count = WORDS);
    while (aiv_get_value(k, ub(2048), 0) < BLOCKS * (round + 1));
}

static void by_an_atomic_counter(AivKernel *k, int round) {
    aiv_pipe_barrier(k, AIV_ALL);
    count_and_poll(k, round);
}

/* It reads again and again, but looks at nothing. */
static void by_rereading(AivKernel *k, int round) {
    for (int i = 0; i < 60; i++) {
        aiv_data_copy(k, ub(2048), aiv_at(aiv_global(k, "shared"), neighbour(k) * WORDS),
                      .count = WORDS);
        aiv_pipe_barrier(k, AIV_ALL);
    }
}

static void a_loop_that_waits_for_a_word_is_no_race(void **state) {
    check_orders(by_polling_with_copies, 3);
    check_orders(by_polling_the_cache, 3);
    check_orders(by_an_atomic_counter, 3);
    Trial *trial = run("950", by_an_atomic_counter, BLOCKS, 1);
    assert_int_equal(trial_count_notes(trial, "polling"), 1);
    assert_contains(trial->outcome.notes.items[0], "polling GM words + 0");
    trial_free(trial);
    /* Without a barrier, the count may overtake the data. */
    check_finds(count_and_poll, BLOCKS, FAULT_RACE, "GM shared");
    trial = run("950", by_rereading, BLOCKS, 1);
    assert_fault(trial, FAULT_RACE, SEVERITY_ERROR);
    assert_int_equal(trial->outcome.notes.count, 0);
    trial_free(trial);
}

static void run_counting(Trial *trial, const char *test) {
    char text[512];
    snprintf(text, sizeof text,
             "blocks 4\ngm n 4 dtype=uint32 data=00000000\ngm parts 16 workspace\ngm y 4 out\n"
             "simt f(gm u32 *n, gm u32 *parts, gm u32 *y, u32 b) {\n"
             "  parts[b] = b;\n  %s y[0] = parts[0] + parts[1] + parts[2] + parts[3];\n}\n"
             "scalar ops=5000*block\ncall f threads=1 n=n parts=parts y=y b=block\n",
             test);
    trial_run_stream(trial, text);
}

static void an_atomic_orders_the_blocks_that_use_its_result(void **state) {
    Trial *trial = trial_new("950");
    run_counting(trial, "if (atomic_add(n, 1) == 3)");
    assert_no_fault(trial);
    uint32_t sum;
    outcome_read(&trial->outcome, 2, 0, sizeof sum, &sum);
    assert_int_equal(sum, 6);
    run_counting(trial, "atomic_add(n, 1); if (b == 3)");
    assert_fault(trial, FAULT_RACE, SEVERITY_ERROR);
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cross_core_flag_orders_the_work_of_its_pipe),
        cmocka_unit_test(a_wait_ends_a_fixed_time_after_the_last_set),
        cmocka_unit_test(the_barriers_in_software_order_those_that_meet),
        cmocka_unit_test(a_loop_that_waits_for_a_word_is_no_race),
        cmocka_unit_test(an_atomic_orders_the_blocks_that_use_its_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
