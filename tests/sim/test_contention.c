/* The timing of GM traffic, one effect at a time. Expected times are arithmetic on the chip's
 * parameters. */
#include <stdio.h>

#include "tests/support/machine.h"

enum { MIB = 1 << 20 };

/* The nanoseconds from the start of the first copy to the end of the last. */
static AIV_PRINTF(2, 3) double copy_ns(Trial *trial, const char *format, ...) {
    char text[1024];
    int length = snprintf(text, sizeof text, "gm x %d\ngm y %d out\n", 256 * MIB, 256 * MIB);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, sizeof text - length, format, arguments);
    va_end(arguments);
    trial->keep_records = trial->options.timing_only = true;
    trial_run_stream(trial, text);
    int64_t start = INT64_MAX, end = 0;
    for (size_t i = 0; i < trial->instructions.count; i++) {
        const InstructionRecord *record = &trial->instructions.items[i];
        if (record->opcode == OP_COPY_IN || record->opcode == OP_COPY_OUT) {
            start = aiv_min(start, record->start_cycle);
            end = aiv_max(end, record->end_cycle);
        }
    }
    return 1000 * chip_microseconds(&trial->chip, end - start);
}

#define assert_near(got, expected) assert_float_equal(got, expected, 0.03 * (expected))

static void a_lone_copy_takes_its_latency_and_its_bytes(void **state) {
    Trial *trial = trial_new("950");
    const Chip *chip = &trial->chip;
    double link_ns = 4096 / chip->core_read_rate * 1000 / (double)chip->clock_mhz;
    assert_near(copy_ns(trial, "l2 warm\ncopy_in ub=0 gm=x+%d bytes=4096", 255 * MIB),
                chip->l2_latency_ns + link_ns);
    assert_near(copy_ns(trial, "copy_in ub=0 gm=x bytes=4096"),
                chip->l2_latency_ns + chip->hbm_latency_ns + link_ns);
    trial_free(trial);
}

static void short_bursts_are_limited_by_the_requests_in_flight(void **state) {
    Trial *trial = trial_new("950");
    trial->chip.dma_requests = 16;
    assert_near(copy_ns(trial, "copy_in ub=0 gm=x bytes=32 bursts=4000 gm_gap=992"),
                4000.0 / 16 * (trial->chip.l2_latency_ns + trial->chip.hbm_latency_ns));
    trial_free(trial);
}

static void an_unaligned_burst_takes_more_bandwidth(void **state) {
    static const char read[] = "repeat 64 as i\ncopy_in ub=0 gm=x+i*65536+%d bytes=65536\nend";
    Trial *trial = trial_new("910b");
    trial->chip.dma_requests = 4096;
    double aligned = copy_ns(trial, read, 0);
    assert_near(copy_ns(trial, read, 128), aligned);
    assert_near(copy_ns(trial, read, 32), aligned * trial->chip.unaligned_factor);
    trial_free(trial);
}

static void a_miss_fills_a_line_or_a_sector(void **state) {
    const char *const chips[] = {"950", "910b"};
    for (int i = 0; i < 2; i++) {
        Trial *trial = trial_new(chips[i]);
        copy_ns(trial, "copy_in ub=0 gm=x bytes=32");
        assert_int_equal(trial->outcome.totals.memory.hbm_read_bytes, i ? 512 : 128);
        trial_free(trial);
    }
}

static void requests_for_one_line_take_turns(void **state) {
    static const char read[] = "blocks 32\ncopy_in ub=0 gm=x+block*%d bytes=128 l2=bypass";
    Trial *trial = trial_new("910b");
    trial->chip.dispatch_ns = 0;
    double apart = copy_ns(trial, read, 512);
    assert_near(copy_ns(trial, read, 0), apart + 31 * trial->chip.same_line_bypass_ns);
    trial_free(trial);
}

