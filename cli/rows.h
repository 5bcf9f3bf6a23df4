/* Prints the rows of a query: as a table, as CSV or into a JSON document. */
#pragma once

#include "analysis/query/query.h"
#include "cli/json.h"

/* A lone row that is too wide to read is turned on its side. */
bool rows_print_table(Store *store, sqlite3_stmt *query, AivError *error);

/* Text that a spreadsheet would take for a formula gets an apostrophe in front. */
bool rows_print_csv(Store *store, sqlite3_stmt *query, AivError *error);

/* An array of objects. */
bool rows_to_json(Store *store, sqlite3_stmt *query, Json *json, const char *key, AivError *error);
