/* A core's scalar data cache: write-back, with 64-byte lines, and coherent with nothing else. A
 * line is written back whole, so it can undo what a DMA or another core wrote to its other bytes.
 *
 * Its ways and policy are not published; four ways, least recently used, are assumed. */
#pragma once

#include "sim/base/arena.h"
#include "sim/exec/exec.h"

typedef struct ScalarLine {
    int64_t offset;
    int32_t tensor;
    bool valid;
    int64_t ready_cycle, last_use;
    uint64_t dirty; /* a bit for each byte that was stored to */
    const AivSite *store_site;
    uint8_t data[SCALAR_LINE_BYTES];
    uint8_t beneath[SCALAR_LINE_BYTES]; /* of a dirty byte: what GM held when it was stored */
} ScalarLine;

enum { SCALAR_CACHE_WAYS = 4 };

typedef struct ScalarCache {
    ScalarLine **sets; /* each is allocated when first used */
    int64_t set_count;
    int64_t uses, dirty_lines;
} ScalarCache;

/* False without memory. */
bool scalar_cache_init(ScalarCache *cache, const Chip *chip, Arena *arena);

/* Reads admitted bytes, and copies the first `kept` of them unless `to` is NULL. Returns the cycles
 * lost to misses. */
int64_t scalar_cache_load(Exec *exec, GmAddress address, int64_t bytes, void *to, int64_t kept);

/* Stores an admitted element. `data` is NULL without values. */
void scalar_cache_store(Exec *exec, GmAddress address, int bytes, const void *data);

/* These execute the instruction of their name, and return its cycles. */
int64_t scalar_cache_preload(Exec *exec);
int64_t scalar_cache_flush(Exec *exec);

/* Reports a read of GM that misses a store which is still in some core's cache. */
void scalar_cache_check_unflushed(Exec *exec, GmAddress address, int64_t bytes);

/* Reports the stores that the block did not flush, and then lets them reach GM. */
void scalar_cache_end_block(const Exec *scalar);
