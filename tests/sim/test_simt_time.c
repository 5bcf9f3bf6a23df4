/* Every warp counts in the time of a SIMT call, and the quick way to time it gives what
 * --every-warp does. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "ops/ops.h"
#include "sim/base/hash.h"
#include "sim/base/text.h"
#include "tests/support/machine.h"

typedef enum Mode { FULL, TIMING_ONLY = 1, EVERY_WARP = 2 } Mode;

static Totals run_launch(Trial *trial, Launch *launch, Mode mode) {
    trial->options.timing_only = mode & TIMING_ONLY;
    launch->every_warp = mode & EVERY_WARP;
    trial_run(trial, launch);
    return trial->outcome.totals;
}

static Totals run(Trial *trial, const char *stream, Mode mode) {
    if (!trial_parse_stream(trial, stream))
        fail_msg("%s in\n%s", trial->error.message, stream);
    return run_launch(trial, stream_launch(trial->stream, &trial->chip), mode);
}

static bool are_alike(Totals a, Totals b) {
    return a.finished && b.finished && a.cycles == b.cycles &&
           memcmp(&a.memory, &b.memory, sizeof a.memory) == 0;
}

static void assert_above_floor(const Chip *chip, Totals totals) {
    const MemoryTotals *moved = &totals.memory;
    double ns = 1000.0 * (double)totals.cycles / (double)chip->clock_mhz;
    assert_true(ns * chip->l2_gbps >= (double)(moved->read_bytes + moved->write_bytes));
    assert_true(ns * chip->hbm_gbps >= (double)(moved->hbm_read_bytes + moved->hbm_write_bytes));
}

static int open_trial(void **state) {
    *state = trial_new("950");
    return 0;
}

static int close_trial(void **state) {
    trial_free(*state);
    return 0;
}

/* ---- Random programs ---- */

typedef struct Writer {
    uint64_t random;
    int threads;
    size_t length;
    char text[16384];
} Writer;

static unsigned pick(Writer *w, unsigned count) {
    return (unsigned)(hash_mix(++w->random) % count);
}

AIV_PRINTF(2, 3) static void put(Writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    w->length +=
        (size_t)vsnprintf(w->text + w->length, sizeof w->text - w->length, format, arguments);
    va_end(arguments);
    assert_true(w->length < sizeof w->text);
}

/* Writes a number that follows from the thread and from v, which the loops change. */
static void put_number(Writer *w) {
    unsigned n = 1 + pick(w, 70), thread = pick(w, (unsigned)w->threads);
    switch (pick(w, 10)) {
    case 0: put(w, "(tid + v * threads)"); break;
    case 1: put(w, "(tid * %u + v)", n); break;
    case 2: put(w, "((tid + v) / %u)", 8 * n); break;
    case 3: put(w, "(tid %% 32 * %u + tid / 32)", n); break;
    case 4: put(w, "(tid == %u ? v * 64 : 0)", thread); break;
    case 5: put(w, "(%u - tid)", thread); break;
    case 6: put(w, "((tid ^ %u) + v)", n); break;
    case 7: put(w, "(tid * tid + v)"); break;
    case 8: put(w, "((mulhi(tid + v, 0x%xu) + tid + v) >> 7)", pick(w, UINT32_MAX)); break;
    default: put(w, "(tid + %u)", n);
    }
}

static void put_condition(Writer *w) {
    unsigned thread = pick(w, (unsigned)w->threads);
    switch (pick(w, 5)) {
    case 0: put(w, "tid < %u", thread); break;
    case 1: put(w, "tid / 32 == %u", thread / 32); break;
    case 2: put(w, "tid - %u < %u", thread, pick(w, 300)); break;
    case 3: put(w, "tid == %u", thread); break;
    default: put_number(w), put(w, " %% %u == 0", 2 + pick(w, 200));
    }
}

static void put_statements(Writer *w, int depth);

