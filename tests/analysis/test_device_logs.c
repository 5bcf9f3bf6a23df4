/* A log gives the same codes and cores however it was wrapped or prefixed, and no false ones when
 * it is cut short. The two logs are made up, in the runtime's format. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/explain/explain.h"
#include "sim/base/text.h"
#include "tests/support/check.h"

static const struct {
    const char *path, *found;
} logs[] = {
    {SOURCE_DIR "/tests/fuzz/corpus/log/950.log", "340@3 340@12 341@12 507035 "},
    {SOURCE_DIR "/tests/fuzz/corpus/log/910b.log",
     "(0, 0x800, 0)@25 (0x800000, 0, 0)@4 (0, 0x4000, 0)@4 "},
};

static AivError error;

/* "340@3 507035 ", or "" if the text is refused. */
static const char *found_in(const char *text) {
    static char summary[4096];
    Diagnosis diagnosis = {0};
    char *at = summary;
    *at = '\0';
    bool ok = explain_text(&diagnosis, text, &error);
    for (size_t i = 0; ok && i < diagnosis.findings.count; i++) {
        const Finding *finding = &diagnosis.findings.items[i];
        at += sprintf(at, finding->place.core == NOWHERE ? "%s " : "%s@%" PRId64 " ",
                      finding->code.text, finding->place.core);
    }
    diagnosis_free(&diagnosis);
    return summary;
}

static void codes_are_taken_as_people_type_them(void **state) {
    static const char *const typed[][2] = {
        {"340", "340 "},
        {"341, 340\n", "341 340 "},
        {"VEC_ERROR 340", "340 "},
        {"vec_err_ub_addr_overflow_t0", "340 "},
        {"0x31", "507035 "},
        {"0x800", "(0, 0x800, 0) "},
        {"0x4000000000000000", "(0x4000000000000000, 0, 0) "},
        {"(0, 0, 0x800)", "(0, 0, 0x800) "},
        {"0 0x1800 0", "(0, 0x800, 0) (0, 0x1000, 0) "},
        {"errcode:(0, 0, 0)", "(0, 0, 0) "},
        {"errcode:(80, 81, 82)", "80 81 82 "},
        {"core id is 5, error code = 0, dump info:", "0@5 "},
        {"99999", ""},
        {"VEC_ERROR", ""},
        {"at 12:00:01.507035, address 0xc107000", ""},
    };
    for (int i = 0; i < COUNT_OF(typed); i++)
        assert_string_equal(found_in(typed[i][0]), typed[i][1]);
}

/* Breaks lines at `width`, even within a number. A # in the prefix becomes the line's number. */
static const char *rewrap(const char *text, int width, const char *prefix, const char *ending) {
    static char result[32768];
    char *at = result;
    for (int line = 95; *text; line++) {
        int length = (int)aiv_min((int64_t)strcspn(text, "\n"), width);
        for (const char *letter = prefix; *letter; letter++)
            at += sprintf(at, *letter == '#' ? "%d" : "%c", *letter == '#' ? line : *letter);
        at += sprintf(at, "%.*s%s", length, text, ending);
        text += length + (text[length] == '\n');
    }
    return result;
}

static void wrapping_and_prefixes_change_nothing(void **state) {
    static const char *const prefixes[] = {"",
                                           "    ",
                                           "> ",
                                           "[rank#]: ",
                                           "(Worker pid=4#) ",
                                           "2026-03-01T10:15:#Z ",
                                           "\033[31mnode#|\033[0m "};
    for (int i = 0; i < COUNT_OF(logs); i++) {
        char *text = text_read_file(logs[i].path, 4096, &error);
        assert_non_null(text);
        assert_string_equal(found_in(text), logs[i].found);
        for (int width = 20; width <= 130; width++)
            for (int p = 0; p < COUNT_OF(prefixes); p++)
                assert_string_equal(
                    found_in(rewrap(text, width, prefixes[p], p % 2 ? "\r\n" : "\n")),
                    logs[i].found);
        free(text);
    }
}

static void a_cut_log_gives_only_true_codes_or_says_that_it_may_not(void **state) {
    for (int i = 0; i < COUNT_OF(logs); i++) {
        char *text = text_read_file(logs[i].path, 4096, &error);
        assert_non_null(text);
        for (size_t length = strlen(text); length > 0; length--) {
            text[length] = '\0';
            Diagnosis diagnosis = {0};
            if (explain_text(&diagnosis, text, &error) && diagnosis.note_count == 0)
                for (size_t n = 0; n < diagnosis.findings.count; n++)
                    assert_contains(logs[i].found, diagnosis.findings.items[n].code.text);
            diagnosis_free(&diagnosis);
        }
        free(text);
    }
    assert_string_equal(found_in("core id is 7, error code = 340, 34"), "340@7 ");
    assert_string_equal(found_in("id is 7, error code = 0, dump\n errcode:(0, 0x800"),
                        "(0, 0x800, 0) ");
}

static void a_log_says_where_the_core_stopped(void **state) {
    Diagnosis diagnosis = {0};
    assert_true(explain_argument(&diagnosis, logs[1].path, &error));
    const Place *vector = &diagnosis.findings.items[0].place;
    const Place *cube = &diagnosis.findings.items[1].place;
    assert_true(vector->chip_id == 1 && vector->block == 9 && vector->kernel_offset == 0xA10);
    assert_true(!vector->cube_core && cube->cube_core && cube->block == 2);
    diagnosis_free(&diagnosis);
}

