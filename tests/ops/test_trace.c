/* A trace obeys its own arithmetic, whatever the operator, shape and settings. */
#include <stdlib.h>

#include "ops/ops.h"
#include "sim/base/hash.h"
#include "tests/support/machine.h"

enum { ROUNDS = 60 };

static Trial *random_trial(uint64_t *seed) {
    static const AivDtype types[] = {AIV_INT8, AIV_FLOAT16, AIV_FLOAT32, AIV_INT64};
    bool is_950 = random_between(seed, 0, 3);
    int64_t kind = random_between(seed, 0, is_950 ? 3 : 1), length = random_between(seed, 1, 300);
    AivDtype dtype = types[random_between(seed, 0, COUNT_OF(types) - 1)];
    Trial *trial = trial_new(is_950 ? "950" : "910b");
    trial->keep_records = true;
    if (kind == 1)
        trial_request(trial, builtin_operator("diag_v2"), dtype,
                      (AivShape){2, {length + 20, random_between(seed, 21, 3000)}});
    else if (kind == 2)
        trial_request(trial, builtin_operator("abs"), dtype, (AivShape){1, {length * 211}});
    else
        trial_request(trial, builtin_operator("diag_flat"), dtype, (AivShape){1, {length}});
    if (kind != 2)
        trial_set(trial, "diagonal", random_between(seed, -20, 20));
    if (kind == 3)
        trial->request.variant = "fill";
    if (is_950) {
        trial_set(trial, "cores", random_between(seed, 1, 80));
        trial_set(trial, "tile", 256 * random_between(seed, 1, 12));
        trial_set(trial, "buffers", random_between(seed, 1, 3));
    }
    return trial;
}

static int by_core_and_number(const void *left, const void *right) {
    const InstructionRecord *a = left, *b = right;
    if (a->core != b->core)
        return a->core - b->core;
    return (a->number > b->number) - (a->number < b->number);
}

static void check_order(Trial *trial) {
    InstructionRecord *all = trial->instructions.items;
    size_t count = trial->instructions.count;
    assert_int_equal(count, trial->outcome.totals.instructions);
    qsort(all, count, sizeof *all, by_core_and_number);
    int64_t started[MAX_CORES][PIPE_COUNT] = {0};
    for (const InstructionRecord *in = all; in < all + count; in++) {
        assert_in_range(in->start_cycle, started[in->core][in->pipe], in->end_cycle);
        assert_true(in->end_cycle <= trial->outcome.totals.cycles);
        started[in->core][in->pipe] = in->start_cycle;
    }
    for (size_t i = 0; i < trial->waits.count; i++) {
        const WaitRecord *wait = &trial->waits.items[i];
        if (wait->awaited == NO_INSTRUCTION || wait->cause == WAIT_QUEUE_FULL)
            continue;
        InstructionRecord key = {wait->awaited, .core = wait->awaited_core};
        const InstructionRecord *producer =
            bsearch(&key, all, count, sizeof *all, by_core_and_number);
        assert_true(producer && producer->end_cycle <= wait->end_cycle);
    }
}

/* In each tile of the 950's kernels, a copy out takes what all the work before it has made. */
static void check_consumers(const Trial *trial) {
    const InstructionRecord *all = trial->instructions.items;
    for (const InstructionRecord *in = all; in < all + trial->instructions.count; in++) {
        if (in->opcode != OP_COPY_OUT)
            continue;
        for (const InstructionRecord *earlier = in - 1;
             earlier >= all && earlier->tile == in->tile && earlier->block == in->block; earlier--)
            if (earlier->opcode == OP_COPY_IN || earlier->opcode >= OP_CALL)
                assert_true(earlier->end_cycle <= in->start_cycle);
    }
}

static void check_bytes(const Trial *trial) {
    const Launch *launch = &trial->job->launch;
    int64_t bytes = 0;
    for (size_t i = 0; i < trial->tiles.count; i++)
        bytes += trial->tiles.items[i].bytes_out;
    assert_int_equal(trial->tiles.count, trial->outcome.totals.tiles);
    assert_int_equal(bytes, launch->tensors[launch_find_tensor(launch, "y")].bytes);
}

