#include "ascendc/folder/symbols.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/text.h"

enum { MAX_NAME_LENGTH = 512 };

/* Leaves out parameters, template arguments and tags, and any words before the name: a template's
 * result, or "vtable for". A class's table and its operators go with its members, so they become
 * "Class::". */
static void add_name(const char *symbol, Words *names) {
    char name[MAX_NAME_LENGTH];
    size_t length = 0;
    int depth = 0;
    for (const char *at = symbol; !strchr(depth ? "'\n" : "('\n", *at); at++) {
        if (depth == 0 && at > symbol && at[-1] == ':' && text_after_prefix(at, "operator") &&
            sources_word_length(at) == strlen("operator"))
            break;
        depth += *at == '<' || *at == '[';
        if (depth == 0 && *at == ' ')
            length = 0;
        else if (depth == 0 && length < sizeof name - sizeof "::")
            name[length++] = *at;
        depth -= depth > 0 && (*at == '>' || *at == ']');
    }
    bool table =
        text_after_prefix(symbol, "vtable for") || text_after_prefix(symbol, "typeinfo for");
    snprintf(name + length, sizeof name - length, "%s", table ? "::" : "");
    if (!words_contain(names, name))
        words_add(names, "%s", name);
}

void symbols_missing(const char *messages, Words *names) {
    static const char *const marks[] = {"undefined reference to `", "undefined reference to '",
                                        "undefined symbol: "};
    for (int i = 0; i < COUNT_OF(marks); i++)
        for (const char *at = messages; (at = strstr(at, marks[i])); at++)
            add_name(at + strlen(marks[i]), names);
}

/* Whether the name at `at` heads a function's body or, unindented, gives a variable its value. */
static bool is_defined_at(const char *text, const char *at) {
    const char *line = at, *after = at + sources_word_length(at);
    while (line > text && line[-1] != '\n')
        line--;
    const char *first = line + strspn(line, " \t"), *end = after + strcspn(after, ";{");
    if (text_after_prefix(first, "static ") || strcspn(first, "(=.#\"") < (size_t)(at - first))
        return false;
    bool is_operator = sources_find_word(at, "operator") == at;
    after += is_operator ? strcspn(after, "(;{") : strspn(after, " \t");
    if (*after != '(')
        return first == line && *after && strchr("=[{", *after);
    int depth = 0;
    for (; after < end && depth >= 0; after++)
        depth += (*after == '(') - (*after == ')');
    return *end == '{' && depth == 0;
}

/* Whether the name at `at` is written alone, or as a member of `owner`. */
static bool may_belong_to(const char *text, const char *at, const char *owner) {
    size_t before = (size_t)(at - text), length = strlen(owner);
    if (before < 3 || strncmp(at - 2, "::", 2) != 0 || at[-3] == '>')
        return true;
    return before >= length + 2 && sources_find_word(at - 2 - length, owner) == at - 2 - length;
}

static bool seems_to_define(const char *text, const char *name) {
    char word[MAX_NAME_LENGTH] = "", owner[MAX_NAME_LENGTH] = "";
    for (const char *part = name; *part; part += strspn(part, ":~")) {
        size_t length = strcspn(part, ":");
        memcpy(owner, word, sizeof owner);
        snprintf(word, sizeof word, "%.*s", (int)length, part);
        if (!*word || !sources_find_word(text, word))
            return false;
        part += length;
    }
    bool is_class = text_has_suffix(name, "::");
    for (const char *at = text; *word && (at = sources_find_word(at, word)); at += strlen(word)) {
        const char *member = text_after_prefix(at + strlen(word), "::");
        if (is_class ? member && is_defined_at(text, member + (*member == '~'))
                     : is_defined_at(text, at) && (!*owner || may_belong_to(text, at, owner)))
            return true;
    }
    return false;
}

void symbols_find_files(const Words *names, const Words *candidates, const Words *tried,
                        Words *files) {
    bool *found = calloc(names->count + 1, sizeof *found);
    size_t left = found ? names->count : 0;
    files->failed |= !found;
    for (size_t i = 0; i < candidates->count && left > 0; i++) {
        const char *path = candidates->items[i];
        char *text = words_contain(tried, path) ? NULL : sources_read(path);
        size_t before = left;
        for (size_t j = 0; text && j < names->count; j++)
            if (!found[j] && seems_to_define(text, names->items[j])) {
                found[j] = true;
                left--;
            }
        if (left < before)
            words_add(files, "%s", path);
        free(text);
    }
    free(found);
}

/* ---- Members that are defined under an alias of their class ---- */

/* The text of the header that a file includes and shares its stem with, to be freed; or NULL. */
static char *own_header(const char *path, const char *text, const Words *includes) {
    const char *stem = basename(path);
    ShortText ending = text_short("%.*s.h\"", (int)strcspn(stem, "."), stem);
    const char *end = strstr(text, ending.text), *start = end;
    if (!end)
        return NULL;
    while (start > text && start[-1] != '"')
        start--;
    ShortText name = text_short("%.*s", (int)(end - start + strlen(ending.text) - 1), start);
    char *header = sources_read(path_in(path_folder(path).text, name.text).text);
    for (size_t i = 0; !header && i < includes->count; i++)
        header = sources_read(path_in(includes->items[i], name.text).text);
    return header;
}

/* With `using half = Half;` or `typedef Half half;` in the header, Half::Of is half::Of. */
static bool defines_by_alias(const char *text, const char *header, const char *name) {
    const char *member = strrchr(name, ':');
    if (!member || member == name || !*header)
        return false;
    const char *owner = --member;
    while (owner > name && owner[-1] != ':')
        owner--;
    ShortText class = text_short("%.*s", (int)(member - owner), owner);
    for (const char *at = header; at; at = strchr(at + 1, '\n')) {
        char alias[64], original[64];
        ShortText line = text_short("%.100s", at);
        if ((sscanf(line.text, " using %63[A-Za-z0-9_] = %63[A-Za-z0-9_]", alias, original) == 2 ||
             sscanf(line.text, " typedef %63[A-Za-z0-9_] %63[A-Za-z0-9_]", original, alias) == 2) &&
            strcmp(original, class.text) == 0 &&
            seems_to_define(text, text_short("%s%s", alias, member).text))
            return true;
    }
    return false;
}

void symbols_find_by_alias(const Words *names, const Words *candidates, const Words *tried,
                           const Words *includes, Words *files) {
    for (size_t i = 0; i < candidates->count && files->count == 0; i++) {
        const char *path = candidates->items[i];
        char *text = words_contain(tried, path) ? NULL : sources_read(path);
        char *header = text ? own_header(path, text, includes) : NULL;
        for (size_t j = 0; header && j < names->count && files->count == 0; j++)
            if (defines_by_alias(text, header, names->items[j]))
                words_add(files, "%s", path);
        free(header);
        free(text);
    }
}
