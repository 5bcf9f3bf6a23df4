#include "traces/bulk.h"

#include <stdlib.h>

#include "sim/base/error.h"

#define POINTER_TYPE "aivsim bulk source"

typedef struct Source {
    NextRow *next;
    void *context;
    AivError *error;
    RowStatus status;
    SqlValue row[MAX_BULK_COLUMNS];
} Source;

typedef struct Cursor {
    sqlite3_vtab_cursor base;
    Source *source; /* NULL if the argument was not one, as in a user's query */
} Cursor;

/* Columns c0, c1 and so on, then the hidden one that takes the argument. */
static int connect_table(sqlite3 *db, void *data, int count, const char *const *arguments,
                         sqlite3_vtab **table, char **message) {
    (void)data, (void)count, (void)arguments, (void)message;
    sqlite3_str *text = sqlite3_str_new(db);
    sqlite3_str_appendall(text, "CREATE TABLE x(");
    for (int i = 0; i < MAX_BULK_COLUMNS; i++)
        sqlite3_str_appendf(text, "c%d, ", i);
    sqlite3_str_appendall(text, "source HIDDEN)");
    char *sql = sqlite3_str_finish(text);
    int code = sql ? sqlite3_declare_vtab(db, sql) : SQLITE_NOMEM;
    sqlite3_free(sql);
    if (code != SQLITE_OK)
        return code;
    *table = calloc(1, sizeof **table);
    return *table ? SQLITE_OK : SQLITE_NOMEM;
}

static int disconnect_table(sqlite3_vtab *table) {
    free(table);
    return SQLITE_OK;
}

static int plan(sqlite3_vtab *table, sqlite3_index_info *info) {
    (void)table;
    if (info->nConstraint == 1 && info->aConstraint[0].usable) {
        info->aConstraintUsage[0].argvIndex = 1;
        info->aConstraintUsage[0].omit = true;
    }
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor) {
    (void)table;
    Cursor *own = calloc(1, sizeof *own);
    *cursor = (sqlite3_vtab_cursor *)own;
    return own ? SQLITE_OK : SQLITE_NOMEM;
}

static int close_cursor(sqlite3_vtab_cursor *cursor) {
    free(cursor);
    return SQLITE_OK;
}

static int advance(sqlite3_vtab_cursor *cursor) {
    Source *source = ((Cursor *)cursor)->source;
    source->status = source->next(source->context, source->row, source->error);
    return source->status == ROW_FAILED ? SQLITE_ERROR : SQLITE_OK;
}

static int start(sqlite3_vtab_cursor *cursor, int plan_number, const char *plan_text, int count,
                 sqlite3_value **arguments) {
    (void)plan_number, (void)plan_text;
    Source *source = count == 1 ? sqlite3_value_pointer(arguments[0], POINTER_TYPE) : NULL;
    ((Cursor *)cursor)->source = source;
    return source ? advance(cursor) : SQLITE_OK;
}

static int at_end(sqlite3_vtab_cursor *cursor) {
    const Source *source = ((Cursor *)cursor)->source;
    return !source || source->status != ROW_READY;
}

static int give_column(sqlite3_vtab_cursor *cursor, sqlite3_context *result, int column) {
    const SqlValue *value = &((Cursor *)cursor)->source->row[column];
    if (value->type == SQL_INT)
        sqlite3_result_int64(result, value->integer);
    else if (value->type == SQL_REAL)
        sqlite3_result_double(result, value->real);
    else if (value->type == SQL_TEXT)
        sqlite3_result_text(result, value->text, -1, SQLITE_STATIC);
    return SQLITE_OK;
}

int bulk_register(sqlite3 *db) {
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = plan,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start,
        .xNext = advance,
        .xEof = at_end,
        .xColumn = give_column,
    };
    return sqlite3_create_module(db, "bulk_rows", &module, NULL);
}

/* OR FAIL spares a statement journal: on failure the whole transaction is rolled back anyway. */
static char *insert_statement(Store *store, const BulkTable *table) {
    sqlite3_str *sql = sqlite3_str_new(store->db);
    sqlite3_str_appendf(sql, "INSERT OR FAIL INTO %s SELECT ?1", table->name);
    for (int i = 0; i < table->columns; i++)
        sqlite3_str_appendf(sql, ", c%d", i);
    sqlite3_str_appendf(sql, " FROM bulk_rows(?2) WHERE true %s", table->on_conflict);
    return sqlite3_str_finish(sql);
}

bool bulk_insert(Store *store, const BulkTable *table, int64_t run_id, NextRow *next, void *context,
                 AivError *error) {
    char *sql = insert_statement(store, table);
    if (!sql)
        return error_memory(error);
    sqlite3_stmt *statement = sql_prepare(store, sql, SQL_VALUES(sql_int(run_id)), error);
    sqlite3_free(sql);
    if (!statement)
        return false;
    Source source = {next, context, error};
    sqlite3_bind_pointer(statement, 2, &source, POINTER_TYPE, NULL);
    bool ok = sqlite3_step(statement) == SQLITE_DONE;
    if (!ok && source.status != ROW_FAILED)
        store_fail(store, error);
    sqlite3_finalize(statement);
    return ok;
}
