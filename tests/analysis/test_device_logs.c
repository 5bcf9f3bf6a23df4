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
    bool ok = diagnose_text(&diagnosis, text, &error);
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
            if (diagnose_text(&diagnosis, text, &error) && diagnosis.note_count == 0)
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
    assert_true(diagnose(&diagnosis, logs[1].path, &error));
    const Place *vector = &diagnosis.findings.items[0].place;
    const Place *cube = &diagnosis.findings.items[1].place;
    assert_true(vector->chip_id == 1 && vector->block == 9 && vector->kernel_offset == 0xA10);
    assert_true(!vector->cube_core && cube->cube_core && cube->block == 2);
    diagnosis_free(&diagnosis);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codes_are_taken_as_people_type_them),
        cmocka_unit_test(wrapping_and_prefixes_change_nothing),
        cmocka_unit_test(a_cut_log_gives_only_true_codes_or_says_that_it_may_not),
        cmocka_unit_test(a_log_says_where_the_core_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