#define RECORD(serial, core, dump)                                                              \
    "The error from device(chipId:0, dieId:0), serial number is " serial ", there is an aivec " \
    "error exception, core id is " core ", error code = 0, dump info: pc start: 0x100, "        \
    "current: 0x2a0, " dump
#define WHOLE_RECORD \
    RECORD("8", "3", "vec error info: 0\nThe extend info: errcode:(0, 0x10000, 0) blk:1,\n")

static Diagnosis diagnosis_of(const char *text) {
    Diagnosis diagnosis = {0};
    assert_true(explain_text(&diagnosis, text, &error));
    return diagnosis;
}

static void half_a_record_is_not_diagnosed(void **state) {
    assert_string_equal(found_in(RECORD("7", "4", "vec er\n") WHOLE_RECORD), "(0, 0x10000, 0)@3 ");
    assert_string_equal(found_in(RECORD("7", "4", "vec er\n") "error code is 507035"), "507035 ");
    const char *const notes[][2] = {{WHOLE_RECORD RECORD("8", "4", "vec"), "the same error"},
                                    {WHOLE_RECORD RECORD("9", "4", "vec"), "may hide another"}};
    for (int i = 0; i < COUNT_OF(notes); i++) {
        Diagnosis diagnosis = diagnosis_of(notes[i][0]);
        assert_int_equal(diagnosis.findings.count, 1);
        assert_contains(diagnosis.notes[0], notes[i][1]);
        diagnosis_free(&diagnosis);
    }
    /* Alone, it is listed as unknown. But a 950 has the whole code in its first line. */
    const char *const alone[] = {RECORD("7", "4", "vec error info: 0,"),
                                 RECORD("7", "4", "sc error info: 0,")};
    for (int i = 0; i < COUNT_OF(alone); i++) {
        Diagnosis diagnosis = diagnosis_of(alone[i]);
        assert_int_equal(diagnosis.findings.items[0].instead != NULL, i == 0);
        diagnosis_free(&diagnosis);
    }
}

static void another_components_code_is_not_a_cores(void **state) {
    static const char *const texts[][2] = {
        {"open failed, error code=82, deviceId[1]", ""},
        {"error code=82, deviceId[1]", ""},
        {"[driver] function=g, line=7, error code = 0x800000\n", ""},
        {WHOLE_RECORD " AI CPU error code=0x10, [x].\nqueue: error code=340,",
         "(0, 0x10000, 0)@3 "},
        {"error code = 82", "82 "},
        {"r code = 1\nerror code = 82, dump info: pc", "82 "},
        {"there is an aivec error, error code = 341", "341 "},
    };
    for (int i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(found_in(texts[i][0]), texts[i][1]);
}

static void words_and_identifiers_count_where_no_number_does(void **state) {
    static const char *const texts[][2] = {
        {"sync failed, reason=[vector core timeout]", "507034 "},
        {"reason=[Vector Core\n  Exception]", "507035 "},
        {"result 507034; aicore task timeout dfx", "507034 "},
        {"set aicore timeout=500, stream sync timeout: 20", ""},
        {"errorStr: The address for VEC to access UB is out of bounds.", "341 "},
        {"errcode:(340) errorStr: The address for VEC to access UB is out of bounds.", "340 "},
        {"ee1002", "EE1002 "},
        {"Not_Supported(EH0006): no", "EH0006 "},
        {"EE1001: bad. reason=[aicore exception]", "507015 EE1001 "},
        {"EZ9999", ""},
        {"hash=0xEE1002, SEE1002, EE10021, EA1002", ""},
    };
    for (int i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(found_in(texts[i][0]), texts[i][1]);

    Diagnosis diagnosis =
        diagnosis_of("aicore task timeout dfx, slot_id=1, kernel_name=Pad_7\nnext line");
    assert_string_equal(diagnosis.kernel, "Pad_7");
    assert_contains(diagnosis.notes[0], "does not print 507014");
    diagnosis_free(&diagnosis);
}

static void a_wait_for_another_rank_blames_no_kernel(void **state) {
    static const char *const texts[] = {
        "result = 507048\nEI0002: it timed out", "EI0006: no socket\nEE1002: gave up",
        "507046\nThe 0 stuck notify wait context info", "the error is hccl fftsplus timeout"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        Diagnosis diagnosis = diagnosis_of(texts[i]);
        const Finding *findings = diagnosis.findings.items;
        assert_int_equal(diagnosis.findings.count, 2);
        assert_contains(findings[0].code.text, "EI000");
        assert_true(diagnosis_is_background(&diagnosis, &findings[1]) && findings[1].instead);
        diagnosis_free(&diagnosis);
    }
    /* In the joined logs of several ranks, a kernel that hangs is why the others wait. */
    Diagnosis diagnosis = diagnosis_of("EI0002: it timed out, 507048\nrank 1: vector core timeout");
    assert_string_equal(diagnosis.findings.items[1].code.text, "507034");
    assert_false(diagnosis_is_background(&diagnosis, &diagnosis.findings.items[1]));
    diagnosis_free(&diagnosis);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codes_are_taken_as_people_type_them),
        cmocka_unit_test(wrapping_and_prefixes_change_nothing),
        cmocka_unit_test(a_cut_log_gives_only_true_codes_or_says_that_it_may_not),
        cmocka_unit_test(a_log_says_where_the_core_stopped),
        cmocka_unit_test(half_a_record_is_not_diagnosed),
        cmocka_unit_test(another_components_code_is_not_a_cores),
        cmocka_unit_test(words_and_identifiers_count_where_no_number_does),
        cmocka_unit_test(a_wait_for_another_rank_blames_no_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
