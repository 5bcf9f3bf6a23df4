#include "tests/support/database.h"

#include <string.h>

#include "traces/store.h"

int literal_runs_setup(void **state) {
    if (program_setup(state) != 0)
        return -1;
    AivError error;
    store_close(store_open(DEFAULT_DATABASE, STORE_WRITE, &error));
    db_change(DEFAULT_DATABASE, read_file(SOURCE_DIR "/tests/data/literal_runs.sql", NULL));
    return 0;
}

void db_change(const char *database, const char *sql) {
    sqlite3 *db;
    if (sqlite3_open(database, &db) != SQLITE_OK ||
        sqlite3_exec(db, "PRAGMA synchronous = OFF", NULL, NULL, NULL) != SQLITE_OK ||
        sqlite3_exec(db, sql, NULL, NULL, NULL) != SQLITE_OK)
        fail_msg("%s: %s", database, sqlite3_errmsg(db));
    sqlite3_close(db);
}

void assert_harmless_failure(void (*prepare)(void), const char *command, int status,
                             const char *cause, const char *file) {
    size_t bytes_before, bytes_after;
    const char *before = read_file(file, &bytes_before);
    const Output *output = aivsim_wait(aivsim_start(prepare, "%s", command));
    assert_status(output, status);
    assert_contains(output->err, cause);
    assert_string_equal(strchrnul(output->err, '\n'), "\n");
    assert_string_equal(output->out, "");
    const char *after = read_file(file, &bytes_after);
    assert_int_equal(bytes_after, bytes_before);
    assert_true(memcmp(after, before, bytes_before) == 0);
}
