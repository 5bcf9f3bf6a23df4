/* The database of runs: opening it, and transactions. schema/ describes what it holds.
 *
 * It is one ordinary SQLite file with a rollback journal, so it can be copied, and read in a folder
 * that cannot be written. Any number of processes may use it at once, and take turns. A Store must
 * not be used on both sides of a fork. */
#pragma once

#include <aivsim/types.h>
#include <sqlite3.h>

#define DEFAULT_DATABASE "aivsim.db"

enum { STORE_FORMAT = 2, STORE_APPLICATION_ID = 0x41495653 /* "AIVS" */ };

typedef enum StoreMode {
    STORE_READ, /* the file must exist, and no statement can change it */
    STORE_WRITE /* a missing or empty file becomes a new database, and an older one is upgraded */
} StoreMode;

typedef struct Store {
    sqlite3 *db;
    char *path;
    /* A lock is waited for as long as its holder keeps changing the file, and then this long. */
    int patience_ms;
    int waited_ms;
    int64_t changed_ns;
} Store;

/* NULL on failure. A file that is missing, not ours or of a newer format is refused and left as it
 * is; one that is damaged, locked or cannot be written is the host's failure. */
Store *store_open(const char *path, StoreMode mode, AivError *error);

/* Fails as opening to write would, but creates and changes nothing. Call it before simulating. */
bool store_check_writable(const char *path, AivError *error);

/* Refuses an output file that is the database itself. */
bool store_check_output(const Store *store, const char *path, AivError *error);

/* Takes NULL. A transaction that is still open is rolled back. */
void store_close(Store *store);

/* Starts a transaction that may write. */
bool store_begin(Store *store, AivError *error);

/* Commits if `keep`, and otherwise rolls back and leaves the error alone. True if it committed:
 *
 *     return store_begin(store, error) && store_end(store, write_all(store, error), error); */
bool store_end(Store *store, bool keep, AivError *error);

/* Says why the latest SQLite call failed, and returns false. */
bool store_fail(const Store *store, AivError *error);
