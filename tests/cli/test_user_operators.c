/* A user's operator, compiled, loaded and kept from doing harm; and the installed library. */
#include <aivsim/run.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/array.h"
#include "tests/support/program.h"

/* Each setting picks a way to misbehave, for that part of the operator. The call is on line 22. */
static const char unruly[] =
    "#include <aivsim/operator.h>\n"
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "#include <unistd.h>\n"
    "static volatile int zero, *volatile nowhere;\n"
    "static void misbehave(const AivProblem *problem, const char *part) {\n"
    "    switch (aiv_setting(problem, part, 0)) {\n"
    "    case 1: *nowhere = 1; break;\n"
    "    case 2: while (!zero) {} break;\n"
    "    case 3: exit(0);\n"
    "    case 4: abort();\n"
    "    case 5: pause(); break;\n"
    "    case 6: { volatile char big[(64 << 20) + zero]; big[0] = 1; zero = big[0]; } break;\n"
    "    case 7: puts(\"chatter\"); break;\n"
    "    }\n"
    "}\n"
    "static bool tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {\n"
    "    misbehave(problem, \"tiling\");\n"
    "    return (plan->blocks = 3);\n"
    "}\n"
    "static void kernel(AivKernel *k) {\n"
    "    do aiv_pipe_barrier(k, AIV_ALL);\n"
    "    while (aiv_setting(aiv_problem(k), \"kernel\", 0) == 8);\n"
    "    if (aiv_block_idx(k) == 2) misbehave(aiv_problem(k), \"kernel\");\n"
    "}\n"
    "static void reference(const AivProblem *problem, int o, int64_t at, int64_t n, void *y) {\n"
    "    misbehave(problem, \"reference\");\n"
    "    for (int i = 0; i < n; i++) aiv_set_element(AIV_FLOAT32, y, i, 1);\n"
    "}\n"
    "static const AivSetting settings[] = {{\"tiling\"}, {\"kernel\"}, {\"reference\"}, {0}};\n"
    "AIV_OPERATOR = {\"unruly\", .inputs = {\"x\"}, .outputs = {\"y\"}, .settings = settings,\n"
    "                .tiling = tiling, .kernel = kernel, .reference = reference};\n";

static void shell(const char *command) {
    if (system(command) != 0)
        fail_msg("this failed: %s", command);
}

static void build_unruly(void) {
    write_file("unruly.c", unruly);
    shell("${CC:-cc} -shared -fPIC -I '" SOURCE_DIR "/sim/include' unruly.c -o unruly.so");
}

static void a_c_file_is_compiled_with_no_shell_and_leaves_nothing_behind(void **state) {
    const char *name = "-my op;$(touch oops).c";
    write_file(name, read_file("examples/add.c", NULL));
    shell("mkdir scratch");
    const char *temporary = getenv("TMPDIR");
    char *before = strdup(temporary ? temporary : "/tmp");
    setenv("TMPDIR", "scratch", true);
    const Output *out = aivsim("run --shape 5000 --dtype fp16 --chip 910b --json -- '%s'", name);
    setenv("TMPDIR", before, true);
    free(before);
    assert_status(out, 0);
    assert_string_equal(out->err, "");
    assert_string_equal(json_text_at(out, "$.verified"), "1");
    assert_false(file_exists("oops"));
    shell("rmdir scratch");
}

static void use_a_compiler_with_no_room(void) {
    setenv("CC", "sh full.sh", true);
}

static void a_compiler_that_the_host_fails_is_not_the_users_mistake(void **state) {
    write_file("full.sh", "echo 'ld: No space left on device' >&2; exit 1");
    assert_status(aivsim_wait(aivsim_start(use_a_compiler_with_no_room, "ops examples/add.c")), 3);
}

