/* DMA, L2, HBM and the scalar cache: what moves, how long it takes, and what is refused. */
#include <stdio.h>
#include <string.h>

#include "tests/support/machine.h"

enum { BYTES = 4096, PIECE = 32768, MIB = 1 << 20 };

/* A kernel takes no arguments, so a test leaves them here. */
static struct {
    AivCopy copy;
    int64_t ub_address, gm_offset, bytes, passes;
    bool write;
} given;

static uint8_t counting[BYTES];

static AivTensor ub(int64_t address) {
    return aiv_local(AIV_UINT8, address);
}

static Trial *prepare(const char *chip) {
    for (int i = 0; i < BYTES; i++)
        counting[i] = (uint8_t)(i % 199 + 1);
    memset(&given, 0, sizeof given);
    Trial *trial = trial_new(chip);
    trial->keep_records = true;
    trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_UINT8, BYTES, counting);
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_UINT8, BYTES, NULL);
    return trial;
}

static void assert_output(const Trial *trial, const uint8_t expected[BYTES]) {
    uint8_t got[BYTES];
    outcome_read(&trial->outcome, 1, 0, BYTES, got);
    assert_memory_equal(got, expected, BYTES);
}

static void copy_in(AivKernel *k) {
    (aiv_data_copy_pad)(AIV_HERE(k), ub(given.ub_address),
                        aiv_at(aiv_global(k, "x"), given.gm_offset), &given.copy);
}

static void copy_in_and_dump_ub(AivKernel *k) {
    aiv_duplicate(k, aiv_as(ub(0), AIV_UINT32), 0, .count = BYTES / 4);
    aiv_pipe_barrier(k, AIV_ALL);
    copy_in(k);
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_data_copy(k, aiv_global(k, "y"), ub(0), .count = BYTES);
}

static void check_padding(const char *chip, bool value_needs_a_length) {
    Trial *trial = prepare(chip);
    for (uint64_t round = 0, seed = 0; round < 100; round++) {
        bool padded = round % 2;
        AivCopy copy = {.block_count = random_between(&seed, 1, 6),
                        .block_len = random_between(&seed, 1, 100),
                        .src_stride = random_between(&seed, 0, 50),
                        .dst_stride = random_between(&seed, 0, 3),
                        .is_pad = true,
                        .left_padding = padded ? random_between(&seed, 0, 32) : 0,
                        .right_padding = padded ? random_between(&seed, 1, 32) : 0,
                        .padding_value = 250};
        given.copy = copy;
        given.gm_offset = random_between(&seed, 0, 99);
        uint8_t expected[BYTES] = {0}, *to = expected;
        const uint8_t *from = counting + given.gm_offset;
        int64_t filled = (copy.left_padding + copy.block_len + copy.right_padding + 31) / 32 * 32;
        for (int burst = 0; burst < copy.block_count; burst++) {
            memset(to, padded || !value_needs_a_length ? 250 : from[0], (size_t)filled);
            memcpy(to + copy.left_padding, from, (size_t)copy.block_len);
            to += filled + 32 * copy.dst_stride;
            from += copy.block_len + copy.src_stride;
        }
        trial_run_kernel(trial, copy_in_and_dump_ub, 1);
        assert_no_fault(trial);
        assert_output(trial, expected);
    }
    trial_free(trial);
}

static void a_copy_in_pads_each_burst_to_a_block(void **state) {
    check_padding("910b", true);
    check_padding("950", false);
}

static void fill_ub_and_copy_out(AivKernel *k) {
    aiv_data_copy(k, ub(0), aiv_global(k, "x"), .count = BYTES);
    aiv_pipe_barrier(k, AIV_ALL);
    (aiv_data_copy_pad)(AIV_HERE(k), aiv_at(aiv_global(k, "y"), given.gm_offset),
                        ub(given.ub_address), &given.copy);
}

