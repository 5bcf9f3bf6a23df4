/* The build's check of the includes between a layer's folders, on a layer of two. */
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/support/program.h"

/* Returns what the check said; or NULL if it passed. */
static const char *complaint(const char *order, const char *low_source) {
    static const char command[] =
        "cmake -DLAYER=\"$PWD/toy\" -P '" SOURCE_DIR "/cmake/CheckFolders.cmake' >said 2>&1";
    mkdir("toy", 0700);
    mkdir("toy/low", 0700);
    mkdir("toy/high", 0700);
    write_file("toy/folders.txt", order);
    write_file("toy/high/high.h", "#include \"toy/low/low.h\"\n");
    write_file("toy/low/low.c", low_source);
    return system(command) == 0 ? NULL : read_file("said", NULL);
}

static void an_include_against_the_order_fails_the_build(void **state) {
    static const char order[] = "low:\nhigh: low\n";
    assert_null(complaint(order, "#include \"toy/low/low.h\"\n#include <stdio.h>\n"));
    assert_contains(complaint(order, "#include \"toy/high/high.h\"\n"), "toy/low/low.c includes");
    assert_contains(complaint(order, "# include <toy/high/high.h>\n"), "toy/low/low.c includes");
    assert_contains(complaint(order, "#include \"../high/high.h\"\n"), "toy/low/low.c includes");
    assert_contains(complaint("low:\nhigh:\n", ""), "toy/high/high.h includes");
    assert_contains(complaint("low:\n", ""), "toy/high/high.h includes");
}

static void the_order_cannot_hold_a_cycle(void **state) {
    assert_contains(complaint("low: high\nhigh: low\n", ""), "low names high");
    assert_contains(complaint("low:\nhigh: low\nlow: high\n", ""), "lists low twice");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(an_include_against_the_order_fails_the_build),
        program_test(the_order_cannot_hold_a_cycle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
