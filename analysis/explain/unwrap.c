#include "analysis/explain/unwrap.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/text.h"

enum { MAX_PREFIX_BYTES = 160 };

static const char digits[] = "0123456789";

static bool starts_field(const char *text, const char *const *fields) {
    for (; *fields; fields++)
        if (*text == **fields && text_after_prefix(text, *fields))
            return true;
    return false;
}

/* The length of the start of `line` that `other` has too, if any number counts as any other. It
 * must look like a prefix, since two pieces of a wrapped line may well start alike. */
static size_t shared_prefix(const char *line, const char *other, const char *const *fields) {
    size_t at = 0, length = 0;
    bool in_stamp = false; /* within a word such as 10:15:02Z */
    while (at < MAX_PREFIX_BYTES && line[at] && line[at] != '\n' &&
           !starts_field(line + at, fields)) {
        char next = line[at];
        if (isdigit((unsigned char)next) && isdigit((unsigned char)*other)) {
            at += strspn(line + at, digits);
            other += strspn(other, digits);
            continue;
        }
        if (next != *other++)
            break;
        at++;
        bool closes = strchr(":]>|#", next) || (next == ')' && memchr(line, '(', at));
        bool blank = isblank((unsigned char)next);
        if (closes || (blank && in_stamp))
            length = at;
        in_stamp = next == ':' || (in_stamp && !blank && !(next == ',' && line[at] == ' '));
    }
    return length;
}

char *log_unwrap(const char *text, const char *const *fields) {
    char *result = malloc(strlen(text) + 1), *to = result;
    if (!result)
        return NULL;
    for (const char *line = text, *before = ""; *line;) {
        const char *end = strchrnul(line, '\n');
        for (const char *at = line + shared_prefix(line, before, fields); at < end; at++) {
            if (at[0] == '\033' && at[1] == '[')
                at += 2 + strspn(at + 2, "0123456789;");
            else if (isgraph((unsigned char)*at))
                *to++ = *at;
        }
        if (line + strspn(line, " \r") < end)
            before = line;
        line = end + (*end == '\n');
    }
    *to = '\0';
    return result;
}
