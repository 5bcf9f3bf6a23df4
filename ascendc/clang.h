/* What compiling Ascend C needs: Clang, our compiler for the LLVM that goes with it, and our
 * headers. Nothing is run to find them. */
#pragma once

#include "toolchain/library.h"

/* Starts as {0}. */
typedef struct Clang {
    Words compiler;     /* for LibrarySpec.compiler */
    Path lowering;      /* aivsim-compile */
    const char *linker; /* the option that chooses the quickest that is installed */
    /* Each has its own folder of ascendc/include/ and common/; the first also has aivsim/, the
     * public headers. They are apart so that a change to one side does not recompile the other. */
    CacheEntry device_headers, host_headers;
} Clang;

/* Refuses, saying what to install, if a part is missing. Close it in either case. */
bool clang_open(Clang *clang, AivError *error);

/* Adds the folders of our headers for one side, "device" or "host", to a search path. */
void clang_add_includes(const Clang *clang, const char *side, Words *includes);

/* Precompiles one of our headers for a side with `flags`, and adds to them what makes a compile
 * start with it. That is before any macro of the user's. Free the library in either case. */
bool clang_precompile(const Clang *clang, const char *side, const char *header, Words *flags,
                      Library *library, AivError *error);

void clang_close(Clang *clang);
