/* What the library and the compiler make of a tensor call, and the note on times that no board has
 * tested. Expected times are arithmetic on the chip's parameters. */
#include "sim/base/text.h"
#include "tests/support/machine.h"

#define SQUARE "mul dtype=float32 dst=8192 a=0 b=0 count=1024\n"
#define THEN_ADD "add dtype=float32 dst=16384 a=8192 b=0 "

static int64_t cycles_of(Trial *trial, const char *stream, Opcode opcode) {
    trial->keep_records = trial->options.timing_only = true;
    trial_run_stream(trial, stream);
    const InstructionRecord *record = trial_instruction(trial, opcode, 0);
    return record->end_cycle - record->start_cycle;
}

static int64_t scalar_cycles(const Trial *trial) {
    return trial->outcome.cores.items[0].pipes[AIV_S].busy_cycles;
}

static void a_910b_call_writes_the_mask_on_both_pipes(void **state) {
    Trial *trial = trial_new("910b");
    const Chip *chip = &trial->chip;
    trial->chip.vector_mask_cycles = 10;
    trial->chip.mask_issue_cycles = 7;
    int64_t work = 16 + chip->vector_logic_latency;
    assert_int_equal(cycles_of(trial, "abs dtype=float32 dst=65536 a=0 repeats=16", OP_ABS),
                     10 + work);
    int64_t with_one_write = scalar_cycles(trial);
    assert_int_equal(cycles_of(trial, "abs dtype=float32 dst=65536 a=0 count=1024", OP_ABS),
                     40 + work);
    assert_int_equal(scalar_cycles(trial) - with_one_write, 3 * 7);
    trial_free(trial);
}

static void neighbouring_910b_calls_of_one_count_work_out_one_mask(void **state) {
    Trial *trial = trial_new("910b");
    const Chip *chip = &trial->chip;
    trial->chip.mask_issue_cycles = 7;
    cycles_of(trial, SQUARE "barrier v\n", OP_MUL);
    int64_t first = scalar_cycles(trial);
    cycles_of(trial, SQUARE "barrier v\n" THEN_ADD "count=1024", OP_ADD);
    assert_int_equal(scalar_cycles(trial) - first, chip->issue_cycles);
    cycles_of(trial, SQUARE "barrier v\n" THEN_ADD "count=512", OP_ADD);
    assert_int_equal(scalar_cycles(trial) - first, chip->issue_cycles + 4 * 7);
    cycles_of(trial, SQUARE "barrier v\nscalar branches=1\n" THEN_ADD "count=1024", OP_ADD);
    assert_int_equal(scalar_cycles(trial) - first,
                     chip->scalar_branch_cycles + chip->issue_cycles + 4 * 7);
    trial_free(trial);
}

/* The vendor's table gives elements a cycle, and a repeat has 64. */
static void the_910b_has_its_documented_rates(void **state) {
    static const struct {
        const char *name;
        Opcode opcode;
        int cycles;
    } rates[] = {{"sqrt", OP_SQRT, 2},
                 {"rsqrt", OP_RSQRT, 1},
                 {"reciprocal", OP_RECIPROCAL, 1},
                 {"block_reduce_sum", OP_BLOCK_REDUCE_SUM, 1},
                 {"reduce_sum", OP_REDUCE_SUM, 7}};
    Trial *trial = trial_new("910b");
    for (int i = 0; i < COUNT_OF(rates); i++) {
        int64_t cycles[2];
        for (int n = 0; n < 2; n++)
            cycles[n] = cycles_of(
                trial,
                text_short("%s dtype=float32 dst=65536 a=0 repeats=%d", rates[i].name, 64 << n)
                    .text,
                rates[i].opcode);
        assert_int_equal(cycles[1] - cycles[0], 64 * rates[i].cycles);
    }
    trial_free(trial);
}

static void the_950_fuses_counted_calls_that_nothing_parts(void **state) {
    Trial *trial = trial_new("950");
    int64_t alone = cycles_of(trial, THEN_ADD "count=1024", OP_ADD);
    assert_int_equal(cycles_of(trial, SQUARE "scalar branches=1\n" THEN_ADD "count=1024", OP_ADD),
                     alone);
    assert_int_equal(cycles_of(trial, SQUARE "set_flag v mte3 0\n" THEN_ADD "count=1024", OP_ADD),
                     alone);

    /* One function: the call is saved. One loop: so is one of each register's two loads. */
    int64_t shared = alone - trial->chip.simd_call_cycles;
    assert_int_equal(
        cycles_of(trial, SQUARE "add dtype=float32 dst=16384 a=4096 b=0 count=1024", OP_ADD),
        shared);
    assert_int_equal(
        cycles_of(trial, SQUARE "barrier v\nscalar ops=3\n" THEN_ADD "count=1024", OP_ADD),
        shared - 16 * trial->chip.simd_load_cycles - trial->chip.simd_load_latency);
    trial->chip.simd_fuses = 0;
    assert_int_equal(cycles_of(trial, SQUARE THEN_ADD "count=1024", OP_ADD), alone);
    trial_free(trial);
}

static void the_repeats_of_a_masked_950_call_take_turns(void **state) {
    Trial *trial = trial_new("950");
    const Chip *chip = &trial->chip;
    int64_t two_loads = chip->simd_load_cycles + chip->simd_load_latency;
    int64_t repeat =
        chip->simd_barrier_cycles + two_loads + chip->simd_add_latency + chip->simd_load_latency;
    assert_int_equal(cycles_of(trial, SQUARE THEN_ADD "repeats=16", OP_ADD),
                     chip->simd_call_cycles + 16 * repeat);
    trial_free(trial);
}

static void a_time_that_no_board_has_tested_is_noted(void **state) {
    static const char *const cases[][3] = {
        {"950", "scalar ops=100000", "own scalar arithmetic"},
        {"950", THEN_ADD "repeats=200", "with a mask and strides"},
        {"910b", "repeat 9\nreduce_sum dtype=float32 dst=65536 a=0 repeats=200\nend", "reductions"},
        {"950", "gm y 999999 out\ncopy_out gm=y ub=0 bytes=32 bursts=4000 gm_gap=96",
         "less than 128 bytes"},
        {"950", "blocks 2\nrepeat 20\nsync_all\nend", "SyncAll"},
        {"910b", "blocks 2000\nbarrier all", "many short blocks"},
        {"950", "blocks 2000\nbarrier all", NULL},
        {"950", "scalar ops=100\nrepeat 99\n" THEN_ADD "count=2048\nend", NULL},
        /* The arithmetic takes most of the time, but the vector pipe takes longer meanwhile. */
        {"950", "repeat 99\n" THEN_ADD "count=16384\nscalar ops=380\nend", NULL},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Trial *trial = trial_new(cases[i][0]);
        trial->options.timing_only = true;
        trial_run_stream(trial, cases[i][1]);
        assert_int_equal(trial_count_notes(trial, "no published board run"), cases[i][2] != NULL);
        if (cases[i][2])
            assert_int_equal(trial_count_notes(trial, cases[i][2]), 1);
        trial_free(trial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_910b_call_writes_the_mask_on_both_pipes),
        cmocka_unit_test(neighbouring_910b_calls_of_one_count_work_out_one_mask),
        cmocka_unit_test(the_910b_has_its_documented_rates),
        cmocka_unit_test(the_950_fuses_counted_calls_that_nothing_parts),
        cmocka_unit_test(the_repeats_of_a_masked_950_call_take_turns),
        cmocka_unit_test(a_time_that_no_board_has_tested_is_noted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
