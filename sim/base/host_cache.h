/* The cache of the processor that runs the simulator. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { HOST_LINE_BYTES = 64 };

/* Only a hint, so any address will do. GCC takes a function that only prefetches to do nothing, and
 * drops its calls, unless it has a volatile statement. */
static inline void host_prefetch(const void *start, size_t bytes) {
#pragma GCC unroll 16
    for (size_t at = 0; at < bytes; at += HOST_LINE_BYTES)
        __builtin_prefetch((const void *)((uintptr_t)start + at)); // NOLINT(*-no-int-to-ptr)
    __asm__ volatile("");
}