static void every_command_takes_a_library(void **state) {
    shell("${CC:-cc} -shared -fPIC -I '" SOURCE_DIR "/sim/include' examples/add.c -o add.so");
    assert_contains(aivsim("ops add.so")->out, "add: z = x + y");
    assert_int_equal(json_number_at(aivsim("tiling add.so --shape 5000 --json"), "$.blocks"), 3);
    assert_status(aivsim("stream add.so --shape 5000 --output add.aiv"), 0);
    double cycles = json_number_at(aivsim("run add.so --shape 5000 --json"), "$.cycles");
    assert_int_equal(json_number_at(aivsim("run add.aiv --json"), "$.cycles"), cycles);
    const Output *out = aivsim("sweep add.so --shape 5000 --tile 2048 --json");
    assert_status(out, 0);
    assert_int_equal(json_number_at(out, "$.points[0].cycles"), cycles);
}

static void a_file_that_is_no_operator_is_refused(void **state) {
    static const char *const files[][3] = {
        {"a.c", "int x =", "a.c:1:"},
        {"b.c", "int x;", "defines no operator"},
        {"c.c", "#include <aivsim/operator.h>\nAIV_OPERATOR = {\"c\"};", "has no .tiling"},
        {"d.c", "void gone(void);\nvoid (*f)(void) = gone;", "undefined symbol: gone"},
        {"ulps.c", "#include <aivsim/operator.h>\nAIV_OPERATOR = {.ulps = 2};", "does not compile"},
        {"e.so", "text", "cannot load e.so"},
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        write_file(files[i][0], files[i][1]);
        const Output *out = aivsim("run %s --shape 8", files[i][0]);
        assert_status(out, 2);
        assert_contains(out->err, files[i][2]);
    }
    assert_false(file_exists("aivsim.db"));
}

static void a_kernel_that_crashes_or_spins_is_a_fault(void **state) {
    static const char *const endings[] = {"SIGSEGV", "no progress for 0.1 s", "exit(0)",
                                          "SIGABRT", "no progress for 0.1 s", "SIGSEGV"};
    build_unruly();
    for (int i = 0; i < COUNT_OF(endings); i++) {
        const char *timeout = strstr(endings[i], "progress") ? "--timeout 0.1" : "";
        const Output *out =
            aivsim("run unruly.so --shape 8 --set kernel=%d %s --json", i + 1, timeout);
        assert_status(out, 1);
        assert_contains(json_text_at(out, "$.faults[0].message"), endings[i]);
        assert_string_equal(json_text_at(out, "$.time_us"), "null");
        assert_string_equal(
            db_text("aivsim.db", "SELECT kind, core, source FROM faults WHERE run_id = %d", i + 1),
            "kernel_crashed|2|unruly.c:22");
    }
    const Output *out =
        aivsim("run unruly.so --shape 8 --set kernel=8 --max-instructions 999 --json");
    assert_status(out, 1);
    assert_string_equal(json_text_at(out, "$.faults[0].kind"), "kernel_crashed");
    assert_contains(json_text_at(out, "$.faults[0].message"), "--max-instructions");
}

static void the_rest_of_an_operator_cannot_harm_the_program(void **state) {
    build_unruly();
    const Output *out = aivsim("run unruly.so --shape 8 --set tiling=1");
    assert_status(out, 2);
    assert_contains(out->err, "the tiling of unruly crashed with SIGSEGV");
    out = aivsim("run unruly.so --shape 8 --set reference=2 --timeout 0.1");
    assert_status(out, 2);
    assert_contains(out->err, "the reference of unruly made no progress");
    assert_false(file_exists("aivsim.db"));

    out = aivsim("run unruly.so --shape 8 --set kernel=7 --json");
    assert_status(out, 1);
    assert_string_equal(out->err, "chatter\n");
    assert_string_equal(json_text_at(out, "$.status"), "mismatch");
    assert_contains(json_text_at(out, "$.why_not_verified"), "8 of 8 elements differ");
}

/* ---- <aivsim/run.h> ---- */

static bool one_block(const AivProblem *problem, AivPlan *plan, AivError *error) {
    plan->blocks = 1;
    return true;
}

