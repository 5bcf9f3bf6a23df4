#include "sim/base/format.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MOST_FLAGS = 5, MOST_DIGITS = 3 };

/* The pattern is put together here from parts that have been checked. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

typedef struct Conversion {
    const char *start;
    int shape_length; /* from the %, over the flags, the width and the precision */
    char letter;
    const char *end;
} Conversion;

static const char *skip(const char *at, const char *characters, size_t most) {
    size_t length = strspn(at, characters);
    return at + (length < most ? length : most);
}

static Conversion read_conversion(const char *start) {
    const char *at = skip(skip(start + 1, "-+ #0", MOST_FLAGS), "0123456789", MOST_DIGITS);
    if (*at == '.')
        at = skip(at + 1, "0123456789", MOST_DIGITS);
    const char *letter = skip(at, "hlzjtL", 2);
    return (Conversion){start, (int)(at - start), *letter, letter + (*letter != '\0')};
}

static void convert(char *to, size_t room, const Conversion *conversion, char kind, uint64_t word,
                    const FormatValues *values) {
    char letter = conversion->letter, pattern[32];
    double real;
    memcpy(&real, &word, sizeof real);
    bool wants_real = strchr("fFeEgGaA", letter), is_signed = wants_real || strchr("di", letter);
    if (kind == FORMAT_INT)
        word = is_signed ? (uint64_t)(int32_t)word : (uint32_t)word;
    if (kind == FORMAT_REAL && !wants_real)
        letter = 'f';
    else if (kind != FORMAT_REAL)
        real = (double)(int64_t)word;
    bool is_integer = strchr("diuoxXp", letter);
    snprintf(pattern, sizeof pattern, "%s%.*s%s%c", letter == 'p' ? "0x" : "",
             conversion->shape_length, conversion->start, is_integer ? "ll" : "",
             letter == 'p' ? 'x' : letter);
    if (is_integer) {
        snprintf(to, room, pattern, (unsigned long long)word);
    } else if (letter == 'c') {
        snprintf(to, room, pattern, (int)(word & 0xFF));
    } else if (letter == 's') {
        FormatText string = {""};
        values->read_string(values->context, word, &string);
        snprintf(to, room, pattern, string.text);
    } else {
        snprintf(to, room, pattern, real);
    }
}

void format_text(FormatText *out, const char *format, const FormatValues *values) {
    size_t used = 0, taken = 0;
    while (*format && used + 1 < sizeof out->text) {
        Conversion conversion = *format == '%' ? read_conversion(format) : (Conversion){0};
        if (conversion.letter && strchr("diuoxXpcsfFeEgGaA", conversion.letter) &&
            values->kinds[taken]) {
            convert(out->text + used, sizeof out->text - used, &conversion, values->kinds[taken],
                    values->words[taken], values);
            taken++;
            used += strlen(out->text + used);
            format = conversion.end;
        } else {
            out->text[used++] = *format;
            format += format[0] == '%' && format[1] == '%' ? 2 : 1;
        }
    }
    out->text[used] = '\0';
}
