#include "sim/stream/paged.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/base/error.h"

static size_t page_bytes(const Paged *array) {
    return PAGE_ITEMS * array->item_bytes;
}

Paged *paged_new(size_t item_bytes) {
    Paged *array = calloc(1, sizeof *array + item_bytes * PAGE_ITEMS * PAGE_FRAMES);
    if (!array)
        return NULL;
    array->item_bytes = item_bytes;
    for (size_t frame = 0; frame < PAGE_FRAMES; frame++)
        array->frames[frame].page = frame;
    return array;
}

void paged_free(Paged *array) {
    if (array && array->file) {
        if (array->fixed)
            munmap((void *)array->fixed, array->count * array->item_bytes);
        fclose(array->file);
    }
    free(array);
}

static bool save(Paged *array, size_t frame, AivError *error) {
    size_t bytes = page_bytes(array);
    if (!array->frames[frame].changed)
        return true;
    errno = ENOSPC; /* which is why a write falls short */
    if ((!array->file && !(array->file = tmpfile())) ||
        pwrite(fileno(array->file), array->held + frame * bytes, bytes,
               (off_t)(array->frames[frame].page * bytes)) != (ssize_t)bytes)
        return error_host(error, "cannot write a temporary file: %s", strerror(errno));
    array->frames[frame].changed = false;
    return true;
}

bool paged_fetch(Paged *array, size_t page, AivError *error) {
    size_t frame = page % PAGE_FRAMES, bytes = page_bytes(array);
    if (!save(array, frame, error))
        return false;
    bool is_new = page * PAGE_ITEMS >= array->count;
    if (!is_new && pread(fileno(array->file), array->held + frame * bytes, bytes,
                         (off_t)(page * bytes)) != (ssize_t)bytes)
        return error_host(error, "cannot read back a temporary file");
    array->frames[frame].page = page;
    return true;
}

void *paged_change(Paged *array, size_t index, AivError *error) {
    void *item = (void *)paged_read(array, index, error);
    array->frames[index / PAGE_ITEMS % PAGE_FRAMES].changed |= item != NULL;
    return item;
}

bool paged_push(Paged *array, const void *item, AivError *error) {
    void *place = paged_change(array, array->count, error);
    if (!place)
        return false;
    memcpy(place, item, array->item_bytes);
    array->count++;
    return true;
}

bool paged_fix(Paged *array, AivError *error) {
    if (!array->file) {
        array->fixed = array->held;
        return true;
    }
    for (size_t frame = 0; frame < PAGE_FRAMES; frame++)
        if (!save(array, frame, error))
            return false;
    void *items =
        mmap(NULL, array->count * array->item_bytes, PROT_READ, MAP_SHARED, fileno(array->file), 0);
    if (items == MAP_FAILED)
        return error_memory(error);
    array->fixed = items;
    return true;
}
