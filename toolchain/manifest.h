/* What a cache entry was made from: files with a hash of each, and files that must stay absent,
 * since a compiler would find them first. */
#pragma once

#include <time.h>

#include "toolchain/words.h"

#define MANIFEST_NAME "manifest"

typedef struct Manifest {
    struct timespec started; /* a file that changes after this may not be what was compiled */
    Words read, absent;
} Manifest;

/* Adds the files of a make rule that a compiler wrote with -MD, but for those in `own_folder`.
 * `search_path` has the folders in which it looked for headers, in order. */
bool manifest_add_rule(Manifest *manifest, const char *rule_file, const char *own_folder,
                       const Words *search_path, AivError *error);

/* Adds what the entry in `folder` was made from, for an entry that is made from that one. */
bool manifest_add_entry(Manifest *manifest, const char *folder, AivError *error);

/* Writes the manifest into the folder, with a hash of each product there. `identity` is extended by
 * the content of the files that were read. */
bool manifest_save(const Manifest *manifest, const char *folder, uint64_t *identity,
                   AivError *error);

/* True if the folder has a manifest, and each file that it names is as it was. */
bool manifest_holds(const char *folder);

/* Of a file's content; 0 if it cannot be read. */
uint64_t manifest_hash_file(const char *path);

void manifest_free(Manifest *manifest);
