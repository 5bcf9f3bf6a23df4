#include "sim/vector/plan.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/hash.h"

enum { MAX_PLANS = PLAN_SLOTS / 2, MAX_RANGES = 1 << 20 };

static PlanKey key_of(const Instruction *in) {
    PlanKey key;
    memcpy(key.words + 1, &in->vector, sizeof key - sizeof key.words[0]);
    key.words[0] = in->opcode | in->dtype << 8 | in->vector.from << 16;
    /* Of the scalar operands, only a shift's can break a rule. */
    if (in->opcode == OP_SHIFT_LEFT || in->opcode == OP_SHIFT_RIGHT)
        key.words[0] |= hash_mix(in->vector.value) << 24;
    return key;
}

static bool same_key(const PlanKey *a, const PlanKey *b) {
    uint64_t difference = 0;
    for (int i = 0; i < COUNT_OF(a->words); i++)
        difference |= a->words[i] ^ b->words[i];
    return difference == 0;
}

/* The slot that holds the key, or the empty one that would. */
static uint16_t *slot_of(PlanCache *cache, const PlanKey *key) {
    uint64_t sum = 0;
#pragma GCC unroll 16
    for (int i = 0; i < COUNT_OF(key->words); i++)
        sum += key->words[i] * (hash_mix((uint64_t)i + 1) | 1);
    for (uint64_t at = hash_mix(sum);; at++) {
        uint16_t *slot = &cache->slots[at % PLAN_SLOTS];
        if (*slot == 0 || same_key(&cache->plans.items[*slot - 1].key, key))
            return slot;
    }
}

VectorPlan *plan_find(PlanCache *cache, const Instruction *in) {
    PlanKey key = key_of(in);
    uint16_t slot = *slot_of(cache, &key);
    return slot ? &cache->plans.items[slot - 1] : NULL;
}

/* Widens `range` by one that starts within it or at its end. */
static bool join(ByteRange *range, ByteRange next) {
    if (next.start < range->start || next.start > range->start + range->bytes)
        return false;
    range->bytes = (int32_t)aiv_max(range->bytes, next.start + next.bytes - range->start);
    return true;
}

static int by_start(const void *a, const void *b) {
    return ((const ByteRange *)a)->start - ((const ByteRange *)b)->start;
}

static size_t sort_and_join(ByteRange *ranges, size_t count) {
    qsort(ranges, count, sizeof *ranges, by_start);
    size_t last = 0;
    for (size_t i = 1; i < count; i++)
        if (!join(&ranges[last], ranges[i]))
            ranges[++last] = ranges[i];
    return last + 1;
}

static bool add_footprint(PlanCache *cache, const Geometry *geometry, VectorRole role) {
    size_t first = cache->ranges.count;
    for (int64_t repeat = 0; repeat < geometry->repeats; repeat++) {
        Piece pieces[MAX_PIECES];
        for (int i = 0, n = geometry_pieces(geometry, role, repeat, pieces); i < n; i++) {
            ByteRange range = {(int32_t)pieces[i].address, pieces[i].bytes};
            size_t count = cache->ranges.count;
            if (!(count > first && join(&cache->ranges.items[count - 1], range)) &&
                !ARRAY_PUSH(&cache->ranges, range))
                return false;
        }
    }
    if (cache->ranges.count > first + 1)
        cache->ranges.count =
            first + sort_and_join(cache->ranges.items + first, cache->ranges.count - first);
    return true;
}

VectorPlan *plan_add(PlanCache *cache, const Chip *chip, const Instruction *in,
                     const Geometry *geometry) {
    if (cache->plans.count == MAX_PLANS || cache->ranges.count > MAX_RANGES) {
        memset(cache->slots, 0, sizeof cache->slots);
        cache->plans.count = cache->ranges.count = 0;
    }
    VectorPlan plan = {key_of(in), vector_cost(chip, in, geometry), .geometry = *geometry};
    plan.first_range[0] = (uint32_t)cache->ranges.count;
    for (VectorRole role = 0; role < ROLE_COUNT; role++) {
        if (!add_footprint(cache, geometry, role))
            return NULL;
        plan.first_range[role + 1] = (uint32_t)cache->ranges.count;
    }
    if (!ARRAY_PUSH(&cache->plans, plan))
        return NULL;
    *slot_of(cache, &plan.key) = (uint16_t)cache->plans.count;
    return &cache->plans.items[cache->plans.count - 1];
}

void plan_cache_free(PlanCache *cache) {
    free(cache->plans.items);
    free(cache->ranges.items);
}
