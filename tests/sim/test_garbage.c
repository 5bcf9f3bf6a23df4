/* Where garbage matters and where it does not, as it goes through copies, GM and the scalar pipe.
 */
#include <stdio.h>

#include "sim/memory/shadow.h"
#include "tests/support/machine.h"

/* The 32 bytes at UB 0 are written, and no others. The case's own lines start at 7. */
static const char preamble[] = "gm x 256\ngm y 100 out\ngm w 256 workspace\nbuffer a 0 64\n"
                               "copy_in ub=a gm=x bytes=32\nbarrier all\n";

typedef struct Case {
    const char *text;
    const char *said; /* or NULL if it is clean */
    int line, origin_line;
} Case;

static void check_cases(const Case *cases, int count) {
    for (int i = 0; i < 4 * count; i++) {
        const Case *one = &cases[i / 4];
        Trial *trial = trial_new(i % 2 ? "950" : "910b");
        trial->options.timing_only = i / 2 % 2;
        char text[1024];
        snprintf(text, sizeof text, "%s%s", preamble, one->text);
        trial_run_stream(trial, text);
        assert_no_error(trial);
        if (one->said) {
            const Fault *fault = assert_fault(trial, FAULT_UNINITIALISED_READ, SEVERITY_WARNING);
            assert_contains(fault->message, one->said);
            assert_int_equal(fault->site->line, one->line);
            assert_int_equal(fault->related->line, one->origin_line);
        } else if (trial_find_fault(trial, FAULT_UNINITIALISED_READ)) {
            fail_msg("a false alarm for:\n%s", one->text);
        }
        trial_free(trial);
    }
}

#define THEN "\nbarrier all\n"

static void only_garbage_that_stays_in_an_output_matters(void **state) {
    static const Case cases[] = {
        {"copy_out ub=a gm=y bytes=40", "8 bytes of garbage to GM y + 32", 7, 7},
        {"copy_out ub=a gm=y bytes=40", "first at UB 0x20 (buffer a + 32)", 7, 7},
        {"copy_out ub=a gm=y bytes=32"},
        {"copy_out ub=a gm=y bytes=64" THEN "copy_out ub=a gm=y+32 bytes=32"},
        {"copy_out ub=a gm=y bytes=64" THEN "copy_out ub=a gm=y+32 bytes=28",
         "4 bytes of garbage to GM y + 60", 7, 7},
        {"copy_out ub=a gm=y bytes=36" THEN "scalar_store gm=y+32 value=1\nflush"},
        {"copy_out ub=a gm=y bytes=64" THEN "copy_out ub=a gm=y+32 bytes=32 atomic=add",
         "GM y + 32", 7, 7},
        {"copy_out ub=a gm=y+68 bytes=64"},
        {"copy_out ub=a gm=w bytes=64"},
        {"copy_out ub=a gm=x bytes=64", "GM x + 32", 7, 7},
        {"copy_out ub=a gm=y bytes=8 bursts=2 gm_gap=8", "8 bytes of garbage to GM y + 16", 7, 7},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void garbage_comes_back_from_the_workspace(void **state) {
#define THROUGH "copy_out ub=a gm=w+4 bytes=64" THEN "copy_in ub=512 gm=w+8 bytes=60" THEN
    static const Case cases[] = {
        {THROUGH "copy_out ub=512 gm=y bytes=28"},
        {THROUGH "copy_out ub=512 gm=y bytes=29", "1 byte of garbage to GM y + 28", 11, 7},
        {THROUGH "scalar_load ub=536"},
        {THROUGH "scalar_load ub=540", "scalar code", 11, 7},
        {THROUGH "scalar_load gm=w+32 dtype=int32"},
        {THROUGH "scalar_load gm=w+36 dtype=int32", "scalar code", 11, 7},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void padding_without_a_value_is_garbage(void **state) {
#define PADDED(how) "copy_in ub=a gm=x bytes=8 " how THEN
    static const Case cases[] = {
        {PADDED("pad_right=8") "copy_out ub=a gm=y bytes=8"},
        {PADDED("pad_right=8") "copy_out ub=a gm=y bytes=12", "leaves its padding undefined", 9, 7},
        {PADDED("pad_left=4") "copy_out ub=a gm=y bytes=12", "4 bytes of garbage to GM y + 0", 9,
         7},
        {PADDED("pad_right=8 pad_value=0") "copy_out ub=a gm=y bytes=16"},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void a_forgotten_copy_in_is_found_in_the_output(void **state) {
#define ADDS(from) "adds dst=8192 a=" from " value=1 count=8" THEN
    static const Case cases[] = {
        {ADDS("a") "copy_out ub=8192 gm=y bytes=32"},
        {ADDS("a+32") "copy_out ub=8192 gm=y bytes=32", "it comes from adds", 9, 7},
        {ADDS("a+32") ADDS("a") "copy_out ub=8192 gm=y bytes=32"},
        {ADDS("a+32")},
    };
    check_cases(cases, COUNT_OF(cases));
}

static void a_block_does_not_inherit_the_last_ones_ub(void **state) {
    Trial *trial = trial_new("950");
    trial->chip.cores = 1;
    trial_run_stream(trial, "blocks 2\ngm y 32 out\nblock 0\nduplicate dst=0 value=1 count=8\n"
                            "block 1\ncopy_out ub=0 gm=y bytes=32");
    assert_int_equal(assert_fault(trial, FAULT_UNINITIALISED_READ, SEVERITY_WARNING)->block, 1);
    trial_free(trial);
}

static void the_shadow_agrees_with_a_plain_array(void **state) {
    enum { BYTES = 500 };
    Garbage *room = test_malloc(shadow_block_count(BYTES) * (1 + UB_BLOCK_BYTES) * sizeof *room);
    Shadow shadow = {room, room + shadow_block_count(BYTES)};
    Garbage plain[BYTES], got[BYTES];
    uint64_t seed = 3;
    for (int step = 0; step < 20000; step++) {
        int64_t start = random_between(&seed, 0, BYTES - 1);
        int64_t end =
            random_between(&seed, start + 1, aiv_min(BYTES, start + (step % 2 ? 8 : 200)));
        Garbage mark = (Garbage)random_between(&seed, 0, 2);
        if (step % 50 == 0) {
            shadow_reset(&shadow, mark);
            for (int i = 0; i < BYTES; i++)
                plain[i] = mark;
        } else if (step % 3 == 0) {
            shadow_fill(&shadow, start, end, mark);
            for (int64_t i = start; i < end; i++)
                plain[i] = mark;
        } else {
            int64_t other = start;
            while (other < end && plain[other] == mark)
                other++;
            assert_int_equal(shadow_find_other(&shadow, start, end, mark), other);
            shadow_get(&shadow, start, end, got);
            assert_memory_equal(got, plain + start, (size_t)(end - start) * sizeof *got);
        }
    }
    test_free(room);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_garbage_that_stays_in_an_output_matters),
        cmocka_unit_test(garbage_comes_back_from_the_workspace),
        cmocka_unit_test(padding_without_a_value_is_garbage),
        cmocka_unit_test(a_forgotten_copy_in_is_found_in_the_output),
        cmocka_unit_test(a_block_does_not_inherit_the_last_ones_ub),
        cmocka_unit_test(the_shadow_agrees_with_a_plain_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
