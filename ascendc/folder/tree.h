/* Where an operator's source lies: its own folders, its repository and its neighbours. */
#pragma once

#include "ascendc/clang.h"
#include "ascendc/folder/sources.h"

/* Starts as {0}. */
typedef struct Tree {
    Path path;       /* the operator's folder, as the user wrote it */
    Path real;       /* the same, absolute */
    Path repository; /* the nearest folder above that has common/inc; or empty */
    char type[64];   /* as OP_ADD has it */
    Path definition; /* the file with the OP_ADD */

    const BuildOptions *options;
    Rewrites rewrites;
    Words includes;    /* the repository's and the --with trees' */
    Words neighbours;  /* in pairs: a name that kernels use after "../", and the folder it means */
    uint64_t identity; /* of the text of its own files, and of those neighbours' */
} Tree;

/* `name` is FOLDER, or FOLDER:OPERATOR for one of several. Close the tree in either case. */
bool tree_open(Tree *tree, const char *name, const BuildOptions *options, AivError *error);

/* Adds the host files that register something for a chip, other than the definition. Those in the
 * chip's subfolder come last, so that their registrations win. */
void tree_host_files(const Tree *tree, const Family *family, Words *paths);

/* Adds the host files that the operator may call into, the nearest first. */
void tree_other_host_files(const Tree *tree, const Family *family, Words *paths);

/* Adds a kernel's include folders. The vendor's build puts each op_kernel/ under its operator's
 * name, side by side; `layout` gets a folder of the cache that looks the same, if one is needed. */
bool tree_kernel_includes(const Tree *tree, CacheEntry *layout, Words *includes, AivError *error);

void tree_close(Tree *tree);
