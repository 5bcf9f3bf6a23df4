/* Rewriting <<<...>>>, and a kernel's printf. Neither needs a compiler. */
#include <stdlib.h>
#include <string.h>

#include "ascendc/program/launches.h"
#include "sim/base/array.h"
#include "sim/base/format.h"
#include "tests/support/check.h"

static void check_rewritten(const char *text, const char *expected) {
    AivError error = {0};
    int count = 0;
    char *rewritten = launches_rewrite(text, &count, &error);
    assert_string_equal(rewritten ?: error.message, expected);
    free(rewritten);
}

static void settings_move_behind_the_arguments(void **state) {
    (void)state;
    check_rewritten("k<A<B>><<<n, 0, s>>>(f(x), \")\");",
                    "k<A<B>>(f(x), \")\"), ::aivsim::launch(n, 0, s);");
    check_rewritten("k<<<(n >> 1), v<T>>>> ()", "k (), ::aivsim::launch((n >> 1), v<T>)");
    check_rewritten("k<<<1'0, // >>>\n0>>>(\nx);", "k\\\n(\nx), ::aivsim::launch(1'0,   0);");
}

static void what_only_looks_like_a_launch_stays(void **state) {
    (void)state;
    static const char *const texts[] = {"// k<<<1>>>(x)\n",    "/* <<< */ '\"' \"\\\"<<<\"",
                                        "R\"a(\" <<< )\")a\"", "operator <<<T>(a, b)",
                                        "// \\\n<<<",          "<<<<<<< HEAD"};
    for (int i = 0; i < COUNT_OF(texts); i++)
        check_rewritten(texts[i], texts[i]);
}

static void a_broken_launch_is_refused_at_its_line(void **state) {
    (void)state;
    check_rewritten("\nk<<<1, 0>>(x);", "2: <<< has no >>>");
    check_rewritten(
        "#define GO k<<<1>>>\nGO(x);",
        "1: the kernel's arguments must follow >>>, in the same file and the same macro");
    check_rewritten(
        "k<<<\n#if A\n1\n#endif\n>>>()",
        "1: a directive, or a literal of several lines, cannot stand between <<< and >>>");
}

static void read_string(const void *context, uint64_t address, FormatText *string) {
    string->text[0] = ((const char *)context)[address];
}

static void a_conversion_follows_its_value(void **state) {
    (void)state;
    const uint64_t one_and_a_half = UINT64_C(0x3FF8) << 48;
    const uint64_t words[] = {
        UINT32_MAX, UINT32_MAX, UINT64_C(1) << 40, one_and_a_half, one_and_a_half, 1, 255, 3};
    FormatText text;
    format_text(&text, "%d %lu %d %5.2f %d %-2s| %p %.1f 100%% %n %d",
                &(FormatValues){"iilrrppi", words, read_string, "ab"});
    assert_string_equal(text.text,
                        "-1 4294967295 1099511627776  1.50 1.500000 b | 0xff 3.0 100% %n %d");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(settings_move_behind_the_arguments),
                                       cmocka_unit_test(what_only_looks_like_a_launch_stays),
                                       cmocka_unit_test(a_broken_launch_is_refused_at_its_line),
                                       cmocka_unit_test(a_conversion_follows_its_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
