/* Tables as people, spreadsheets and profilers save them, with columns found by name.
 *
 * The header is the first line that names a column the caller asks for, so a title may stand above
 * it, and it decides the separator: a comma, a semicolon or a tab. In a column's name, letter case,
 * spaces, hyphens and underscores do not count. Empty rows, `# remarks` and repeats of the header
 * are left out, and cells are trimmed. A damaged row is kept, marked, and spoils no other. */
#pragma once

#include <aivsim/types.h>

#include "sim/base/array.h"

enum { MAX_CSV_BYTES = 64 << 20, MAX_CSV_COLUMNS = 1024, NO_COLUMN = -1 };

typedef struct CsvRow {
    int line;           /* where it starts, counted from 1 */
    const char *damage; /* why its cells cannot be matched with the columns; or NULL */
    int first_cell, cell_count;
} CsvRow;

typedef struct CsvFile {
    CsvRow header;
    ARRAY(CsvRow) rows;
    ARRAY(uint32_t) cells; /* offsets in `text` */
    ARRAY(char) text;
} CsvFile;

/* The header must have one of `key_columns`, which ends with NULL. Free the file in either case. */
bool csv_file_read(CsvFile *file, const char *path, const char *const *key_columns,
                   AivError *error);

/* Whether two names are equal as those of columns are. */
bool csv_same_name(const char *a, const char *b);

/* The same for a text in memory. `path` is for messages. */
bool csv_file_parse(CsvFile *file, const char *path, const char *text,
                    const char *const *key_columns, AivError *error);

/* The index of a column, or NO_COLUMN. */
int csv_file_column(const CsvFile *file, const char *name);

/* "" for NO_COLUMN, and past the end of a short row. */
const char *csv_file_cell(const CsvFile *file, const CsvRow *row, int column);

/* Refuses a file in which a column that will be shown or stored is not UTF-8. Others, such as
 * remarks, may be in any encoding. Takes NO_COLUMN. */
bool csv_file_check_encoding(const CsvFile *file, const char *path, int column, AivError *error);

void csv_file_free(CsvFile *file);
