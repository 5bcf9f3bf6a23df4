/* The job of docs/gate.md, and a hunt, on a copy of an example with bugs planted in it. That a
 * waived fault passes the job is shown on the page itself, whose commands are run too. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "tests/support/program.h"

#define KERNEL "pad_rows/op_kernel/pad_rows.cpp"

static int run_the_manuals_job(void) {
    const char *start = strstr(read_file(SOURCE_DIR "/docs/gate.md", NULL), "<<'END'\n");
    assert_non_null(start);
    start = strchr(start, '\n');
    write_bytes("gate.sh", start, (size_t)(strstr(start, "\nEND\n") - start));
    return WEXITSTATUS(system("PATH=$(dirname " AIVSIM_PROGRAM "):$PATH HUNT_RUNS=5"
                              " sh gate.sh pad_rows >log 2>&1"));
}

/* With all of the bugs at once, the kernel is compiled only once. */
static void plant_bugs(void) {
    assert_int_equal(system("cp -r examples/faults/pad_rows ."), 0);
    edit_file(KERNEL, "Duplicate(out[t.columns], 0.0f, t.zeros);",
              "Duplicate(out, t.zeros == 8 ? 1.0f : 0.0f, width);");
    edit_file(KERNEL, "inQueue.FreeTensor(in);",
              "inQueue.FreeTensor(in); if (row == first + 4) Abs(out[1], out, 1);");
    edit_file(KERNEL, "t.zeros;", "t.zeros; if (TILING_KEY_IS(7) || t.rows < 0) SyncAll();");
}

static void garbage_cannot_pass_the_job(void **state) {
    plant_bugs();
    write_file("pad_rows/waivers.txt", "ub_misaligned\nrace\nuninitialised_read\n");
    assert_int_equal(run_the_manuals_job(), 1);
    assert_contains(read_file("cases.xml", NULL), "<failure type=\"mismatch\"");
    write_file("pad_rows/tests/assets/golden.py", "import no_such_thing\n");
    assert_int_equal(run_the_manuals_job(), 1);
    assert_contains(read_file("cases.xml", NULL), "no_such_thing");
    assert_int_equal(system("rm -r pad_rows/tests"), 0);
    assert_int_not_equal(run_the_manuals_job(), 0);
}

static void a_hunt_reports_the_fault_and_what_it_never_reached(void **state) {
    plant_bugs();
    const Output *out = aivsim("hunt pad_rows --shape 3x5 --attr zeros=9 --runs 30 --json"
                               " --max-elements 20000");
    assert_status(out, 1);
    assert_string_equal(json_text_at(out, "$.findings[0].kind"), "ub_misaligned");
    assert_string_equal(json_text_at(out, "$.findings[0].source"), KERNEL ":37");
    /* The least that gives one of 64 cores a fifth row. */
    assert_contains(json_text_at(out, "$.findings[0].command"), "--shape 257x1 ");
    assert_string_equal(json_text_at(out, "$.keys"), "[0]");
    assert_string_equal(json_text_at(out, "$.keys_missed"), "[\"7\"]");
    assert_string_equal(json_text_at(out, "$.lines_missed"), "[\"" KERNEL ":15\"]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(garbage_cannot_pass_the_job),
        program_test(a_hunt_reports_the_fault_and_what_it_never_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
