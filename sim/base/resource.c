#include "sim/base/resource.h"

#include <string.h>

const Resource *resource_find(const Resource *table, const char *name) {
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}
