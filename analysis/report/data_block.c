#include "analysis/report/data_block.h"

#include <math.h>

typedef struct JsonBlock {
    FILE *page;
    Store *store;
    sqlite3_stmt *quote;
} JsonBlock;

static bool write_text(JsonBlock *block, const char *text, AivError *error) {
    sqlite3_reset(block->quote);
    if (sql_bind(block->quote, 1, sql_text(text)) != SQLITE_OK ||
        sqlite3_step(block->quote) != SQLITE_ROW)
        return store_fail(block->store, error);
    fputs(sql_column_text(block->quote, 0), block->page);
    return true;
}

static bool write_value(JsonBlock *block, sqlite3_stmt *row, int column, AivError *error) {
    int type = sqlite3_column_type(row, column);
    if (type == SQLITE_TEXT)
        return write_text(block, sql_column_text(row, column), error);
    bool number = type == SQLITE_INTEGER ||
                  (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(row, column)));
    fputs(number ? sql_column_text(row, column) : "null", block->page);
    return true;
}

static bool write_json_row(void *context, sqlite3_stmt *row, AivError *error) {
    JsonBlock *block = context;
    bool ok = true;
    for (int i = 0; ok && i < sqlite3_column_count(row); i++) {
        fputs(i == 0 ? "],\n[" : ",", block->page);
        ok = write_value(block, row, i, error);
    }
    return ok;
}

bool data_block_json(FILE *page, const char *name, Store *store, sqlite3_stmt *rows,
                     AivError *error) {
    /* Only a '<' could end the block early. */
    static const char quote[] = "SELECT replace(json_quote(?), '<', '\\u003c')";
    JsonBlock block = {page, store, rows ? sql_prepare(store, quote, SQL_NO_VALUES, error) : NULL};
    if (!block.quote) {
        sqlite3_finalize(rows);
        return false;
    }
    fprintf(page, "<script type=\"application/json\" id=\"data-%s\">[[", name);
    for (int i = 0; i < sqlite3_column_count(rows); i++)
        fprintf(page, "%s\"%s\"", i > 0 ? "," : "", sqlite3_column_name(rows, i));
    bool ok = sql_visit(store, rows, write_json_row, &block, error);
    fputs("]]</script>\n", page);
    sqlite3_finalize(block.quote);
    return ok;
}

enum { DIGIT_BITS = 5, MORE_DIGITS = 1 << DIGIT_BITS, FIRST_DIGIT = '?', MAX_DIGITS = 13 };

typedef struct PackedBlock {
    FILE *page;
    int columns;
    uint64_t above[MAX_PACKED_COLUMNS];
} PackedBlock;

static bool write_packed_row(void *context, sqlite3_stmt *row, AivError *error) {
    (void)error;
    PackedBlock *block = context;
    char digits[MAX_PACKED_COLUMNS * MAX_DIGITS], *at = digits;
    for (int i = 0; i < block->columns; i++) {
        uint64_t value = sqlite3_column_int64(row, i), step = value - block->above[i];
        uint64_t bits = (int64_t)step < 0 ? ~(step << 1) : step << 1;
        for (; bits >= MORE_DIGITS; bits >>= DIGIT_BITS)
            *at++ = (char)(FIRST_DIGIT + MORE_DIGITS + bits % MORE_DIGITS);
        *at++ = (char)(FIRST_DIGIT + bits);
        block->above[i] = value;
    }
    fwrite(digits, 1, at - digits, block->page);
    return true;
}

bool data_block_packed(FILE *page, const char *name, Store *store, sqlite3_stmt *rows,
                       AivError *error) {
    PackedBlock block = {page, (int)aiv_min(sqlite3_column_count(rows), MAX_PACKED_COLUMNS)};
    fprintf(page, "<script type=\"text/plain\" id=\"data-%s\" data-columns=\"", name);
    for (int i = 0; i < block.columns; i++)
        fprintf(page, "%s%s", i > 0 ? " " : "", sqlite3_column_name(rows, i));
    fputs("\">", page);
    bool ok = sql_visit(store, rows, write_packed_row, &block, error);
    fputs("</script>\n", page);
    return ok;
}
