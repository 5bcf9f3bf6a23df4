#include "ascendc/program/sources.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "ascendc/program/launches.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

enum { MAX_SOURCE_BYTES = 64 << 20, MAX_FILES = 4096 };

typedef struct Search {
    ProgramSources *sources;
    const Words *folders;
    ARRAY(struct stat) seen; /* one for each path */
    bool out_of_memory;
} Search;

/* True if there is such a file, whether or not it is new. */
static bool add_file(Search *search, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    for (size_t i = 0; i < search->seen.count; i++)
        if (search->seen.items[i].st_ino == status.st_ino &&
            search->seen.items[i].st_dev == status.st_dev)
            return true;
    words_add(&search->sources->paths, "%s", path);
    search->out_of_memory |= !ARRAY_PUSH(&search->seen, status) || search->sources->paths.failed;
    return true;
}

static void add_header(Search *search, const char *name, const char *own_folder) {
    bool found = *name == '/' ? add_file(search, name)
                              : own_folder && add_file(search, path_in(own_folder, name).text);
    for (size_t i = 0; !found && i < search->folders->count; i++)
        found = add_file(search, path_in(search->folders->items[i], name).text);
}

static void add_included(Search *search, const char *path, const char *text) {
    Path folder = path_folder(path), name;
    for (const char *at = text; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "include", 7) != 0)
            continue;
        at += 7 + strspn(at + 7, " \t");
        if (*at != '"' && *at != '<')
            continue;
        snprintf(name.text, PATH_MAX, "%.*s", (int)strcspn(at + 1, "\">\n"), at + 1);
        search->sources->is_unit_test |= strcmp(name.text, "tikicpulib.h") == 0;
        add_header(search, name.text, *at == '"' ? folder.text : NULL);
    }
}

static bool mentions_device(const char *text) {
    static const char *const signs[] = {"__global__",   "__aicore__",         "kernel_operator",
                                        "tikicpulib.h", "cpu_debug_launch.h", "simt_api/"};
    for (int i = 0; i < COUNT_OF(signs); i++)
        if (strstr(text, signs[i]))
            return true;
    return false;
}

/* Takes the text, and returns another; or NULL without memory. */
static char *replace_constants(ProgramSources *sources, char *text, const BuildWords *constants,
                               int *changes) {
    for (int i = 0; text && i < constants->count; i++) {
        const char *word = constants->items[i], *value = strchr(word, '=') + 1;
        int count = 0;
        char *old = text;
        text = rewrites_replace(old, text_short("%.*s", (int)(value - word) - 1, word).text, value,
                                &count);
        free(old);
        sources->has_constant[i] |= count > 0;
        *changes += count;
    }
    return text;
}

static bool read_source(Search *search, const char *path, const BuildWords *constants,
                        AivError *error) {
    ProgramSources *sources = search->sources;
    size_t bytes = 0;
    char *original = text_read_bytes(path, MAX_SOURCE_BYTES, &bytes, error);
    if (!original)
        return false;
    int changes = 0;
    add_included(search, path, original);
    char *text = launches_rewrite(original, &changes, error);
    sources->has_device_code |= changes > 0 || mentions_device(original);
    free(original);
    if (!text)
        return error_prefix(error, "%s:", path);
    text = replace_constants(sources, text, constants, &changes);
    if (text && changes > 0) {
        words_add(&sources->rewrites.paths, "%s", path);
        words_add(&sources->rewrites.texts, "%s", text);
    }
    search->out_of_memory |=
        !text || sources->rewrites.paths.failed || sources->rewrites.texts.failed;
    free(text);
    return true;
}

bool program_sources_find(ProgramSources *sources, const char *path, const Words *forced,
                          const Words *folders, const BuildWords *constants, AivError *error) {
    Search search = {sources, folders};
    errno = EISDIR;
    bool ok = add_file(&search, path) || error_file(error, "read", path);
    sources->has_device_code = text_has_suffix(path, ".asc");
    for (size_t i = 0; i < forced->count; i++)
        add_header(&search, forced->items[i], ".");
    for (size_t i = 0; ok && !search.out_of_memory && i < sources->paths.count; i++)
        ok = i < MAX_FILES ? read_source(&search, sources->paths.items[i], constants, error)
                           : aiv_refuse(error, "%s includes more than %d files", path, MAX_FILES);
    free(search.seen.items);
    return ok && (!search.out_of_memory || error_memory(error));
}

void program_sources_free(ProgramSources *sources) {
    words_free(&sources->paths);
    rewrites_free(&sources->rewrites);
}
