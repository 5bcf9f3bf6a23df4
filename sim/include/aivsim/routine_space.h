/* The temporary space of a high-level call, for the host code that sets it aside. */
#pragma once

#include <aivsim/types.h>

/* What a routine's temporary space depends on. One that has only a count has one row. */
typedef struct AivRoutineSize {
    AivArch arch;
    int64_t rows, columns;
    int type_bytes;
    bool reuses_source;
} AivRoutineSize;

/* It cannot work in less than `least_bytes`, and is no faster in more than `most_bytes`. */
typedef struct AivRoutineSpace {
    int64_t least_bytes, most_bytes;
} AivRoutineSpace;

/* Both are -1 if there is no such routine. */
AIV_API AivRoutineSpace aiv_routine_space(const char *name, AivRoutineSize size);
