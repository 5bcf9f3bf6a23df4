/* What a tensor-level vector operation may ask for, and what its addresses cost in time. */
#include "tests/support/machine.h"

enum { FINE = FAULT_KIND_COUNT };

static AivTensor f32(int64_t address) {
    return aiv_local(AIV_FLOAT32, address);
}

/* Each rule is a call, the chip, the fault with its severity, and a part of the message. */
// clang-format off
#define ERROR(kind) FAULT_##kind, SEVERITY_ERROR
#define RULES(X) \
    X(aiv_add(k, f32(4), f32(512), f32(1024), .count = 1), "950", ERROR(UB_MISALIGNED), "dst") \
    X(aiv_add(k, f32(0), f32(512), f32(1040), .count = 1), "910b", ERROR(UB_MISALIGNED), "16 past") \
    X(aiv_whole_reduce_sum(k, f32(4), f32(512), .count = 9), "910b", FINE) \
    X(aiv_whole_reduce_sum(k, f32(2), f32(512), .count = 9), "910b", ERROR(UB_MISALIGNED), "multiple of 4") \
    X(aiv_duplicate(k, f32(196576), 0, .count = 8), "910b", FINE) \
    X(aiv_duplicate(k, f32(196576), 0, .count = 9), "910b", ERROR(UB_OUT_OF_RANGE), "196608") \
    X(aiv_abs(k, f32(0), f32(262112), .count = 8), "950", ERROR(UB_OUT_OF_RANGE), "whole registers") \
    X(aiv_abs(k, f32(0), f32(-32), .count = 8), "910b", ERROR(UB_OUT_OF_RANGE), "below") \
    X(aiv_abs(k, f32(0), f32(0), .count = INT64_MAX), "950", ERROR(UB_OUT_OF_RANGE), "dst") \
    X(aiv_duplicate(k, aiv_init_buffer(k, "b", AIV_FLOAT32, 64), 0, .count = 17), "950", ERROR(BUFFER_OVERRUN), "4 past its end") \
    X((aiv_duplicate(k, f32(0), 0, .count = 64), aiv_init_buffer(k, "later", AIV_FLOAT32, 32)), "910b", FINE) \
    X(aiv_duplicate(k, f32(0), 0, .repeats = 255), "910b", FINE) \
    X(aiv_duplicate(k, f32(0), 0, .repeats = 256), "910b", ERROR(BAD_PARAMETER), "0 to 255") \
    X(aiv_duplicate(k, f32(0), 0, .count = -1), "910b", ERROR(BAD_PARAMETER), "negative") \
    X(aiv_duplicate(k, f32(0), 0, .count = 8, .repeats = 1), "910b", ERROR(BAD_PARAMETER), "either") \
    X(aiv_duplicate(k, f32(0), 0, .count = 0), "910b", FINE) \
    X(aiv_duplicate(k, f32(0), 0, .count = 0), "950", FAULT_BAD_PARAMETER, SEVERITY_WARNING, "not guaranteed") \
    X(aiv_duplicate(k, f32(0), 0, .count = 64, .dst_blk_stride = 0), "910b", FAULT_BAD_PARAMETER, SEVERITY_WARNING, "undefined") \
    X(aiv_abs(k, f32(0), f32(512), .count = 64, .src_blk_stride = 256), "910b", FINE) \
    X(aiv_add(k, f32(0), f32(512), f32(512), .count = 64, .src0_blk_stride = 256), "910b", ERROR(BAD_PARAMETER), "block stride of a") \
    X(aiv_abs(k, f32(0), f32(512), .repeats = 2, .src_rep_stride = 256), "910b", ERROR(BAD_PARAMETER), "repeat stride of a") \
    X(aiv_abs(k, f32(0), f32(512), .repeats = 2, .src_rep_stride = -8), "910b", ERROR(BAD_PARAMETER), "-256 bytes") \
    X(aiv_abs(k, f32(0), f32(0), .repeats = 4), "910b", FINE) \
    X(aiv_abs(k, f32(0), f32(256), .repeats = 4), "910b", FINE) \
    X(aiv_abs(k, f32(0), f32(32), .repeats = 1), "910b", ERROR(BAD_PARAMETER), "overlap in part") \
    X(aiv_cast(k, f32(0), aiv_local(AIV_FLOAT16, 256), AIV_CAST_NONE, .count = 128), "950", FINE) \
    X(aiv_cast(k, f32(0), aiv_local(AIV_FLOAT16, 256), AIV_CAST_NONE, .count = 128), "910b", FAULT_BAD_PARAMETER, SEVERITY_WARNING, "overlap in part") \
    X(aiv_cast(k, f32(0), aiv_local(AIV_FLOAT16, 32), AIV_CAST_NONE, .count = 128), "910b", ERROR(BAD_PARAMETER), "an earlier repeat wrote") \
    X(aiv_cast(k, f32(0), aiv_local(AIV_FLOAT16, 0), AIV_CAST_NONE, .count = 128), "950", ERROR(BAD_PARAMETER), "overlap in part") \
    X(aiv_abs(k, f32(256), f32(0), .repeats = 2), "950", ERROR(BAD_PARAMETER), "an earlier repeat wrote") \
    X(aiv_add(k, f32(0), f32(0), f32(512), .repeats = 2, .dst_rep_stride = 0, .src0_rep_stride = 0), "910b", ERROR(BAD_PARAMETER), "running total") \
    X(aiv_add(k, f32(0), f32(512), aiv_local(AIV_FLOAT16, 1024), .count = 8), "950", ERROR(BAD_PARAMETER), "mixes float32 and float16") \
    X(aiv_or(k, f32(0), f32(0), f32(0), .count = 8), "950", ERROR(BAD_PARAMETER), "takes integers") \
    X(aiv_duplicate(k, aiv_local(AIV_INT8, 0), 0, .count = 8), "950", FINE) \
    X(aiv_duplicate(k, aiv_local(AIV_INT8, 0), 0, .count = 8), "910b", FAULT_BAD_PARAMETER, SEVERITY_WARNING, "no duplicate for int8") \
    X(aiv_shift_left(k, aiv_local(AIV_INT32, 0), aiv_local(AIV_INT32, 0), -1, .count = 8), "950", ERROR(BAD_PARAMETER), "shift is -1")
