/* How the database spells a line of a kernel: "file:line". */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "traces/sql.h"

typedef struct SourceText {
    char text[PATH_MAX + 16];
} SourceText;

/* NULL for no site. The value lasts as long as `room`. */
static inline SqlValue sql_source(const AivSite *site, SourceText *room) {
    if (!site)
        return sql_null();
    snprintf(room->text, sizeof room->text, "%s:%d", site->file, site->line);
    return sql_text(room->text);
}
