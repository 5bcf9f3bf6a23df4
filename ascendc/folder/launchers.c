#include "ascendc/folder/launchers.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "ascendc/program/launches.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

enum { MAX_SOURCE_BYTES = 64 << 20 };

static bool is_same_file(const char *a, const char *b) {
    char first[PATH_MAX], second[PATH_MAX];
    return realpath(a, first) && realpath(b, second) && strcmp(first, second) == 0;
}

/* Turns each `kernel(x), launch(1)` into spaces, from the line that names the kernel. */
static void blank_launches(char *text) {
    for (char *mark = text; (mark = strstr(mark, "::aivsim::launch("));) {
        char *start = mark, *end = mark + strcspn(mark, ";");
        for (int depth = 0; start > text && (depth > 0 || !strchr(";{}\n", start[-1])); start--)
            depth += (start[-1] == ')') - (start[-1] == '(');
        for (char *at = start; at < end; at++)
            *at = *at == '\n' ? '\n' : ' ';
        mark = end;
    }
}

bool launchers_rewrite(const char *path, const Rewrites *given, Rewrites *all, AivError *error) {
    const char *changed = NULL;
    for (size_t i = 0; i < given->paths.count; i++) {
        if (is_same_file(given->paths.items[i], path)) {
            changed = given->texts.items[i];
            continue;
        }
        words_add(&all->paths, "%s", given->paths.items[i]);
        words_add(&all->texts, "%s", given->texts.items[i]);
    }
    size_t bytes = 0;
    char *original = changed ? NULL : text_read_bytes(path, MAX_SOURCE_BYTES, &bytes, error);
    if (!changed && !original)
        return false;
    int count = 0;
    char *text = launches_rewrite(changed ?: original, &count, error);
    free(original);
    if (!text)
        return error_prefix(error, "%s:", path);
    blank_launches(text);
    if (changed || count > 0) {
        words_add(&all->paths, "%s", path);
        words_add(&all->texts, "%s", text);
    }
    free(text);
    return !(all->paths.failed || all->texts.failed) || error_memory(error);
}
