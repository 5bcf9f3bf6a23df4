/* Keeps many texts that are written in turns, in a temporary file, and gives each back whole. A
 * text is a chain of pieces in the file, so it takes the same memory however long it grows. */
#pragma once

#include <stdio.h>

#include <aivsim/types.h>

/* Where its first and last pieces lie in the file; zero for an empty text. */
typedef struct SpooledText {
    int64_t first, last;
} SpooledText;

bool spool_append(FILE *spool, SpooledText *text, const char *piece, size_t bytes, AivError *error);

/* The caller checks `out` for failure. */
bool spool_copy(FILE *spool, const SpooledText *text, FILE *out, AivError *error);