static double gbps(const Trial *trial, int64_t bytes) {
    return (double)bytes / chip_microseconds(&trial->chip, trial->outcome.totals.cycles) / 1000;
}

static double hbm_gbps(const Trial *trial) {
    const MemoryTotals *memory = &trial->outcome.totals.memory;
    return gbps(trial, memory->hbm_read_bytes + memory->hbm_write_bytes);
}

static uint64_t digest_of_records(const Trial *trial) {
    uint64_t digest = (uint64_t)trial->outcome.totals.cycles;
    for (size_t i = 0; i < trial->instructions.count; i++) {
        const InstructionRecord *in = &trial->instructions.items[i];
        const int64_t fields[] = {in->core, in->number, in->start_cycle, in->end_cycle, in->bytes};
        for (int field = 0; field < COUNT_OF(fields); field++)
            digest = hash_mix(digest + (uint64_t)fields[field]);
    }
    for (size_t i = 0; i < trial->waits.count; i++)
        digest = hash_mix(digest + (uint64_t)trial->waits.items[i].start_cycle);
    return digest;
}

static void traces_add_up(void **state) {
    for (uint64_t round = 0, seed = 0; round < ROUNDS; round++) {
        Trial *trial = random_trial(&seed);
        if (round % 2) { /* so slow that the limits bind */
            trial->chip.hbm_gbps = 4;
            trial->chip.l2_gbps = 20;
        }
        trial_run_operator(trial);
        assert_no_error(trial);
        assert_int_equal(trial_verify(trial), AIV_RIGHT);
        uint64_t digest = digest_of_records(trial);
        check_order(trial);
        if (trial->chip.arch == AIV_ARCH_950) {
            check_consumers(trial);
            check_bytes(trial);
        }
        const MemoryTotals *memory = &trial->outcome.totals.memory;
        assert_true(gbps(trial, memory->read_bytes + memory->write_bytes) <= trial->chip.l2_gbps);
        assert_true(hbm_gbps(trial) <= trial->chip.hbm_gbps);

        trial_run_operator(trial);
        assert_int_equal(digest_of_records(trial), digest);
        trial->options.timing_only = true;
        trial_run_operator(trial);
        assert_int_equal(digest_of_records(trial), digest);
        trial_free(trial);
    }
}

static int64_t time_diag_flat(Trial *trial, const char *variant, int64_t length,
                              const char *setting, int64_t value) {
    trial->options.timing_only = true;
    trial_request(trial, builtin_operator("diag_flat"), AIV_FLOAT32, (AivShape){1, {length}});
    trial->request.variant = variant;
    trial_set(trial, setting, value);
    trial_run_operator(trial);
    assert_no_fault(trial);
    return trial->outcome.totals.cycles;
}

static void two_buffers_beat_one(void **state) {
    Trial *trial = trial_new("950");
    int64_t one = time_diag_flat(trial, "simt", 4096, "buffers", 1);
    assert_true(time_diag_flat(trial, "simt", 4096, "buffers", 2) < one);
    trial_free(trial);
}

static void fill_stops_gaining_from_cores_at_hbm_bandwidth(void **state) {
    enum { LENGTH = 24000 }; /* 2.3 GB, or 17 times L2 */
    Trial *trial = trial_new("950");
    int64_t few = time_diag_flat(trial, "fill", LENGTH, "cores", 4);
    int64_t many = time_diag_flat(trial, "fill", LENGTH, "cores", 48);
    int64_t all = time_diag_flat(trial, "fill", LENGTH, "cores", 64);
    assert_true(few > 2 * many);
    assert_in_range(all, many * 97 / 100, many * 103 / 100);
    assert_true(hbm_gbps(trial) <= trial->chip.hbm_gbps);
    assert_true(hbm_gbps(trial) > 0.8 * trial->chip.hbm_gbps);
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(traces_add_up),
        cmocka_unit_test(two_buffers_beat_one),
        cmocka_unit_test(fill_stops_gaining_from_cores_at_hbm_bandwidth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
