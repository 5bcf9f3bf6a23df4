/* The values of GM. A tensor is its starting contents, with the pages that the kernel has written
 * laid over them, so it costs memory only for those, and not for any that hold only zeros. */
#pragma once

#include "sim/launch/launch.h"

typedef struct GmTensor {
    Contents contents;
    int64_t bytes;
    int64_t base_address; /* where L2 sees it */
    bool writable;
    const uint8_t *direct; /* of a read-only tensor: all its bytes, if they lie in memory */
    uint8_t *data;         /* the written pages, in the order of their first writes */
    uint32_t *pages;       /* an entry for each; NULL if it is read-only, or without values */
    uint32_t places_used;  /* of `data` */
    int64_t garbage_start, garbage_end; /* all that a finished run reported lies between */
} GmTensor;

typedef struct Gm {
    int tensor_count;
    GmTensor tensors[];
} Gm;

/* Outputs, the workspace and the tensors with a bit in `written` are writable. NULL without memory.
 */
Gm *gm_new(const Launch *launch, const uint64_t *written, bool values);
void gm_free(Gm *gm);

/* Outside the tensor, a load gives poison and a store does nothing. */
void gm_load(const GmTensor *tensor, int64_t offset, int64_t bytes, void *to);
void gm_store(GmTensor *tensor, int64_t offset, int64_t bytes, const void *data);

/* Copies the pages that were written to their places from `to` on. False if there is none. */
bool gm_copy_written(const GmTensor *tensor, uint8_t *to);
