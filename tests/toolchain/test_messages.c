/* A compiler's messages, without the cache's paths and our headers' source. */
#include <string.h>

#include "tests/support/program.h"
#include "toolchain/messages.h"

static void our_headers_keep_their_remarks_and_lose_the_rest(void **state) {
    char text[] = "In file included from <kernel>:1:\n"
                  "In file included from /my cache/headers-1f-2e/device/all.h:3:\n"
                  "In file included from op.cpp:2:\n"
                  "op.h:5:9: error: no matching function\n"
                  "    5 | Add(a, b);\n"
                  "/my cache/headers-1f-2e/device/add.h:8:1: note: candidate ignored\n"
                  "    8 | BINARY(Add)\n"
                  "      | ^\n"
                  "/my cache/headers-1f-2e/device/add.h:3:1: note: expanded from macro 'BINARY'\n"
                  "    3 | void Name();\n"
                  "op.h:1:1: note: expanded from macro 'MINE' (/my cache/headers-1f-2e/a.h:1:1)\n"
                  "    1 | #define MINE\n"
                  "1 error generated.";
    messages_tidy(text, "/my cache");
    assert_string_equal(text, "In file included from op.cpp:2:\n"
                              "op.h:5:9: error: no matching function\n"
                              "    5 | Add(a, b);\n"
                              "<aivsim>/device/add.h:8:1: note: candidate ignored\n"
                              "op.h:1:1: note: expanded from macro 'MINE' (<aivsim>/a.h:1:1)\n"
                              "    1 | #define MINE\n"
                              "1 error generated.");
}

static void other_folders_are_left_alone(void **state) {
    static const char said[] = "/src/headers-1f/a.h:1:1: error: no\n    1 | no\n";
    char text[sizeof said];
    messages_tidy(memcpy(text, said, sizeof said), "/cache");
    assert_string_equal(text, said);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_headers_keep_their_remarks_and_lose_the_rest),
        cmocka_unit_test(other_folders_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