static void put_loop(Writer *w, int depth) {
    if (pick(w, 2))
        put(w, "for (u32 i = tid; i < %u; i += threads) {", pick(w, 4 * (unsigned)w->threads));
    else
        put(w, "for (u32 i = 0; i < (tid / 32 == %u ? 30 : tid %% %u); i++) {",
            pick(w, (unsigned)w->threads) / 32, 1 + pick(w, 4));
    put(w, " v++;\n");
    put_statements(w, depth + 1);
    put(w, "if ("), put_condition(w), put(w, ") %s;\n}\n", pick(w, 2) ? "break" : "continue");
}

/* Threads store only to words of their own in y, and count their stores in `stores`. */
static void put_statements(Writer *w, int depth) {
    for (unsigned left = 1 + pick(w, 3) + (depth == 0); left > 0; left--)
        switch (pick(w, depth < 2 ? 9 : 5)) {
        case 0:
        case 1: put(w, "s += x["), put_number(w), put(w, " %% 65536];\n"); break;
        case 2: put(w, "s += t["), put_number(w), put(w, " & 4095];\n"); break;
        case 3: put(w, "y[tid * pitch + v %% pitch] = s; stores++;\n"); break;
        case 4: put(w, "if ("), put_condition(w), put(w, ") { COUNT return; }\n"); break;
        case 5:
        case 6: put_loop(w, depth); break;
        default:
            put(w, "if ("), put_condition(w), put(w, ") {\n"), put_statements(w, depth + 1);
            put(w, "} else {\n"), put_statements(w, depth + 1), put(w, "}\n");
        }
}

/* With `counting`, a thread's last act is to add its stores to n[0]. */
static void write_stream(Writer *w, uint64_t seed, bool counting) {
    static const unsigned pitches[] = {1, 1, 2, 33};
    *w = (Writer){seed << 32};
    w->threads = 1 + (int)pick(w, seed % 4 ? 600 : 2048);
    put(w, "gm x 262144\ngm y 270336 out\ngm n 4 out\nbuffer table 0 16384\n"
           "simt(2048) f(gm u32 *y, gm u32 *x, gm u32 *n, ub u32 *t, u32 pitch) {\n"
           "u32 v = 0, s = 0, stores = 0; if (tid == 0) n[0] = 0; barrier();\n");
    put_statements(w, 0);
    put(w, "COUNT }\n");
    char body[sizeof w->text], *rest = memcpy(body, w->text, sizeof body);
    w->length = 0;
    for (char *mark; (mark = strstr(rest, "COUNT")); rest = mark + strlen("COUNT"))
        put(w, "%.*s%s", (int)(mark - rest), rest, counting ? "atomic_add(n, stores);" : "");
    put(w,
        "%sduplicate dtype=uint32 dst=table value=1 count=4096\nbarrier all\n"
        "call f y=y x=x n=n t=table pitch=%u threads=%d\n",
        rest, pitches[pick(w, COUNT_OF(pitches))], w->threads);
}

static uint64_t hash_of_y(const Trial *trial) {
    static uint8_t y[270336];
    outcome_read(&trial->outcome, 1, 0, sizeof y, y);
    return hash_bytes(0, y, sizeof y);
}

static void random_programs_have_the_time_and_values_of_every_warp(void **state) {
    Trial *trial = *state;
    Writer w;
    for (uint64_t seed = 0; seed < 100; seed++) {
        write_stream(&w, seed, false);
        Totals exact = run(trial, w.text, EVERY_WARP);
        assert_no_fault(trial);
        assert_above_floor(&trial->chip, exact);
        uint64_t by_lanes = hash_of_y(trial);
        Totals quick = run(trial, w.text, TIMING_ONLY);
        assert_no_fault(trial);
        assert_false(quick.has_values);
        if (!are_alike(quick, exact) || !are_alike(run(trial, w.text, FULL), exact))
            fail_msg("seed %d is timed in two ways:\n%s", (int)seed, w.text);
        assert_int_equal(hash_of_y(trial), by_lanes);

        uint32_t stores;
        write_stream(&w, seed, true);
        run(trial, w.text, FULL);
        outcome_read(&trial->outcome, 2, 0, sizeof stores, &stores);
        assert_int_equal(exact.memory.write_bytes, 4 * (stores + 1));
    }
}

