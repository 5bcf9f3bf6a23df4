/* The tiling keys that a kernel's source provides for. */
#pragma once

#include "ascendc/folder/host_library.h"

/* Adds a text for each that is not among `reached`: the argument of a TILING_KEY_IS that is a
 * number or names one, or "NAME=VALUE" for a declared value of a template argument. Of the .cpp
 * files, only `entry` is read: the others are for other chips. */
void declared_keys_missed(const Tree *tree, const Family *family, const char *entry,
                          const HostLibrary *host, const uint64_t *reached, size_t count,
                          Words *missed);
