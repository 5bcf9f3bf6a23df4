/* Runs the commands that the READMEs and the pages in docs/ show, and compares what they print.
 *
 * In a ```console block, a line that starts with "$ " is a command for bash. It goes on after a
 * final backslash, and through a here-document. The lines after it are output, which must appear in
 * the real output in that order; "..." stands for what is left out. Numbers, timeline bars and line
 * breaks may differ, so that a change of timing breaks no page. Each page starts in an empty
 * folder.
 *
 *     cli_docs [--refresh] [PAGE.md...]
 *
 * --refresh rewrites the pages: a shown line takes the numbers of its real line, and output that no
 * longer matches is replaced by all of the real output, for the author to trim. */
#include <ctype.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "sim/base/array.h"
#include "tests/support/program.h"

static bool refreshing;

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return end + (*end != '\0');
}

/* ---- Comparing ---- */

static size_t number_length(const char *text) {
    if (starts_with(text, "0x"))
        return 2 + strspn(text + 2, "0123456789abcdefABCDEF");
    size_t length = *text == '-' || *text == '+';
    if (!isdigit((unsigned char)text[length]))
        return 0;
    while (isdigit((unsigned char)text[length]) || ((text[length] == '.' || text[length] == ',') &&
                                                    isdigit((unsigned char)text[length + 1])))
        length++;
    return length;
}

/* The block elements U+2580 to U+25BF, and the middle dot. */
static size_t bar_length(const char *text) {
    return starts_with(text, "\xe2\x96") ? 3 : starts_with(text, "·") ? 2 : 0;
}

/* A copy in which each number, each run of bars and each run of white space is one character. */
static char *blurred(const char *text, const char *end) {
    char *copy = calloc(end - text + 1, 1), *to = copy;
    assert_non_null(copy);
    while (text < end) {
        size_t number = number_length(text), bar = bar_length(text);
        int c = number ? '#' : bar ? '~' : isspace((unsigned char)*text) ? ' ' : *text;
        bool repeats = to == copy ? c == ' ' : c == to[-1] && strchr(" ~-", c);
        if (!repeats)
            *to++ = (char)c;
        text += number ? number : bar ? bar : 1;
    }
    if (to > copy && to[-1] == ' ')
        to[-1] = '\0';
    return copy;
}

/* Returns what follows the line in the blurred text `real`; or NULL. */
static const char *find_line(const char *real, const char *line) {
    while (real && *line && *line != '\n') {
        const char *end = strchrnul(line, '\n'), *gap = memmem(line, end - line, "...", 3);
        char *piece = blurred(line, gap ? gap : end);
        real = strstr(real, piece);
        real = real ? real + strlen(piece) : NULL;
        free(piece);
        line = gap ? gap + 3 : end;
    }
    return real;
}

/* The first of the shown lines that is not in the real output; or NULL. */
static const char *first_missing(const char *shown, const char *end, const char *real) {
    char *whole = blurred(real, strchr(real, '\0'));
    const char *rest = whole;
    while (shown < end && (rest = find_line(rest, shown)))
        shown = next_line(shown);
    free(whole);
    return shown < end ? shown : NULL;
}

static bool lines_alike(const char *a, const char *b) {
    char *x = blurred(a, next_line(a)), *y = blurred(b, next_line(b));
    bool alike = *x && strcmp(x, y) == 0;
    free(x);
    free(y);
    return alike;
}

static void print_line(FILE *to, const char *line) {
    fprintf(to, "%.*s\n", (int)strcspn(line, "\n"), line);
}

/* After a "...", lines that differ only in their numbers cannot be told apart, so they stay. */
static void print_refreshed(FILE *to, const char *shown, const char *end, const char *real) {
    for (bool skipped = false; shown < end; shown = next_line(shown)) {
        const char *match = NULL;
        int matches = 0;
        for (const char *line = real; *line; line = next_line(line))
            if (lines_alike(shown, line) && matches++ == 0)
                match = line;
        bool sure = matches == 1 || (matches > 1 && !skipped);
        print_line(to, sure ? match : shown);
        if (sure)
            real = next_line(match);
        skipped = !sure && (skipped || *shown != '\n');
    }
}

/* ---- Running ---- */

