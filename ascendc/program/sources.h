/* A program's file and the headers that it includes, as far as their text tells: an #include counts
 * whatever #if it is under, and one whose name is a macro does not. */
#pragma once

#include "toolchain/rewrites.h"

/* Starts as {0}. */
typedef struct ProgramSources {
    Words paths;       /* the file's is the first */
    Rewrites rewrites; /* of their launches, and for --const */
    bool has_device_code, is_unit_test;
    bool has_constant[MAX_BUILD_WORDS]; /* for each --const */
} ProgramSources;

/* `forced` has the files of -include. Free the sources in either case. */
bool program_sources_find(ProgramSources *sources, const char *path, const Words *forced,
                          const Words *folders, const BuildWords *constants, AivError *error);

void program_sources_free(ProgramSources *sources);