static void hbm_loses_time_only_between_reads_and_writes(void **state) {
    static const char copy[] = "blocks 64\nrepeat 32 as i\n%s ub=0 gm=x+(block*32+i)*65536 "
                               "bytes=65536 l2=bypass\ncopy_out ub=65536 gm=y+(block*32+i)*65536 "
                               "bytes=65536 l2=bypass\nend";
    Trial *trial = trial_new("950");
    double one_way_ns = 128.0 * MIB / trial->chip.hbm_gbps;
    assert_near(copy_ns(trial, copy, "#"), one_way_ns);
    assert_near(copy_ns(trial, copy, "copy_in"), one_way_ns * (2 + trial->chip.hbm_turn_factor));
    trial_free(trial);
}

static void load_slows_reads_before_hbm_is_full(void **state) {
    static const char read[] = "blocks %d\nrepeat 100 as i\n"
                               "copy_in ub=0 gm=x+(block*100+i)*8192 bytes=8192\nbarrier mte2\nend";
    Trial *trial = trial_new("950");
    const Chip *chip = &trial->chip;
    double alone = copy_ns(trial, read, 1) / 100, together = copy_ns(trial, read, 64) / 100;
    double load = 64 * 8192 / together / chip->hbm_gbps;
    assert_true(load < 0.9);
    assert_near(together,
                alone + 3 * chip->hbm_load_ns * load * load); /* the slowest of 16 lines */
    trial_free(trial);
}

static double end_ns(const Trial *trial, Opcode opcode, int index) {
    return 1000 *
           chip_microseconds(&trial->chip, trial_instruction(trial, opcode, index)->end_cycle);
}

static void a_hit_waits_for_a_line_that_is_on_its_way(void **state) {
    Trial *trial = trial_new("950");
    trial->chip.hbm_latency_ns = 5000;
    copy_ns(trial, "blocks 2\ncopy_in ub=0 gm=x bytes=128");
    assert_int_equal(trial->outcome.totals.memory.hbm_read_bytes, 128);
    assert_true(end_ns(trial, OP_COPY_IN, 0) > 5000);
    assert_true(end_ns(trial, OP_COPY_IN, 0) == end_ns(trial, OP_COPY_IN, 1));
    trial_free(trial);
}

/* How long a short write takes that comes just after a read of 512 bytes has made HBM busy. */
static double write_behind_a_read_ns(Trial *trial, const char *read_hint, const char *write_hint) {
    copy_ns(trial, "copy_in ub=0 gm=x bytes=512 %s\ncopy_out ub=512 gm=y bytes=128 %s", read_hint,
            write_hint);
    const InstructionRecord *write = trial_instruction(trial, OP_COPY_OUT, 0);
    return 1000 * chip_microseconds(&trial->chip, write->end_cycle - write->start_cycle);
}

static void a_write_that_l2_takes_waits_for_a_share_of_the_backlog(void **state) {
    Trial *trial = trial_new("950");
    Chip *chip = &trial->chip;
    chip->hbm_gbps = 0.1;
    chip->hbm_turn_factor = 0;
    chip->write_backlog_share = 0.25;
    assert_near(write_behind_a_read_ns(trial, "", ""), 512 / 0.1 / 4 + chip->write_latency_ns);
    assert_near(write_behind_a_read_ns(trial, "", "l2=bypass"), 640 / 0.1 + chip->write_latency_ns);
    chip->write_bypass_share = 0.5;
    assert_near(write_behind_a_read_ns(trial, "l2=bypass", ""),
                512 / 0.1 / 2 + chip->write_latency_ns);
    trial_free(trial);
}

static void writes_take_more_of_l2_and_then_the_pace_of_hbm(void **state) {
    static const char fill[] =
        "blocks 64\nrepeat %d as i\ncopy_out ub=0 gm=y+(i*64+block)*65536 bytes=65536\nend";
    Trial *trial = trial_new("950");
    Chip *chip = &trial->chip;
    assert_near(copy_ns(trial, fill, 16), 64.0 * MIB * chip->l2_write_factor / chip->l2_gbps);
    chip->l2_bytes = MIB;
    assert_near(copy_ns(trial, fill, 32), 127.0 * MIB / chip->hbm_gbps);
    trial_free(trial);
}