static void a_copy_out_writes_to_the_exact_byte(void **state) {
    Trial *trial = prepare("910b");
    for (uint64_t round = 0, seed = 0; round < 100; round++) {
        AivCopy copy = {.block_count = random_between(&seed, 0, 6),
                        .block_len = random_between(&seed, 0, 100),
                        .src_stride = random_between(&seed, 0, 3),
                        .dst_stride = random_between(&seed, 0, 50)};
        given.copy = copy;
        given.gm_offset = random_between(&seed, 0, 99);
        uint8_t expected[BYTES];
        memset(expected, POISON_BYTE, BYTES);
        for (int burst = 0; burst < copy.block_count; burst++)
            memcpy(expected + given.gm_offset + burst * (copy.block_len + copy.dst_stride),
                   counting + burst * ((copy.block_len + 31) / 32 + copy.src_stride) * 32,
                   (size_t)copy.block_len);
        trial_run_kernel(trial, fill_ub_and_copy_out, 1);
        assert_no_fault(trial);
        assert_output(trial, expected);
    }
    trial_free(trial);
}

static void copy_with_defaults(AivKernel *k) {
    aiv_data_copy_pad(k, ub(0), aiv_global(k, "x"), .block_len = 50);
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_data_copy(k, aiv_global(k, "y"), ub(0), .count = 50);
}

static void a_copy_has_one_burst_and_rounds_its_count_with_a_note(void **state) {
    Trial *trial = prepare("950");
    trial_run_kernel(trial, copy_with_defaults, 1);
    assert_no_fault(trial);
    uint8_t expected[BYTES];
    memset(expected, POISON_BYTE, BYTES);
    memcpy(expected, counting, 32);
    assert_output(trial, expected);
    assert_int_equal(trial->outcome.notes.count, 1);
    assert_contains(trial->outcome.notes.items[0], "moves 32 of its 50 bytes");
    trial_free(trial);
}

static void a_padding_value_that_is_not_used_gets_a_note(void **state) {
    Trial *trial = prepare("910b");
    for (int right = 0; right < 2; right++) {
        given.copy =
            (AivCopy){.block_count = 1, .block_len = 5, .is_pad = true, .right_padding = right};
        trial_run_kernel(trial, copy_in, 1);
        assert_no_fault(trial);
        assert_int_equal(trial->outcome.notes.count, !right);
    }
    trial_free(trial);
}

static void copies_are_checked_to_the_byte(void **state) {
    enum { CLEAN = FAULT_KIND_COUNT, UB_END = 196608 };
    const struct {
        int64_t ub_address, gm_offset, bytes;
        int kind;
        Severity severity;
    } cases[] = {
        {UB_END - 64, BYTES - 64, 64, CLEAN},
        {UB_END - 64, 0, 65, FAULT_UB_OUT_OF_RANGE},
        {-32, 0, 32, FAULT_UB_OUT_OF_RANGE},
        {4, 0, 32, FAULT_UB_MISALIGNED},
        {0, BYTES - 64, 64 + 32, FAULT_GM_OUT_OF_RANGE, SEVERITY_WARNING},
        {0, BYTES - 64, 64 + 33, FAULT_GM_OUT_OF_RANGE},
        {0, INT64_MIN, 32, FAULT_GM_OUT_OF_RANGE},
        {0, 0, -1, FAULT_BAD_PARAMETER},
    };
    Trial *trial = prepare("910b");
    trial->launch.local_memory_bytes = UB_END;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        given.ub_address = cases[i].ub_address;
        given.gm_offset = cases[i].gm_offset;
        given.copy = (AivCopy){.block_count = 1, .block_len = cases[i].bytes};
        trial_run_kernel(trial, copy_in, 1);
        if (cases[i].kind == CLEAN)
            assert_no_fault(trial);
        else
            assert_fault(trial, (FaultKind)cases[i].kind, cases[i].severity);
    }
    trial_free(trial);
}

static void copy_across(AivKernel *k) {
    aiv_data_copy(k, ub(0), aiv_at(aiv_global(k, "x"), given.gm_offset), .count = 512);
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_data_copy(k, aiv_at(aiv_global(k, "y"), given.gm_offset), ub(0), .count = 512);
}

