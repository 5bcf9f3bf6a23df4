#include "sim/chip/entries.h"

#include <ini.h>
#include <stdio.h>
#include <string.h>

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

typedef struct Reader {
    const char *rest;
    int line;
    int refused_line; /* 0 until the visitor refuses */
    EntryVisitor *visit;
    void *context;
    AivError *error;
} Reader;

/* As fgets(), but the end of a long line is dropped and does not come back as another line. The
 * indent goes too, which inih would take to continue the line before. */
static char *next_line(char *line, int size, void *stream) {
    Reader *reader = stream;
    if (!*reader->rest || reader->refused_line)
        return NULL;
    const char *start = reader->rest + strspn(reader->rest, " \t\f\v");
    size_t length = strcspn(start, "\r\n"), kept = (size_t)aiv_min((int64_t)length, size - 3);
    reader->rest = start + length;
    reader->rest += *reader->rest == '\r';
    reader->rest += *reader->rest == '\n';
    reader->line++;
    memcpy(line, start, kept);
    line[kept] = '\0';
    for (char *mark = strchr(line, '#'); mark; mark = strchr(mark + 1, '#'))
        if (mark > line && (mark[-1] == ' ' || mark[-1] == '\t'))
            *mark = ';';
    return line;
}

/* Takes the quotes off a value, or off the part of it that comes before a status. */
static void unquote(char *value) {
    static const char *const quotes[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
    for (int i = 0; i < COUNT_OF(quotes); i++) {
        const char *inside = text_after_prefix(value, quotes[i][0]);
        const char *close = inside ? strstr(inside, quotes[i][1]) : NULL;
        if (!close)
            continue;
        const char *rest = close + strlen(quotes[i][1]);
        memmove(value, inside, (size_t)(close - inside));
        memmove(value + (close - inside), rest, strlen(rest) + 1);
        return;
    }
}

static int take_entry(void *stream, const char *section, const char *key, const char *value) {
    Reader *reader = stream;
    char bare[INI_MAX_LINE];
    snprintf(bare, sizeof bare, "%s", value ?: "");
    unquote(bare);
    if (!reader->visit(reader->context, &(Entry){section, key, bare}, reader->error))
        reader->refused_line = reader->line;
    return !reader->refused_line;
}

bool entries_visit(const char *file, const char *text, EntryVisitor *visit, void *context,
                   AivError *error) {
    Reader reader = {.rest = text, .visit = visit, .context = context, .error = error};
    int bad_line = ini_parse_stream(next_line, &reader, take_entry, &reader);
    if (bad_line == 0)
        return true;
    if (bad_line < 0)
        return error_memory(error);
    if (bad_line != reader.refused_line)
        aiv_refuse(error, "expected `key = value` or `[section]`");
    return error_prefix(error, "%s:%d: ", file, bad_line);
}