/* Of a call of 1024 threads. */
static double atomics_ns(Trial *trial, const char *statement) {
    char text[256];
    snprintf(text, sizeof text,
             "gm n 8192 out dtype=uint32\nsimt f(gm u32 *n) { %s; }\ncall f threads=1024 n=n",
             statement);
    trial->keep_records = trial->options.timing_only = true;
    trial_run_stream(trial, text);
    const InstructionRecord *call = trial_instruction(trial, OP_CALL, 0);
    return 1000 * chip_microseconds(&trial->chip, call->end_cycle - call->start_cycle);
}

static void atomics_take_turns_at_a_sector(void **state) {
    Trial *trial = trial_new("950");
    Chip *chip = &trial->chip;
    chip->simt_atomic_ns = 2000;
    chip->simt_posted_atomic_ns = 1500;
    chip->simt_atomic_replay_ns = 0;
    chip->simt_atomic_crowd_factor = 0.5;
    assert_near(atomics_ns(trial, "if (atomic_add(n, 1) == 9999) n[99] = 0"), 1024 * 2000.0);
    assert_near(atomics_ns(trial, "if (atomic_add(n + tid % 32, 1) == 9999) n[99] = 0"),
                1024 * 2000.0);
    assert_near(atomics_ns(trial, "atomic_add(n, 1)"), 1024 * 1500.0);
    assert_near(atomics_ns(trial, "atomic_add(n + tid % 32, 1)"), 32 * 1500.0);
    /* Four sectors share the turns, and each takes longer for two doublings. */
    assert_near(atomics_ns(trial, "if (atomic_add(n + tid % 128, 1) == 9999) n[999] = 0"),
                256 * 2000.0 * (1 + 2 * 0.5));
    chip->simt_atomic_replay_ns = 4000;
    assert_near(atomics_ns(trial, "atomic_add(n, 1)"), 32 * 31 * 4000.0);
    trial_free(trial);
}

static void scalar_atomics_take_turns_too(void **state) {
    static const char *const streams[] = {
        "blocks 8\ngm n 1024 out dtype=int32\nrepeat 50\nscalar_update add gm=n value=1\nend",
        "blocks 8\ngm n 1024 out dtype=int32\nrepeat 50\n"
        "scalar_update add gm=n+block*128 value=1\nend"};
    for (int apart = 0; apart < COUNT_OF(streams); apart++) {
        Trial *trial = trial_new("950");
        trial->chip.simt_atomic_ns = 20000;
        trial->chip.simt_atomic_crowd_factor = 0;
        trial_run_stream(trial, streams[apart]);
        assert_near(chip_microseconds(&trial->chip, trial->outcome.totals.cycles),
                    (apart ? 1 : 8) * 50 * 20.0);
        assert_int_equal(trial_count_notes(trial, "no published board run"), 1);
        trial_free(trial);
    }
}

static void a_first_launch_takes_longer(void **state) {
    Trial *trial = trial_new("950");
    trial_run_stream(trial, "barrier all");
    int64_t repeat = trial->outcome.totals.cycles;
    trial_run_stream(trial, "first_launch\nbarrier all");
    assert_near(1000 * chip_microseconds(&trial->chip, trial->outcome.totals.cycles - repeat),
                trial->chip.first_launch_ns);
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_copy_takes_its_latency_and_its_bytes),
        cmocka_unit_test(short_bursts_are_limited_by_the_requests_in_flight),
        cmocka_unit_test(an_unaligned_burst_takes_more_bandwidth),
        cmocka_unit_test(a_miss_fills_a_line_or_a_sector),
        cmocka_unit_test(requests_for_one_line_take_turns),
        cmocka_unit_test(hbm_loses_time_only_between_reads_and_writes),
        cmocka_unit_test(load_slows_reads_before_hbm_is_full),
        cmocka_unit_test(a_hit_waits_for_a_line_that_is_on_its_way),
        cmocka_unit_test(a_write_that_l2_takes_waits_for_a_share_of_the_backlog),
        cmocka_unit_test(writes_take_more_of_l2_and_then_the_pace_of_hbm),
        cmocka_unit_test(atomics_take_turns_at_a_sector),
        cmocka_unit_test(scalar_atomics_take_turns_too),
        cmocka_unit_test(a_first_launch_takes_longer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
