/* What a user may say about how their source is compiled. A plain value that borrows its text. */
#pragma once

#include "toolchain/words.h"

enum { MAX_BUILD_WORDS = 64 };

typedef struct BuildWords {
    const char *items[MAX_BUILD_WORDS];
    int count;
} BuildWords;

typedef struct BuildOptions {
    BuildWords includes;   /* -I: folders */
    BuildWords defines;    /* -D: NAME or NAME=VALUE */
    BuildWords trees;      /* --with: folders */
    BuildWords constants;  /* --const: NAME=VALUE */
    const char *tile_loop; /* --tile-loop: FILE:LINE or LINE; or NULL */
} BuildOptions;
