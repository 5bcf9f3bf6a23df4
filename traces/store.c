#include "traces/store.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/base/error.h"
#include "sim/base/resource.h"
#include "sim/launch/records.h"
#include "traces/bulk.h"
#include "traces/upgrade.h"

extern const Resource schema_files[];

enum { PATIENCE_MS = 20000, LONGEST_NAP_MS = 20 };
enum { BLANK = 0 }; /* as a format: a database with nothing in it */

static bool refuse_foreign(const char *path, AivError *error) {
    return aiv_refuse(error, "%s is not an aivsim database, and is left as it is", path);
}

bool store_fail(const Store *store, AivError *error) {
    const char *path = store->path, *detail = sqlite3_errmsg(store->db);
    int cause = sqlite3_system_errno(store->db);
    switch (sqlite3_errcode(store->db)) {
    case SQLITE_NOMEM: return error_memory(error);
    case SQLITE_NOTADB: return refuse_foreign(path, error);
    case SQLITE_CORRUPT: return error_host(error, "%s is damaged: %s", path, detail);
    case SQLITE_FULL: return error_host(error, "cannot write %s: the disk is full", path);
    case SQLITE_BUSY:
        return error_host(error, "%s is locked by another process; gave up after %d seconds", path,
                          store->patience_ms / 1000);
    case SQLITE_READONLY:
        return error_host(error, "cannot write %s: the file or its folder is read-only", path);
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
        return error_host(error, "cannot use %s: %s", path, cause ? strerror(cause) : detail);
    default: return error_host(error, "%s: %s", path, detail);
    }
}

/* Storing a long trace can hold the lock for longer than any fixed time-out, but it keeps changing
 * the file, and a forgotten `sqlite3` shell does not. */
static int wait_for_lock(void *context, int attempts) {
    Store *store = context;
    struct stat file = {0};
    stat(store->path, &file);
    int64_t changed_ns = file.st_mtim.tv_sec * INT64_C(1000000000) + file.st_mtim.tv_nsec;
    if (attempts == 0 || changed_ns != store->changed_ns)
        store->waited_ms = 0;
    store->changed_ns = changed_ns;
    if (store->waited_ms >= store->patience_ms)
        return 0;
    store->waited_ms += sqlite3_sleep((int)aiv_min(attempts + 1, LONGEST_NAP_MS));
    return 1;
}

bool store_begin(Store *store, AivError *error) {
    return sql_script(store, "BEGIN IMMEDIATE", error);
}

bool store_end(Store *store, bool keep, AivError *error) {
    if (keep && sql_script(store, "COMMIT", error))
        return true;
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    /* After a failed write, SQLite restores the file only when it next reads it. */
    sqlite3_exec(store->db, "PRAGMA user_version", NULL, NULL, NULL);
    return false;
}

/* True if the file is ours, or blank. */
static bool identify(Store *store, int64_t *format, AivError *error) {
    /* One statement, so that another process cannot create the schema between the two answers. */
    static const char sql[] = "SELECT CASE WHEN application_id = ?1 THEN user_version"
                              "  WHEN application_id OR (SELECT count(*) FROM sqlite_schema)"
                              "  THEN -1 ELSE 0 END "
                              "FROM pragma_application_id, pragma_user_version";
    if (!sql_get_int(store, sql, SQL_VALUES(sql_int(STORE_APPLICATION_ID)), format, error))
        return false;
    if (*format > STORE_FORMAT)
        return aiv_refuse(error,
                          "%s has format %lld, from a newer aivsim; this one reads format %d",
                          store->path, (long long)*format, STORE_FORMAT);
    return *format >= 0 || refuse_foreign(store->path, error);
}

static bool create_schema(Store *store, AivError *error) {
    bool ok = true;
    for (const Resource *file = schema_files; ok && file->name; file++)
        ok = sql_script(store, file->text, error);
    for (AivPipe pipe = AIV_S; ok && pipe < AIV_ALL; pipe++)
        ok = sql_run(store, "INSERT INTO pipe_names VALUES (?, ?)",
                     SQL_VALUES(sql_int(pipe), sql_text(pipe_name(pipe))), error);
    for (WaitCause cause = 0; ok && cause < WAIT_CAUSE_COUNT; cause++)
        ok = sql_run(store, "INSERT INTO cause_names VALUES (?, ?)",
                     SQL_VALUES(sql_int(cause), sql_text(wait_cause_name(cause))), error);
    return ok;
}

