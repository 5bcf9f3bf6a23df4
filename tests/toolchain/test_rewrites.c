/* --const, on the text of a source file. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/check.h"
#include "toolchain/rewrites.h"

static void each_form_of_definition_takes_the_value(void **state) {
    static const char *const cases[][2] = {
        {"constexpr int N = 2 * 4;", "constexpr int N = 7;"},
        {"static const uint32_t M = 1, N = f(1, 2), O = 3;",
         "static const uint32_t M = 1, N = 7, O = 3;"},
        {"constexpr int N = Pick<A, B>::value << 2;", "constexpr int N = 7;"},
        {"constexpr int N{3};", "constexpr int N{ 7};"},
        {"constexpr int N =\n  3; // N = 4;", "constexpr int N = 7 \\\n; // N = 4;"},
        {"#  define N (1 + \\\r\n 2) // why\nint a = N;", "#  define N 7 \\\n // why\nint a = N;"},
        {"#define N\n", "#define N 7\n"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int count = 0;
        char *text = rewrites_replace(cases[i][0], "N", "7", &count);
        assert_string_equal(text, cases[i][1]);
        assert_int_equal(count, 1);
        free(text);
    }
}

static void what_is_no_definition_is_left(void **state) {
    static const char *const cases[] = {
        "int N = 1;",
        "const int M = 1; N = 2;",
        "constexpr bool same = N == 2;",
        "constexpr int NN = 1, N2 = 2;",
        "#define N(x) x",
        "/* const int N = 1; */ const char *s = \"const int N = 1;\";",
        "void f(const int N = 3);",
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int count = 0;
        char *text = rewrites_replace(cases[i], "N", "7", &count);
        assert_string_equal(text, cases[i]);
        assert_int_equal(count, 0);
        free(text);
    }
}

static int count_lines(const char *text) {
    int lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static void any_text_keeps_its_lines(void **state) {
    static const char *const pieces[] = {"const ", "#define ", "N", " ", "=", ";",  "\n", "\\\n",
                                         "(",      ")",        "{", "}", ",", "/*", "*/", "//",
                                         "\"",     "'",        "<", ">", "1", "\\"};
    uint64_t seed = 1;
    int replaced = 0;
    for (int round = 0; round < 20000; round++) {
        char source[256] = "", *end = source;
        for (int i = 0; i < 20; i++)
            end = stpcpy(end, pieces[random_between(&seed, 0, i % 3 ? COUNT_OF(pieces) - 1 : 5)]);
        char *text = rewrites_replace(source, "N", "7", &replaced);
        assert_int_equal(count_lines(text), count_lines(source));
        free(text);
    }
    assert_true(replaced > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_of_definition_takes_the_value),
        cmocka_unit_test(what_is_no_definition_is_left),
        cmocka_unit_test(any_text_keeps_its_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
