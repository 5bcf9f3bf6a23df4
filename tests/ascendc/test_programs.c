/* Whole programs, through `run` and `cc`. Their source is in programs/. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "tests/support/program.h"

#define PROGRAMS SOURCE_DIR "/tests/ascendc/programs/"

static const Output *play(const char *scene) {
    return aivsim("run " PROGRAMS "scenes.asc --json --timeout 0.5 -- %s", scene);
}

#define assert_has(text, part) \
    if (!strstr(text, part))   \
    fail_msg("'%s' is not in:\n%s", part, text)

static void check_fault(const Output *out, const char *kind, const char *line_text) {
    const char *source = read_file(PROGRAMS "scenes.h", NULL), *line = strstr(source, line_text);
    int number = 1;
    for (; source < line; source++)
        number += *source == '\n';
    assert_status(out, 1);
    assert_string_equal(json_text_at(out, "$.faults[0].kind"), kind);
    assert_int_equal(strtol(strrchr(json_text_at(out, "$.faults[0].source"), ':') + 1, NULL, 10),
                     number);
}

static void gm_and_l2_carry_over(void **state) {
    (void)state;
    const Output *out = play("chain");
    assert_status(out, 0);
    assert_has(out->err, "read 17\nerrors 0 0\n");
    assert_int_equal(json_length_at(out, "$.launches"), 2);
    assert_int_equal(json_length_at(out, "$.faults"), 0);
    assert_string_equal(json_text_at(out, "$.program_status"), "0");
    assert_string_equal(json_text_at(out, "$.launches[0].inputs[0].name"), "from");
    assert_string_equal(json_text_at(out, "$.launches[1].outputs[0].name"), "to");
    assert_true(json_number_at(out, "$.launches[0].hbm_gbps") > 0);
    assert_true(json_number_at(out, "$.launches[1].hbm_gbps") == 0);
    assert_string_equal(db_text("aivsim.db", "SELECT op FROM runs"), "move\nmove");
}

/* The sort takes 13 bytes for each of 128 elements, and 512 for its histogram. */
static void the_host_helpers_serve_a_program(void **state) {
    (void)state;
    const Output *out = play("helpers");
    assert_status(out, 0);
    assert_has(out->err, "sort 2176\nread 99\nread 7\n");
}

static void a_fault_comes_back_once(void **state) {
    (void)state;
    const Output *out = play("overrun");
    check_fault(out, "gm_out_of_range", "the copy out");
    assert_has(out->err, "errors 507035 0");
    assert_string_equal(json_text_at(out, "$.program_status"), "0");
    out = play("freed");
    check_fault(out, "gm_out_of_range", "the copy out");
    assert_has(json_text_at(out, "$.faults[0].message"), "to (freed)");
}

static void garbage_counts_if_the_host_reads_it(void **state) {
    (void)state;
    const Output *out = play("garbage");
    assert_status(out, 0);
    assert_string_equal(json_text_at(out, "$.faults[0].kind"), "uninitialised_read");
    assert_has(json_text_at(out, "$.faults[0].message"), "staging");
    assert_has(out->err, "errors 0 0");
    out = play("unread");
    assert_status(out, 0);
    assert_int_equal(json_length_at(out, "$.faults"), 0);
}

static void a_kernel_prints_and_asserts(void **state) {
    (void)state;
    const Output *out = play("talk");
    assert_status(out, 0);
    assert_has(out->err, "wide -3 1099511627776 1.50\nDumpTensor: desc=7, addr=0x4, "
                         "data_type=float32, position=GM, dump_size=2\n[1.000000, 2.000000]\n"
                         "later 1\n");
    assert_string_equal(json_text_at(out, "$.launches[0].op"), "talk<int>");
    out = play("assert");
    check_fault(out, "kernel_crashed", "the assertion");
    assert_has(out->err, "too big by 2\n");
    assert_has(json_text_at(out, "$.faults[0].message"), "`wide.small < limit`");
}

static void a_pure_simt_kernel_runs_in_each_thread(void **state) {
    (void)state;
    const Output *out = play("threads");
    assert_status(out, 0);
    assert_has(out->err, "thread 1 of block 1 has 126.0\nread 63\n");
    check_fault(play("trap"), "kernel_crashed", "assert(speaker");
}

