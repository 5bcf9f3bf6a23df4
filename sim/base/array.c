#include "sim/base/array.h"

#include <stdlib.h>
#include <string.h>

bool array_grow(void *items, size_t *capacity, size_t wanted, size_t item_bytes) {
    size_t grown = wanted > 2 * *capacity ? wanted : 2 * *capacity;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = reallocarray(memory, grown, item_bytes);
    if (!memory)
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}
