#include "ascendc/folder/entry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"

/* Whether the declaration that `at` is in began with `template`. */
static bool in_template(const char *text, const char *at) {
    const char *start = at;
    while (start > text && !strchr(";}", start[-1]))
        start--;
    const char *word = sources_find_word(start, "template");
    for (; word && word < at; word = sources_find_word(word + strlen("template"), "template"))
        if (word[strlen("template") + strspn(word + strlen("template"), " \t\r\n")] == '<')
            return true;
    return false;
}

static bool declares_mixed(const char *text) {
    const char *type = text ? strstr(text, "KERNEL_TYPE_") : NULL;
    return type && type == sources_find_word(text, "KERNEL_TYPE_MIX_AIC_1_2") &&
           !strstr(type + 1, "KERNEL_TYPE_");
}

/* A file that is the operator's for certain may call its only kernel anything. */
static bool find_in_file(Entry *entry, const char *path, const char *wanted, bool certain) {
    char *text = sources_read(path);
    int count = 0;
    bool matched = false;
    for (const char *at = text; at && (at = sources_find_word(at, "__global__"));) {
        const char *start = at;
        if (!(at = sources_find_word(at, "void")))
            break;
        at += strlen("void");
        at += strspn(at, " \t\r\n");
        size_t length = sources_word_length(at);
        bool matches = sources_same_name(at, length, wanted);
        if (matched && !matches)
            continue;
        /* A kernel may be written twice, with a plain form under #ifdef for its unit test. */
        entry->is_template = (matched && entry->is_template) || in_template(text, start);
        snprintf(entry->name, sizeof entry->name, "%.*s", (int)length, at);
        matched = matches;
        count++;
    }
    entry->is_mixed = declares_mixed(text);
    free(text);
    snprintf(entry->file.text, sizeof entry->file.text, "%s", path);
    return matched || (certain && count == 1);
}

static bool has_stem(const char *path, const char *stem) {
    return sources_same_name(basename(path), strcspn(basename(path), "."), stem);
}

bool entry_find(Entry *entry, const Tree *tree, const AivHostConfig *config, const Family *family,
                AivError *error) {
    const char *stem = config->kernel_file ? config->kernel_file : tree->type;
    const char *name = config->kernel_entry ? config->kernel_entry : tree->type;
    Words files = {0};
    sources_list(path_in(tree->path.text, "op_kernel").text, SOURCES_KERNEL, family, &files);
    bool found = false, named = false;
    for (size_t i = files.count; !found && i-- > 0;) /* the chip's own subfolder is listed last */
        if (has_stem(files.items[i], stem)) {
            named = true;
            found = find_in_file(entry, files.items[i], name, true);
        }
    for (size_t i = 0; !found && !named && i < files.count; i++)
        found = find_in_file(entry, files.items[i], name, false);
    bool failed = files.failed;
    words_free(&files);
    if (found || failed)
        return found || error_memory(error);
    return aiv_refuse(error, "%s%s has no __global__ function named after %s, for %s",
                      named ? entry->file.text : tree->path.text, named ? "" : "/op_kernel", name,
                      config->chip);
}
