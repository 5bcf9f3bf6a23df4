#include "sim/vector/plan.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/hash.h"

enum { MAX_PLANS = PLAN_SLOTS / 2, MAX_RANGES = 1 << 20 };

static PlanKey key_of(const Instruction *in) {
    PlanKey key;
    memcpy(key.words + 1, &in->vector, sizeof key - sizeof key.words[0]);
    key.words[0] =
        in->opcode | in->dtype << 8 | in->vector.from << 16 | (uint64_t)in->vector.mode << 24;
    /* Of the scalar operands, only a shift's or a row's length can break a rule. */
    if (vector_row(in)->rules & (RULE_VALUE_SHIFTS | RULE_VALUE_DIVIDES))
        key.words[0] |= hash_mix(in->vector.value) << 32;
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

static void find_spans(const Chip *chip, VectorPlan *plan) {
    const Geometry *g = &plan->geometry;
    for (int role = 0; role < MAX_VECTOR_OPERANDS && g->places[role].layout && g->repeats; role++) {
        const Place *place = &g->places[role];
        plan->found_roles |= (place->layout == LAYOUT_FOUND) << role;
        plan->spans[plan->span_count++] =
            place_is_known(place) ? geometry_span(g, role)
                                  : (UbSpan){place->at.address, chip->ub_bytes, place->writes};
    }
}

static void start_afresh(PlanCache *cache) {
    memset(cache->slots, 0, sizeof cache->slots);
    cache->plans_before += (uint32_t)cache->plans.count;
    cache->plans.count = cache->ranges.count = 0;
}

VectorPlan *plan_of(PlanCache *cache, const Chip *chip, const Instruction *in) {
    uint32_t hinted = in->vector.plan - 1 - cache->plans_before;
    if (in->vector.plan && hinted < cache->plans.count)
        return &cache->plans.items[hinted];
    PlanKey key = key_of(in);
    uint16_t slot = *slot_of(cache, &key);
    if (slot)
        return &cache->plans.items[slot - 1];

    if (cache->plans.count == MAX_PLANS || cache->ranges.count > MAX_RANGES)
        start_afresh(cache);
    VectorPlan plan = {key, cache->plans_before + (uint32_t)cache->plans.count + 1};
    vector_geometry(chip->arch, in, &plan.geometry);
    find_spans(chip, &plan);
    if (!ARRAY_PUSH(&cache->plans, plan))
        return NULL;
    *slot_of(cache, &key) = (uint16_t)cache->plans.count;
    return &cache->plans.items[cache->plans.count - 1];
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

static bool add_footprint(PlanCache *cache, const Geometry *geometry, int role) {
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

bool plan_complete(PlanCache *cache, const Chip *chip, const Instruction *in, VectorPlan *plan) {
    plan->cost = vector_cost(chip, in, &plan->geometry);
    plan->first_range[0] = (uint32_t)cache->ranges.count;
    for (int role = 0; role < MAX_VECTOR_OPERANDS; role++) {
        if (!add_footprint(cache, &plan->geometry, role))
            return false;
        plan->first_range[role + 1] = (uint32_t)cache->ranges.count;
    }
    return plan->complete = true;
}

void plan_cache_free(PlanCache *cache) {
    free(cache->plans.items);
    free(cache->ranges.items);
}
