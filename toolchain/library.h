/* Compiles users' source into a shared object, through the cache. */
#pragma once

#include "toolchain/cache.h"
#include "toolchain/options.h"
#include "toolchain/rewrites.h"

typedef struct SourceUnit {
    const char *path; /* a file; or, with `text`, the name that messages give it */
    const char *text; /* source that was generated; or NULL */
} SourceUnit;

typedef struct LibrarySpec {
    const char *kind;    /* a word, for the cache */
    const char *subject; /* as in "add.c does not compile" */
    const Words *compiler;
    const char *language; /* as -x takes it */
    const SourceUnit *units;
    int unit_count;
    const BuildOptions *options; /* its -I and -D apply; it may be NULL, as may the rest */
    const Rewrites *rewrites;    /* Clang only */
    const Words *includes;       /* folders, searched after the options' */
    const Words *flags, *link_flags;
    /* A program that each object goes through before linking. The names of its input and its output
     * are added to these words. */
    const Words *lowering;
    bool unlinked; /* stop at the objects: see library_object() */
} LibrarySpec;

/* Starts as {0}. */
typedef struct Library {
    Path path;
    CacheEntry entry;
    char *messages; /* all that the compilers said, also if they failed; or NULL */
} Library;

/* If the source does not compile, it is refused with the first error that the compiler gave. Free
 * the library in either case. */
bool library_build(const LibrarySpec *spec, Library *library, AivError *error);

/* What a unit of an unlinked library was compiled to. */
Path library_object(const Library *library, int unit);

void library_free(Library *library);
