#include "toolchain/messages.h"

#include <string.h>

#include "sim/base/text.h"

/* The rest of a path that starts with an entry of our headers, from its '/'; or NULL. */
static const char *in_own_headers(const char *path, const char *cache) {
    const char *entry = text_after_prefix(path, cache);
    const char *key = entry ? text_after_prefix(entry, "/headers-") : NULL;
    return key ? key + strcspn(key, "/\n") : NULL;
}

/* GCC names the second and later includers on lines of their own. */
static const char *includer_of(const char *line) {
    const char *first = text_after_prefix(line, "In file included from ");
    return first ? first : text_after_prefix(line + strspn(line, " "), "from ");
}

/* Returns the end of the copy, which is no longer than the line. */
static char *copy_line(char *to, const char *line, const char *end, const char *cache) {
    while (line < end) {
        const char *rest = in_own_headers(line, cache);
        if (rest) {
            to = mempcpy(to, MESSAGES_OWN_HEADERS, strlen(MESSAGES_OWN_HEADERS));
            line = rest;
        } else {
            *to++ = *line++;
        }
    }
    return to;
}

void messages_tidy(char *messages, const char *cache) {
    char *to = messages;
    bool ours = false; /* the last remark, whose source follows it, indented */
    for (const char *line = messages, *end; *line; line = end) {
        end = strchrnul(line, '\n');
        end += *end == '\n';
        const char *includer = includer_of(line);
        bool kept = !ours;
        if (includer) {
            kept = *includer != '<' && !in_own_headers(includer, cache);
        } else if (*line != ' ') {
            static const char expansion[] = ": note: expanded from ";
            ours = in_own_headers(line, cache) != NULL;
            kept = !ours || !memmem(line, (size_t)(end - line), expansion, strlen(expansion));
        }
        if (kept)
            to = copy_line(to, line, end, cache);
    }
    *to = '\0';
}
