/* Running SQL on a store. Values are always bound, never pasted into the text:
 *
 *     sql_run(store, "DELETE FROM notes WHERE run_id = ?1", SQL_VALUES(sql_int(id)), error);
 */
#pragma once

#include "traces/store.h"

typedef struct SqlValue {
    enum { SQL_NULL, SQL_INT, SQL_REAL, SQL_TEXT } type;
    union {
        int64_t integer;
        double real;
        const char *text; /* borrowed */
    };
} SqlValue;

static inline SqlValue sql_null(void) {
    return (SqlValue){.type = SQL_NULL};
}

static inline SqlValue sql_int(int64_t integer) {
    return (SqlValue){.type = SQL_INT, .integer = integer};
}

static inline SqlValue sql_int_if(bool known, int64_t integer) {
    return known ? sql_int(integer) : sql_null();
}

static inline SqlValue sql_real(double real) {
    return (SqlValue){.type = SQL_REAL, .real = real};
}

/* NULL gives SQL's NULL. */
static inline SqlValue sql_text(const char *text) {
    return (SqlValue){.type = text ? SQL_TEXT : SQL_NULL, .text = text};
}

/* The values of ?1, ?2 and so on. Those past the statement's last parameter are ignored. */
typedef struct SqlValues {
    const SqlValue *items;
    int count;
} SqlValues;

#define SQL_VALUES(...) \
    ((SqlValues){(SqlValue[]){__VA_ARGS__}, sizeof((SqlValue[]){__VA_ARGS__}) / sizeof(SqlValue)})
#define SQL_NO_VALUES ((SqlValues){0})

/* Runs one statement to its end. */
bool sql_run(Store *store, const char *sql, SqlValues values, AivError *error);

/* Runs any number of statements that take no values. */
bool sql_script(Store *store, const char *sql, AivError *error);

/* The first column of the first row. `*result` is left alone if there is no row, or it is NULL. */
bool sql_get_int(Store *store, const char *sql, SqlValues values, int64_t *result, AivError *error);

/* Likewise, as text to free(); NULL if there is none. */
bool sql_get_text(Store *store, const char *sql, SqlValues values, char **result, AivError *error);

/* Calls `visit` on each row, until one call returns false, having set the error. */
typedef bool SqlVisit(void *context, sqlite3_stmt *row, AivError *error);
bool sql_each(Store *store, const char *sql, SqlValues values, SqlVisit *visit, void *context,
              AivError *error);

/* A statement to step and finalize; NULL on failure. */
sqlite3_stmt *sql_prepare(Store *store, const char *sql, SqlValues values, AivError *error);

/* The same for a statement that is prepared and bound, or NULL after a failure. Finalizes it. */
bool sql_visit(Store *store, sqlite3_stmt *statement, SqlVisit *visit, void *context,
               AivError *error);

/* Returns an SQLite result code. Text is copied. */
int sql_bind(sqlite3_stmt *statement, int parameter, SqlValue value);

/* Does nothing if the statement has no such parameter. */
void sql_bind_name(sqlite3_stmt *statement, const char *name, int64_t value);

/* "" for NULL. */
const char *sql_column_text(sqlite3_stmt *row, int column);
