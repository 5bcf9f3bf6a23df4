/* Large zeroed allocations that cost memory only where they are touched. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* `dense` says that most of it will be touched, so that huge pages pay. NULL without memory. */
void *pages_new(size_t bytes, bool dense);

/* Takes NULL too. */
void pages_free(void *pages, size_t bytes);
