/* Compiles and links a program, through the cache. */
#pragma once

#include "ascendc/clang.h"
#include "sim/chip/chip.h"

/* Starts as {0}, and then is told what to build. */
typedef struct ProgramBuild {
    ChipFamily family;
    const char *chip; /* for the device that a program starts by itself; or NULL */
    BuildOptions options;
    Words language_flags; /* which our own headers must be precompiled with too */
    Words flags;          /* the compiler's others */
    Words folders;        /* in which headers are found, besides the options' */
    Words forced;         /* the files of -include */
    bool pure_simt;       /* every kernel is */
    bool defers_kernels;  /* until the link, so that they may call into other files */
    bool is_shared;       /* a library, which leaves the runtime to its program */
    bool optimises;       /* the host's code */
    bool is_unit_test;    /* some file includes tikicpulib.h */
    Words link_words;     /* objects, libraries and the linker's flags, in order */

    Clang clang;
    ARRAY(Library) pieces;
    Words read;     /* the user's files that the latest compile may have read */
    char *messages; /* all that a compiler or the linker said, if it failed; or NULL */
    CacheEntry program;
} ProgramBuild;

/* FILE.asc, FILE.cpp and the like. */
bool program_is_cpp(const char *path);

/* Comes first, with all of the program's files. */
bool program_build_open(ProgramBuild *build, const char *const *paths, int count, AivError *error);

/* The object lasts as long as the build. */
bool program_compile(ProgramBuild *build, const char *path, Path *object, AivError *error);

/* Links the link words with the runtime. With no `output`, the program is made in the cache. */
bool program_link(ProgramBuild *build, const char *output, Path *program, AivError *error);

void program_build_free(ProgramBuild *build);
