/* The file under a spool: rows of integers and text, written in any order of tables and lanes and
 * read back a table at a time, lane by lane. A lane is a core, or one pipe of a core, so rows come
 * out in the order of their table's key, in which SQLite loads them fastest.
 *
 * Each lane gathers rows in a chunk, and appends it to the file when it is full. */
#pragma once

#include "traces/spool.h"
#include "traces/sql.h"

typedef enum SpoolTable {
    SPOOL_BUFFERS,
    SPOOL_BLOCKS,
    SPOOL_TILES,
    SPOOL_SITES,
    SPOOL_INSTRUCTIONS,
    SPOOL_WAITS,
    SPOOL_RELEASES,
    SPOOL_STATEMENTS,
    SPOOL_STATEMENT_TIMES,
    SPOOL_TABLE_COUNT
} SpoolTable;

typedef struct SpoolFile SpoolFile;

SpoolFile *spool_file_new(const char *database, AivError *error);
void spool_file_free(SpoolFile *file);

/* Drops all that was written. */
void spool_file_clear(SpoolFile *file);

/* A row has the table's columns after run_id. A failure is remembered until the file is sealed. */
void spool_file_put(SpoolFile *file, SpoolTable table, int lane, const SqlValue *row);

/* Completes the file. Tables that `level` does not keep will be ignored. */
bool spool_file_seal(SpoolFile *file, TraceLevel level, AivError *error);

/* The level at which it was sealed, in any process; TRACE_NONE if it was not. */
TraceLevel spool_file_level(const SpoolFile *file);

/* Inserts its rows, inside the caller's transaction. */
bool spool_file_load(const SpoolFile *file, Store *store, int64_t run_id, AivError *error);

const SpoolFile *spool_file(const Spool *spool);
