/* Prints rows in aligned columns on standard output.
 *
 *     Table table = {0};
 *     table_column(&table, "name", ALIGN_LEFT);
 *     table_column(&table, "cycles", ALIGN_RIGHT);
 *     table_cell(&table, "%s", name);  // cells fill the rows from left to right
 *     table_cell(&table, "%" PRId64, cycles);
 *     return table_print(&table, error);
 */
#pragma once

#include <aivsim/types.h>

#include "sim/base/array.h"

typedef enum Align { ALIGN_LEFT, ALIGN_RIGHT } Align;

typedef struct Table {
    int indent; /* spaces before each line */
    ARRAY(Align) columns;
    ARRAY(char *) cells; /* the headings first */
    bool failed;
} Table;

/* If every heading is empty, there is no line of headings. */
void table_column(Table *table, const char *heading, Align align);

/* Control characters become spaces. */
AIV_PRINTF(2, 3) void table_cell(Table *table, const char *format, ...);

/* Prints the table and frees it. False if memory ran out at any point. */
bool table_print(Table *table, AivError *error);

/* Leaves it empty. */
void table_free(Table *table);
