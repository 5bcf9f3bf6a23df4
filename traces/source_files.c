#include "traces/source_files.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/hash.h"

/* Splits each list of "file:line" into its lines, and cuts off their numbers. */
static const char files_sql[] =
    "WITH RECURSIVE lists (list) AS ("
    "  SELECT printf('%s\n%s\n', source, stack) FROM site_rows WHERE run_id = ?1"
    "  UNION ALL SELECT printf('%s\n%s\n%s\n%s\n', source, stack, related_source, related_stack)"
    "  FROM faults WHERE run_id = ?1"
    "  UNION SELECT substr(list, instr(list, '\n') + 1) FROM lists),"
    " lines (line) AS (SELECT rtrim(substr(list, 1, instr(list, '\n') - 1), '0123456789') FROM "
    "lists)"
    " SELECT DISTINCT substr(line, 1, length(line) - 1) FROM lines WHERE line LIKE '_%:' ORDER BY "
    "1";

typedef struct Keeper {
    Store *store;
    int64_t run_id;
    SourceReader *read;
    const void *context;
    size_t kept_bytes;
} Keeper;

static char *read_within_limit(Keeper *keeper, const char *file, AivError *why_not) {
    char *text = keeper->read(keeper->context, file, why_not);
    if (!text || keeper->kept_bytes + strlen(text) <= MAX_SOURCE_RUN_BYTES) {
        keeper->kept_bytes += text ? strlen(text) : 0;
        return text;
    }
    free(text);
    aiv_refuse(why_not, "the run's files come to more than %d MiB", MAX_SOURCE_RUN_BYTES >> 20);
    return NULL;
}

static bool keep_file(void *context, sqlite3_stmt *row, AivError *error) {
    Keeper *keeper = context;
    const char *file = sql_column_text(row, 0);
    AivError why_not = {0};
    char *text = read_within_limit(keeper, file, &why_not);
    SqlValue hash = text ? sql_int((int64_t)hash_bytes(0, text, strlen(text))) : sql_null();
    bool ok =
        (!text || sql_run(keeper->store, "INSERT OR IGNORE INTO source_text_rows VALUES (?, ?)",
                          SQL_VALUES(hash, sql_text(text)), error)) &&
        sql_run(keeper->store, "INSERT INTO source_file_rows VALUES (?, ?, ?, ?)",
                SQL_VALUES(sql_int(keeper->run_id), sql_text(file), hash,
                           sql_text(text ? NULL : why_not.message)),
                error);
    free(text);
    return ok;
}

bool source_files_add(Store *store, int64_t run_id, SourceReader *read, const void *context,
                      AivError *error) {
    Keeper keeper = {store, run_id, read, context};
    return sql_each(store, files_sql, SQL_VALUES(sql_int(run_id)), keep_file, &keeper, error);
}