static void a_waived_copy_moves_what_is_inside_its_tensor(void **state) {
    Waivers waivers = {0};
    assert_true(waivers_add(&waivers, "gm_out_of_range", &(AivError){0}));
    Trial *trial = prepare("kirin");
    trial->options.waivers = &waivers;
    const struct {
        int64_t offset, first, bytes;
    } cases[] = {
        {-256, 0, 256}, {BYTES - 256, BYTES - 256, 256}, {-BYTES}, {2 * BYTES}, {INT64_MIN}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        given.gm_offset = cases[i].offset;
        trial_run_kernel(trial, copy_across, 1);
        assert_true(assert_fault(trial, FAULT_GM_OUT_OF_RANGE, SEVERITY_ERROR)->waived);
        assert_true(trial->outcome.totals.finished);
        uint8_t expected[BYTES];
        memset(expected, POISON_BYTE, BYTES);
        memcpy(expected + cases[i].first, counting + cases[i].first, (size_t)cases[i].bytes);
        assert_output(trial, expected);
    }
    trial_free(trial);
    waivers_free(&waivers);
}

static void misalign_block_one(AivKernel *k) {
    int64_t block = aiv_block_idx(k);
    for (int i = 0; i < 3; i++)
        aiv_data_copy(k, ub(64 * i + (block == 1)), aiv_global(k, "x"), .count = 32);
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_data_copy(k, aiv_at(aiv_global(k, "y"), 32 * block), ub(0), .count = 32);
}

static void a_fault_stops_only_its_core(void **state) {
    Trial *trial = prepare("950");
    trial_run_kernel(trial, misalign_block_one, 3);
    const Fault *fault = assert_fault(trial, FAULT_UB_MISALIGNED, SEVERITY_ERROR);
    assert_string_equal(fault->code, "80");
    assert_int_equal(fault->core, 1);
    assert_int_equal(fault->count, 1);
    assert_false(trial->outcome.totals.finished);
    uint8_t expected[BYTES];
    memset(expected, POISON_BYTE, BYTES);
    memcpy(expected, counting, 32);
    memcpy(expected + 64, counting, 32);
    assert_output(trial, expected);

    trial->options.keep_going = true;
    trial_run_kernel(trial, misalign_block_one, 3);
    assert_int_equal(assert_fault(trial, FAULT_UB_MISALIGNED, SEVERITY_ERROR)->count, 3);
    fault = assert_fault(trial, FAULT_UNINITIALISED_READ, SEVERITY_WARNING);
    assert_true(fault->address_in_gm && fault->address == 32);
    assert_contains(fault->message, "first at UB 0x0");
    assert_true(trial->outcome.totals.finished);
    trial_free(trial);
}

/* Each block goes through its own part of a tensor, again and again. */
static void sweep_memory(AivKernel *k) {
    AivTensor gm = aiv_at(aiv_global(k, "big"), aiv_block_idx(k) * given.bytes);
    for (int pass = 0; pass < given.passes; pass++)
        for (int64_t at = 0; at < given.bytes; at += PIECE) {
            AivTensor there = aiv_at(gm, at);
            aiv_data_copy(k, given.write ? there : ub(0), given.write ? ub(0) : there,
                          .count = PIECE, .bypass_l2 = given.copy.bypass_l2);
        }
}

static Trial *prepare_sweep(TensorRole role) {
    Trial *trial = prepare("950");
    trial->keep_records = false;
    trial->options.timing_only = true;
    trial->chip.l2_bytes = 4 * MIB;
    trial_add_tensor(trial, "big", role, AIV_UINT8, 256 * MIB, NULL);
    given.write = role == TENSOR_OUTPUT;
    given.passes = 2;
    return trial;
}

static MemoryTotals run_sweep(Trial *trial, int64_t blocks, int64_t bytes) {
    given.bytes = bytes / blocks;
    trial_run_kernel(trial, sweep_memory, blocks);
    return trial->outcome.totals.memory;
}

