/* The `key = value` entries of an INI text, read by inih.
 *
 * A line may be indented, and have any length: one that is too long for inih is cut. A comment
 * starts with ; or #, at the start of a line or after a space. */
#pragma once

#include <aivsim/types.h>

enum { MAX_ENTRY_BYTES = 200 };

typedef struct Entry {
    const char *section; /* "" before the first */
    const char *key;
    const char *value;
} Entry;

typedef bool EntryVisitor(void *context, const Entry *entry, AivError *error);

/* Stops at the first line that is malformed or that `visit` refuses, and names it as file:line. */
bool entries_visit(const char *file, const char *text, EntryVisitor *visit, void *context,
                   AivError *error);
