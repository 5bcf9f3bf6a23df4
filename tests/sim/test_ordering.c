/* What orders work: events, flags, locks, barriers and SyncAll, and the faults of getting it wrong.
 */
#include <stdlib.h>

#include "sim/check/runs.h"
#include "sim/core/engine.h"
#include "tests/support/machine.h"

enum { COUNT = 256 };

static AivTensor ub(int64_t address) {
    return aiv_local(AIV_FLOAT32, address);
}

static void load(AivKernel *k, int64_t address) {
    aiv_data_copy(k, ub(address), aiv_global(k, "x"), .count = COUNT);
}

static void store(AivKernel *k, int64_t first, int64_t address) {
    aiv_data_copy(k, aiv_at(aiv_global(k, "y"), first), ub(address), .count = COUNT);
}

static Trial *prepare(const char *chip) {
    Trial *trial = trial_new(chip);
    trial->keep_records = true;
    trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_FLOAT32, COUNT, NULL);
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_FLOAT32, 128 * COUNT, NULL);
    return trial;
}

static Trial *run(const char *chip, void (*kernel)(AivKernel *), int64_t blocks) {
    Trial *trial = prepare(chip);
    trial_run_kernel(trial, kernel, blocks);
    return trial;
}

static void expect(const char *chip, void (*kernel)(AivKernel *), int64_t blocks, FaultKind kind,
                   Severity severity, const char *words) {
    Trial *trial = run(chip, kernel, blocks);
    assert_contains(assert_fault(trial, kind, severity)->message, words);
    trial_free(trial);
}

static void expect_clean(const char *chip, void (*kernel)(AivKernel *), int64_t blocks) {
    Trial *trial = run(chip, kernel, blocks);
    assert_no_fault(trial);
    trial_free(trial);
}

static void events_come_by_time_and_then_by_core(void **state) {
    enum { CORES = 200 };
    Engine *engine = malloc(sizeof *engine);
    engine_init(engine, CORES);
    int64_t due[CORES];
    uint64_t seed = 1;
    for (int core = 0; core < CORES; core++)
        engine_put(engine, core, event_of(due[core] = random_between(&seed, 0, 50), core, AIV_V));
    Event follows = engine_first(engine), again = NO_EVENT;
    for (int round = 0; round < 5000; round++) {
        int first = 0;
        for (int core = 1; core < CORES; core++)
            first = due[core] < due[first] ? core : first;
        Event event = engine_first(engine);
        assert_int_equal(event_core(event), first);
        assert_int_equal(event_cycle(event), due[first]);
        assert_int_equal(event_pipe(event), AIV_V);
        assert_int_equal(event, follows < again ? follows : again);
        follows = engine_rival(engine, first);
        again = event_of(due[first] += random_between(&seed, 0, 50), first, AIV_V);
        engine_put(engine, first, again);
    }
    free(engine);
}

static void an_interval_map_keeps_each_bytes_stamp(void **state) {
    enum { BYTES = 4000 };
    size_t most_chunks = 0;
    for (uint64_t round = 0; round < 100; round++) {
        uint64_t seed = round << 32;
        int64_t stamps[BYTES] = {0}, start = 0, bytes = 4, stamp = 0;
        RunMap map = {0};
        for (int put = 0; put < 1000; put++) {
            start += bytes; /* often as a loop goes, which is what gets joined */
            if (start + bytes > BYTES || random_between(&seed, 0, (int64_t)round % 6) == 0) {
                bytes = random_between(&seed, 1, put % 300 == 299 ? BYTES : 20);
                start = random_between(&seed, 0, BYTES - bytes);
            }
            stamp += random_between(&seed, 0, 6) ? 3 : random_between(&seed, put == 0, 2);
            Run run = run_of(start, bytes, stamp);
            assert_true(runs_put(&map, &run));
            for (int64_t at = start; at < start + bytes; at++)
                stamps[at] = stamp;
        }
        for (int64_t at = 0; at < BYTES; at++) {
            const Run *run = runs_find(&map, at, at + 1);
            assert_int_equal(run ? run_stamp_at(run, at) : 0, stamps[at]);
        }
        most_chunks = map.count > most_chunks ? map.count : most_chunks;
        runs_free(&map);
    }
    assert_true(most_chunks > 3);
}