/* ---- Skew ---- */

static int64_t busy_cycles(Trial *trial, const char *condition, const char *otherwise) {
    char stream[512];
    snprintf(stream, sizeof stream,
             "gm y 4096 out\nsimt f(gm u32 *y) { u32 s = 1;\n"
             "if (%s) { for (u32 i = 0; i < 20000; i++) s = s * 3 + i; }\n%s y[tid] = s; }\n"
             "call f y=y threads=1024\n",
             condition, otherwise);
    return run(trial, stream, TIMING_ONLY).cycles;
}

static void a_busy_warp_counts_wherever_it_is(void **state) {
    Trial *trial = *state;
    int64_t first = busy_cycles(trial, "tid / 32 == 0", "");
    /* A pass has at least a multiply, two adds and a branch, one after the other. */
    assert_true(first > 20000 * 4 * trial->chip.simt_dependent_cycles);
    for (int warp = 1; warp < 32; warp += 5)
        assert_int_equal(busy_cycles(trial, text_short("tid / 32 == %d", warp).text, ""), first);
}

static void warps_on_different_paths_overlap(void **state) {
    static const char other[] =
        "if (tid / 32 == 4) { for (u32 i = 0; i < 20000; i++) s = s * 5 + i; }";
    int64_t one = busy_cycles(*state, "tid / 32 == 3", "");
    assert_in_range(busy_cycles(*state, "tid / 32 == 3", other), one, one + one / 10);
    /* Within one warp, they take turns. */
    assert_in_range(busy_cycles(*state, "tid == 130", other), 2 * one - one / 10, 2 * one);
}

static void a_few_warps_in_the_middle_move_all_of_their_bytes(void **state) {
    Trial *trial = *state;
    Totals totals = run(trial,
                        "blocks 64\ngm x 64*49152\ngm y 64*49152 out\n"
                        "simt f(gm f32 *y, gm f32 *x) { if (tid >= 32 && tid < 224)\n"
                        "  for (u32 i = tid - 32; i < 12288; i += 192) y[i] = x[i]; }\n"
                        "call f threads=1024 y=y+block*49152 x=x+block*49152\n",
                        TIMING_ONLY);
    assert_int_equal(totals.memory.read_bytes, 64 * 49152);
    assert_int_equal(totals.memory.hbm_read_bytes, 64 * 49152);
    assert_int_equal(totals.memory.write_bytes, 64 * 49152);
    assert_above_floor(&trial->chip, totals);
}

static void warps_on_one_path_pay_for_their_own_addresses(void **state) {
    Trial *trial = *state;
    trial->keep_records = true;
    Totals totals = run(trial,
                        "gm x 65536\nbuffer t 0 65536\nsimt f(ub u32 *t, gm u32 *x) {\n"
                        "  u32 i = tid / 32 == 11 ? 1024 + tid % 32 * 128 : tid; t[i] = x[i]; }\n"
                        "call f t=t x=x threads=1024\n",
                        TIMING_ONLY);
    assert_int_equal(totals.memory.read_bytes, (31 + 32) * 128);
    assert_int_equal(trial_instruction(trial, OP_CALL, 0)->conflict_cycles,
                     (int64_t)(31 * trial->chip.simt_conflict_cycles));
}

