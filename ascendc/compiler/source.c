#include "ascendc/compiler/source.h"

#include <ctype.h>
#include <string.h>

enum { MAX_SOURCE_BYTES = 64 << 20 };

typedef struct SourceFile {
    const char *name;
    ARRAY(const char *) lines;
} SourceFile;

static ARRAY(SourceFile) sources;

static const SourceFile *source_file(const char *name) {
    for (size_t i = 0; i < sources.count; i++)
        if (sources.items[i].name == name)
            return &sources.items[i];
    SourceFile file = {name};
    AivError ignored;
    size_t bytes = 0;
    for (const char *line = text_read_bytes(name, MAX_SOURCE_BYTES, &bytes, &ignored); line;) {
        unit_need_memory(ARRAY_PUSH(&file.lines, line));
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    unit_need_memory(ARRAY_PUSH(&sources, file));
    return &sources.items[sources.count - 1];
}

static const char *line_start(const Frame *frame) {
    const SourceFile *file = source_file(frame->file);
    return (size_t)frame->line <= file->lines.count ? file->lines.items[frame->line - 1] : "";
}

/* Only printable ASCII is kept, since the file's encoding is unknown. */
static ShortText squeezed(const char *start, const char *end) {
    ShortText result = {""};
    size_t length = 0;
    for (; start < end && length + 1 < sizeof result.text; start++)
        if (isgraph((unsigned char)*start))
            result.text[length++] = *start;
        else if (length > 0 && result.text[length - 1] != ' ')
            result.text[length++] = ' ';
    text_trim(result.text);
    return result;
}

ShortText source_line(const Frame *frame) {
    const char *start = line_start(frame), *end = start;
    while (*end && *end != '\n' && !name_starts(end, "//"))
        end++;
    return squeezed(start, end);
}

ShortText source_from(const Frame *frame, bool with_word_before) {
    const char *line = line_start(frame), *end = line + strcspn(line, "\n");
    if (frame->column < 1 || frame->column > end - line)
        return (ShortText){""};
    const char *start = line + frame->column - 1;
    while (with_word_before && start > line && isspace((unsigned char)start[-1]))
        start--;
    while (with_word_before && start > line &&
           (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    return squeezed(start, end);
}

ShortText source_argument(const Frame *frame, int index) {
    const char *line = line_start(frame);
    if (frame->column < 1 || (size_t)frame->column > strcspn(line, "\n"))
        return (ShortText){""};
    const char *at = line + frame->column - 1;
    at += strcspn(at, "(;");
    const char *start = at + 1;
    for (int depth = 0; *at && *at != ';'; at++) {
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (depth > 1 || (depth == 1 && *at != ','))
            continue;
        if (index-- == 0)
            return squeezed(start, at);
        if (depth == 0)
            break;
        start = at + 1;
    }
    return (ShortText){""};
}

ShortText source_assigned(const Frame *frame) {
    const char *line = line_start(frame);
    const char *end = memrchr(line, '=', (size_t)aiv_min(frame->column, strcspn(line, "\n")));
    while (end && end > line && isspace((unsigned char)end[-1]))
        end--;
    const char *start = end;
    while (start && start > line && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    return end ? squeezed(start, end) : (ShortText){""};
}
