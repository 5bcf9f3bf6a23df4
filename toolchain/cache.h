/* The cache of all that is compiled. An entry is a folder of products, with a list of the files
 * that they were made from, and is used only while each of those has the same content.
 *
 * An entry is made under a temporary name and then renamed, so a kill leaves nothing that is used.
 * Processes that want the same entry take turns, and so make it once. One that is in use is locked;
 * of the others, those used longest ago go when the cache passes its size. */
#pragma once

#include "toolchain/manifest.h"

/* An entry that is being made. */
typedef struct Workshop {
    Path folder;       /* for its products */
    Manifest manifest; /* tell it of each file that is read */
} Workshop;

typedef struct Recipe {
    const char *kind; /* a word for the entry's name */
    uint64_t key;     /* of all that decides the products, other than the files that are read */
    bool (*make)(Workshop *workshop, const void *context, AivError *error);
    const void *context;
} Recipe;

/* Starts as {0}. */
typedef struct CacheEntry {
    Path folder;       /* empty if there is none */
    uint64_t identity; /* changes with the recipe's key, and with each file that was read */
    int lock;
} CacheEntry;

/* Finds the entry, or makes it. Its folder stays until it is released, or the process ends. */
bool cache_get(const Recipe *recipe, CacheEntry *entry, AivError *error);

void cache_release(CacheEntry *entry);