static void a_captured_stream_runs_when_its_graph_does(void **state) {
    (void)state;
    const Output *out = play("graph");
    assert_status(out, 0);
    assert_has(out->err, "read 0\nread 8\nread 16\n");
}

static void how_the_host_code_ends_is_reported(void **state) {
    (void)state;
    const Output *out = play("other");
    assert_status(out, 1);
    assert_has(out->err, "no scene other");
    assert_string_equal(json_text_at(out, "$.program_status"), "7");
    assert_string_equal(json_text_at(out, "$.program_failure"), "null");
    out = play("crash");
    assert_status(out, 1);
    assert_has(json_text_at(out, "$.program_failure"), "SIGSEGV");
    assert_has(json_text_at(play("spin"), "$.program_failure"), "no progress");
    out = play("call");
    assert_status(out, 2);
    assert_has(out->err, "calls the kernel move as a function");
}

static void what_is_not_modelled_is_refused_by_name(void **state) {
    (void)state;
    write_file("graph.cpp", "#include <acl/acl.h>\nint main() { aclmdlLoadFromFile(0, 0); }\n");
    const Output *out = aivsim("run graph.cpp");
    assert_status(out, 2);
    assert_has(out->err, "graph.cpp:2");
    assert_has(out->err, "aclmdlLoadFromFile");
    assert_has(aivsim("run graph.cpp --shape 4")->err, "--shape does not apply to a program");
    assert_has(aivsim("sweep graph.cpp")->err, "is a program");
    assert_has(aivsim("cc graph.cpp -nostdlib")->err, "does not take -nostdlib");
    assert_has(aivsim("cc graph.cpp -o graph.cpp")->err, "would replace the source");
}

static int shell(const char *command) {
    int status = system(command); // NOLINT(cert-env33-c): as a user starts it
    return WEXITSTATUS(status);
}

static void cc_builds_a_unit_test_in_steps(void **state) {
    (void)state;
    assert_status(aivsim("cc -c -Wall -g -DFACTOR=10 -MD " PROGRAMS "keyed.cpp"), 0);
    assert_has(read_file("keyed.d", NULL), "programs/keyed.cpp");
    assert_status(aivsim("cc " PROGRAMS "keyed_test.cpp keyed.o -lm -o test"), 0);
    assert_int_equal(shell("AIVSIM_DB=own.db ./test >out 2>err"), 0);
    assert_string_equal(read_file("out", NULL), "6\n61\n");
    assert_string_equal(db_text("own.db", "SELECT tiling_key FROM runs"), "1\n2");
    assert_int_equal(shell("./test stray >out 2>err"), 1);
    assert_has(read_file("err", NULL), "GM address is outside its tensor");

    assert_status(aivsim("cc --npu-arch=dav-2201 keyed.o " PROGRAMS "keyed_test.cpp -o mixed"), 0);
    assert_int_equal(shell("./mixed >out 2>err"), 2);
    assert_has(read_file("err", NULL), "the same --chip");
}

static void a_kernel_in_a_library_calls_into_another_file(void **state) {
    (void)state;
    write_file("factor.asc", "__aicore__ int32_t Factor() { return 20; }\n");
    write_file("factor.h", "int32_t Factor();\n");
    assert_status(aivsim("cc -c -dc factor.asc"), 0);
    assert_status(aivsim("cc -dc -shared -include factor.h -DFACTOR=Factor() " PROGRAMS
                         "keyed.cpp factor.o -o libkeyed.so"),
                  0);
    assert_status(aivsim("cc " PROGRAMS "keyed_test.cpp ./libkeyed.so -o test"), 0);
    assert_int_equal(shell("./test >out 2>err"), 0);
    assert_string_equal(read_file("out", NULL), "6\n121\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {program_test(gm_and_l2_carry_over),
                                       program_test(the_host_helpers_serve_a_program),
                                       program_test(a_fault_comes_back_once),
                                       program_test(garbage_counts_if_the_host_reads_it),
                                       program_test(a_kernel_prints_and_asserts),
                                       program_test(a_pure_simt_kernel_runs_in_each_thread),
                                       program_test(a_captured_stream_runs_when_its_graph_does),
                                       program_test(how_the_host_code_ends_is_reported),
                                       program_test(what_is_not_modelled_is_refused_by_name),
                                       program_test(cc_builds_a_unit_test_in_steps),
                                       program_test(a_kernel_in_a_library_calls_into_another_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
