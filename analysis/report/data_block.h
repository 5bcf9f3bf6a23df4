/* Puts the rows of a query into a page, as a <script id="data-NAME"> that the browser does not run.
 * page/data.js reads them. Both functions finalize the statement, and fail on NULL. */
#pragma once

#include <stdio.h>

#include "traces/sql.h"

/* A JSON array: the names of the columns, and then each row as an array. */
bool data_block_json(FILE *page, const char *name, Store *store, sqlite3_stmt *rows,
                     AivError *error);

enum { MAX_PACKED_COLUMNS = 16 };

/* For millions of rows of integers. Each value is the difference from the one above it, in the
 * digits of Google's encoded polylines, and takes one or two characters as a rule. */
bool data_block_packed(FILE *page, const char *name, Store *store, sqlite3_stmt *rows,
                       AivError *error);
