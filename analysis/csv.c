#include "analysis/csv.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/text.h"

enum { MAX_TITLE_ROWS = 100 };

typedef struct Reader {
    CsvFile *file;
    const char *next; /* the text that is left */
    int line;
    char separator;
    CsvRow row; /* the one being read */
    bool row_ended, out_of_memory;
} Reader;

const char *csv_file_cell(const CsvFile *file, const CsvRow *row, int column) {
    if (column < 0 || column >= row->cell_count)
        return "";
    return file->text.items + file->cells.items[row->first_cell + column];
}

bool csv_same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " _-");
        b += strspn(b, " _-");
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return *a == *b;
    }
}

static int find_cell(const CsvFile *file, const CsvRow *row, const char *name) {
    for (int column = 0; column < row->cell_count; column++)
        if (csv_same_name(csv_file_cell(file, row, column), name))
            return column;
    return NO_COLUMN;
}

int csv_file_column(const CsvFile *file, const char *name) {
    return find_cell(file, &file->header, name);
}

static void add_cell(void *bytes, size_t length, void *context) {
    Reader *reader = context;
    CsvFile *file = reader->file;
    const char *text = bytes;
    for (; length > 0 && isspace((unsigned char)*text); length--)
        text++;
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    if (!ARRAY_RESERVE(&file->text, file->text.count + length + 1) ||
        !ARRAY_PUSH(&file->cells, (uint32_t)file->text.count)) {
        reader->out_of_memory = true;
        return;
    }
    memcpy(file->text.items + file->text.count, length ? text : "", length);
    file->text.count += length;
    file->text.items[file->text.count++] = '\0';
    reader->row.cell_count++;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    ((Reader *)context)->row_ended = true;
}

/* Forgets the cells of the row that was read last. */
static void drop_row(Reader *reader) {
    CsvFile *file = reader->file;
    if (reader->row.cell_count > 0)
        file->text.count = file->cells.items[reader->row.first_cell];
    file->cells.count = reader->row.first_cell;
}

/* Not libcsv's default, which would swallow a tab that separates cells. */
static int is_blank(unsigned char c) {
    return c == ' ';
}

static size_t line_length(const char *text) {
    size_t length = strcspn(text, "\r\n");
    if (text[length] == '\r')
        length++;
    return length + (text[length] == '\n');
}

/* Strictly, a quoted cell may span lines. Leniently, a row is one line whatever its quotes. */
static bool parse_row(Reader *reader, bool strict) {
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | (strict ? CSV_STRICT | CSV_STRICT_FINI : 0));
    csv_set_delim(&parser, reader->separator);
    csv_set_space_func(&parser, is_blank);
    csv_set_blk_size(&parser, 4096);
    reader->row = (CsvRow){.line = reader->line, .first_cell = (int)reader->file->cells.count};
    reader->row_ended = false;
    bool ok;
    do {
        size_t length = line_length(reader->next);
        ok = csv_parse(&parser, reader->next, length, add_cell, end_row, reader) == length;
        reader->next += length;
        reader->line++;
    } while (ok && strict && !reader->row_ended && *reader->next);
    ok = ok && csv_fini(&parser, add_cell, end_row, reader) == 0;
    reader->out_of_memory |= csv_error(&parser) == CSV_ENOMEM;
    csv_free(&parser);
    return ok;
}

/* Returns whether the row's quotes were in order. */
static bool read_row(Reader *reader) {
    const char *start = reader->next;
    if (parse_row(reader, true))
        return true;
    drop_row(reader);
    reader->next = start;
    reader->line = reader->row.line;
    parse_row(reader, false);
    return false;
}

/* The number of cells up to the last that is not empty. */
static int filled_cells(const CsvFile *file, const CsvRow *row) {
    int count = row->cell_count;
    while (count > 0 && !*csv_file_cell(file, row, count - 1))
        count--;
    return count;
}

static bool find_header(Reader *reader, const char *const *key_columns) {
    for (int rows = 0; rows <= MAX_TITLE_ROWS && *reader->next; rows++) {
        for (const char *separator = ",;\t"; *separator; separator++) {
            Reader trial = *reader;
            trial.separator = *separator;
            parse_row(&trial, false);
            for (const char *const *key = key_columns; *key; key++)
                if (find_cell(trial.file, &trial.row, *key) != NO_COLUMN) {
                    *reader = trial;
                    return true;
                }
            reader->out_of_memory = trial.out_of_memory;
            drop_row(&trial);
        }
        reader->next += line_length(reader->next);
        reader->line++;
    }
    return false;
}

