/* The callers of a fault's line, from the worker to all that shows them. The operator makes its
 * sites as it runs, so that they exist only in the worker, as compiled Ascend C's do. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/program.h"

static const char source[] =
    "#include <aivsim/operator.h>\n"
    "#include <stdlib.h>\n"
    "#include <string.h>\n"
    "static AivCall from(AivKernel *k, int line, int caller) {\n"
    "    AivSite *site = calloc(3, sizeof *site);\n"
    "    site[0] = (AivSite){strdup(\"helper.h\"), line, AIV_SITE_CALLED};\n"
    "    site[1] = (AivSite){strdup(\"op.h\"), caller, AIV_SITE_CALLED};\n"
    "    site[2] = (AivSite){strdup(\"op.cpp\"), 9};\n"
    "    return (AivCall){k, site};\n"
    "}\n"
    "static bool tiling(const AivProblem *p, AivPlan *plan, AivError *e) {\n"
    "    plan->blocks = 2;\n"
    "    return true;\n"
    "}\n"
    "static void kernel(AivKernel *k) {\n"
    "    (aiv_set_flag)(from(k, 5, 20), AIV_V, AIV_MTE2, 0);\n"
    "    (aiv_set_flag)(from(k, 5, 21), AIV_V, AIV_MTE2, 0);\n"
    "    (aiv_set_flag)(from(k, 5, 22), AIV_V, AIV_MTE2, 0);\n"
    "    (aiv_set_flag)(from(k, 6, 23), AIV_V, AIV_MTE2, 0);\n"
    "    const char *end = getenv(\"END\");\n"
    "    if (end && !strcmp(end, \"crash\")) *(volatile int *)8 = 1;\n"
    "    if (end && !strcmp(end, \"exit\")) exit(1);\n"
    "    for (volatile bool spin = end; spin;) {}\n"
    "}\n"
    "AIV_OPERATOR = {.name = \"op\", .summary = \"\", .inputs = {\"x\"}, .outputs = {\"y\"},\n"
    "                .tiling = tiling, .kernel = kernel};\n";

static void callers_reach_every_output_and_faults_fold_by_line(void **state) {
    write_file("op.c", source);
    const Output *json = aivsim("run op.c --shape 8 --json");
    assert_string_equal(json_text_at(json, "$.faults[0].source"), "helper.h:5");
    assert_string_equal(json_text_at(json, "$.faults[0].stack"), "[\"op.h:21\",\"op.cpp:9\"]");
    assert_string_equal(json_text_at(json, "$.faults[0].related_stack[0]"), "op.h:20");
    assert_string_equal(db_text("aivsim.db",
                                "SELECT source, count, stack, related_stack FROM faults"
                                " WHERE core = 1 AND severity = 'error'"),
                        "helper.h:5|2|op.h:21\nop.cpp:9|op.h:20\nop.cpp:9\n"
                        "helper.h:6|1|op.h:23\nop.cpp:9|op.h:22\nop.cpp:9");
    assert_status(aivsim("report"), 0);
    assert_contains(read_file("report.html", NULL), "op.h:23");

    const char *text = aivsim("run op.c --shape 8")->out;
    assert_contains(text, "  called from op.h:21\n  called from op.cpp:9\n"
                          "  --> helper.h:5, the earlier one\n  called from op.h:20\n");
    assert_contains(text, "seen 4 times on 2 cores");

    const char *stream = aivsim("stream op.c --shape 8")->out;
    assert_contains(stream, " is helper.h:5, called from op.h:20, called from op.cpp:9\n");
    assert_contains(stream, " is helper.h:6, called from op.h:23,");
    assert_null(strstr(stream, "op.h:21"));
}

static void a_kernel_that_dies_leaves_its_last_call(void **state) {
    static const char *const ends[][2] = {
        {"crash", "SIGSEGV"}, {"exit", "exit(1)"}, {"spin", "no progress"}};
    write_file("op.c", source);
    for (int i = 0; i < 3; i++) {
        setenv("END", ends[i][0], 1);
        const Output *json = aivsim("run op.c --shape 8 --timeout 0.5 --json");
        unsetenv("END");
        assert_contains(json_text_at(json, "$.faults[0].message"), ends[i][1]);
        assert_string_equal(json_text_at(json, "$.faults[0].source"), "helper.h:6");
        assert_string_equal(json_text_at(json, "$.faults[0].stack"), "[\"op.h:23\",\"op.cpp:9\"]");
    }
}

static void a_line_that_races_with_two_others_is_shown_with_each(void **state) {
    const char *text = aivsim("run " SOURCE_DIR "/tests/browser/races.aiv")->out;
    assert_contains(text, "races.aiv:8, the other access");
    assert_contains(text, "races.aiv:10, the other access");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(a_line_that_races_with_two_others_is_shown_with_each),
        program_test(callers_reach_every_output_and_faults_fold_by_line),
        program_test(a_kernel_that_dies_leaves_its_last_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