static bool make_current(Store *store, AivError *error) {
    int64_t format = BLANK;
    if (!identify(store, &format, error))
        return false;
    if (format == STORE_FORMAT)
        return true; /* another process was first */
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             STORE_APPLICATION_ID, STORE_FORMAT);
    return (format == BLANK ? create_schema : upgrade_file)(store, error) &&
           sql_script(store, stamp, error);
}

static bool check_file(const char *path, bool *exists, AivError *error) {
    struct stat file;
    *exists = stat(path, &file) == 0;
    if (!*path)
        return aiv_refuse(error, "the database's name is empty");
    if (!*exists)
        return errno == ENOENT || error_file(error, "open", path);
    /* SQLite would take a file of one byte for a new database, and overwrite it. */
    return (S_ISREG(file.st_mode) && file.st_size != 1) || refuse_foreign(path, error);
}

/* The folder must take a journal, even where the file itself can be written. */
static bool check_permissions(const char *path, bool exists, AivError *error) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    bool allowed = access(dirname(folder), W_OK | X_OK) == 0 && (!exists || !access(path, W_OK));
    return allowed || error_file(error, "write", path);
}

/* A reader too asks for write access, where it can have it, to undo the unfinished transaction of
 * a writer that was killed. */
static Store *open_file(const char *path, int create_flag, int64_t *format, AivError *error) {
    Store *store = calloc(1, sizeof *store);
    /* With a folder in front, "file:x" and ":memory:" are names like any other. */
    char *name = sqlite3_mprintf("%s%s", path[0] == '/' ? "" : "./", path);
    bool ok = store && name && (store->path = strdup(path));
    if (ok) {
        int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | create_flag;
        store->patience_ms = PATIENCE_MS;
        ok = (sqlite3_open_v2(name, &store->db, flags, NULL) == SQLITE_OK &&
              sqlite3_busy_handler(store->db, wait_for_lock, store) == SQLITE_OK &&
              bulk_register(store->db) == SQLITE_OK) ||
             store_fail(store, error);
    } else {
        error_memory(error);
    }
    sqlite3_free(name);
    if (ok && identify(store, format, error))
        return store;
    store_close(store);
    return NULL;
}

static bool prepare_to_read(Store *store, int64_t format, AivError *error) {
    if (format == BLANK)
        return aiv_refuse(error, "%s is empty: no run has been stored in it", store->path);
    return (format == STORE_FORMAT || upgrade_view(store, error)) &&
           sql_script(store, "PRAGMA query_only = 1", error);
}

/* With larger pages than SQLite's own, a long trace takes fewer page splits and system calls. */
static bool prepare_to_write(Store *store, int64_t format, AivError *error) {
    return format == STORE_FORMAT ||
           (sql_script(store, "PRAGMA page_size = 16384", error) && store_begin(store, error) &&
            store_end(store, make_current(store, error), error));
}

Store *store_open(const char *path, StoreMode mode, AivError *error) {
    bool writing = mode == STORE_WRITE, exists;
    int64_t format = BLANK;
    if (!check_file(path, &exists, error) || (writing && !check_permissions(path, exists, error)))
        return NULL;
    if (!writing && !exists) {
        aiv_refuse(error, "there is no database %s; `aivsim run` makes one", path);
        return NULL;
    }
    Store *store = open_file(path, writing ? SQLITE_OPEN_CREATE : 0, &format, error);
    if (store && (writing ? prepare_to_write : prepare_to_read)(store, format, error))
        return store;
    store_close(store);
    return NULL;
}

bool store_check_writable(const char *path, AivError *error) {
    bool exists;
    int64_t format = BLANK;
    if (!check_file(path, &exists, error) || !check_permissions(path, exists, error))
        return false;
    if (!exists)
        return true;
    Store *store = open_file(path, 0, &format, error);
    bool ok = store != NULL;
    store_close(store);
    return ok;
}

bool store_check_output(const Store *store, const char *path, AivError *error) {
    struct stat database, output;
    bool same = stat(store->path, &database) == 0 && stat(path, &output) == 0 &&
                database.st_dev == output.st_dev && database.st_ino == output.st_ino;
    return !same || aiv_refuse(error, "--output %s would overwrite the database", path);
}

void store_close(Store *store) {
    if (!store)
        return;
    sqlite3_close_v2(store->db);
    free(store->path);
    free(store);
}
