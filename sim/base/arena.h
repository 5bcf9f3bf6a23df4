/* Zeroed memory for what lasts as long as a machine does, and is freed with it.
 *
 * It comes in huge pages. A short run would otherwise spend a quarter of its time on the host's
 * faults, one for each 4 KiB of its cores' state. */
#pragma once

#include <stddef.h>

/* Starts zeroed. */
typedef struct Arena {
    struct ArenaBlock *latest;
    size_t used_bytes; /* of that */
} Arena;

/* The memory starts on a line of the host's cache. NULL if there is none. */
void *arena_take(Arena *arena, size_t bytes);

#define ARENA_NEW(arena, type, count) ((type *)arena_take(arena, (size_t)(count) * sizeof(type)))

void arena_free(Arena *arena);
