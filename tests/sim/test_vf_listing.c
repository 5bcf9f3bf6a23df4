/* Vector functions as listings: what they compute, what is refused, and that they read back. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/hash.h"
#include "sim/vf/text.h"
#include "tests/support/function.h"
#include "tests/support/program.h"

#define HEADING "simt(1024) f ops {\nr1 = parameter y gm\nr2 = parameter x gm\n"

static VfProgram *compile(const char *text, size_t *offset, AivError *error) {
    return vf_compile(text, &(AivSite){"test", 1}, AIV_FLOAT32, offset, error);
}

static void what_leaves_a_loop_is_kept_for_the_threads_that_have_left(void **state) {
    Bench *bench = *state;
    /* r4 is done with before r5 is first written, but they may not share a register. */
    bench_run_clean(bench,
                    HEADING "r3 = move u32 0\nlabel L1\n"
                            "r4 = add u32 r3 1000   # a comment\n"
                            "r5 = multiply u32 r4 2 merges\nr6 = less u32 r3 tid\n"
                            "branch bool r6 L2 when\nr3 = add u32 r3 1 merges\nloop L1\n"
                            "label L2 ends_loop\nstore u32 r1 tid r5\n}",
                    "threads=40");
    for (uint32_t i = 0; i < 40; i++)
        assert_int_equal(bench->y.u32[i], 2 * (i + 1000));
}

static void a_condition_is_its_lowest_bit(void **state) {
    Bench *bench = *state;
    bench_run_clean(bench,
                    HEADING "r3 = select u32 10 20 2\nr4 = select u32 100 200 tid\n"
                            "r5 = add u32 r3 r4\nbranch bool 3 L1 when\n"
                            "store u32 r1 tid r5\nlabel L1\n}",
                    "threads=96");
    for (int thread = 0; thread < 96; thread++)
        assert_int_equal(bench->y.u32[thread], thread % 2 ? 120 : 220);
}

static void a_pointer_may_come_from_either_of_two_tensors(void **state) {
    Bench *bench = *state;
    bench_run_clean(bench,
                    HEADING "store u32 r1 tid 7\nr3 = less u32 tid 5\nr4 = select u64 r1 r2 r3\n"
                            "r5 = load u32 r4 tid\nr6 = add u32 r5 100\nstore u32 r1 tid r6\n}",
                    "threads=9");
    for (uint32_t i = 0; i < 9; i++)
        assert_int_equal(bench->y.u32[i], 100 + (i < 5 ? 7 : i));
}

static void an_address_from_private_memory_is_timed_without_values(void **state) {
    Bench *bench = *state;
    bench_cycles(bench,
                 HEADING "private 8\ntable 05000900\nr3 = and u32 tid 1\n"
                         "r4 = load u16 0x2000000100000000 r3\nr5 = multiply u32 r4 tid\n"
                         "store u32 0x2000000000000000 1 r5\nr6 = load u32 0x2000000000000004 0\n"
                         "r7 = load u32 r2 r6\nstore u32 r1 tid r7\n}",
                 "threads=300");
    for (uint32_t i = 0; i < 300; i++)
        assert_int_equal(bench->y.u32[i], i * (i % 2 ? 9 : 5));
}

static void a_fault_names_the_streams_line_or_the_one_that_is_given(void **state) {
    Bench *bench = *state;
    const Fault *fault =
        bench_run_faulty(bench, HEADING "table 00\nstore u8 0x2000000100000000 0 1\n}", "threads=1",
                         FAULT_BAD_PARAMETER, SEVERITY_ERROR, "a constant can only be read");
    assert_int_equal(fault->site->line, 5);
    fault = bench_run_faulty(
        bench, HEADING "at \"*p = '}' \\\" #\" \"a b.h\":7 \"k.cpp\":30\nstore u8 0 0 1\n}",
        "threads=1", FAULT_GM_OUT_OF_RANGE, SEVERITY_ERROR, "`*p = '}' \" #` in f");
    assert_string_equal(fault->site->file, "a b.h");
    assert_int_equal(aiv_site_caller(fault->site)->line, 30);
}

