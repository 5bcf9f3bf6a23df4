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

/* The callers of a site, innermost first and one a line, as many as fit; NULL if it has none. */
static inline SqlValue sql_stack(const AivSite *site, SourceText *room) {
    size_t used = 0;
    while (site && (site = aiv_site_caller(site))) {
        size_t left = sizeof room->text - used;
        size_t length =
            snprintf(room->text + used, left, "%s%s:%d", used ? "\n" : "", site->file, site->line);
        if (length >= left)
            break;
        used += length;
    }
    room->text[used] = '\0';
    return sql_text(used ? room->text : NULL);
}
