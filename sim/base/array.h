/* Growable arrays: `ARRAY(Fault) faults = {0};`, then ARRAY_PUSH, and free(faults.items). */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define ARRAY(Type)             \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

/* Makes room for `wanted` items in all. False, with the array unchanged, if memory runs out. */
#define ARRAY_RESERVE(array, wanted)  \
    ((wanted) <= (array)->capacity || \
     array_grow(&(array)->items, &(array)->capacity, wanted, sizeof *(array)->items))

/* Appends an item. False, with the array unchanged, if memory runs out. */
#define ARRAY_PUSH(array, ...)                   \
    (ARRAY_RESERVE(array, (array)->count + 1) && \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

/* `items` is the address of the array's pointer. */
bool array_grow(void *items, size_t *capacity, size_t wanted, size_t item_bytes);