/* The same loop, with a bound that only the real threads can know. */
static void a_call_that_data_steers_is_timed_like_one_that_it_does_not(void **state) {
    Totals totals[2];
    for (int steered = 0; steered < 2; steered++) {
        char stream[512];
        snprintf(stream, sizeof stream,
                 "gm x 1048576\ngm y 1048576 out\nsimt f(gm u32 *y, gm u32 *x) {\n"
                 "u32 loaded = x[0] & 0; y[tid] = loaded;\n"
                 "for (u32 i = tid; i < 200001 + %s; i += threads) y[i] = x[i]; }\n"
                 "call f y=y x=x threads=1000\n",
                 steered ? "loaded" : "0");
        totals[steered] = run(*state, stream, TIMING_ONLY);
        assert_true(are_alike(run(*state, stream, FULL), totals[steered]));
    }
    assert_int_equal(totals[1].memory.read_bytes, totals[0].memory.read_bytes);
    assert_int_equal(totals[1].memory.write_bytes, totals[0].memory.write_bytes);
    assert_in_range(100 * totals[1].cycles, 98 * totals[0].cycles, 102 * totals[0].cycles);
}

/* Loads so many words, and holds them all until the last has come. */
static Totals run_holding(Trial *trial, int words, int bound) {
    Writer w = {0};
    put(&w, "buffer t 0 65536\nsimt(%d) f(ub u32 *t) {\n", bound);
    for (int i = 0; i < words; i++)
        put(&w, "u32 v%d = t[%d];\n", i, 1024 + i);
    put(&w, "t[tid] = 0");
    for (int i = 0; i < words; i++)
        put(&w, " + v%d", i);
    put(&w, "; }\nduplicate dtype=uint32 dst=t value=1 count=2048\ncall f t=t threads=32\n");
    Totals totals = run(trial, w.text, TIMING_ONLY);
    assert_true(are_alike(run(trial, w.text, FULL), totals));
    return totals;
}

/* One warp, so its chain is the time: a store, a load and the load's latency for each word. */
static void values_beyond_a_threads_registers_spill(void **state) {
    Trial *trial = *state;
    trial->chip.simt_load_latency = 0;
    trial->chip.simt_dependent_cycles = 100;
    for (int bound = 2048, registers = 16; bound >= 512; bound /= 2, registers *= 2) {
        int64_t roomy = run_holding(trial, registers - 1, 256).cycles;
        assert_int_equal(run_holding(trial, registers - 1, bound).cycles, roomy); /* and `t` */
        assert_int_equal(trial_count_notes(trial, "spills"), 0);

        roomy = run_holding(trial, registers + 4, 256).cycles;
        assert_int_equal(run_holding(trial, registers + 4, bound).cycles, roomy + 5 * 2 * 100);
        assert_int_equal(trial_count_notes(trial, text_short("need %d ", registers + 5).text), 1);
    }
}

/* ---- Faults without values ---- */

static void a_timing_only_run_finds_the_fault_of_any_thread(void **state) {
    static const struct {
        const char *body, *words;
        FaultKind kind;
    } cases[] = {
        {"t[tid == 333 ? 5000 : tid] = 1;", "thread 333", FAULT_BUFFER_OVERRUN},
        {"t[tid] = x[tid == 333 ? 1 << 28 : tid];", "thread 333", FAULT_GM_OUT_OF_RANGE},
        {"if (tid != 333) barrier();", "thread 333", FAULT_DEADLOCK},
        {"while (tid == 333) {}", "never ends", FAULT_KERNEL_CRASHED},
        {"if (tid == 333) t[tid] = 1;", "thread 333", FAULT_UB_MISALIGNED},
    };
    Trial *trial = *state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char stream[512];
        snprintf(stream, sizeof stream,
                 "gm x 4096\nbuffer t 0 4096\nsimt f(ub u32 *t, gm u32 *x) { %s }\n"
                 "call f t=t x=x threads=1024\n",
                 cases[i].body);
        assert_true(trial_parse_stream(trial, stream));
        Launch *launch = stream_launch(trial->stream, &trial->chip);
        launch->masked_simt_stores = true;
        assert_false(run_launch(trial, launch, TIMING_ONLY).has_values);
        assert_contains(assert_fault(trial, cases[i].kind, SEVERITY_ERROR)->message,
                        cases[i].words);
    }
}