static const char *end_of_command(const char *command) {
    const char *end = next_line(command);
    while (*end && end[-2] == '\\')
        end = next_line(end);
    const char *here = memmem(command, end - command, "<<", 2);
    char word[32], last_line[sizeof word + 2];
    if (!here || sscanf(here + 2 + strspn(here + 2, " '\""), "%31[A-Z]", word) != 1)
        return end;
    snprintf(last_line, sizeof last_line, "\n%s\n", word);
    const char *last = strstr(end - 1, last_line);
    return last ? last + strlen(last_line) : end;
}

static const char *run_command(const char *command, const char *end, int *status) {
    write_bytes(".command", command, end - command);
    *status = WEXITSTATUS(system("bash .command </dev/null >.output 2>&1"));
    return read_file(".output", NULL);
}

/* Copies the command and its output to `refreshed`, and returns what follows them. */
static const char *check_command(const char *line, FILE *refreshed, int *failures) {
    const char *shown = end_of_command(line), *end = shown;
    while (*end && !starts_with(end, "$ ") && !starts_with(end, "```"))
        end = next_line(end);
    int status = 0;
    const char *real = run_command(line + 2, shown, &status);
    const char *missing = first_missing(shown, end, real);
    /* A kernel's fault is often the point. Any other failure must be one that the page shows. */
    bool broken = status > AIV_KERNEL_FAILED && !memmem(shown, end - shown, "error", 5);
    fwrite(line, 1, shown - line, refreshed);
    if (missing && !broken)
        fputs(real, refreshed);
    else
        print_refreshed(refreshed, shown, end, real);
    if (missing || broken) {
        fprintf(stderr, "\n%.*sexited with %d and printed:\n%.6000s", (int)(shown - line), line,
                status, real);
        if (missing)
            fprintf(stderr, "but not this line:\n%.*s\n", (int)strcspn(missing, "\n"), missing);
        *failures += broken || !refreshing;
    }
    return end;
}

static void check_page(void **state) {
    const char *path = *state, *page = read_file(path, NULL);
    FILE *refreshed = fopen(".refreshed", "w");
    assert_non_null(refreshed);
    int failures = 0;
    bool in_console = false;
    for (const char *line = page; *line;) {
        if (in_console && starts_with(line, "$ ")) {
            line = check_command(line, refreshed, &failures);
            continue;
        }
        if (starts_with(line, "```"))
            in_console = starts_with(line, "```console");
        print_line(refreshed, line);
        line = next_line(line);
    }
    assert_int_equal(fclose(refreshed), 0);
    if (refreshing)
        write_file(path, read_file(".refreshed", NULL));
    assert_int_equal(failures, 0);
}

static bool shows(const char *shown, const char *real) {
    return !first_missing(shown, strchr(shown, '\0'), real);
}

static void only_numbers_bars_and_spacing_may_differ(void **state) {
    const char *real = "Time  9.5 us (1,024 cycles)\nV  7%  ·▁█\nOutput verified\nFaults none\n";
    assert_true(shows("Time 12.25 us (980 cycles)\nV 100% ▂▂▂▂\n...\nFaults none\n", real));
    assert_true(shows("Time ... cycles)\n", real));
    assert_false(shows("Time 9.5 ms\n", real));
    assert_false(shows("Output WRONG\n", real));
    assert_false(shows("Faults none\nOutput verified\n", real));
}

int main(int argc, char **argv) {
    refreshing = argc > 1 && strcmp(argv[1], "--refresh") == 0;
    glob_t pages = {0};
    char program[] = AIVSIM_PROGRAM, path[2 * PATH_MAX];
    for (int i = 1 + refreshing; i < argc; i++)
        if (!realpath(argv[i], path) || glob(path, pages.gl_pathc ? GLOB_APPEND : 0, NULL, &pages))
            return perror(argv[i]), 1;
    if (pages.gl_pathc == 0)
        glob(SOURCE_DIR "/{README*,docs/*}.md", GLOB_BRACE, NULL, &pages);
    snprintf(path, sizeof path, "%s:%s", dirname(program), getenv("PATH"));
    setenv("PATH", path, true);

    struct CMUnitTest tests[64] = {cmocka_unit_test(only_numbers_bars_and_spacing_may_differ)};
    assert_in_range(pages.gl_pathc, 1, COUNT_OF(tests) - 1);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        tests[i + 1] = (struct CMUnitTest){strrchr(pages.gl_pathv[i], '/') + 1, check_page,
                                           program_setup, program_teardown, pages.gl_pathv[i]};
    int failed = _cmocka_run_group_tests("docs", tests, pages.gl_pathc + 1, NULL, NULL);
    globfree(&pages);
    return failed;
}
