/* Headers that are built into the program, laid out in the cache for a compiler to read. */
#pragma once

#include "sim/base/resource.h"
#include "toolchain/cache.h"

/* Each lies in the entry's folder at the part of its path that follows "include/".
 *
 * One named aliases.txt gives further names to a header beside it, as "= HEADER". Each later line
 * that is not indented starts with folders, which end in '/', and each NAME after them becomes
 * NAME.h in all of those, unless there is such a file. '#' starts a line of comment. */
bool headers_get(const Resource *headers, CacheEntry *entry, AivError *error);