static void a_loop_makes_one_interval(void **state) {
    RunMap map = {0};
    for (int64_t pass = 0; pass < 1000; pass++) {
        Run run = run_of(pass * 64, 64, pass * 7);
        assert_true(runs_put(&map, &run));
    }
    assert_int_equal(runs_find(&map, 0, 1)->end, 1000 * 64);
    runs_free(&map);
}

static void accesses_that_go_downward_stay_in_short_chunks(void **state) {
    RunMap map = {0};
    for (int64_t pass = 0; pass < 10000; pass++) {
        Run run = run_of(4 * (10000 - pass), 4, pass);
        assert_true(runs_put(&map, &run));
    }
    for (size_t i = 0; i < map.count; i++)
        assert_in_range(map.items[i].count, 16, 64);
    runs_free(&map);
}

static void through_a_flag(AivKernel *k) {
    load(k, 0);
    aiv_sync_pipes(k, AIV_MTE2, AIV_MTE3);
    store(k, 0, 0);
}

static void through_a_lock(AivKernel *k) {
    aiv_lock(k, AIV_MTE2, 3);
    load(k, 0);
    aiv_unlock(k, AIV_MTE2, 3);
    aiv_lock(k, AIV_MTE3, 3);
    store(k, 0, 0);
    aiv_unlock(k, AIV_MTE3, 3);
}

static void a_consumer_starts_one_signal_after_its_producer(void **state) {
    for (int lock = 0; lock < 2; lock++) {
        Trial *trial = run("950", lock ? through_a_lock : through_a_flag, 1);
        assert_no_fault(trial);
        const InstructionRecord *in = trial_instruction(trial, OP_COPY_IN, 0);
        assert_int_equal(trial_instruction(trial, OP_COPY_OUT, 0)->start_cycle,
                         in->end_cycle + trial->chip.signal_cycles);
        const WaitRecord *wait = trial->waits.items;
        assert_int_equal(wait->cause, lock ? WAIT_LOCK : WAIT_FLAG);
        assert_int_equal(wait->pipe, AIV_MTE3);
        assert_int_equal(wait->awaited, in->number);
        trial_free(trial);
    }
}

static void many_loads(AivKernel *k) {
    for (int i = 0; i < 40; i++)
        load(k, 1024 * i);
}

static void a_full_queue_holds_up_the_scalar_pipe(void **state) {
    Trial *trial = prepare("950");
    trial->chip.dma_start_cycles = 1000;
    for (int64_t depth = 4; depth <= 40; depth += 36) {
        trial->chip.queue_depth = depth;
        trial_run_kernel(trial, many_loads, 1);
        int64_t stalls = 0;
        for (size_t i = 0; i < trial->waits.count; i++)
            stalls += trial->waits.items[i].cause == WAIT_QUEUE_FULL;
        assert_int_equal(stalls, 40 - depth);
    }
    trial_free(trial);
}

static void late_but_unordered(AivKernel *k) {
    load(k, 0);
    aiv_scalar(k, .ops = 1000000);
    store(k, 0, 0);
}

static void ordered_through_a_third_pipe(AivKernel *k) {
    load(k, 0);
    aiv_sync_pipes(k, AIV_MTE2, AIV_V);
    aiv_sync_pipes(k, AIV_V, AIV_MTE3);
    store(k, 0, 0);
}

static void set_before_the_work(AivKernel *k) {
    aiv_sync_pipes(k, AIV_MTE2, AIV_MTE3);
    late_but_unordered(k);
}

static void races_follow_from_order_and_not_from_timing(void **state) {
    expect("950", late_but_unordered, 1, FAULT_RACE, SEVERITY_ERROR, "flag from MTE2 to MTE3");
    expect("910b", set_before_the_work, 1, FAULT_RACE, SEVERITY_ERROR, "nothing orders");
    expect_clean("910b", ordered_through_a_third_pipe, 1);
}

