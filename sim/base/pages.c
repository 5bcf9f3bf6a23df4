#include "sim/base/pages.h"

#include <sys/mman.h>

/* Linux aligns a mapping for huge pages only if its length is a multiple of one. */
static size_t mapped_bytes(size_t bytes) {
    return bytes < HUGE_PAGE_BYTES / 2 ? bytes + 1 : ((bytes - 1) | (HUGE_PAGE_BYTES - 1)) + 1;
}

void *pages_new(size_t bytes, bool dense) {
    void *pages = mmap(NULL, mapped_bytes(bytes), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, mapped_bytes(bytes), dense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return pages;
}

void pages_free(void *pages, size_t bytes) {
    if (pages)
        munmap(pages, mapped_bytes(bytes));
}
