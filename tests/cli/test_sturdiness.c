/* Whatever the host does to a run, it ends with one clear line, and harms nothing stored. */
#include <fcntl.h>
#include <glob.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/base/array.h"
#include "sim/base/text.h"
#include "tests/support/program.h"

/* Hours of work in a few megabytes. */
#define LONG_RUN "run abs --shape 1000000000000 --tile 64 --timing-only --trace none"

static size_t count_files(const char *pattern) {
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void store_a_run(void) {
    assert_status(aivsim("run abs --shape 8"), 0);
    write_file("y.npy", "earlier");
}

static void assert_unharmed(void) {
    assert_string_equal(db_text("aivsim.db", "PRAGMA integrity_check; SELECT count(*) FROM runs"),
                        "ok\n1");
    assert_string_equal(read_file("y.npy", NULL), "earlier");
    assert_int_equal(count_files(".aivsim*") + count_files("aivsim.db?*"), 0);
}

static void assert_one_line(const Output *out, int status, const char *cause) {
    assert_status(out, status);
    assert_contains(out->err, cause);
    assert_string_equal(strchr(out->err, '\n'), "\n");
}

static const Output *run_after(void (*prepare)(void), const char *arguments) {
    return aivsim_wait(aivsim_start(prepare, "%s", arguments));
}

static rlim_t limit_bytes;

static void limit_memory(void) {
    setrlimit(RLIMIT_AS, &(struct rlimit){limit_bytes, limit_bytes});
}

static void limit_files(void) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit_bytes, limit_bytes});
}

/* A sanitizer and an emulator each take more address space than any limit here, and their own. */
static bool memory_is_ours(void) {
    return strlen(SANITIZER_FLAG EMULATOR) == 0;
}

static void a_request_past_a_limit_is_refused_before_it_takes_memory(void **state) {
    static const char *const refusals[][2] = {
        {"run abs --shape 1x1x1x1x1x1x1x1x1", "more than 8 dimensions"},
        {"run abs --shape 99999999999x99999999999", "too many elements"},
        {"run diag_flat --shape 100000000 --timing-only", "the limit is 64 TiB"},
        {"run diag_flat --shape 1000000", "--timing-only gives the same cycles"},
        {"run diag_flat --shape 100 --cores 1048577", "1048576"},
        {"run abs --shape 8 --chip-set cores=1025", "1 to 1024"},
        {"run abs --shape 8 --tiling /dev/zero", "/dev/zero"},
    };
    limit_bytes = 64 << 20;
    for (int i = 0; i < COUNT_OF(refusals); i++)
        assert_one_line(run_after(memory_is_ours() ? limit_memory : NULL, refusals[i][0]), 2,
                        refusals[i][1]);
    assert_false(file_exists("aivsim.db"));
}

static void a_run_that_does_not_fit_says_what_would(void **state) {
    if (!memory_is_ours())
        skip();
    store_a_run();
    limit_bytes = 48 << 20;
    assert_one_line(run_after(limit_memory, "run diag_flat --shape 4096 --output y.npy"), 2,
                    "need 64 MiB of memory, and ulimit -v leaves");
    assert_one_line(run_after(limit_memory, "run diag_flat --shape 1024 --output y.npy"), 3,
                    "out of memory: the run does not fit within ulimit -v");
    assert_unharmed();
    assert_status(run_after(limit_memory, "run diag_flat --shape 4096 --cores 4 --timing-only"), 0);
}

/* Fails allocation number $FAIL_AT of the program and its workers together. */
static const char failing_allocator[] =
    "#include <errno.h>\n"
    "#include <stdlib.h>\n"
    "#include <sys/mman.h>\n"
    "void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, "
    "size_t);\n"
    "static long *left;\n"
    "__attribute__((constructor)) static void start(void) {\n"
    "    left = mmap(0, 8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);\n"
    "    *left = atol(getenv(\"FAIL_AT\"));\n"
    "}\n"
    "static int fails(void) { return left && --*left == 0 && (errno = ENOMEM); }\n"
    "void *malloc(size_t n) { return fails() ? 0 : __libc_malloc(n); }\n"
    "void *calloc(size_t n, size_t m) { return fails() ? 0 : __libc_calloc(n, m); }\n"
    "void *realloc(void *p, size_t n) { return fails() ? 0 : __libc_realloc(p, n); }\n";

static int64_t failing_allocation;

static void fail_an_allocation(void) {
    setenv("FAIL_AT", text_short("%d", (int)failing_allocation).text, true);
    setenv("LD_PRELOAD", "./failing.so", true);
}

static void any_allocation_may_fail(void **state) {
    if (!memory_is_ours())
        skip();
    write_file("failing.c", failing_allocator);
    assert_int_equal(system("${CC:-cc} -shared -fPIC failing.c -o failing.so"), 0);
    store_a_run();
    uint64_t random = 1;
    int stored = 1, failed = 0;
    for (failing_allocation = 1; failing_allocation < 10000;
         failing_allocation += random_between(&random, 1, 300)) {
        const Output *out = run_after(fail_an_allocation, "run diag_flat --shape 20 --cores 2");
        if (out->status != 0)
            assert_one_line(out, 3, "memory");
        stored += out->status == 0;
        failed += out->status != 0;
    }
    assert_true(failed > 10);
    assert_int_equal(db_number("aivsim.db", "SELECT count(*) FROM runs"), stored);
    assert_string_equal(db_text("aivsim.db", "PRAGMA integrity_check"), "ok");
}

