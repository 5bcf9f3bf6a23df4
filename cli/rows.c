#include "cli/rows.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "cli/table.h"
#include "sim/base/error.h"

/* A long table is aligned and printed a page at a time, so that memory stays flat. */
enum { PAGE_ROWS = 10000, WIDEST_LONE_ROW = 100 };

static const char *column_name(sqlite3_stmt *query, int column) {
    const char *name = sqlite3_column_name(query, column);
    return name ? name : "";
}

/* A blob is shown in hex, up to its first few dozen bytes. */
static const char *cell_text(sqlite3_stmt *query, int column, ShortText *room) {
    if (sqlite3_column_type(query, column) != SQLITE_BLOB)
        return sql_column_text(query, column);
    const uint8_t *bytes = sqlite3_column_blob(query, column);
    int count = sqlite3_column_bytes(query, column), shown = (int)aiv_min(count, 40);
    *room = (ShortText){""};
    for (int i = 0; i < shown; i++)
        *room = text_short("%s%02X%s", room->text, bytes[i],
                           i == shown - 1 && shown < count ? "..." : "");
    return room->text;
}

static void add_row(Table *table, sqlite3_stmt *query) {
    for (int i = 0; i < (int)table->columns.count; i++) {
        ShortText room;
        if (sqlite3_column_type(query, i) == SQLITE_TEXT)
            table->columns.items[i] = ALIGN_LEFT;
        table_cell(table, "%s", cell_text(query, i, &room));
    }
}

static bool is_one_wide_row(const Table *table) {
    size_t columns = table->columns.count, width = 0;
    if (table->failed || columns < 2 || table->cells.count != 2 * columns)
        return false;
    for (size_t i = 0; i < columns; i++)
        width += 2 + aiv_max((int64_t)strlen(table->cells.items[i]),
                             (int64_t)strlen(table->cells.items[columns + i]));
    return width > WIDEST_LONE_ROW;
}

static void turn_on_side(Table *table) {
    Table turned = {0};
    table_column(&turned, "", ALIGN_LEFT);
    table_column(&turned, "", ALIGN_LEFT);
    for (size_t i = 0, columns = table->columns.count; i < columns; i++) {
        table_cell(&turned, "%s", table->cells.items[i]);
        table_cell(&turned, "%s", table->cells.items[columns + i]);
    }
    table_free(table);
    *table = turned;
}

bool rows_print_table(Store *store, sqlite3_stmt *query, AivError *error) {
    bool has_row, ok = query_step(store, query, &has_row, error);
    for (int page = 0; ok && (page == 0 || has_row) && !ferror(stdout); page++) {
        Table table = {0};
        for (int i = 0; i < sqlite3_column_count(query); i++)
            table_column(&table, column_name(query, i), ALIGN_RIGHT);
        for (int row = 0; ok && has_row && row < PAGE_ROWS; row++) {
            add_row(&table, query);
            ok = query_step(store, query, &has_row, error);
        }
        if (page == 0 && is_one_wide_row(&table))
            turn_on_side(&table);
        ok = ok && table_print(&table, error);
        table_free(&table);
    }
    return ok;
}

/* A spreadsheet set to another separator starts a cell after each ';', tab or line break too. */
static bool print_csv_text(const char *text, AivError *error) {
    char *guarded = malloc(2 * strlen(text) + 1), *to = guarded;
    if (!guarded)
        return error_memory(error);
    for (const char *c = text; *c; *to++ = *c++) {
        const char *first = c == text || strchr(";\t\r\n", c[-1]) ? c + strspn(c, " \"") : "";
        if (*first && strchr("=+-@", *first))
            *to++ = '\'';
    }
    if (strpbrk(text, ",;\"\t\r\n"))
        csv_fwrite(stdout, guarded, to - guarded);
    else
        fwrite(guarded, 1, to - guarded, stdout);
    free(guarded);
    return true;
}

static bool print_csv_line(sqlite3_stmt *query, bool headings, AivError *error) {
    bool ok = true;
    for (int i = 0; ok && i < sqlite3_column_count(query); i++) {
        ShortText room;
        fputs(i > 0 ? "," : "", stdout);
        if (headings)
            ok = print_csv_text(column_name(query, i), error);
        else if (sqlite3_column_type(query, i) == SQLITE_TEXT)
            ok = print_csv_text(sql_column_text(query, i), error);
        else
            fputs(cell_text(query, i, &room), stdout);
    }
    putchar('\n');
    return ok;
}

bool rows_print_csv(Store *store, sqlite3_stmt *query, AivError *error) {
    bool has_row;
    bool ok = query_step(store, query, &has_row, error) && print_csv_line(query, true, error);
    while (ok && has_row && !ferror(stdout))
        ok = print_csv_line(query, false, error) && query_step(store, query, &has_row, error);
    return ok;
}

static void add_json_value(Json *json, sqlite3_stmt *query, int column) {
    const char *key = column_name(query, column);
    ShortText room;
    switch (sqlite3_column_type(query, column)) {
    case SQLITE_NULL: json_null(json, key); break;
    case SQLITE_INTEGER: json_integer(json, key, sqlite3_column_int64(query, column)); break;
    case SQLITE_FLOAT: json_real(json, key, sqlite3_column_double(query, column)); break;
    default: json_text(json, key, cell_text(query, column, &room));
    }
}

bool rows_to_json(Store *store, sqlite3_stmt *query, Json *json, const char *key, AivError *error) {
    bool has_row, ok;
    json_begin_array(json, key);
    while ((ok = query_step(store, query, &has_row, error)) && has_row) {
        json_begin_object(json, NULL);
        for (int i = 0; i < sqlite3_column_count(query); i++)
            add_json_value(json, query, i);
        json_end(json);
    }
    json_end(json);
    return ok;
}
