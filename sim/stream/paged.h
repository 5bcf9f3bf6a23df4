/* An array that takes the same memory however long it grows. It holds a few thousand items, and
 * the others wait in a temporary file, which a short array never makes.
 *
 * A function that can fail returns NULL or false, with the error set. An item's address lasts until
 * the next call on the same array. */
#pragma once

#include <stdio.h>

#include <aivsim/types.h>

enum { PAGE_ITEMS = 32, PAGE_FRAMES = 256 };

typedef struct Paged {
    size_t item_bytes, count;
    FILE *file;           /* or NULL */
    const uint8_t *fixed; /* all the items, once paged_fix() has been called */
    struct {
        size_t page;
        bool changed;
    } frames[PAGE_FRAMES]; /* a page has only one to go to */
    _Alignas(max_align_t) uint8_t held[];
} Paged;

/* NULL without memory. */
Paged *paged_new(size_t item_bytes);

/* Takes NULL too. */
void paged_free(Paged *array);

bool paged_push(Paged *array, const void *item, AivError *error);
void *paged_change(Paged *array, size_t index, AivError *error);

/* Ends the changes. Forked processes may then share the array, and each item has an address in
 * `fixed` that lasts. Reading it there costs memory, as paged_read() does not. */
bool paged_fix(Paged *array, AivError *error);

bool paged_fetch(Paged *array, size_t page, AivError *error);

static inline const void *paged_read(Paged *array, size_t index, AivError *error) {
    size_t page = index / PAGE_ITEMS;
    if (array->frames[page % PAGE_FRAMES].page != page && !paged_fetch(array, page, error))
        return NULL;
    return array->held + index % ((size_t)PAGE_FRAMES * PAGE_ITEMS) * array->item_bytes;
}
