/* The cache of compiled code, through the program and a C operator. A compiler that logs each of
 * its runs shows what was compiled again. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/base/text.h"
#include "tests/support/program.h"

static const char operator_text[] =
    "#include <aivsim/operator.h>\n"
    "#include <key.h>\n"
    "static void kernel(AivKernel *k) { (void)k; }\n"
    "static bool tiling(const AivProblem *p, AivPlan *plan, AivError *e) {\n"
    "    (void)p, (void)e;\n"
    "    plan->key = KEY;\n"
    "    return true;\n"
    "}\n"
    "AIV_OPERATOR = {.name = \"keyed\", .inputs = {\"x\"}, .tiling = tiling, .kernel = kernel};\n";

#define TILING "tiling op.c --shape 8 -I first -I second --json"

static void use_own_cache(void) {
    setenv("AIVSIM_CACHE", "cache", true);
    setenv("CC", "./cc", true);
}

static void use_tiny_cache(void) {
    use_own_cache();
    setenv("AIVSIM_CACHE_MIB", "0", true);
}

/* While the file `hold` exists, the compiler says so and waits. */
static void set_up_files(void) {
    char script[512];
    snprintf(script, sizeof script,
             "#!/bin/sh\n"
             "case \" $* \" in *' -c '*) printf x >>compiles;; esac\n"
             "while [ -e hold ]; do : >held; sleep 0.02; done\n"
             "exec %s \"$@\"\n",
             getenv("CC") ? getenv("CC") : "cc");
    write_file("cc", script);
    write_file("compiles", "");
    write_file("op.c", operator_text);
    assert_int_equal(chmod("cc", 0700) | mkdir("first", 0700) | mkdir("second", 0700), 0);
    write_file("second/key.h", "#define KEY 1\n");
}

static void check_key(const Output *output, int key, size_t compiles) {
    assert_status(output, 0);
    assert_int_equal(json_number_at(output, "$.key"), key);
    assert_int_equal(strlen(read_file("compiles", NULL)), compiles);
}

static const Output *tiling(void (*prepare)(void), const char *more) {
    return aivsim_wait(aivsim_start(prepare, TILING " %s", more));
}

static size_t count_files(const char *pattern) {
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void an_entry_serves_while_all_that_was_compiled_is_the_same(void **state) {
    set_up_files();
    check_key(tiling(use_own_cache, ""), 1, 1);
    check_key(tiling(use_own_cache, ""), 1, 1);
    write_file("second/key.h", "#define KEY 2\n");
    check_key(tiling(use_own_cache, ""), 2, 2);
    write_file("second/key.h", "#define KEY 1\n");
    check_key(tiling(use_own_cache, ""), 1, 2);
    check_key(tiling(use_own_cache, "-D OTHER"), 1, 3);
    write_file("first/key.h", "#define KEY 3\n"); /* which is now found first */
    check_key(tiling(use_own_cache, ""), 3, 4);
}

static void a_header_that_appears_beside_its_includer_is_noticed(void **state) {
    set_up_files();
    write_file("second/key.h", "#include \"value.h\"\n");
    write_file("first/value.h", "#define KEY 1\n");
    check_key(tiling(use_own_cache, ""), 1, 1);
    check_key(tiling(use_own_cache, ""), 1, 1);
    write_file("second/value.h", "#define KEY 2\n");
    check_key(tiling(use_own_cache, ""), 2, 2);
}

static void a_damaged_entry_is_made_again(void **state) {
    set_up_files();
    check_key(tiling(use_own_cache, ""), 1, 1);
    glob_t found;
    assert_int_equal(glob("cache/c-*/library.so", 0, NULL, &found), 0);
    assert_int_equal(truncate(found.gl_pathv[0], 1000), 0);
    globfree(&found);
    check_key(tiling(use_own_cache, ""), 1, 2);
    check_key(tiling(use_own_cache, ""), 1, 2);
}

static void runs_at_once_compile_once(void **state) {
    set_up_files();
    pid_t runs[4];
    for (int i = 0; i < 4; i++)
        runs[i] = aivsim_start(use_own_cache, TILING);
    for (int i = 0; i < 4; i++)
        check_key(aivsim_wait(runs[i]), 1, 1);
}

static pid_t start_held(void) {
    write_file("hold", "");
    pid_t run = aivsim_start(use_own_cache, TILING);
    while (!file_exists("held"))
        usleep(5000);
    return run;
}

static void a_kill_leaves_nothing_that_lasts(void **state) {
    set_up_files();
    pid_t run = start_held();
    kill(run, SIGKILL);
    assert_int_equal(aivsim_wait(run)->status, 128 + SIGKILL);
    assert_int_equal(count_files("cache/aivsim-at-work-*"), 1);
    write_file("cc.new", text_short("#!/bin/sh\nexec %s \"$@\"\n", getenv("CC") ?: "cc").text);
    assert_int_equal(chmod("cc.new", 0700) | rename("cc.new", "cc"), 0);
    check_key(tiling(use_own_cache, ""), 1, 1);
    assert_int_equal(count_files("cache/aivsim-at-work-*"), 0);
    remove("hold"); /* the first compiler has no folder left to write in, and ends */
}

static void a_file_that_changes_while_it_is_compiled_is_not_trusted(void **state) {
    set_up_files();
    pid_t run = start_held();
    usleep(20000); /* files' times are coarse */
    write_file("second/key.h", "#define KEY 5\n");
    remove("hold");
    check_key(aivsim_wait(run), 5, 1);
    check_key(tiling(use_own_cache, ""), 5, 2);
}

static void the_oldest_entries_go_and_other_files_stay(void **state) {
    set_up_files();
    assert_int_equal(mkdir("cache", 0700) | mkdir("cache/notes", 0700), 0);
    write_file("cache/notes/mine", "kept");
    for (int i = 1; i <= 3; i++)
        check_key(tiling(use_tiny_cache, text_short("-D N=%d", i).text), 1, (size_t)i);
    assert_int_equal(count_files("cache/c-*"), 1);
    assert_true(file_exists("cache/notes/mine"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(an_entry_serves_while_all_that_was_compiled_is_the_same),
        program_test(a_header_that_appears_beside_its_includer_is_noticed),
        program_test(a_damaged_entry_is_made_again),
        program_test(runs_at_once_compile_once),
        program_test(a_kill_leaves_nothing_that_lasts),
        program_test(a_file_that_changes_while_it_is_compiled_is_not_trusted),
        program_test(the_oldest_entries_go_and_other_files_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
