#include "sim/memory/gm.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/bitmap.h"
#include "sim/base/pages.h"

enum {
    PAGE_BYTES = 4096,
    TENSOR_ALIGNMENT = 512,       /* as the device's allocator has it */
    SMALL_TENSOR_BYTES = 1 << 20, /* up to here, generating it once beats generating each piece */
};

/* Above this, a tensor may well be written sparsely, and huge pages would waste memory. */
#define DENSE_TENSOR_BYTES (INT64_C(1) << 33)

static size_t page_count(const GmTensor *tensor) {
    return (size_t)aiv_ceil_div(tensor->bytes, PAGE_BYTES);
}

static bool prepare(GmTensor *tensor, const LaunchTensor *from, bool values) {
    size_t bytes = (size_t)tensor->bytes;
    if (tensor->writable) {
        if (!values)
            return true;
        bool dense = from->role == TENSOR_OUTPUT && tensor->bytes <= DENSE_TENSOR_BYTES;
        tensor->data = pages_new(bytes, dense);
        tensor->page_written = pages_new(page_count(tensor), false);
        return tensor->data && tensor->page_written;
    }
    tensor->direct = contents_direct(&tensor->contents);
    if (tensor->direct || bytes > SMALL_TENSOR_BYTES)
        return true;
    if (!(tensor->data = pages_new(bytes, false)))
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
        pages_free(tensor->data, (size_t)tensor->bytes);
        pages_free(tensor->page_written, page_count(tensor));
    }
    free(gm);
}

void gm_load(const GmTensor *tensor, int64_t offset, int64_t bytes, void *to) {
    int64_t start = aiv_max(offset, 0), end = aiv_min(offset + bytes, tensor->bytes);
    if (end - start != bytes)
        memset(to, POISON_BYTE, (size_t)bytes);
    while (start < end) {
        const uint8_t *from = tensor->direct;
        int64_t stop = end;
        if (tensor->page_written) {
            uint8_t written = tensor->page_written[start / PAGE_BYTES];
            stop = (start / PAGE_BYTES + 1) * PAGE_BYTES;
            while (stop < end && tensor->page_written[stop / PAGE_BYTES] == written)
                stop += PAGE_BYTES;
            stop = aiv_min(stop, end);
            from = written ? tensor->data : NULL;
        }
        uint8_t *piece = (uint8_t *)to + (start - offset);
        if (from)
            memcpy(piece, from + start, (size_t)(stop - start));
        else
            contents_read(&tensor->contents, start, stop - start, piece);
        start = stop;
    }
}

void gm_store(GmTensor *tensor, int64_t offset, int64_t bytes, const void *data) {
    int64_t start = aiv_max(offset, 0), end = aiv_min(offset + bytes, tensor->bytes);
    if (start >= end)
        return;
    for (int64_t page = start / PAGE_BYTES; page * PAGE_BYTES < end; page++) {
        int64_t first = page * PAGE_BYTES, past = aiv_min(first + PAGE_BYTES, tensor->bytes);
        if (!tensor->page_written[page] && (first < start || past > end))
            contents_read(&tensor->contents, first, past - first, tensor->data + first);
        tensor->page_written[page] = true;
    }
    memcpy(tensor->data + start, (const uint8_t *)data + (start - offset), (size_t)(end - start));
}

bool gm_copy_written(const GmTensor *tensor, uint8_t *to) {
    bool any = false;
    for (int64_t at = 0; tensor->page_written && at < tensor->bytes; at += PAGE_BYTES)
        if (tensor->page_written[at / PAGE_BYTES]) {
            memcpy(to + at, tensor->data + at, (size_t)aiv_min(PAGE_BYTES, tensor->bytes - at));
            any = true;
        }
    return any;
}
