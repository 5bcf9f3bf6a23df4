#include "ascendc/folder/knobs.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/text.h"

static bool calls_any(const char *line, const char *const *functions) {
    for (; *functions; functions++) {
        const char *at = sources_find_word(line, *functions);
        if (at && at[strlen(*functions)] == '(')
            return true;
    }
    return false;
}

static bool assigns_member(const char *line, const char *name) {
    for (const char *at = line; (at = sources_find_word(at, name)); at += strlen(name)) {
        const char *after = at + strlen(name);
        after += *after == '[' ? strcspn(after, "=") : strspn(after, " \t");
        if (at > line && strchr(".>", at[-1]) && after[0] == '=' && after[1] != '=')
            return true;
    }
    return false;
}

/* A field such as tile.rows[2] may be set as a part of any of the members that hold it. */
static bool sets_field(const char *line, const char *field) {
    for (const char *part = field; *part; part += strspn(part, ".")) {
        ShortText name = text_short("%.*s", (int)sources_word_length(part), part);
        ShortText setter = text_short("set_%s", name.text);
        if (*name.text && (calls_any(line, (const char *[]){setter.text, NULL}) ||
                           assigns_member(line, name.text)))
            return true;
        part += strcspn(part, ".");
    }
    return false;
}

static bool decides(const char *line, KnobKind kind, const char *name) {
    static const char *const cores[] = {"GetCoreNumAiv", "GetAivCoreNum", "GetCoreNum", NULL};
    static const char *const ub[] = {"GetUbSize", NULL};
    switch (kind) {
    case KNOB_CONSTANT: return strstr(line, KNOB_VALUE);
    case KNOB_CORES: return calls_any(line, cores);
    case KNOB_UB: return calls_any(line, ub) || strstr(line, "CoreMemType::UB");
    default: return sets_field(line, name);
    }
}

bool knobs_find(const Tree *tree, const Family *family, KnobKind kind, const char *name,
                KnobVisit *visit, void *context, AivError *error) {
    Words paths = {0};
    bool constant = kind == KNOB_CONSTANT;
    sources_list(path_in(tree->path.text, "op_host").text, SOURCES_AND_HEADERS, family, &paths);
    if (constant)
        sources_list(path_in(tree->path.text, "op_kernel").text, SOURCES_AND_HEADERS, family,
                     &paths);
    bool ok = !paths.failed || error_memory(error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        char *text = sources_read(paths.items[i]);
        char *marked =
            text && constant ? rewrites_replace(text, name, KNOB_VALUE, &(int){0}) : NULL;
        char *rest = text, *marked_rest = marked;
        for (KnobLine line = {paths.items[i], 1}; ok && rest; line.number++) {
            line.text = text_trim(strsep(&rest, "\n"));
            line.pattern = marked_rest ? text_trim(strsep(&marked_rest, "\n")) : NULL;
            if (decides(line.pattern ? line.pattern : line.text, kind, name))
                ok = visit(context, &line, error);
        }
        free(marked);
        free(text);
    }
    words_free(&paths);
    return ok;
}
