/* Inserts many rows with one statement. SQLite pulls them from a C function through the
 * table-valued function `bulk_rows`, which is quicker than binding them, even in batches. */
#pragma once

#include "traces/sql.h"

enum { MAX_BULK_COLUMNS = 20 };

typedef enum RowStatus { ROW_READY, ROW_END, ROW_FAILED } RowStatus;

/* Fills in the next row, or sets the error. Its text must last until the next call. */
typedef RowStatus NextRow(void *context, SqlValue *row, AivError *error);

typedef struct BulkTable {
    const char *name;
    int columns;             /* after run_id, which is its first */
    const char *on_conflict; /* an ON CONFLICT clause; or NULL */
} BulkTable;

bool bulk_insert(Store *store, const BulkTable *table, int64_t run_id, NextRow *next, void *context,
                 AivError *error);

/* Once for each connection. Returns an SQLite result code. */
int bulk_register(sqlite3 *db);