static bool check_header(const CsvFile *file, const char *path, AivError *error) {
    const CsvRow *header = &file->header;
    if (filled_cells(file, header) > MAX_CSV_COLUMNS)
        return aiv_refuse(error, "%s:%d: more than %d columns", path, header->line,
                          MAX_CSV_COLUMNS);
    for (int column = 0; column < header->cell_count; column++) {
        const char *name = csv_file_cell(file, header, column);
        if (*name && csv_file_column(file, name) != column)
            return aiv_refuse(error, "%s:%d: two columns are named '%s'", path, header->line, name);
    }
    return true;
}

static bool holds_data(const CsvFile *file, const CsvRow *row) {
    int filled = filled_cells(file, row);
    if (filled == 0 || (filled == 1 && *csv_file_cell(file, row, 0) == '#'))
        return false;
    for (int column = 0; column < file->header.cell_count; column++)
        if (!csv_same_name(csv_file_cell(file, row, column),
                           csv_file_cell(file, &file->header, column)))
            return true;
    return false;
}

static bool read_table(Reader *reader, const char *path, const char *const *key_columns,
                       AivError *error) {
    CsvFile *file = reader->file;
    if (!find_header(reader, key_columns))
        return reader->out_of_memory
                   ? error_memory(error)
                   : aiv_refuse(error, "%s: found no header line with a column named %s", path,
                                key_columns[0]);
    file->header = reader->row;
    if (!check_header(file, path, error))
        return false;
    while (*reader->next && !reader->out_of_memory) {
        bool well_quoted = read_row(reader);
        CsvRow row = reader->row;
        if (!well_quoted && row.cell_count != file->header.cell_count)
            row.damage = "a double quote is missing or out of place";
        else if (filled_cells(file, &row) > file->header.cell_count)
            row.damage = "more cells than the header has columns; a cell that holds the separator "
                         "needs double quotes";
        if (!holds_data(file, &row))
            drop_row(reader);
        else if (!ARRAY_PUSH(&file->rows, row))
            reader->out_of_memory = true;
    }
    return !reader->out_of_memory || error_memory(error);
}

bool csv_file_parse(CsvFile *file, const char *path, const char *text,
                    const char *const *key_columns, AivError *error) {
    *file = (CsvFile){0};
    return read_table(&(Reader){.file = file, .next = text, .line = 1}, path, key_columns, error);
}

bool csv_file_read(CsvFile *file, const char *path, const char *const *key_columns,
                   AivError *error) {
    *file = (CsvFile){0};
    char *text = text_read_file(path, MAX_CSV_BYTES, error);
    bool ok = text && csv_file_parse(file, path, text, key_columns, error);
    free(text);
    return ok;
}

static bool converts(const char *encoding, const char *text) {
    iconv_t converter = iconv_open("WCHAR_T", encoding);
    if ((intptr_t)converter == -1)
        return false;
    char *next = (char *)text;
    size_t left = strlen(text), done;
    do {
        char room[1024], *to = room;
        done = iconv(converter, &next, &left, &to, &(size_t){sizeof room});
    } while (done == (size_t)-1 && errno == E2BIG);
    iconv_close(converter);
    return left == 0;
}

static bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

bool csv_file_check_encoding(const CsvFile *file, const char *path, int column, AivError *error) {
    for (size_t i = 0; i < file->rows.count; i++) {
        const char *cell = csv_file_cell(file, &file->rows.items[i], column);
        if (!is_ascii(cell) && !converts("UTF-8", cell))
            return aiv_refuse(error, "%s:%d: %s is not UTF-8 text%s; save the file as CSV UTF-8",
                              path, file->rows.items[i].line,
                              csv_file_cell(file, &file->header, column),
                              converts("GBK", cell) ? ", and may be in the encoding GBK"
                                                    : ", but in another encoding");
    }
    return true;
}

void csv_file_free(CsvFile *file) {
    free(file->rows.items);
    free(file->cells.items);
    free(file->text.items);
    *file = (CsvFile){0};
}
