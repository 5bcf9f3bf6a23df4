#include "cli/fault_json.h"

#include <string.h>

#include "sim/base/text.h"
#include "traces/fault_row.h"

static void json_lines(Json *json, const char *key, const char *lines) {
    json_begin_array(json, key);
    for (size_t length; lines && *lines; lines += length + (lines[length] == '\n')) {
        char line[PATH_MAX + 16];
        length = strcspn(lines, "\n");
        snprintf(line, sizeof line, "%.*s", (int)length, lines);
        json_text(json, NULL, line);
    }
    json_end(json);
}

static void json_fault(Json *json, const SqlValue row[FAULT_COLUMNS]) {
    json_begin_object(json, NULL);
    for (int i = 0; i < FAULT_COLUMNS; i++) {
        const char *key = fault_columns[i], *text = row[i].type == SQL_TEXT ? row[i].text : NULL;
        if (strcmp(key, "position") == 0) /* the array's order says it */
            continue;
        if (text_has_suffix(key, "stack"))
            json_lines(json, key, text);
        else if (strcmp(key, "waived") == 0)
            json_bool(json, key, row[i].type == SQL_INT && row[i].integer);
        else if (row[i].type == SQL_INT)
            json_integer(json, key, row[i].integer);
        else
            json_text(json, key, text);
    }
    json_end(json);
}

void json_each_fault(Json *json, const Outcome *outcome) {
    for (size_t i = 0; i < outcome->faults.count; i++) {
        SqlValue row[FAULT_COLUMNS];
        SourceText room[FAULT_TEXTS];
        fault_row_fill(&outcome->faults.items[i], (int)i, row, room);
        json_fault(json, row);
    }
}

static bool json_stored_fault(void *json, sqlite3_stmt *stored, AivError *error) {
    (void)error;
    SqlValue row[FAULT_COLUMNS];
    for (int i = 0, column = 1; i < FAULT_COLUMNS; i++, column++)
        row[i] = sqlite3_column_type(stored, column) == SQLITE_INTEGER
                     ? sql_int(sqlite3_column_int64(stored, column))
                     : sql_text((const char *)sqlite3_column_text(stored, column));
    json_fault(json, row);
    return true;
}

bool json_each_stored_fault(Json *json, Store *store, int64_t run_id, AivError *error) {
    return sql_each(store, "SELECT * FROM faults WHERE run_id = ? ORDER BY position",
                    SQL_VALUES(sql_int(run_id)), json_stored_fault, json, error);
}
