/* Reading what users type, and small pieces of what they are told. */
#pragma once

#include <aivsim/types.h>

/* Returned by value, for use within one expression: printf("%s", text_bytes(size).text). */
typedef struct ShortText {
    char text[96];
} ShortText;

/* Formats, and cuts off what does not fit. */
AIV_PRINTF(1, 2) ShortText text_short(const char *format, ...);

/* Names for a message, cut off where they do not fit. Start with {""}. */
typedef struct TextList {
    char text[1024];
} TextList;

void text_list_add(TextList *list, const char *separator, const char *name);

/* "512 B", "1.5 KiB", "128 MiB" */
ShortText text_bytes(int64_t bytes);

/* The whole text must be the number: decimal (even with leading zeros) or 0x hex, with an optional
 * sign and no spaces. False also if it overflows. */
bool text_parse_integer(const char *text, int64_t *value);
bool text_parse_unsigned(const char *text, uint64_t *value);

/* Likewise in C's notation for a double, which includes "inf" and "nan". */
bool text_parse_real(const char *text, double *value);

/* These refuse in the name of `what`: "--cores must be a whole number from 1 to 64, not 'x'". */
bool text_integer_within(const char *what, const char *text, int64_t least, int64_t most,
                         int64_t *value, AivError *error);
bool text_real_within(const char *what, const char *text, double least, double most, double *value,
                      AivError *error);

/* What follows `prefix`, or NULL if the text does not start with it. Both ignore letter case. */
const char *text_after_prefix(const char *text, const char *prefix);
bool text_has_suffix(const char *text, const char *suffix);

/* Cuts white space off both ends, in place. */
char *text_trim(char *text);

/* The search for what a misspelt word meant. Start with {.word = typed}, then offer each name. */
typedef struct Nearest {
    const char *word;
    char name[64]; /* the best so far; empty while none is close */
    int distance;
} Nearest;

void nearest_consider(Nearest *nearest, const char *name);

/* "; did you mean 'float16'?", or "" if no name was close. */
ShortText nearest_hint(const Nearest *nearest);

/* Reads a whole file or pipe, or standard input for "-", and refuses one above `limit_bytes`.
 * Returns its bytes and a NUL after them, for the caller to free; or NULL. */
char *text_read_bytes(const char *path, size_t limit_bytes, size_t *bytes, AivError *error);

/* The same for UTF-8 text: drops a byte order mark, and refuses a file with a NUL in it. */
char *text_read_file(const char *path, size_t limit_bytes, AivError *error);
