/* Headers that are built into the program, laid out in the cache for a compiler to read. */
#pragma once

#include "sim/base/resource.h"
#include "toolchain/cache.h"

/* Each lies in the entry's folder at the part of its path that follows "include/". */
bool headers_get(const Resource *headers, CacheEntry *entry, AivError *error);