static void overlapping_loads(AivKernel *k) {
    load(k, 0);
    load(k, 32);
}

static void equal_loads(AivKernel *k) {
    load(k, 0);
    load(k, 0);
}

static void loads_around_a_barrier(AivKernel *k) {
    load(k, 0);
    aiv_pipe_barrier(k, AIV_MTE2);
    load(k, 32);
}

static void copies_on_one_pipe_need_a_barrier(void **state) {
    expect("950", overlapping_loads, 1, FAULT_RACE, SEVERITY_ERROR, "barrier on that pipe");
    expect("950", equal_loads, 1, FAULT_RACE, SEVERITY_WARNING, "leaves the bytes as they were");
    expect_clean("950", loads_around_a_barrier, 1);
}

static void fill_and_store(AivKernel *k, int64_t first) {
    aiv_duplicate(k, ub(0), aiv_block_idx(k), .count = COUNT);
    aiv_sync_pipes(k, AIV_V, AIV_MTE3);
    store(k, first, 0);
}

static void blocks_overlap(AivKernel *k) {
    fill_and_store(k, aiv_block_idx(k) * (COUNT - 1));
}

static void blocks_race_on_any_core(void **state) {
    Trial *trial = prepare("950");
    for (trial->chip.cores = 1; trial->chip.cores <= 2; trial->chip.cores++) {
        trial_run_kernel(trial, blocks_overlap, 2);
        assert_int_equal(assert_fault(trial, FAULT_RACE, SEVERITY_ERROR)->address, 4 * (COUNT - 1));
    }
    trial_free(trial);
}

static void expect_race(const char *stream) {
    Trial *trial = trial_new("950");
    trial_run_stream_on_its_chip(trial, stream);
    assert_fault(trial, FAULT_RACE, SEVERITY_ERROR);
    trial_free(trial);
}

static void a_race_in_source_names_the_calls_of_a_queue(void **state) {
    static const char *const streams[][2] = {
        {"from_source\ngm y 32 out\nduplicate dst=0 value=1 count=8\ncopy_out gm=y ub=0 bytes=32\n",
         "EnQue and then DeQue"},
        {"from_source\ngm y 32 out\ncopy_out gm=y ub=0 bytes=32\nduplicate dst=0 value=1 count=8\n",
         "FreeTensor and then AllocTensor"},
    };
    for (int i = 0; i < COUNT_OF(streams); i++) {
        Trial *trial = trial_new("950");
        trial_run_stream_on_its_chip(trial, streams[i][0]);
        assert_contains(trial->outcome.faults.items[0].message, streams[i][1]);
        trial_free(trial);
    }
}

static void a_later_access_does_not_hide_a_race(void **state) {
    expect_race("chip_set cores=1\n"
                "blocks 2\n"
                "gm y 64 out\n"
                "copy_in ub=0 gm=y+16*block bytes=32\n"
                "block 1\n"
                "duplicate dst=32 value=1 count=8\n"
                "barrier all\n"
                "copy_out gm=y+16 ub=32 bytes=4\n");
    expect_race("gm y 32 out\n"
                "duplicate dst=0 value=1 count=8\n"
                "duplicate dst=0 value=1 count=8\n"
                "scalar ops=5000\n"
                "copy_out gm=y ub=0 bytes=32\n");
    expect_race("gm y 256 out\n"
                "simt twice(gm f32 *y) { y[tid] = 1; y[tid] = 1; f32 other = y[tid ^ 1]; }\n"
                "call twice threads=32 y=y\n");
}

static void read_the_next_blocks(AivKernel *k) {
    int64_t block = aiv_block_idx(k);
    aiv_scalar(k, .ops = 5000 * block);
    fill_and_store(k, block * COUNT);
    aiv_sync_all(k);
    aiv_data_copy(k, ub(0), aiv_at(aiv_global(k, "y"), (block + 1) * COUNT), .count = COUNT);
}

