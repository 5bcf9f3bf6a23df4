#include "sim/memory/gm.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/bitmap.h"
#include "sim/base/pages.h"

enum {
    PAGE_BYTES = 1024,
    TENSOR_ALIGNMENT = 512,       /* as the device's allocator has it */
    SMALL_TENSOR_BYTES = 1 << 20, /* up to here, generating it once beats generating each piece */
};

/* What a page's entry says: one of these, or its place in `data`, counted from FIRST_PLACE. */
enum { UNWRITTEN_PAGE, PAGE_OF_ZEROS, FIRST_PLACE };

static const uint8_t zeros[PAGE_BYTES];

static size_t data_bytes(const GmTensor *tensor) {
    return (size_t)aiv_align_up(tensor->bytes, PAGE_BYTES);
}

static size_t entries_bytes(const GmTensor *tensor) {
    return data_bytes(tensor) / PAGE_BYTES * sizeof *tensor->pages;
}

static bool prepare(GmTensor *tensor, const LaunchTensor *from, bool values) {
    if (tensor->writable) {
        if (!values)
            return true;
        tensor->data = pages_new(data_bytes(tensor), from->role == TENSOR_OUTPUT);
        tensor->pages = pages_new(entries_bytes(tensor), false);
        return tensor->data && tensor->pages;
    }
    tensor->direct = contents_direct(&tensor->contents);
    if (tensor->direct || tensor->bytes > SMALL_TENSOR_BYTES)
        return true;
    if (!(tensor->data = pages_new(data_bytes(tensor), false)))
        return false;
    contents_read(&tensor->contents, 0, tensor->bytes, tensor->data);
    tensor->direct = tensor->data;
    return true;
}

Gm *gm_new(const Launch *launch, const uint64_t *written, bool values) {
    Gm *gm = calloc(1, sizeof *gm + (size_t)launch->tensor_count * sizeof *gm->tensors);
    int64_t address = 0;
    for (int i = 0; gm && i < launch->tensor_count; i++) {
        const LaunchTensor *from = &launch->tensors[i];
        bool writable =
            from->role == TENSOR_OUTPUT || from->role == TENSOR_WORKSPACE || bitmap_has(written, i);
        gm->tensors[gm->tensor_count++] =
            (GmTensor){from->contents, from->bytes, from->address ?: address, writable};
        address += aiv_align_up(from->bytes, TENSOR_ALIGNMENT);
        if (!prepare(&gm->tensors[i], from, values)) {
            gm_free(gm);
            return NULL;
        }
    }
    return gm;
}

void gm_free(Gm *gm) {
    for (int i = 0; gm && i < gm->tensor_count; i++) {
        GmTensor *tensor = &gm->tensors[i];
        pages_free(tensor->data, data_bytes(tensor));
        pages_free(tensor->pages, entries_bytes(tensor));
    }
    free(gm);
}

/* ---- Pages ---- */

static uint8_t *place_of(const GmTensor *tensor, uint32_t entry) {
    return tensor->data + (size_t)(entry - FIRST_PLACE) * PAGE_BYTES;
}

/* Of a page that has been written. */
static const uint8_t *bytes_of(const GmTensor *tensor, uint32_t entry) {
    return entry == PAGE_OF_ZEROS ? zeros : place_of(tensor, entry);
}

static int64_t page_end(int64_t offset) {
    return (offset / PAGE_BYTES + 1) * PAGE_BYTES;
}

static bool is_written(const GmTensor *tensor, int64_t offset) {
    return tensor->pages && tensor->pages[offset / PAGE_BYTES] != UNWRITTEN_PAGE;
}

/* Loads from `start` as far as is easy, and returns where it stopped. */
static int64_t load_piece(const GmTensor *tensor, int64_t start, int64_t end, uint8_t *to) {
    int64_t stop = tensor->pages ? aiv_min(page_end(start), end) : end;
    if (is_written(tensor, start)) {
        memcpy(to, bytes_of(tensor, tensor->pages[start / PAGE_BYTES]) + start % PAGE_BYTES,
               (size_t)(stop - start));
    } else if (tensor->direct) {
        memcpy(to, tensor->direct + start, (size_t)(stop - start));
    } else {
        while (stop < end && !is_written(tensor, stop))
            stop = aiv_min(stop + PAGE_BYTES, end);
        contents_read(&tensor->contents, start, stop - start, to);
    }
    return stop;
}

void gm_load(const GmTensor *tensor, int64_t offset, int64_t bytes, void *to) {
    int64_t start = aiv_max(offset, 0), end = aiv_min(offset + bytes, tensor->bytes);
    if (end - start != bytes)
        memset(to, POISON_BYTE, (size_t)bytes);
    while (start < end)
        start = load_piece(tensor, start, end, (uint8_t *)to + (start - offset));
}

/* The bytes lie in one page. A place is zeros until it is first used. */
static void store_piece(GmTensor *tensor, int64_t start, int64_t bytes, const uint8_t *data) {
    int64_t first = start - start % PAGE_BYTES, length = aiv_min(PAGE_BYTES, tensor->bytes - first);
    uint32_t *entry = &tensor->pages[start / PAGE_BYTES];
    if (*entry < FIRST_PLACE) {
        bool keeps_old = *entry == UNWRITTEN_PAGE && bytes < length;
        if (!keeps_old && memcmp(data, zeros, (size_t)bytes) == 0) {
            *entry = PAGE_OF_ZEROS;
            return;
        }
        *entry = FIRST_PLACE + tensor->places_used++;
        if (keeps_old)
            contents_read(&tensor->contents, first, length, place_of(tensor, *entry));
    }
    memcpy(place_of(tensor, *entry) + (start - first), data, (size_t)bytes);
}

void gm_store(GmTensor *tensor, int64_t offset, int64_t bytes, const void *data) {
    int64_t end = aiv_min(offset + bytes, tensor->bytes);
    for (int64_t start = aiv_max(offset, 0); start < end; start = page_end(start))
        store_piece(tensor, start, aiv_min(page_end(start), end) - start,
                    (const uint8_t *)data + (start - offset));
}

bool gm_copy_written(const GmTensor *tensor, uint8_t *to) {
    bool any = false;
    for (int64_t at = 0; tensor->pages && at < tensor->bytes; at += PAGE_BYTES)
        if (is_written(tensor, at)) {
            load_piece(tensor, at, tensor->bytes, to + at);
            any = true;
        }
    return any;
}