// clang-format on

static int rule;

static void call_rule(AivKernel *k) {
    int number = 0;
#define X(call, ...)      \
    if (number++ == rule) \
        (void)(call);
    RULES(X)
#undef X
}

static void each_rule_is_reported_and_its_limit_is_not(void **state) {
    (void)state;
#define X(call, ...) {#call, __VA_ARGS__},
    static const struct {
        const char *call, *chip;
        int kind;
        Severity severity;
        const char *part;
    } rules[] = {RULES(X)};
#undef X
    for (rule = 0; rule < COUNT_OF(rules); rule++) {
        Trial *trial = trial_new(rules[rule].chip);
        trial_run_kernel(trial, call_rule, 1);
        if (trial->outcome.faults.count != (rules[rule].kind != FINE))
            fail_msg("%s gave %zu faults", rules[rule].call, trial->outcome.faults.count);
        if (rules[rule].kind != FINE)
            assert_contains(assert_fault(trial, rules[rule].kind, rules[rule].severity)->message,
                            rules[rule].part);
        trial_free(trial);
    }
}

static void repeat_a_mistake(AivKernel *k) {
    for (int i = 0; i < 3; i++)
        aiv_abs(k, f32(0), f32(32), .repeats = 1);
}

static void a_mistake_is_counted_each_time(void **state) {
    (void)state;
    Trial *trial = trial_new("950");
    trial_run_kernel(trial, repeat_a_mistake, 1);
    assert_int_equal(assert_fault(trial, FAULT_BAD_PARAMETER, SEVERITY_ERROR)->count, 3);
    trial_free(trial);
}

/* ---- Bank conflicts ---- */

enum { REPEATS = 64 };

typedef struct Addition {
    int64_t a, b, dst;
    int64_t a_block_stride, a_repeat_stride;
    int64_t cycles;
} Addition;

static Addition addition;
static int64_t block_stride;

static void add(AivKernel *k) {
    aiv_add(k, f32(addition.dst), f32(addition.a), f32(addition.b), .repeats = REPEATS,
            .src0_blk_stride = addition.a_block_stride,
            .src0_rep_stride = addition.a_repeat_stride);
}

static void store_strided(AivKernel *k) {
    aiv_copy(k, f32(0x10000), f32(0), .repeats = REPEATS, .dst_blk_stride = block_stride,
             .dst_rep_stride = 1);
}

static InstructionRecord time_of(const char *chip, void (*kernel)(AivKernel *)) {
    Trial *trial = trial_new(chip);
    trial->keep_records = true;
    trial_run_kernel(trial, kernel, 1);
    assert_no_fault(trial);
    size_t i = 0;
    while (trial->instructions.items[i].pipe != AIV_V)
        i++;
    InstructionRecord record = trial->instructions.items[i];
    trial_free(trial);
    return record;
}

/* The cycles are those published for a board with the vendor's example bank_conflict_ub. The lag of
 * the write was fitted to the two rows that take about 130. */
static void conflicts_on_910b_cost_what_a_board_showed(void **state) {
    (void)state;
    static const Addition board[] = {
        {0, 0x10100, 0x20000, 1, 8, 86},  {0, 0x4000, 0x10000, 1, 8, 150},
        {0, 0x10000, 0x14100, 1, 8, 150}, {0, 0x10100, 0x4000, 1, 8, 86},
        {0, 0x10100, 0x4020, 1, 8, 135},  {0, 0x10100, 0x10100, 1, 8, 86},
        {0, 0x10100, 0x10100, 0, 1, 129}, {0, 0x10100, 0x10100, 0, 8, 86},
    };
    for (int i = 0; i < COUNT_OF(board); i++) {
        addition = board[i];
        InstructionRecord record = time_of("910b", add);
        assert_in_range(record.end_cycle - record.start_cycle, addition.cycles * 92 / 100,
                        addition.cycles * 108 / 100);
        if (addition.cycles == 86 || addition.cycles == 150)
            assert_int_equal(record.conflict_cycles, addition.cycles - 86);
    }
}

/* A bank group writes one block a cycle. 910B has 16 groups, and 950 has 8. */
static void blocks_stored_to_one_group_take_turns(void **state) {
    (void)state;
    Chip chip;
    assert_true(chip_load(&chip, "950", &(AivError){0}));
    block_stride = 144;
    assert_int_equal(time_of("950", store_strided).conflict_cycles,
                     REPEATS * (8 - chip.simd_strided_cycles));
    assert_true(time_of("910b", store_strided).conflict_cycles >= REPEATS * 7);
    block_stride = 145;
    assert_int_equal(time_of("950", store_strided).conflict_cycles, 0);
    assert_int_equal(time_of("910b", store_strided).conflict_cycles, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_is_reported_and_its_limit_is_not),
        cmocka_unit_test(a_mistake_is_counted_each_time),
        cmocka_unit_test(conflicts_on_910b_cost_what_a_board_showed),
        cmocka_unit_test(blocks_stored_to_one_group_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
