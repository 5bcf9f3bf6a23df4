/* What compiling Ascend C needs: Clang, our compiler for the LLVM that goes with it, and our
 * headers. Nothing is run to find them. */
#pragma once

#include "toolchain/library.h"

/* Starts as {0}. */
typedef struct Clang {
    Words compiler; /* for LibrarySpec.compiler */
    Path lowering;  /* aivsim-compile */
    /* Each has its own folder of ascendc/include/ and common/; the first also has aivsim/, the
     * public headers. They are apart so that a change to one side does not recompile the other. */
    CacheEntry device_headers, host_headers;
} Clang;

/* Refuses, saying what to install, if a part is missing. Close it in either case. */
bool clang_open(Clang *clang, AivError *error);

/* Adds the folders of our headers for one side, "device" or "host", to a search path. */
void clang_add_includes(const Clang *clang, const char *side, Words *includes);

void clang_close(Clang *clang);
