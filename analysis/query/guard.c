#include "analysis/query/guard.h"

#include <strings.h>

#include "sim/base/array.h"

/* Most pragmas act as they are compiled, so only those known to be harmless get that far. */
static bool pragma_only_reads(const char *name, const char *argument) {
    static const char *const reports[] = {"table_info",  "table_xinfo",     "table_list",
                                          "index_list",  "index_info",      "integrity_check",
                                          "quick_check", "foreign_key_list"};
    static const char *const values[] = {"user_version", "application_id", "page_count",
                                         "page_size"};
    for (int i = 0; i < COUNT_OF(reports); i++)
        if (strcasecmp(name, reports[i]) == 0)
            return true;
    for (int i = 0; i < COUNT_OF(values); i++)
        if (strcasecmp(name, values[i]) == 0)
            return !argument;
    return false;
}

/* Denies what sqlite3_stmt_readonly() would let through. */
static int authorize(void *context, int action, const char *first, const char *second,
                     const char *database, const char *view) {
    (void)context, (void)database, (void)view;
    switch (action) {
    case SQLITE_PRAGMA: return pragma_only_reads(first, second) ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_ATTACH:
    case SQLITE_DETACH:
    case SQLITE_TRANSACTION:
    case SQLITE_SAVEPOINT: return SQLITE_DENY;
    default: return SQLITE_OK;
    }
}

static bool refuse_change(AivError *error) {
    return aiv_refuse(error, "a query is read-only: it cannot change the database or its settings, "
                             "or use another file");
}

bool guard_fail(const Store *store, AivError *error) {
    switch (sqlite3_errcode(store->db)) {
    case SQLITE_AUTH: return refuse_change(error);
    case SQLITE_ERROR:
    case SQLITE_MISMATCH:
    case SQLITE_TOOBIG: return aiv_refuse(error, "SQL error: %s", sqlite3_errmsg(store->db));
    default: return store_fail(store, error);
    }
}

static bool check_statement(Store *store, sqlite3_stmt *statement, const char *rest,
                            AivError *error) {
    if (!statement)
        return aiv_refuse(error, "the query is empty; `aivsim query` lists the named ones");
    if (!sqlite3_stmt_readonly(statement))
        return refuse_change(error);
    sqlite3_stmt *second = NULL;
    bool alone = sqlite3_prepare_v2(store->db, rest, -1, &second, NULL) == SQLITE_OK && !second;
    sqlite3_finalize(second);
    return alone || aiv_refuse(error, "give one SQL statement at a time");
}

sqlite3_stmt *guard_prepare(Store *store, const char *sql, AivError *error) {
    sqlite3_stmt *statement = NULL;
    const char *rest;
    sqlite3_set_authorizer(store->db, authorize, NULL);
    if (sqlite3_prepare_v2(store->db, sql, -1, &statement, &rest) != SQLITE_OK)
        guard_fail(store, error);
    else if (check_statement(store, statement, rest, error))
        return statement;
    sqlite3_finalize(statement);
    return NULL;
}
