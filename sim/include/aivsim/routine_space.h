/* The temporary space of a high-level call, for the host code that sets it aside. */
#pragma once

#include <aivsim/types.h>

/* What else the space of Sort and TopK depends on. */
typedef struct AivSortSize {
    int index_bytes;    /* of an index in the result; 0 if it has none */
    bool makes_indices; /* it is not given any */
    bool ascending, has_sign;
    bool short_rows; /* TOPK_NSMALL */
    int64_t sorted;  /* how many elements TopK has to put in order */
} AivSortSize;

/* What a routine's temporary space depends on. One that has only a count has one row. */
typedef struct AivRoutineSize {
    AivArch arch;
    int64_t rows, columns;
    int type_bytes;
    bool reuses_source;
    AivSortSize sort;
} AivRoutineSize;

/* It cannot work in less than `least_bytes`, and is no faster in more than `most_bytes`. */
typedef struct AivRoutineSpace {
    int64_t least_bytes, most_bytes;
} AivRoutineSpace;

/* Both are -1 if there is no such routine. */
AIV_API AivRoutineSpace aiv_routine_space(const char *name, AivRoutineSize size);
