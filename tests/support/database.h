/* Databases for tests of what reads one. */
#pragma once

#include "tests/support/program.h"

/* A program_test that starts with the rows of tests/data/literal_runs.sql in aivsim.db. */
int literal_runs_setup(void **state);
#define literal_runs_test(test) \
    cmocka_unit_test_setup_teardown(test, literal_runs_setup, program_teardown)

/* Runs statements that may write, on any SQLite file, which is made if it is missing. */
void db_change(const char *database, const char *sql);

/* The command must exit with `status` and one line that holds `cause`, and leave `file` as it was.
 * `prepare` is as for aivsim_start(). */
void assert_harmless_failure(void (*prepare)(void), const char *command, int status,
                             const char *cause, const char *file);
