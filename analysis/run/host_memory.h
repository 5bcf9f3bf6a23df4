/* How much more memory this process can take from the host. */
#pragma once

#include <aivsim/types.h>

typedef struct MemoryRoom {
    int64_t bytes;     /* INT64_MAX if no limit is known */
    const char *limit; /* what sets it: "ulimit -v" */
} MemoryRoom;

/* The least of what the resource limits, the control groups and the free memory allow. */
MemoryRoom host_memory_room(void);
