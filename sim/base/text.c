#include "sim/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "sim/base/array.h"
#include "sim/base/error.h"

ShortText text_short(const char *format, ...) {
    ShortText result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

void text_list_add(TextList *list, const char *separator, const char *name) {
    size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? separator : "", name);
}

ShortText text_bytes(int64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double size = (double)bytes;
    int unit = 0;
    for (; fabs(size) >= 1023.95; unit++)
        size /= 1024;
    return text_short("%.*f %s", size != trunc(size), size, units[unit]);
}

static bool parse_digits(const char *text, uint64_t *value) {
    const char *hex = text_after_prefix(text, "0x"), *digits = hex ?: text;
    if (!*digits || digits[strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789")])
        return false;
    errno = 0;
    *value = strtoull(digits, NULL, hex ? 16 : 10);
    return errno != ERANGE;
}

bool text_parse_unsigned(const char *text, uint64_t *value) {
    return parse_digits(text + (*text == '+'), value);
}

bool text_parse_integer(const char *text, int64_t *value) {
    bool negative = *text == '-';
    uint64_t magnitude;
    if (!parse_digits(text + (negative || *text == '+'), &magnitude) ||
        magnitude > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? -magnitude : magnitude);
    return true;
}

bool text_parse_real(const char *text, double *value) {
    char *end;
    errno = 0;
    *value = strtod(text, &end);
    bool overflow = errno == ERANGE && isinf(*value);
    return end > text && !*end && !isspace((unsigned char)*text) && !overflow;
}

bool text_integer_within(const char *what, const char *text, int64_t least, int64_t most,
                         int64_t *value, AivError *error) {
    if (text_parse_integer(text, value) && *value >= least && *value <= most)
        return true;
    ShortText range = {""};
    if (most < INT64_MAX)
        range = text_short(" from %" PRId64 " to %" PRId64, least, most);
    else if (least > INT64_MIN)
        range = text_short(" of at least %" PRId64, least);
    return aiv_refuse(error, "%s must be a whole number%s, not '%s'", what, range.text, text);
}

bool text_real_within(const char *what, const char *text, double least, double most, double *value,
                      AivError *error) {
    if (text_parse_real(text, value) && *value >= least && *value <= most)
        return true;
    return aiv_refuse(error, "%s must be a number from %.15g to %.15g, not '%s'", what, least, most,
                      text);
}

const char *text_after_prefix(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncasecmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool text_has_suffix(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcasecmp(text + length - tail, suffix) == 0;
}

char *text_trim(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

enum { LONGEST_NAME = sizeof((Nearest){0}.name) - 1 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    unsigned char cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            int64_t best = i + j;
            if (i > 0 && j > 0)
                best = aiv_min(aiv_min(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = aiv_min(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    return cost[a_length][b_length];
}

void nearest_consider(Nearest *nearest, const char *name) {
    int typed = (int)strnlen(nearest->word, LONGEST_NAME + 1), length = (int)strlen(name);
    if (typed > LONGEST_NAME || length > LONGEST_NAME)
        return;
    int distance = edit_distance(nearest->word, typed, name, length);
    bool close = distance <= (typed + 1) / 3 || (typed >= 3 && strcasestr(name, nearest->word));
    if (close && (!nearest->name[0] || distance < nearest->distance)) {
        memcpy(nearest->name, name, (size_t)length + 1);
        nearest->distance = distance;
    }
}

ShortText nearest_hint(const Nearest *nearest) {
    return nearest->name[0] ? text_short("; did you mean '%s'?", nearest->name) : (ShortText){""};
}

static bool refuse_size(const char *name, size_t limit_bytes, AivError *error) {
    return aiv_refuse(error, "%s is larger than the limit of %s", name,
                      text_bytes((int64_t)limit_bytes).text);
}

static char *read_stream(FILE *stream, const char *name, size_t limit_bytes, size_t *bytes,
                         AivError *error) {
    enum { STEP_BYTES = 65536 };
    ARRAY(char) data = {0};
    struct stat file;
    if (fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode) &&
        (size_t)file.st_size > limit_bytes) {
        refuse_size(name, limit_bytes, error);
        return NULL;
    }
    bool ok = true;
    do {
        if (!ARRAY_RESERVE(&data, data.count + STEP_BYTES + 1)) {
            free(data.items);
            error_memory(error);
            return NULL;
        }
        data.count += fread(data.items + data.count, 1, STEP_BYTES, stream);
        data.items[data.count] = '\0';
        if (ferror(stream))
            ok = error_file(error, "read", name);
        else if (data.count > limit_bytes)
            ok = refuse_size(name, limit_bytes, error);
    } while (ok && !feof(stream));
    *bytes = data.count;
    if (ok)
        return data.items;
    free(data.items);
    return NULL;
}

char *text_read_bytes(const char *path, size_t limit_bytes, size_t *bytes, AivError *error) {
    if (strcmp(path, "-") == 0)
        return read_stream(stdin, "standard input", limit_bytes, bytes, error);
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        error_file(error, "read", path);
        return NULL;
    }
    char *data = read_stream(stream, path, limit_bytes, bytes, error);
    fclose(stream);
    return data;
}

char *text_read_file(const char *path, size_t limit_bytes, AivError *error) {
    size_t bytes;
    char *text = text_read_bytes(path, limit_bytes, &bytes, error);
    if (!text)
        return NULL;
    if (strlen(text) < bytes) {
        free(text);
        aiv_refuse(error,
                   "%s is not UTF-8 text: it holds a NUL byte, as binary and UTF-16 files do",
                   path);
        return NULL;
    }
    const char *start = text_after_prefix(text, "\xEF\xBB\xBF") ?: text;
    return memmove(text, start, strlen(start) + 1);
}