static void a_timing_only_run_sees_a_call_race_a_copy_of_its_middle(void **state) {
    run(*state,
        "gm y 64 out\nbuffer t 0 16384\n"
        "simt f(ub u32 *t) { for (u32 i = tid; i < 4096; i += threads) t[i] = i; }\n"
        "call f t=t threads=1024\ncopy_out gm=y ub=t+9600 bytes=64\n",
        TIMING_ONLY);
    assert_non_null(trial_find_fault(*state, FAULT_RACE));
}

static void every_warp_leaves_no_check_out_of_a_timing_only_run(void **state) {
    static const char racy[] = "buffer t 0 4096\nsimt f(ub u32 *t) { t[tid % 999] = tid; }\n"
                               "call f t=t threads=1024\n";
    assert_true(run(*state, racy, TIMING_ONLY).sampled);
    assert_false(run(*state, racy, TIMING_ONLY | EVERY_WARP).sampled);
    assert_non_null(trial_find_fault(*state, FAULT_RACE));
}

/* ---- The built-in operators ---- */

static Totals run_operator(Trial *trial, Mode mode) {
    assert_true(trial_plan(trial));
    trial->job->launch.masked_simt_stores = false;
    return run_launch(trial, &trial->job->launch, TIMING_ONLY | mode);
}

static void diag_v2_has_no_jump_where_its_last_warp_is_ragged(void **state) {
    Trial *trial = *state;
    int64_t before = 0;
    for (int64_t side = 63168; side < 63240; side += 8) {
        trial_request(trial, builtin_operator("diag_v2"), AIV_FLOAT32, (AivShape){2, {side, side}});
        trial_set(trial, "cores", 58);
        Totals quick = run_operator(trial, TIMING_ONLY);
        assert_true(are_alike(quick, run_operator(trial, EVERY_WARP)));
        assert_true(quick.memory.read_bytes >= side * 128); /* a line for each element */
        assert_above_floor(&trial->chip, quick);
        if (before)
            assert_in_range(100 * quick.cycles, 98 * before, 102 * before);
        before = quick.cycles;
    }
}

static void diag_flat_takes_the_time_of_every_warp(void **state) {
    static const char *const variants[] = {"simt", "scatter"};
    Trial *trial = *state;
    for (int64_t side = 3; side < 900; side = side * 2 + 1) {
        trial_request(trial, builtin_operator("diag_flat"), AIV_FLOAT32, (AivShape){1, {side}});
        trial->request.variant = variants[side / 16 % 2];
        trial_set(trial, "cores", 5);
        assert_true(are_alike(run_operator(trial, TIMING_ONLY), run_operator(trial, EVERY_WARP)));
    }
}

#define TRIAL_TEST(test) cmocka_unit_test_setup_teardown(test, open_trial, close_trial)

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL_TEST(random_programs_have_the_time_and_values_of_every_warp),
        TRIAL_TEST(a_busy_warp_counts_wherever_it_is),
        TRIAL_TEST(warps_on_different_paths_overlap),
        TRIAL_TEST(a_few_warps_in_the_middle_move_all_of_their_bytes),
        TRIAL_TEST(warps_on_one_path_pay_for_their_own_addresses),
        TRIAL_TEST(a_call_that_data_steers_is_timed_like_one_that_it_does_not),
        TRIAL_TEST(values_beyond_a_threads_registers_spill),
        TRIAL_TEST(a_timing_only_run_finds_the_fault_of_any_thread),
        TRIAL_TEST(a_timing_only_run_sees_a_call_race_a_copy_of_its_middle),
        TRIAL_TEST(every_warp_leaves_no_check_out_of_a_timing_only_run),
        TRIAL_TEST(diag_v2_has_no_jump_where_its_last_warp_is_ragged),
        TRIAL_TEST(diag_flat_takes_the_time_of_every_warp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