static void copy_in_unaligned(AivKernel *k) {
    AivTensor local = aiv_init_buffer(k, "local", AIV_FLOAT32, 64);
    aiv_data_copy(k, aiv_at(local, 1), aiv_global(k, "x"), .count = 8);
}
enum { COPY_LINE = __LINE__ - 2 };

static void a_program_runs_an_operator_of_its_own(void **state) {
    const AivOperator op = {"own", .inputs = {"x"}, .tiling = one_block,
                            .kernel = copy_in_unaligned};
    AivError error;
    AivRun *run = aiv_run_operator(&op, (AivOption[]){{"shape", "8"}, {0}}, &error);
    assert_non_null(run);
    assert_int_equal(run->status, AIV_KERNEL_FAILED);
    assert_false(run->finished);
    assert_int_equal(run->fault_count, 1);
    assert_string_equal(run->faults[0].kind, "ub_misaligned");
    assert_int_equal(run->faults[0].line, COPY_LINE);
    aiv_run_free(run);
    assert_false(file_exists("aivsim.db"));
}

static void a_program_gets_what_the_command_does(void **state) {
    AivError error;
    AivRun *run = aiv_run("abs", (AivOption[]){{"shape", "999"}, {"db", "own.db"}, {0}}, &error);
    assert_non_null(run);
    assert_int_equal(run->verdict, AIV_RIGHT);
    assert_int_equal(run->cycles, json_number_at(aivsim("run abs --shape 999 --json"), "$.cycles"));
    assert_int_equal(db_number("own.db", "SELECT count(*) FROM instructions WHERE run_id = %d",
                               (int)run->run_id),
                     run->instructions);
    aiv_run_free(run);

    const AivOption refused[] = {
        {"shape"}, {"db"}, {"keep-going", "no"}, {"json"}, {"trace", "tiles"}};
    for (int i = 0; i < COUNT_OF(refused); i++) {
        assert_null(aiv_run("abs", (AivOption[]){{"shape", "8"}, refused[i], {0}}, &error));
        assert_int_equal(error.status, AIV_REFUSED);
        assert_contains(error.message, refused[i].name);
    }
}

/* Naming the component keeps the build folder's install_manifest.txt as it is. */
static void an_installation_works_wherever_it_is_moved(void **state) {
    shell("cmake --install '" BINARY_DIR "' --component Unspecified --prefix first >/dev/null && "
          "mv first moved");
    shell("${CC:-cc} " SANITIZER_FLAG " moved/share/aivsim/examples/use_library.c -o use_library "
          "$(pkg-config --cflags --libs $(find \"$PWD/moved\" -name aivsim.pc))");
    shell(EMULATOR " ./use_library moved/share/aivsim/examples/add.c >out");
    assert_contains(read_file("out", NULL), " us, verified\ntile 1024: ");
    shell(EMULATOR " moved/bin/aivsim run diag_flat --shape 16 >out");
    assert_contains(read_file("moved/share/man/man1/aivsim.1", NULL), ".TH AIVSIM 1");
    shell("bash -c 'source moved/share/bash-completion/completions/aivsim; "
          "COMP_WORDS=(aivsim run abs --input = us) COMP_CWORD=5; _aivsim \"$0\"; "
          "echo ${COMPREPLY[*]}' '" AIVSIM_PROGRAM "' >out");
    assert_string_equal(read_file("out", NULL), "use_library\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(a_c_file_is_compiled_with_no_shell_and_leaves_nothing_behind),
        program_test(a_compiler_that_the_host_fails_is_not_the_users_mistake),
        program_test(every_command_takes_a_library),
        program_test(a_file_that_is_no_operator_is_refused),
        program_test(a_kernel_that_crashes_or_spins_is_a_fault),
        program_test(the_rest_of_an_operator_cannot_harm_the_program),
        program_test(a_program_runs_an_operator_of_its_own),
        program_test(a_program_gets_what_the_command_does),
        program_test(an_installation_works_wherever_it_is_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
