/* A manifest's lines are "KIND HASH PATH", where KIND is r for a file that was read, a for one that
 * is absent, and p for a product. The last line is "end". */
#include "toolchain/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/text.h"

enum { MAX_LIST_BYTES = 64 << 20, PIECE_BYTES = 32768, PATH_COLUMN = 19 };

uint64_t manifest_hash_file(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return 0;
    char piece[PIECE_BYTES];
    uint64_t hash = 1;
    ssize_t bytes;
    while ((bytes = TEMP_FAILURE_RETRY(read(file, piece, sizeof piece))) > 0)
        hash = hash_bytes(hash, piece, (size_t)bytes);
    close(file);
    return bytes < 0 ? 0 : hash;
}

/* ---- Make rules ---- */

/* Cuts the next word out of a rule, in place, and undoes make's escapes. NULL after the last. */
static char *next_word(char **rest) {
    char *from = *rest;
    while (*from == ' ' || *from == '\n' || (*from == '\\' && from[1] == '\n'))
        from++;
    char *word = from, *to = from;
    for (; *from && *from != ' ' && *from != '\n'; *to++ = *from++)
        from += (*from == '\\' && (from[1] == ' ' || from[1] == '#')) ||
                (*from == '$' && from[1] == '$');
    *rest = from + (*from != '\0');
    *to = '\0';
    return *word ? word : NULL;
}

/* The rest of a path that lies in the folder; or NULL. Compilers leave out a leading "./". */
static const char *name_within(const char *path, const char *folder) {
    while (strncmp(folder, "./", 2) == 0)
        folder += 2;
    size_t length = strlen(folder);
    while (length > 0 && folder[length - 1] == '/')
        length--;
    if (strcmp(folder, ".") == 0 || !*folder)
        return *path == '/' ? NULL : path;
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static void add_rival(Manifest *manifest, const char *folder, const char *name) {
    Path rival = path_in(folder, name);
    /* One look for a folder that is missing serves all that might lie in it. */
    for (Path up; access((up = path_folder(rival.text)).text, F_OK) != 0 &&
                  strcmp(up.text, rival.text) != 0;)
        rival = up;
    if (access(rival.text, F_OK) != 0 && !words_contain(&manifest->absent, rival.text))
        words_add(&manifest->absent, "%s", rival.text);
}

/* A name in quotes is first looked for beside the file that includes it. A rule does not say which
 * that was, only that it is listed earlier, so `includers` gathers the folders of all those. */
static void add_rivals(Manifest *manifest, const char *path, const Words *search_path,
                       Words *includers) {
    Path folder = path_folder(path);
    for (size_t found = 0; found < search_path->count; found++) {
        const char *name = name_within(path, search_path->items[found]);
        if (!name)
            continue;
        for (size_t i = 0; i < found; i++)
            add_rival(manifest, search_path->items[i], name);
        for (size_t i = 0; i < includers->count; i++)
            add_rival(manifest, includers->items[i], name);
        if (!words_contain(includers, folder.text))
            words_add(includers, "%s", folder.text);
    }
}

bool manifest_add_rule(Manifest *manifest, const char *rule_file, const char *own_folder,
                       const Words *search_path, AivError *error) {
    size_t bytes = 0;
    char *rule = text_read_bytes(rule_file, MAX_LIST_BYTES, &bytes, error), *rest = rule;
    if (!rule)
        return false;
    Words includers = {0};
    next_word(&rest); /* the rule's target */
    for (const char *path; (path = next_word(&rest));) {
        if (name_within(path, own_folder))
            continue;
        if (!words_contain(&manifest->read, path))
            words_add(&manifest->read, "%s", path);
        add_rivals(manifest, path, search_path, &includers);
    }
    manifest->absent.failed |= includers.failed;
    words_free(&includers);
    free(rule);
    return true;
}

/* ---- Saving and checking ---- */

static bool changed_since(const char *path, struct timespec time) {
    struct stat status;
    return stat(path, &status) != 0 || status.st_ctim.tv_sec > time.tv_sec ||
           (status.st_ctim.tv_sec == time.tv_sec && status.st_ctim.tv_nsec > time.tv_nsec);
}

static bool list_products(FILE *file, const char *folder) {
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *found; walk && (found = fts_read(walk));) {
        const char *name = found->fts_path + strlen(folder) + 1;
        if (found->fts_info == FTS_F && strcmp(name, MANIFEST_NAME) != 0)
            fprintf(file, "p %016" PRIx64 " %s\n", manifest_hash_file(found->fts_path), name);
    }
    return walk && fts_close(walk) == 0;
}

bool manifest_save(const Manifest *manifest, const char *folder, uint64_t *identity,
                   AivError *error) {
    if (manifest->read.failed || manifest->absent.failed)
        return error_memory(error);
    Path path = path_in(folder, MANIFEST_NAME);
    FILE *file = fopen(path.text, "we");
    if (!file)
        return error_file(error, "write", path.text);
    bool settled = true;
    for (size_t i = 0; i < manifest->read.count; i++) {
        const char *name = manifest->read.items[i];
        uint64_t hash = manifest_hash_file(name);
        settled = settled && hash != 0 && !changed_since(name, manifest->started);
        *identity = hash_mix(*identity ^ hash);
        fprintf(file, "r %016" PRIx64 " %s\n", hash, name);
    }
    for (size_t i = 0; i < manifest->absent.count; i++)
        fprintf(file, "a %016x %s\n", 0, manifest->absent.items[i]);
    bool listed = list_products(file, folder);
    /* Without its last line, the entry serves the run that made it and no other. */
    if (settled)
        fputs("end\n", file);
    else
        *identity = hash_bytes(*identity, &manifest->started, sizeof manifest->started);
    return (fclose(file) == 0 && listed) || error_file(error, "write", path.text);
}

static bool line_holds(const char *line, const char *folder) {
    if (strlen(line) <= PATH_COLUMN)
        return false;
    const char *path = line + PATH_COLUMN;
    if (*line == 'a')
        return access(path, F_OK) != 0;
    return manifest_hash_file(*line == 'p' ? path_in(folder, path).text : path) ==
           strtoull(line + 2, NULL, 16);
}

bool manifest_holds(const char *folder) {
    AivError ignored;
    size_t bytes = 0;
    char *text =
        text_read_bytes(path_in(folder, MANIFEST_NAME).text, MAX_LIST_BYTES, &bytes, &ignored);
    char *rest = NULL, *line = text ? strtok_r(text, "\n", &rest) : NULL;
    while (line && line_holds(line, folder))
        line = strtok_r(NULL, "\n", &rest);
    bool holds = line && strcmp(line, "end") == 0;
    free(text);
    return holds;
}

bool manifest_add_entry(Manifest *manifest, const char *folder, AivError *error) {
    size_t bytes = 0;
    char *rest = NULL;
    char *text =
        text_read_bytes(path_in(folder, MANIFEST_NAME).text, MAX_LIST_BYTES, &bytes, error);
    if (!text)
        return false;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        Words *list = *line == 'r' ? &manifest->read : *line == 'a' ? &manifest->absent : NULL;
        if (list && strlen(line) > PATH_COLUMN && !words_contain(list, line + PATH_COLUMN))
            words_add(list, "%s", line + PATH_COLUMN);
    }
    free(text);
    return true;
}

void manifest_free(Manifest *manifest) {
    words_free(&manifest->read);
    words_free(&manifest->absent);
}