static void l2_keeps_what_fits(void **state) {
    Trial *trial = prepare_sweep(TENSOR_INPUT);
    assert_int_equal(run_sweep(trial, 1, 2 * MIB).hbm_read_bytes, 2 * MIB);
    assert_int_equal(run_sweep(trial, 1, 4 * MIB).hbm_read_bytes, 4 * MIB);
    assert_int_equal(run_sweep(trial, 1, 32 * MIB).hbm_read_bytes, 64 * MIB);
    given.copy.bypass_l2 = true;
    assert_int_equal(run_sweep(trial, 1, 2 * MIB).hbm_read_bytes, 4 * MIB);
    trial_free(trial);
}

static void l2_writes_back_only_what_it_must(void **state) {
    Trial *trial = prepare_sweep(TENSOR_OUTPUT);
    given.passes = 1;
    assert_int_equal(run_sweep(trial, 1, MIB).hbm_write_bytes, 0);
    MemoryTotals large = run_sweep(trial, 1, 32 * MIB);
    assert_int_equal(large.hbm_write_bytes, (32 - 4) * MIB);
    assert_int_equal(large.hbm_read_bytes, 0);
    trial_free(trial);
}

static double gbps(const Trial *trial, int64_t bytes) {
    return (double)bytes / chip_microseconds(&trial->chip, trial->outcome.totals.cycles) / 1000;
}

static void cores_share_hbm(void **state) {
    Trial *trial = prepare_sweep(TENSOR_INPUT);
    given.passes = 1;
    double link_gbps = trial->chip.core_read_rate * (double)trial->chip.clock_mhz / 1000;
    double one = gbps(trial, run_sweep(trial, 1, 16 * MIB).read_bytes);
    double two = gbps(trial, run_sweep(trial, 2, 32 * MIB).read_bytes);
    double all = gbps(trial, run_sweep(trial, 64, 256 * MIB).read_bytes);
    assert_true(one <= link_gbps && two > 1.9 * one);
    assert_true(all <= chip_hbm_gbps(&trial->chip) && all > 0.85 * chip_hbm_gbps(&trial->chip));
    trial_free(trial);
}

static void wait_a_little(AivKernel *k) {
    aiv_scalar(k, .ops = 10000);
}

static void further_blocks_wait_for_a_core(void **state) {
    Trial *trial = prepare("950");
    trial->chip.cores = 3;
    trial_run_kernel(trial, wait_a_little, 10);
    assert_int_equal(trial->blocks.count, 10);
    int64_t free_cycle[3] = {0};
    for (int i = 0; i < 10; i++) {
        const BlockRecord *block = &trial->blocks.items[i];
        assert_int_equal(block->core, block->block % 3);
        assert_true(block->start_cycle >= free_cycle[block->core]);
        assert_true(block->end_cycle >= block->start_cycle + 10000);
        free_cycle[block->core] = block->end_cycle;
    }
    trial_free(trial);
}

static void load_three_scalars(AivKernel *k) {
    AivTensor x = aiv_global(k, "x"), y = aiv_global(k, "y");
    uint64_t sum = aiv_get_bits(k, x, 0);
    sum += aiv_get_bits(k, x, 63);
    sum += aiv_get_bits(k, x, 64);
    aiv_set_bits(k, y, 5, sum);
    if (given.write)
        aiv_flush_cache(k);
}

static void the_scalar_cache_holds_lines_of_64_bytes(void **state) {
    Trial *trial = prepare("950");
    given.write = true;
    trial_run_kernel(trial, load_three_scalars, 1);
    assert_no_fault(trial);
    for (int i = 0; i < 3; i++) {
        const InstructionRecord *load = trial_instruction(trial, OP_SCALAR_LOAD, i);
        assert_int_equal(load->end_cycle - load->start_cycle == trial->chip.scalar_cache_hit_cycles,
                         i == 1);
    }
    uint8_t expected[BYTES];
    memset(expected, POISON_BYTE, BYTES);
    expected[5] = 1 + 64 + 65;
    assert_output(trial, expected);

    given.write = false;
    trial_run_kernel(trial, load_three_scalars, 1);
    assert_int_equal(assert_fault(trial, FAULT_UNFLUSHED_STORE, SEVERITY_WARNING)->address, 5);
    trial_free(trial);
}