static void sync_all_orders_every_block(void **state) {
    Trial *trial = run("910b", read_the_next_blocks, 4);
    assert_no_fault(trial);
    for (int reader = 0; reader < 4; reader++)
        for (int writer = 0; writer < 4; writer++)
            assert_true(trial_instruction(trial, OP_COPY_IN, reader)->start_cycle >=
                        trial_instruction(trial, OP_COPY_OUT, writer)->end_cycle +
                            chip_cycles(&trial->chip, trial->chip.sync_all_ns));
    trial_free(trial);
}

static void waits_for_each_other(AivKernel *k) {
    aiv_wait_flag(k, AIV_MTE2, AIV_V, 0);
    aiv_wait_flag(k, AIV_V, AIV_MTE2, 1);
    aiv_set_flag(k, AIV_MTE2, AIV_V, 0);
    aiv_set_flag(k, AIV_V, AIV_MTE2, 1);
}

static void only_some_sync(AivKernel *k) {
    if (aiv_block_idx(k) > 0)
        aiv_sync_all(k);
}

static void deadlocks_say_who_waits(void **state) {
    expect("950", waits_for_each_other, 1, FAULT_DEADLOCK, SEVERITY_ERROR,
           "pipe V waits for flag MTE2 to V, id 0, whose set is held up on MTE2\n"
           "pipe MTE2 waits for flag V to MTE2, id 1");
    expect("950", only_some_sync, 3, FAULT_DEADLOCK, SEVERITY_ERROR, "2 of 3 blocks");
    expect("910b", read_the_next_blocks, 49, FAULT_DEADLOCK, SEVERITY_ERROR, "launch at most 48");
}

static void set_once(AivKernel *k) {
    aiv_set_flag(k, AIV_V, AIV_MTE3, 2);
}

static void set_twice(AivKernel *k) {
    set_once(k);
    set_once(k);
}

static void set_past_the_last_id(AivKernel *k) {
    aiv_set_flag(k, AIV_V, AIV_MTE3, 8);
}

static void keep_a_lock(AivKernel *k) {
    aiv_lock(k, AIV_V, 0);
}

static void misused_flags_and_locks_are_reported(void **state) {
    expect("910b", set_once, 1, FAULT_FLAG_MISUSE, SEVERITY_WARNING, "still set");
    expect("910b", set_twice, 1, FAULT_FLAG_MISUSE, SEVERITY_ERROR, "set again");
    expect("950", set_past_the_last_id, 1, FAULT_FLAG_MISUSE, SEVERITY_ERROR, "from 0 to 7");
    expect("950", keep_a_lock, 1, FAULT_FLAG_MISUSE, SEVERITY_ERROR, "still holds lock 0");
    expect("910b", keep_a_lock, 1, FAULT_FLAG_MISUSE, SEVERITY_ERROR, "no buffer locks");
}

static void vector_chain(AivKernel *k) {
    aiv_duplicate(k, ub(0), 1, .count = COUNT);
    aiv_add(k, ub(1024), ub(0), ub(0), .count = COUNT);
}

static void scalar_then_vector(AivKernel *k) {
    aiv_set_value(k, ub(0), 0, 2);
    aiv_abs(k, ub(1024), ub(0), .count = 1);
    aiv_set_value(k, ub(2048), 0, aiv_get_value(k, ub(1024), 0));
}

static void automatic_synchronisation_can_be_switched_off(void **state) {
    const struct {
        const char *chip;
        void (*kernel)(AivKernel *);
        bool needs_it;
    } cases[] = {{"910b", vector_chain, true},
                 {"950", vector_chain, false},
                 {"910b", scalar_then_vector, true},
                 {"950", scalar_then_vector, true}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Trial *trial = run(cases[i].chip, cases[i].kernel, 1);
        assert_no_fault(trial);
        trial->launch.auto_sync = false;
        trial_run_kernel(trial, cases[i].kernel, 1);
        assert_int_equal(trial_find_fault(trial, FAULT_RACE) != NULL, cases[i].needs_it);
        trial_free(trial);
    }
}

