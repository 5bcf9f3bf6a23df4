#include "cli/table.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/terminal.h"
#include "sim/base/error.h"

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
    for (int i = 0; i < length; i++)
        if (iscntrl((unsigned char)cell[i]))
            cell[i] = ' ';
    if (length >= 0 && ARRAY_PUSH(&table->cells, cell))
        return;
    if (length >= 0)
        free(cell);
    table->failed = true;
}

/* Characters, not bytes: UTF-8's continuation bytes take no room. */
static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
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