static void branch_on_data(AivKernel *k) {
    aiv_data_copy(k, ub(0), aiv_global(k, "x"), .count = 32);
    aiv_scalar(k, .ops = 1000 * (int64_t)aiv_get_bits(k, ub(0), 9));
}

static void a_timing_only_run_starts_again_for_a_value(void **state) {
    Trial *trial = prepare("950");
    trial->options.timing_only = true;
    trial_run_kernel(trial, branch_on_data, 1);
    assert_true(trial->outcome.totals.has_values);
    const InstructionRecord *work = trial_instruction(trial, OP_SCALAR, 0);
    assert_int_equal(work->end_cycle - work->start_cycle,
                     1000 * counting[9] * trial->chip.scalar_op_cycles);
    trial_free(trial);
}

static void overwrite_the_input(AivKernel *k) {
    aiv_data_copy(k, ub(0), aiv_global(k, "x"), .count = 32);
    aiv_data_copy(k, aiv_global(k, "x"), ub(64), .count = 32);
}

static void a_write_to_an_input_races_with_earlier_reads(void **state) {
    Trial *trial = prepare("950");
    trial_run_kernel(trial, overwrite_the_input, 1);
    assert_true(assert_fault(trial, FAULT_RACE, SEVERITY_ERROR)->address_in_gm);
    trial_free(trial);
}

/* Blocks interleave 3-byte pieces with a byte between. Later, block 0 reads one byte. */
static void a_race_is_found_to_the_byte_among_many_cores(void **state) {
    Trial *trial = trial_new("950");
    static const int offsets[] = {4, 6, 7, 32 * 4 * 98 + 126, 32 * 4 * 99 + 127, 32 * 4 * 100};
    for (int i = 0; i < COUNT_OF(offsets); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "blocks 32\ngm y 0x80000 out\nduplicate dst=0 value=1 count=800\nbarrier all\n"
                 "copy_out ub=0 gm=y+0x3f001+4*block bytes=3 bursts=100 gm_gap=125\n"
                 "block 0\nscalar ops=1000000\ncopy_in ub=4096 gm=y+0x3f001+%d bytes=1\n",
                 offsets[i]);
        trial_run_stream(trial, text);
        if (offsets[i] % 4 == 3 || offsets[i] >= 32 * 4 * 100)
            assert_no_fault(trial);
        else
            assert_int_equal(assert_fault(trial, FAULT_RACE, SEVERITY_ERROR)->address,
                             0x3f001 + offsets[i]);
    }
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_in_pads_each_burst_to_a_block),
        cmocka_unit_test(a_copy_out_writes_to_the_exact_byte),
        cmocka_unit_test(a_copy_has_one_burst_and_rounds_its_count_with_a_note),
        cmocka_unit_test(a_padding_value_that_is_not_used_gets_a_note),
        cmocka_unit_test(copies_are_checked_to_the_byte),
        cmocka_unit_test(a_waived_copy_moves_what_is_inside_its_tensor),
        cmocka_unit_test(a_fault_stops_only_its_core),
        cmocka_unit_test(l2_keeps_what_fits),
        cmocka_unit_test(l2_writes_back_only_what_it_must),
        cmocka_unit_test(cores_share_hbm),
        cmocka_unit_test(further_blocks_wait_for_a_core),
        cmocka_unit_test(the_scalar_cache_holds_lines_of_64_bytes),
        cmocka_unit_test(a_timing_only_run_starts_again_for_a_value),
        cmocka_unit_test(a_write_to_an_input_races_with_earlier_reads),
        cmocka_unit_test(a_race_is_found_to_the_byte_among_many_cores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
