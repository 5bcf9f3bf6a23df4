#include "tests/support/program.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/base/array.h"

enum { MAX_ARGUMENTS = 128, PATIENCE_SECONDS = 120 };

typedef struct Process {
    pid_t id;
    int out, err;
} Process;

static char *folder;
static ARRAY(void *) owned;
static ARRAY(Process) processes;

static void *keep(void *memory) {
    if (!memory || !ARRAY_PUSH(&owned, memory))
        abort();
    return memory;
}

AIV_PRINTF(1, 0) static char *keep_printed(const char *format, va_list arguments) {
    char *text = NULL;
    return keep(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

/* Declares `text` as the calling function's `format`, filled in. */
#define FORMATTED(text)                           \
    va_list arguments;                            \
    va_start(arguments, format);                  \
    char *text = keep_printed(format, arguments); \
    va_end(arguments)

int program_setup(void **state) {
    (void)state;
    const char *temporary = getenv("TMPDIR");
    setenv("PYTHON", "/usr/bin/python3", false); /* the one for which NumPy is installed */
    if (asprintf(&folder, "%s/aivsim-test-XXXXXX", temporary ? temporary : "/tmp") < 0)
        return -1;
    return !mkdtemp(keep(folder)) || chdir(folder) || symlink(SOURCE_DIR "/examples", "examples");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int program_teardown(void **state) {
    (void)state;
    while (processes.count > 0) {
        kill(processes.items[0].id, SIGKILL);
        aivsim_wait(processes.items[0].id);
    }
    int failed = chdir("/") || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    while (owned.count > 0)
        free(owned.items[--owned.count]);
    return failed;
}

/* ---- Files ---- */

static const char *read_and_close(int descriptor, size_t *count) {
    struct stat status;
    assert_int_equal(fstat(descriptor, &status), 0);
    char *bytes = keep(calloc(status.st_size + 1, 1));
    assert_int_equal(pread(descriptor, bytes, status.st_size, 0), status.st_size);
    close(descriptor);
    if (count)
        *count = status.st_size;
    return bytes;
}

const char *read_file(const char *path, size_t *count) {
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        fail_msg("cannot read %s", path);
    return read_and_close(descriptor, count);
}

void write_bytes(const char *path, const void *bytes, size_t count) {
    int descriptor = creat(path, 0666);
    assert_int_equal(write(descriptor, bytes, count), count);
    close(descriptor);
}

void write_file(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

/* ---- The program ---- */

static void split_arguments(char *line, char **arguments) {
    int count = 0;
    while (*(line += strspn(line, " "))) {
        assert_true(count < MAX_ARGUMENTS);
        char *to = arguments[count++] = line;
        for (int quote = 0; *line && (quote || *line != ' '); line++) {
            if (*line == quote)
                quote = 0;
            else if (!quote && (*line == '\'' || *line == '"'))
                quote = (unsigned char)*line;
            else
                *to++ = *line;
        }
        line += *line != '\0';
        *to = '\0';
    }
}

static pid_t start(void (*prepare)(void), char *line) {
    char *arguments[MAX_ARGUMENTS + 2] = {(char *)AIVSIM_PROGRAM};
    split_arguments(line, arguments + 1);
    Process process = {.out = memfd_create("out", MFD_CLOEXEC),
                       .err = memfd_create("err", MFD_CLOEXEC)};
    process.id = fork();
    if (process.id == 0) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(process.out, STDOUT_FILENO);
        dup2(process.err, STDERR_FILENO);
        signal(SIGINT, SIG_DFL);
        alarm(PATIENCE_SECONDS);
        if (prepare)
            prepare();
        execv(AIVSIM_PROGRAM, arguments);
        perror(AIVSIM_PROGRAM);
        _exit(127);
    }
    assert_true(process.id > 0 && ARRAY_PUSH(&processes, process));
    return process.id;
}

pid_t aivsim_start(void (*prepare)(void), const char *format, ...) {
    FORMATTED(line);
    return start(prepare, line);
}

const Output *aivsim_wait(pid_t process) {
    Output *output = keep(calloc(1, sizeof *output));
    int status = 0;
    struct rusage usage;
    assert_int_equal(wait4(process, &status, 0, &usage), process);
    output->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    output->peak_memory_bytes = usage.ru_maxrss * 1024;
    for (size_t i = 0; i < processes.count; i++) {
        if (processes.items[i].id != process)
            continue;
        output->out = read_and_close(processes.items[i].out, NULL);
        output->err = read_and_close(processes.items[i].err, NULL);
        processes.items[i] = processes.items[--processes.count];
    }
    return output;
}

const Output *aivsim(const char *format, ...) {
    FORMATTED(line);
    return aivsim_wait(start(NULL, line));
}

void check_status(const Output *output, int status, const char *file, int line) {
    if (output->status == status)
        return;
    print_error("exit status %d, not %d\n", output->status, status);
    fprintf(stderr, "%.4000s%.4000s", output->out, output->err);
    _fail(file, line);
}

/* ---- JSON and databases ---- */

static int append_row(void *text, int count, char **values, char **names) {
    (void)names;
    for (int i = 0; i < count; i++)
        sqlite3_str_appendf(text, "%s%c", values[i] ? values[i] : "null",
                            i + 1 < count ? '|' : '\n');
    return 0;
}

static const char *answer(const char *database, const char *sql) {
    sqlite3 *db = NULL;
    sqlite3_str *rows = sqlite3_str_new(NULL);
    int status = sqlite3_open_v2(database, &db, SQLITE_OPEN_READWRITE, NULL);
    sqlite3_busy_timeout(db, PATIENCE_SECONDS * 1000);
    if (status == SQLITE_OK)
        status = sqlite3_exec(db, sql, append_row, rows, NULL);
    int length = sqlite3_str_length(rows);
    const char *text = keep(length ? strndup(sqlite3_str_value(rows), length - 1) : strdup(""));
    const char *failure = keep(strdup(sqlite3_errmsg(db)));
    sqlite3_free(sqlite3_str_finish(rows));
    sqlite3_close(db);
    if (status != SQLITE_OK)
        fail_msg("%s: %s: %s", database, failure, sql);
    return text;
}

static double number_in(const char *text) {
    char *end = NULL;
    double number = strtod(text, &end);
    if (end == text || *end)
        fail_msg("\"%s\" is not a number", text);
    return number;
}

const char *db_text(const char *database, const char *format, ...) {
    FORMATTED(sql);
    return answer(database, sql);
}

double db_number(const char *database, const char *format, ...) {
    FORMATTED(sql);
    return number_in(answer(database, sql));
}

static const char *json_call(const char *function, const Output *output, const char *path) {
    char *made = sqlite3_mprintf("SELECT %s(%Q, %Q)", function, output->out, path);
    const char *sql = keep(strdup(made));
    sqlite3_free(made);
    return answer(":memory:", sql);
}

const char *json_text_at(const Output *output, const char *path) {
    return json_call("json_extract", output, path);
}

double json_number_at(const Output *output, const char *path) {
    return number_in(json_text_at(output, path));
}

int json_length_at(const Output *output, const char *path) {
    return (int)number_in(json_call("json_array_length", output, path));
}

void edit_file(const char *path, const char *old, const char *new) {
    const char *text = read_file(path, NULL), *at = strstr(text, old);
    char *edited = NULL;
    assert_non_null(at);
    assert_true(asprintf(&edited, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old)) > 0);
    write_file(path, keep(edited));
}
