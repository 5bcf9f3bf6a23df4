/* One access by a group of SIMT threads, as the files that make and check it share it. */
#pragma once

#include "sim/vf/simt.h"

#define NO_STRIDE INT64_MIN

/* Where the threads of a group make one access. Those of inactive threads mean nothing. */
typedef struct Addresses {
    uint64_t of[MAX_LANES];       /* in the tensor, or in UB */
    int64_t strides[GROUP_WARPS]; /* if all of a warp's threads are active and evenly spaced */
} Addresses;

/* The garbage that an access loads. */
typedef struct LoadedStains {
    bool any; /* if not, `lanes` holds nothing */
    Stain lanes[MAX_LANES];
} LoadedStains;

typedef struct Access {
    SimtCall *call;
    Exec *exec;
    Group *group;
    const VfOp *op;
    bool in_gm;
    int32_t region;
    int size;
    const uint64_t *stored; /* NULL in a dry run */
    uint64_t *results;      /* NULL if they are not wanted */
    LoadedStains *stains;
} Access;

/* Neighbouring active lanes whose elements lie end to end, or who all use one element. */
typedef struct Span {
    int lane, count;
    int64_t address;
    int stride;
} Span;

static inline int64_t span_bytes(const Access *access, Span span) {
    return (span.count - 1) * span.stride + access->size;
}

/* A store by only some of a warp's live threads may be lowered to a masked vector store. */
void access_check_masked_store(const Access *access, const Addresses *addresses);

/* The stains of the access's result, a lane each, to fill in. */
Stain *access_loaded_stains(const Access *access);

/* Take the marks of a span before it is written, and put them on it after. */
void access_load_garbage(const Access *access, Span span, UbBounds own);
void access_store_garbage(const Access *access, Span span);
