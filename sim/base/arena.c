#include "sim/base/arena.h"

#include "sim/base/host_cache.h"
#include "sim/base/pages.h"
#include "sim/base/sanitizer.h"

typedef struct ArenaBlock {
    _Alignas(HOST_LINE_BYTES) struct ArenaBlock *earlier;
    size_t bytes; /* with this head */
} ArenaBlock;

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

/* Each piece has a gap after it, in which AddressSanitizer catches an overrun. */
void *arena_take(Arena *arena, size_t bytes) {
    size_t room = round_up(bytes + 1, HOST_LINE_BYTES);
    if (!arena->latest || room > arena->latest->bytes - arena->used_bytes) {
        size_t block_bytes = round_up(sizeof(ArenaBlock) + room, HUGE_PAGE_BYTES);
        ArenaBlock *block = pages_new(block_bytes, true);
        if (!block)
            return NULL;
        *block = (ArenaBlock){arena->latest, block_bytes};
        *arena = (Arena){block, sizeof *block};
    }
    char *piece = (char *)arena->latest + arena->used_bytes;
    arena->used_bytes += room;
    ASAN_POISON_MEMORY_REGION(piece + bytes, room - bytes);
    return piece;
}

void arena_free(Arena *arena) {
    for (ArenaBlock *block = arena->latest, *earlier; block; block = earlier) {
        earlier = block->earlier;
        ASAN_UNPOISON_MEMORY_REGION(block, block->bytes);
        pages_free(block, block->bytes);
    }
    *arena = (Arena){0};
}