static AivQueue *small_queue(AivKernel *k, int buffers) {
    return aiv_init_queue(k, "q", AIV_VECIN_OUT, AIV_FLOAT32, buffers, 4 * COUNT);
}

static void copy_through_a_queue(AivKernel *k) {
    AivQueue *queue = small_queue(k, 2);
    for (int tile = 0; tile < 5; tile++) {
        AivTensor local = aiv_alloc_tensor(k, queue);
        aiv_data_copy(k, local, aiv_global(k, "x"), .count = COUNT);
        aiv_enque(k, queue, local);
        local = aiv_deque(k, queue);
        aiv_data_copy(k, aiv_at(aiv_global(k, "y"), tile * COUNT), local, .count = COUNT);
        aiv_free_tensor(k, queue, local);
    }
}

static void queues_become_locks_on_950_and_flags_on_910b(void **state) {
    for (int is_950 = 0; is_950 < 2; is_950++) {
        Trial *trial = run(is_950 ? "950" : "910b", copy_through_a_queue, 1);
        assert_no_fault(trial);
        int gets = 0, sets = 0;
        for (size_t i = 0; i < trial->instructions.count; i++) {
            gets += trial->instructions.items[i].opcode == OP_GET_BUF;
            sets += trial->instructions.items[i].opcode == OP_SET_FLAG;
        }
        assert_int_equal(gets, is_950 ? 5 * 4 : 0);
        assert_int_equal(sets, is_950 ? 0 : 5 * 2);
        /* The third tile takes the first one's buffer; the second does not wait for it. */
        int64_t freed_cycle = trial_instruction(trial, OP_COPY_OUT, 0)->end_cycle;
        assert_true(trial_instruction(trial, OP_COPY_IN, 1)->start_cycle < freed_cycle);
        assert_true(trial_instruction(trial, OP_COPY_IN, 2)->start_cycle >= freed_cycle);
        trial_free(trial);
    }
}

static void a_race_does_not_hide_another_at_its_line(void **state) {
    Trial *trial = trial_new("910b");
    trial_run_stream(trial, "gm x 64\n\nduplicate dst=0 value=1 count=8\n"
                            "duplicate dst=32 value=1 count=8\ncopy_in gm=x ub=0 bytes=64\n");
    unsigned partners = 0;
    for (size_t i = 0; i < trial->outcome.faults.count; i++) {
        const Fault *fault = &trial->outcome.faults.items[i];
        if (fault->kind == FAULT_RACE)
            partners |= 1U << fault->site->line | 1U << fault->related->line;
    }
    assert_int_equal(partners, 1U << 3 | 1U << 4 | 1U << 5);
    trial_free(trial);
}

/* As when each block rounds its range outward to whole lines of the scalar cache. */
static void blocks_that_store_the_same_line_do_no_harm(void **state) {
    Trial *trial = trial_new("910b");
    trial_run_stream(trial,
                     "blocks 2\ngm y 64 out\nscalar_store gm=y value=7\nscalar ops=9000\nflush\n");
    assert_no_error(trial);
    assert_fault(trial, FAULT_RACE, SEVERITY_WARNING);
    trial_run_stream(
        trial, "blocks 2\ngm y 64 out\nscalar ops=9000*block\nscalar_store gm=y value=7\nflush\n");
    assert_no_error(trial);
    trial_run_stream(
        trial, "blocks 2\ngm y 64 out\nscalar_store gm=y value=7+block\nscalar ops=9000\nflush\n");
    assert_fault(trial, FAULT_RACE, SEVERITY_ERROR);
    trial_free(trial);
}

static void never_free(AivKernel *k) {
    for (AivQueue *queue = small_queue(k, 2);;)
        aiv_alloc_tensor(k, queue);
}

static void deque_first(AivKernel *k) {
    aiv_deque(k, small_queue(k, 1));
}

