/* Runs a named query, or a user's SQL, so that it can neither change the database nor write a file.
 *
 * A named query is a file in analysis/queries/, which the sqlite3 shell can run as it is. Its first
 * line describes it, and two kinds of comment line may follow:
 *
 *     -- needs: tiles     the trace level without which it has no answer
 *     -- :limit = 20      a parameter's default, which may be NULL
 *
 * Any query may use :run, :base (the run before), :sweep and :core (NULL for all). */
#pragma once

#include "sim/base/resource.h"
#include "sim/base/text.h"
#include "traces/lookup.h"

extern const Resource named_queries[];

ShortText query_name(const Resource *query);

/* The length of its description, which starts at *text. */
int query_description(const Resource *query, const char **text);

typedef struct QueryRequest {
    const char *text; /* a name, or SQL */
    int64_t run_id;   /* or LATEST */
    int64_t core;     /* or ALL_CORES */
    /* Each is "NAME=VALUE". A value that reads as a number is one. Of two, the later wins. */
    const char *const *parameters;
    int parameter_count;
} QueryRequest;

/* A statement to step and finalize; or NULL. From here on, the store can only be read. */
sqlite3_stmt *query_start(Store *store, const QueryRequest *request, AivError *error);

/* The same for a named query that takes only :sweep. It leaves the store as it is. */
sqlite3_stmt *query_of_sweep(Store *store, const char *name, int64_t sweep_id, AivError *error);

/* Sets *has_row. */
bool query_step(Store *store, sqlite3_stmt *query, bool *has_row, AivError *error);
