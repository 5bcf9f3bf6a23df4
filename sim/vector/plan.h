/* All that follows from a vector instruction's addresses and types, worked out once. A kernel's
 * loops issue the same few thousand instructions again and again, on every core. The cache is
 * bounded: when it is full it starts afresh, which changes no result. */
#pragma once

#include "sim/base/array.h"
#include "sim/vector/cost.h"

/* The fields of an instruction that a plan depends on. */
typedef struct PlanKey {
    uint64_t kind; /* its opcode, types and mode */
    uint8_t operands[offsetof(VectorOperands, value)];
} PlanKey;

/* What is needed each time comes first, so that the rest stays out of the host's cache. */
typedef struct VectorPlan {
    PlanKey key;
    uint32_t number; /* from 1, for VectorOperands.plan */
    int span_count;
    UbSpan spans[MAX_VECTOR_OPERANDS]; /* by role. One that data decides runs to the end of UB */

    bool complete;       /* it has run, and so has the rest */
    bool flawed;         /* it breaks a rule, which is to be reported each time */
    bool feedback;       /* a repeat reads what an earlier one wrote */
    uint8_t found_roles; /* a bit for each operand whose place data decides */
    /* Of the cache's ranges. Those of one role are sorted and disjoint. */
    uint32_t first_written, first_read, past_read;
    VectorCost cost;
    uint64_t admitted_in; /* a layout of UB in which its operands have no fault; or 0 */
    UbBounds own[MAX_VECTOR_OPERANDS]; /* of each source, where it was last admitted */
    Geometry geometry;
} VectorPlan;

enum { PLAN_SLOTS = 1 << 15 };

typedef struct PlanCache {
    uint16_t slots[PLAN_SLOTS]; /* 0, or an index into plans plus 1 */
    uint32_t plans_before;      /* the last fresh start */
    ARRAY(VectorPlan) plans;
    ARRAY(UbRange) ranges;
} PlanCache;

/* NULL without memory. A plan lasts until the next is asked for. */
VectorPlan *plan_find(PlanCache *cache, const Chip *chip, const Instruction *in);

/* The same, by the instruction's hint if that still holds. */
static inline VectorPlan *plan_of(PlanCache *cache, const Chip *chip, const Instruction *in) {
    uint32_t hinted = in->vector.plan - 1 - cache->plans_before;
    return in->vector.plan && hinted < cache->plans.count ? &cache->plans.items[hinted]
                                                          : plan_find(cache, chip, in);
}

/* Adds the cost and the ranges, once the operands are known to lie in UB. False without memory. */
bool plan_complete(PlanCache *cache, const Chip *chip, const Instruction *in, VectorPlan *plan);

void plan_cache_free(PlanCache *cache);
