/* A tiling record's structure: as named fields, and as C++ for the kernel. */
#pragma once

#include <stdio.h>

#include "ascendc/folder/chips.h"
#include "toolchain/words.h"

/* Starts as {0}. */
typedef struct RecordFields {
    ARRAY(AivField) fields; /* ends with {0} */
    Words names;
} RecordFields;

/* Adds the members of a structure that lies `offset` bytes into the record, as "a.b" and "c[2]". */
void record_add_structure(RecordFields *record, const AivHostLayout *layout, size_t offset);

/* Drops what lies past the record's end, and ends the list. A record of which no structure is
 * known gets the fields word[0], word[1], ... False without memory. */
bool record_finish(RecordFields *record, size_t bytes);

void record_free(RecordFields *record);

/* Writes a structure for each class that REGISTER_TILING_DATA_CLASS gives the operator, and names
 * the one for this key as the kernel's default. False without memory. */
bool record_declare(const AivHostLibrary *registry, const char *type, uint64_t key, FILE *text);
