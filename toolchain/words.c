#include "toolchain/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/base/hash.h"

Path path_in(const char *folder, const char *name) {
    Path path;
    snprintf(path.text, sizeof path.text, "%.*s/%s", PATH_MAX, folder, name);
    return path;
}

Path path_folder(const char *file) {
    Path path = {"."};
    const char *slash = strrchr(file, '/');
    if (slash)
        snprintf(path.text, sizeof path.text, "%.*s", (int)aiv_max(slash - file, 1), file);
    return path;
}

void words_add(Words *words, const char *format, ...) {
    char *word = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (ARRAY_RESERVE(words, words->count + 2) && vasprintf(&word, format, arguments) >= 0) {
        words->items[words->count++] = word;
        words->items[words->count] = NULL;
    } else {
        words->failed = true;
    }
    va_end(arguments);
}

void words_add_list(Words *words, const char *const *list) {
    for (; *list; list++)
        words_add(words, "%s", *list);
}

void words_add_all(Words *words, const Words *more) {
    for (size_t i = 0; more && i < more->count; i++)
        words_add(words, "%s", more->items[i]);
    words->failed |= more && more->failed;
}

bool words_contain(const Words *words, const char *word) {
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

uint64_t words_hash(uint64_t hash, const Words *words) {
    for (size_t i = 0; words && i < words->count; i++)
        hash = hash_bytes(hash, words->items[i], strlen(words->items[i]));
    return hash_mix(hash + 1);
}

void words_free(Words *words) {
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (Words){0};
}
