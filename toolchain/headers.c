#include "toolchain/headers.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/output_file.h"
#include "sim/base/text.h"

static bool make_folders(const char *path) {
    return mkdir(path, 0700) == 0 || errno == EEXIST ||
           (errno == ENOENT && make_folders(path_folder(path).text) && make_folders(path));
}

/* The link is relative, since the entry's folder is about to be renamed. */
static bool add_alias(const char *root, const char *header, const char *folder, const char *name,
                      AivError *error) {
    Path place = path_in(root, folder), target = path_in(".", header);
    Path path = path_in(place.text, text_short("%s.h", name).text);
    for (const char *at = folder; *folder != '.' && (at = strchr(at, '/')); at++)
        target = path_in("..", target.text);
    return (make_folders(place.text) &&
            (symlink(target.text, path.text) == 0 || errno == EEXIST)) ||
           error_file(error, "make", path.text);
}

static bool add_aliases(const char *root, const char *list, AivError *error) {
    char *text = strdup(list), *lines = NULL, *words = NULL;
    Words folders = {0};
    const char *header = "";
    bool ok = text || error_memory(error);
    for (char *line = text; ok && (line = strtok_r(line, "\n", &lines)); line = NULL) {
        if (*line == '=')
            header = line + strlen("= ");
        if (*line == '=' || *line == '#')
            continue;
        if (*line != ' ')
            words_free(&folders);
        for (char *word = line; ok && (word = strtok_r(word, " ", &words)); word = NULL) {
            bool is_folder = text_has_suffix(word, "/");
            if (is_folder)
                words_add(&folders, "%s", word);
            ok = !folders.failed || error_memory(error);
            for (size_t i = 0; ok && !is_folder && i < folders.count; i++)
                ok = add_alias(root, header, folders.items[i], word, error);
        }
    }
    words_free(&folders);
    free(text);
    return ok;
}

static Path place_of(const Workshop *workshop, const Resource *header) {
    return path_in(workshop->folder.text, strstr(header->path, "include/") + strlen("include/"));
}

static bool write_headers(Workshop *workshop, const void *headers, AivError *error) {
    for (const Resource *header = headers; header->name; header++) {
        Path path = place_of(workshop, header);
        if (!make_folders(path_folder(path.text).text))
            return error_file(error, "make", path_folder(path.text).text);
        if (!output_file_save(path.text, header->text, strlen(header->text), error))
            return false;
    }
    for (const Resource *list = headers; list->name; list++)
        if (strcmp(list->name, "aliases.txt") == 0 &&
            !add_aliases(path_folder(place_of(workshop, list).text).text, list->text, error))
            return false;
    return true;
}

bool headers_get(const Resource *headers, CacheEntry *entry, AivError *error) {
    uint64_t key = 0;
    for (const Resource *header = headers; header->name; header++)
        key = hash_bytes(hash_bytes(key, header->path, strlen(header->path)), header->text,
                         strlen(header->text));
    return cache_get(&(Recipe){"headers", key, write_headers, headers}, entry, error);
}
