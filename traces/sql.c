#include "traces/sql.h"

#include <string.h>

#include "sim/base/error.h"

int sql_bind(sqlite3_stmt *statement, int parameter, SqlValue value) {
    switch (value.type) {
    case SQL_INT: return sqlite3_bind_int64(statement, parameter, value.integer);
    case SQL_REAL: return sqlite3_bind_double(statement, parameter, value.real);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how SQLite defines SQLITE_TRANSIENT
    case SQL_TEXT: return sqlite3_bind_text(statement, parameter, value.text, -1, SQLITE_TRANSIENT);
    default: return sqlite3_bind_null(statement, parameter);
    }
}

void sql_bind_name(sqlite3_stmt *statement, const char *name, int64_t value) {
    int parameter = sqlite3_bind_parameter_index(statement, name);
    if (parameter > 0)
        sqlite3_bind_int64(statement, parameter, value);
}

sqlite3_stmt *sql_prepare(Store *store, const char *sql, SqlValues values, AivError *error) {
    sqlite3_stmt *statement = NULL;
    int code = sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL);
    int64_t count = aiv_min(values.count, sqlite3_bind_parameter_count(statement));
    for (int i = 0; code == SQLITE_OK && i < count; i++)
        code = sql_bind(statement, i + 1, values.items[i]);
    if (code == SQLITE_OK)
        return statement;
    store_fail(store, error);
    sqlite3_finalize(statement);
    return NULL;
}

bool sql_visit(Store *store, sqlite3_stmt *statement, SqlVisit *visit, void *context,
               AivError *error) {
    bool ok = statement != NULL;
    for (int code; ok && (code = sqlite3_step(statement)) != SQLITE_DONE;)
        ok = code == SQLITE_ROW ? !visit || visit(context, statement, error)
                                : store_fail(store, error);
    sqlite3_finalize(statement);
    return ok;
}

bool sql_each(Store *store, const char *sql, SqlValues values, SqlVisit *visit, void *context,
              AivError *error) {
    return sql_visit(store, sql_prepare(store, sql, values, error), visit, context, error);
}

bool sql_run(Store *store, const char *sql, SqlValues values, AivError *error) {
    return sql_each(store, sql, values, NULL, NULL, error);
}

bool sql_script(Store *store, const char *sql, AivError *error) {
    return sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK || store_fail(store, error);
}

/* Gives `take` the first row, unless there is none or it starts with NULL. */
static bool get_first(Store *store, const char *sql, SqlValues values, SqlVisit *take, void *result,
                      AivError *error) {
    sqlite3_stmt *statement = sql_prepare(store, sql, values, error);
    if (!statement)
        return false;
    int code = sqlite3_step(statement);
    bool ok = code == SQLITE_ROW || code == SQLITE_DONE || store_fail(store, error);
    if (code == SQLITE_ROW && sqlite3_column_type(statement, 0) != SQLITE_NULL)
        ok = take(result, statement, error);
    sqlite3_finalize(statement);
    return ok;
}

static bool take_int(void *result, sqlite3_stmt *row, AivError *error) {
    (void)error;
    *(int64_t *)result = sqlite3_column_int64(row, 0);
    return true;
}

static bool take_text(void *result, sqlite3_stmt *row, AivError *error) {
    const char *text = (const char *)sqlite3_column_text(row, 0);
    return (text && (*(char **)result = strdup(text))) || error_memory(error);
}

bool sql_get_int(Store *store, const char *sql, SqlValues values, int64_t *result,
                 AivError *error) {
    return get_first(store, sql, values, take_int, result, error);
}

bool sql_get_text(Store *store, const char *sql, SqlValues values, char **result, AivError *error) {
    *result = NULL;
    return get_first(store, sql, values, take_text, result, error);
}

const char *sql_column_text(sqlite3_stmt *row, int column) {
    const char *text = (const char *)sqlite3_column_text(row, column);
    return text ? text : "";
}
