/* Paths, and lists of strings such as a command's words. */
#pragma once

#include <limits.h>

#include <aivsim/types.h>

#include "sim/base/array.h"

typedef struct Path {
    char text[PATH_MAX + 256];
} Path;

Path path_in(const char *folder, const char *name);

/* The folder that holds a file: "." for a bare name. */
Path path_folder(const char *file);

/* Starts as {0}. It owns its strings, and a NULL follows the last. Adding never fails: a lack of
 * memory is remembered in `failed`, for whoever uses the list to report. */
typedef struct Words {
    char **items;
    size_t count, capacity;
    bool failed;
} Words;

AIV_PRINTF(2, 3) void words_add(Words *words, const char *format, ...);

/* `list` ends with NULL. */
void words_add_list(Words *words, const char *const *list);
#define WORDS_ADD(words, ...) words_add_list(words, (const char *const[]){__VA_ARGS__, NULL})

/* `more` may be NULL. */
void words_add_all(Words *words, const Words *more);

bool words_contain(const Words *words, const char *word);

/* Extends a hash. `words` may be NULL. */
uint64_t words_hash(uint64_t hash, const Words *words);

void words_free(Words *words);
