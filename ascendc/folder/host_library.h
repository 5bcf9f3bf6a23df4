/* An operator's host code as a shared object. The library is one entry of the cache, so that using
 * it again takes one check; each piece that it is linked from is another, so that an edit, another
 * chip or another operator compiles only what differs. */
#pragma once

#include "ascendc/folder/tree.h"

/* Starts as {0}. */
typedef struct HostLibrary {
    Library library;
    void *handle;
    AivHostLibrary *registry;
} HostLibrary;

/* Builds the definition, the files given, and whatever those call. Free it in either case. */
bool host_library_build(HostLibrary *host, const Clang *clang, const Tree *tree,
                        const Family *family, const Words *files, AivError *error);

/* Loads it and constructs its OpDef, both of which run the user's code. NULL on failure. */
const AivHostOperator *host_library_load(HostLibrary *host, const Tree *tree, AivError *error);

void host_library_free(HostLibrary *host);