/* Each has a ^ where the mistake is reported. */
static void what_is_malformed_is_refused_at_its_place(void **state) {
    static const char *const cases[][2] = {
        {"r3 = ^ad u32 1 2", "expected an operation, not 'ad'"},
        {"r3 = ^atomic u32 r1 0 1 0", "expected an operation"},
        {"r3 = add ^u31 1 2", "expected a type"},
        {"r3 = add u32 1^", "but the line ends here"},
        {"r3 = add u32 1 2 ^3", "expected an attribute"},
        {"r3 = cast f32 1^", "expected from="},
        {"r3 = add u32 ^r3 2", "nothing above this line writes r3"},
        {"^add u32 1 2", "add needs a register for its result"},
        {"^r3 = barrier", "barrier has no result"},
        {"^r3 = sqrt u32 4", "sqrt does not take u32"},
        {"^r3 = math.nextafter f16 1 2", "does not take f16"},
        {"^r3 = broadcast f32 1", "a SIMT function has no operation broadcast"},
        {"^r3 = load f32 r1 0 form=aligned", "only a SIMD function"},
        {"^end", "has no operation end"},
        {"^jump L1", "never placed"},
        {"label L1\n^jump L1", "only a loop may go back"},
        {"label L1\n^label L1", "placed twice"},
        {"^loop L1\nlabel L1", "a label above it"},
        {"jump L2\nlabel L1\nlabel L2\n^loop L1", "enters this loop below its top"},
        {"label L1\nlabel L2\nloop L1\n^loop L2", "overlaps another"},
        {"r3 = parameter x ^u32", "two parameters are named x"},
        {"private ^8193", "at most 8192 bytes"},
        {"table ^123", "pairs of hexadecimal digits"},
        {"at ^\"no end", "must end on its line"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, HEADING "%s\n}", cases[i][0]);
        char *place = strchr(text, '^');
        memmove(place, place + 1, strlen(place));
        size_t offset;
        AivError error;
        assert_null(compile(text, &offset, &error));
        assert_contains(error.message, cases[i][1]);
        assert_string_equal(text + offset, place);
    }
}

/* So many of `line`, and then of `later` in the other order. An @ is the number of each. */
static void assert_limit(const char *line, const char *later, int most, const char *words) {
    for (int count = most; count <= most + 1; count++) {
        char *text;
        size_t bytes;
        FILE *out = open_memstream(&text, &bytes);
        fputs("simt(1) f ops {\n", out);
        for (int i = 0; i < 2 * count; i++)
            for (const char *at = i < count ? line : later; *at; at++)
                if (*at == '@')
                    fprintf(out, "%d", i < count ? i : 2 * count - 1 - i);
                else
                    fputc(*at, out);
        fputs("}", out);
        assert_int_equal(fclose(out), 0);
        AivError error;
        VfProgram *program = compile(text, &(size_t){0}, &error);
        assert_int_equal(program != NULL, count == most);
        if (!program)
            assert_contains(error.message, words);
        vf_free(program);
        free(text);
    }
}

static void each_limit_is_just_where_it_is_stated(void **state) {
    assert_limit("barrier\n", "", VF_MAX_OPS, "at most 16384 operations");
    assert_limit("r@ = parameter p@ u8\n", "", MAX_CALL_ARGUMENTS, "at most 128 parameters");
    assert_limit("label L@\n", "loop L@\n", VF_MAX_LOOP_DEPTH, "at most 100 deep");
    assert_limit("at \"\" \"@\":1\n", "", VF_MAX_FILES, "at most 256 source files");
    assert_limit("table 00\n", "", VF_MAX_TABLE_BYTES, "at most 65536 bytes");
    /* Zero, tid and threads take three. */
    assert_limit("r@ = move u8 0\n", "store u8 0 0 r@\n", VF_MAX_LIVE_REGISTERS - 3, "at once");
}

static void a_damaged_listing_is_refused_or_reads_back_unchanged(void **state) {
    static const char *const seeds[] = {SOURCE_DIR "/tests/fuzz/corpus/listing/threads.txt",
                                        SOURCE_DIR "/tests/fuzz/corpus/listing/registers.txt"};
    int accepted = 0;
    for (uint64_t round = 0; round < 1000; round++) {
        char *text = strdup(read_file(seeds[round % 2], NULL));
        size_t length = strlen(text), offset;
        for (uint64_t i = 0; i < round % 6 / 2; i++)
            text[hash_mix(8 * round + i) % length] = text[hash_mix(8 * round + i + 4) % length];
        AivError error;
        VfProgram *program = compile(text, &offset, &error);
        assert_true(program || (round % 6 > 1 && offset <= length));
        VfProgram *again = program ? compile(program->text, &offset, &error) : NULL;
        if (program)
            assert_string_equal(again->text, program->text);
        accepted += program && round % 6 > 1;
        vf_free(again);
        vf_free(program);
        free(text);
    }
    assert_in_range(accepted, 20, 600);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(what_leaves_a_loop_is_kept_for_the_threads_that_have_left),
        BENCH_TEST(a_condition_is_its_lowest_bit),
        BENCH_TEST(a_pointer_may_come_from_either_of_two_tensors),
        BENCH_TEST(an_address_from_private_memory_is_timed_without_values),
        BENCH_TEST(a_fault_names_the_streams_line_or_the_one_that_is_given),
        cmocka_unit_test(what_is_malformed_is_refused_at_its_place),
        cmocka_unit_test(each_limit_is_just_where_it_is_stated),
        program_test(a_damaged_listing_is_refused_or_reads_back_unchanged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
