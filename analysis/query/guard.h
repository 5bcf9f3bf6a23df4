/* Compiles SQL that a user wrote, if all that it does is read. */
#pragma once

#include "traces/store.h"

/* Exactly one statement; or NULL. The store goes on refusing what could reach another file. */
sqlite3_stmt *guard_prepare(Store *store, const char *sql, AivError *error);

/* Like store_fail(), but an error in the SQL is the request's fault. */
bool guard_fail(const Store *store, AivError *error);
