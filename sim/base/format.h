/* A kernel's printf. Each value comes with its kind, so a conversion that does not fit it, as %d
 * for 64 bits, still prints the value, and no format can reach memory. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { FORMAT_INT = 'i', FORMAT_LONG = 'l', FORMAT_REAL = 'r', FORMAT_POINTER = 'p' };
enum { FORMAT_MOST_VALUES = 32, FORMAT_MOST_BYTES = 4096 };

typedef struct FormatText {
    char text[FORMAT_MOST_BYTES]; /* what does not fit is cut off */
} FormatText;

typedef struct FormatValues {
    const char *kinds;     /* a letter for each */
    const uint64_t *words; /* an int is in the low half, and a real is a double's bits */
    /* Copies the string at a kernel's pointer; or says there why it cannot. */
    void (*read_string)(const void *context, uint64_t address, FormatText *string);
    const void *context;
} FormatValues;

/* A conversion that is not known, or that has no value left, is printed as it stands. */
void format_text(FormatText *out, const char *format, const FormatValues *values);