/* A limit on the size of files makes a write fail half way, as a full disk does. */
static void a_full_disk_leaves_every_file_as_it_was(void **state) {
    store_a_run();
    struct stat database;
    assert_int_equal(stat("aivsim.db", &database), 0);
    limit_bytes = database.st_size;
    assert_one_line(run_after(limit_files, "run abs --shape 300000 --trace none --output y.npy"), 3,
                    "cannot write y.npy");
    assert_one_line(run_after(limit_files, "run abs --shape 300000 --cores 2 --tile 64"), 3,
                    "cannot write the trace");
    assert_one_line(run_after(limit_files, "run abs --shape 8192 --tile 64"), 3, "aivsim.db");
    assert_one_line(run_after(limit_files, "stream abs --shape 300000 --tile 64 --output y.npy"), 3,
                    "cannot write");
    assert_one_line(aivsim("run abs --shape 8 --output /dev/full"), 3, "No space left");
    assert_one_line(aivsim("tiling abs --shape 8 --output /dev/full"), 3, "No space left");
    assert_unharmed();
}

/* Root may write anywhere until it gives that up. Anyone else has nothing to give up. */
static void obey_permissions(void) {
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
}

static void a_read_only_folder_is_found_before_the_run(void **state) {
    store_a_run();
    assert_int_equal(chmod(".", 0500), 0);
    const Output *run = run_after(obey_permissions, LONG_RUN);
    const Output *tiling = run_after(obey_permissions, "tiling abs --shape 8 --output y.npy");
    const Output *query = run_after(obey_permissions, "query runs");
    assert_int_equal(chmod(".", 0700), 0);
    assert_one_line(run, 3, "cannot write aivsim.db: Permission denied");
    assert_one_line(tiling, 3, "cannot write y.npy: Permission denied");
    assert_status(query, 0);
    assert_unharmed();
}

static void a_database_that_cannot_be_used_is_left_alone(void **state) {
    store_a_run();
    size_t bytes = 0;
    const char *whole = read_file("aivsim.db", &bytes);
    write_bytes("cut.db", whole, bytes / 2);
    assert_one_line(aivsim(LONG_RUN " --db cut.db"), 3, "cut.db is damaged");
    assert_memory_equal(read_file("cut.db", NULL), whole, bytes / 2);
    db_text("aivsim.db", "PRAGMA user_version = 999");
    assert_one_line(aivsim(LONG_RUN), 2, "from a newer aivsim");
    assert_unharmed();
}

static void close_the_pipe(void) {
    int ends[2];
    if (pipe(ends) == 0 && close(ends[0]) == 0)
        dup2(ends[1], STDOUT_FILENO);
}

static void a_closed_pipe_is_reported(void **state) {
    const char *const lines[] = {"run abs --shape 8", "run abs --shape 8 --json", "--help",
                                 "stream abs --shape 100000 --tile 64"};
    for (int i = 0; i < COUNT_OF(lines); i++)
        assert_one_line(run_after(close_the_pipe, lines[i]), 3, "Broken pipe");
    assert_int_equal(db_number("aivsim.db", "SELECT count(*) FROM runs"), 2);
}

static void close_standard_output(void) {
    close(STDOUT_FILENO);
}

static void an_output_file_does_not_take_the_place_of_a_closed_stream(void **state) {
    assert_one_line(run_after(close_standard_output, "run abs --shape 8 --output y.bin"), 3,
                    "standard output");
    size_t bytes = 0;
    read_file("y.bin", &bytes);
    assert_int_equal(bytes, 8 * sizeof(float));
}

/* On a busy machine, the program must not finish while the test waits for a processor. */
static void give_way(void) {
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 10);
}

/* Sends the signal once the command has begun its output. */
static void interrupt(int signal, const char *arguments) {
    pid_t process = aivsim_start(give_way, "%s --output y.npy", arguments);
    for (int waited_ms = 0; count_files(".aivsim*") == 0 && waited_ms < 60000; waited_ms++)
        usleep(1000);
    kill(process, signal);
    assert_one_line(aivsim_wait(process), 128 + signal, "interrupted");
    assert_unharmed();
}

static void a_signal_ends_a_command_cleanly(void **state) {
    store_a_run();
    interrupt(SIGINT, "run abs --shape 100000000 --tile 8");
    interrupt(SIGTERM, "stream abs --shape 100000000 --tile 8");
    assert_status(aivsim("run abs --shape 800000 --tile 64 --timing-only --db long.db"), 0);
    interrupt(SIGINT, "export --format trace --db long.db");
}

static int terminal;

static void report_to_terminal(void) {
    dup2(open(ptsname(terminal), O_WRONLY | O_NOCTTY), STDERR_FILENO);
    setenv("TERM", "xterm", true);
}

static void a_long_run_shows_progress_on_a_terminal(void **state) {
    terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(terminal >= 0 && unlockpt(terminal) == 0);
    pid_t process = aivsim_start(report_to_terminal, LONG_RUN);
    char shown[256] = "";
    for (ssize_t used = 0, count = 1; count > 0 && !strstr(shown, "blocks done"); used += count)
        count = read(terminal, shown + used, sizeof shown - 1 - used);
    kill(process, SIGINT);
    assert_string_equal(aivsim_wait(process)->out, "");
    close(terminal);
    assert_contains(shown, " million instructions, 0 of 64 blocks done");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(a_request_past_a_limit_is_refused_before_it_takes_memory),
        program_test(a_run_that_does_not_fit_says_what_would),
        program_test(any_allocation_may_fail),
        program_test(a_full_disk_leaves_every_file_as_it_was),
        program_test(a_read_only_folder_is_found_before_the_run),
        program_test(a_database_that_cannot_be_used_is_left_alone),
        program_test(a_closed_pipe_is_reported),
        program_test(an_output_file_does_not_take_the_place_of_a_closed_stream),
        program_test(a_signal_ends_a_command_cleanly),
        program_test(a_long_run_shows_progress_on_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