static void free_twice(AivKernel *k) {
    AivQueue *queue = small_queue(k, 1);
    AivTensor local = aiv_alloc_tensor(k, queue);
    aiv_free_tensor(k, queue, local);
    aiv_free_tensor(k, queue, local);
}

static void misused_queues_are_reported(void **state) {
    expect("950", never_free, 1, FAULT_QUEUE_MISUSE, SEVERITY_ERROR, "no free buffer among the 2");
    expect("910b", deque_first, 1, FAULT_QUEUE_MISUSE, SEVERITY_ERROR, "empty");
    expect("910b", free_twice, 1, FAULT_QUEUE_MISUSE, SEVERITY_ERROR, "q[0], which is free");
    expect("950", free_twice, 1, FAULT_QUEUE_MISUSE, SEVERITY_WARNING, "free already");
}

/* Block 0 is long on its own. What block 1 does meanwhile must still come first. */
static void a_core_that_is_busy_alone_overtakes_no_other(void **state) {
    static const struct {
        const char *late, *early;
        FaultKind kind;
    } cases[] = {
        {"repeat 9999\nscalar ops=1\nend", "duplicate dtype=float32 dst=4 value=0 count=8",
         FAULT_UB_MISALIGNED},
        {"duplicate dtype=float32 dst=240000 value=0 count=8", "call f threads=32 y=y",
         FAULT_UB_OUT_OF_RANGE},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "blocks 2\ngm y 128 out dtype=uint32\nsimt(32) f(gm u32 *y) { y[tid] = tid; }\n"
                 "block 0\nscalar ops=20000\n%s\nblock 1\nscalar ops=1000\n%s",
                 cases[i].late, cases[i].early);
        Trial *trial = trial_new("950");
        trial->options.max_instructions = 5000;
        trial_run_stream(trial, text);
        assert_fault(trial, cases[i].kind, SEVERITY_ERROR);
        trial_free(trial);
    }
}

static void the_later_of_two_exchanges_stands(void **state) {
    Trial *trial = trial_new("950");
    trial_run_stream(trial, "blocks 2\ngm c 4 out dtype=int32\n"
                            "block 0\nscalar ops=20000\nscalar ops=0\n"
                            "scalar_update exchange gm=c value=1\n"
                            "block 1\nscalar ops=3000\nscalar_update exchange gm=c value=2");
    int32_t last = 0;
    outcome_read(&trial->outcome, 0, 0, sizeof last, &last);
    assert_int_equal(last, 1);
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_come_by_time_and_then_by_core),
        cmocka_unit_test(an_interval_map_keeps_each_bytes_stamp),
        cmocka_unit_test(a_loop_makes_one_interval),
        cmocka_unit_test(accesses_that_go_downward_stay_in_short_chunks),
        cmocka_unit_test(a_consumer_starts_one_signal_after_its_producer),
        cmocka_unit_test(a_full_queue_holds_up_the_scalar_pipe),
        cmocka_unit_test(races_follow_from_order_and_not_from_timing),
        cmocka_unit_test(copies_on_one_pipe_need_a_barrier),
        cmocka_unit_test(blocks_race_on_any_core),
        cmocka_unit_test(a_race_in_source_names_the_calls_of_a_queue),
        cmocka_unit_test(a_later_access_does_not_hide_a_race),
        cmocka_unit_test(a_race_does_not_hide_another_at_its_line),
        cmocka_unit_test(blocks_that_store_the_same_line_do_no_harm),
        cmocka_unit_test(sync_all_orders_every_block),
        cmocka_unit_test(deadlocks_say_who_waits),
        cmocka_unit_test(misused_flags_and_locks_are_reported),
        cmocka_unit_test(automatic_synchronisation_can_be_switched_off),
        cmocka_unit_test(queues_become_locks_on_950_and_flags_on_910b),
        cmocka_unit_test(misused_queues_are_reported),
        cmocka_unit_test(a_core_that_is_busy_alone_overtakes_no_other),
        cmocka_unit_test(the_later_of_two_exchanges_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
