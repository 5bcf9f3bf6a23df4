#include "cli/table.h"

#include <ctype.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "cli/terminal.h"
#include "sim/base/error.h"

enum { MAX_MEASURED_CHARACTERS = 1024 };

void table_column(Table *table, const char *heading, Align align) {
    table->failed |= !ARRAY_PUSH(&table->columns, align);
    table_cell(table, "%s", heading);
}

void table_cell(Table *table, const char *format, ...) {
    char *cell = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&cell, format, arguments);
    va_end(arguments);
    if (length >= 0)
        make_plain(cell);
    if (length >= 0 && ARRAY_PUSH(&table->cells, cell))
        return;
    if (length >= 0)
        free(cell);
    table->failed = true;
}

/* In columns: a Chinese character takes two, and a combining accent none. */
static int width_of(const char *text) {
    static locale_t utf8;
    size_t bytes = 0;
    while (text[bytes] && isascii(text[bytes]))
        bytes++;
    if (!text[bytes] || !(utf8 = utf8 ?: newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL)))
        return (int)strlen(text);
    wchar_t wide[MAX_MEASURED_CHARACTERS];
    locale_t before = uselocale(utf8);
    size_t count = mbstowcs(wide, text, COUNT_OF(wide));
    int width = count < COUNT_OF(wide) ? wcswidth(wide, count) : -1;
    uselocale(before);
    return width >= 0 ? width : (int)strlen(text);
}

static void print_row(const Table *table, size_t row, const int *widths) {
    size_t columns = table->columns.count, first = row * columns;
    int gap = table->indent; /* held back until text follows, so that no line ends in spaces */
    bool empty = true;
    for (size_t i = 0; i < columns && first + i < table->cells.count; i++) {
        const char *cell = table->cells.items[first + i];
        int padding = widths[i] - width_of(cell);
        bool right = table->columns.items[i] == ALIGN_RIGHT;
        gap += right ? padding : 0;
        if (*cell) {
            printf("%*s%s%s%s", gap, "", row ? "" : style(BOLD), cell, row ? "" : style(PLAIN));
            gap = 0;
            empty = false;
        }
        gap += 2 + (right ? 0 : padding);
    }
    if (row > 0 || !empty)
        putchar('\n');
}

bool table_print(Table *table, AivError *error) {
    size_t columns = table->columns.count;
    int *widths = table->failed ? NULL : calloc(columns + 1, sizeof *widths);
    bool ok = widths || error_memory(error);
    if (widths && columns > 0) {
        for (size_t i = 0; i < table->cells.count; i++)
            widths[i % columns] = aiv_max(widths[i % columns], width_of(table->cells.items[i]));
        for (size_t row = 0; row * columns < table->cells.count && !ferror(stdout); row++)
            print_row(table, row, widths);
    }
    free(widths);
    table_free(table);
    return ok;
}

void table_free(Table *table) {
    for (size_t i = 0; i < table->cells.count; i++)
        free(table->cells.items[i]);
    free(table->cells.items);
    free(table->columns.items);
    *table = (Table){0};
}
