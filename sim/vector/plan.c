#include "sim/vector/plan.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/hash.h"

enum { MAX_PLANS = PLAN_SLOTS / 2, MAX_RANGES = 1 << 20 };

static uint64_t kind_of(const Instruction *in) {
    uint64_t kind =
        in->opcode | in->dtype << 8 | in->vector.from << 16 | (uint64_t)in->vector.mode << 24;
    /* Of the scalar operands, only a shift's or a row's length can break a rule. */
    if (vector_row(in)->rules & (RULE_VALUE_SHIFTS | RULE_VALUE_DIVIDES))
        kind |= hash_mix(in->vector.value) << 32;
    return kind;
}

/* The slot that holds the instruction's plan, or the empty one that would. */
static uint16_t *slot_of(PlanCache *cache, const Instruction *in, uint64_t kind) {
    const VectorOperands *vector = &in->vector;
    uint64_t sum = kind + (uint64_t)(vector->count + 257 * vector->repeats + 65537 * vector->rows);
    sum = (sum ^ vector->mask[0] ^ vector->mask[1] << 1) * HASH_MULTIPLIER;
#pragma GCC unroll 4
    for (const VectorOperand *at = vector->operands; at < vector->operands + MAX_VECTOR_OPERANDS;
         at++)
        sum = (sum + (uint32_t)at->at.address +
               ((uint64_t)((uint32_t)at->block_stride ^ (uint32_t)at->repeat_stride << 8) << 20)) *
              HASH_MULTIPLIER;
    for (uint64_t at = sum >> 40;; at++) {
        uint16_t *slot = &cache->slots[at % PLAN_SLOTS];
        if (*slot == 0)
            return slot;
        const PlanKey *key = &cache->plans.items[*slot - 1].key;
        if (key->kind == kind && memcmp(key->operands, vector, sizeof key->operands) == 0)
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

APART static VectorPlan *add_plan(PlanCache *cache, const Chip *chip, const Instruction *in,
                                  uint64_t kind) {
    if (cache->plans.count == MAX_PLANS || cache->ranges.count > MAX_RANGES)
        start_afresh(cache);
    VectorPlan plan = {{kind}, cache->plans_before + (uint32_t)cache->plans.count + 1};
    memcpy(plan.key.operands, &in->vector, sizeof plan.key.operands);
    vector_geometry(chip->arch, in, &plan.geometry);
    find_spans(chip, &plan);
    if (!ARRAY_PUSH(&cache->plans, plan))
        return NULL;
    *slot_of(cache, in, kind) = (uint16_t)cache->plans.count;
    return &cache->plans.items[cache->plans.count - 1];
}

VectorPlan *plan_find(PlanCache *cache, const Chip *chip, const Instruction *in) {
    uint64_t kind = kind_of(in);
    uint16_t slot = *slot_of(cache, in, kind);
    return slot ? &cache->plans.items[slot - 1] : add_plan(cache, chip, in, kind);
}

/* Widens `range` by one that starts within it or at its end. */
static bool join(UbRange *range, UbRange next) {
    if (next.start < range->start || next.start > range->start + range->bytes)
        return false;
    range->bytes = (int32_t)aiv_max(range->bytes, next.start + next.bytes - range->start);
    return true;
}

static int by_start(const void *a, const void *b) {
    return ((const UbRange *)a)->start - ((const UbRange *)b)->start;
}

static size_t sort_and_join(UbRange *ranges, size_t count) {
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
            UbRange range = {(int32_t)pieces[i].address, pieces[i].bytes, role};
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

static bool add_footprints(PlanCache *cache, const VectorPlan *plan, const VectorRow *row,
                           OperandAccess access) {
    for (int role = 0; role < plan->span_count; role++)
        if (row->operands[role].access & access && !add_footprint(cache, &plan->geometry, role))
            return false;
    return true;
}

bool plan_complete(PlanCache *cache, const Chip *chip, const Instruction *in, VectorPlan *plan) {
    plan->cost = vector_cost(chip, in, &plan->geometry);
    plan->first_written = (uint32_t)cache->ranges.count;
    if (!add_footprints(cache, plan, vector_row(in), OPERAND_WRITES))
        return false;
    plan->first_read = (uint32_t)cache->ranges.count;
    plan->complete = add_footprints(cache, plan, vector_row(in), OPERAND_READS);
    plan->past_read = (uint32_t)cache->ranges.count;
    return plan->complete;
}

void plan_cache_free(PlanCache *cache) {
    free(cache->plans.items);
    free(cache->ranges.items);
}
