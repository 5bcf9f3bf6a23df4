/* Runs the aivsim program as a user would, with no shell in between.
 *
 *     static void prints_the_key(void **state) {
 *         const Output *out = aivsim("tiling diag_flat --shape 100 --json");
 *         assert_status(out, 0);
 *         assert_int_equal(json_number_at(out, "$.key"), 3501);
 *     }
 *     const struct CMUnitTest tests[] = {program_test(prints_the_key)};
 *
 * Such a test runs in an empty folder of its own, in which `examples` leads to the project's. All
 * that these functions return lasts until the test ends. Any failure of theirs fails the test. */
#pragma once

#include <aivsim/types.h>
#include <sys/types.h>

#include "tests/support/check.h"

int program_setup(void **state);
int program_teardown(void **state);
#define program_test(test) cmocka_unit_test_setup_teardown(test, program_setup, program_teardown)

typedef struct Output {
    int status; /* the exit status, or 128 + the signal that ended it */
    const char *out, *err;
    int64_t peak_memory_bytes; /* of the program or any one of its workers */
} Output;

/* The arguments are split at spaces, except between 'single' or "double" quotes. */
AIV_PRINTF(1, 2) const Output *aivsim(const char *format, ...);

/* The same in two steps. `prepare`, unless NULL, is called in the new process just before the
 * program starts, to set a limit or redirect a stream. */
AIV_PRINTF(2, 3) pid_t aivsim_start(void (*prepare)(void), const char *format, ...);
const Output *aivsim_wait(pid_t process);

/* Shows the output if the status differs. */
void check_status(const Output *output, int status, const char *file, int line);
#define assert_status(output, status) check_status(output, status, __FILE__, __LINE__)

/* A value of the one JSON document on standard output, by a path such as "$.faults[0].kind". As
 * text, true is "1", a null or missing value is "null", and an object or an array is its JSON. */
const char *json_text_at(const Output *output, const char *path);
double json_number_at(const Output *output, const char *path);
int json_length_at(const Output *output, const char *path);

/* Runs SQL on a database that exists. As text, columns are joined by '|', rows by '\n', and NULL
 * is "null". */
AIV_PRINTF(2, 3) const char *db_text(const char *database, const char *format, ...);
AIV_PRINTF(2, 3) double db_number(const char *database, const char *format, ...);

void write_file(const char *path, const char *text);
void write_bytes(const char *path, const void *bytes, size_t count);
/* A NUL follows the bytes. `count` may be NULL. */
const char *read_file(const char *path, size_t *count);
/* Replaces the first `old` in a file, which must have it. */
void edit_file(const char *path, const char *old, const char *new);
bool file_exists(const char *path);
