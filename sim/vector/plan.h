/* All that follows from a vector instruction's addresses and types, worked out once. A kernel's
 * loops issue the same few thousand instructions again and again, on every core. The cache is
 * bounded: when it is full it starts afresh, which changes no result. */
#pragma once

#include "sim/base/array.h"
#include "sim/vector/cost.h"

typedef struct ByteRange {
    int32_t start, bytes;
} ByteRange;

/* The fields of an instruction that a plan depends on. */
typedef struct PlanKey {
    uint64_t words[offsetof(VectorOperands, value) / sizeof(uint64_t) + 1];
} PlanKey;

typedef struct VectorPlan {
    PlanKey key;
    VectorCost cost;
    bool flawed;   /* it breaks a rule, which is to be reported each time */
    bool feedback; /* a repeat reads what an earlier one wrote */
    /* A role touches the sorted, disjoint ranges from first_range[role] to the next role's. */
    uint32_t first_range[ROLE_COUNT + 1];
    Geometry geometry;
} VectorPlan;

enum { PLAN_SLOTS = 1 << 15 };

typedef struct PlanCache {
    uint16_t slots[PLAN_SLOTS]; /* 0, or an index into plans plus 1 */
    ARRAY(VectorPlan) plans;
    ARRAY(ByteRange) ranges;
} PlanCache;

/* NULL if there is none yet. A plan lasts until the next is added. */
VectorPlan *plan_find(PlanCache *cache, const Instruction *in);

/* For a new instruction whose operands lie in UB. NULL without memory. */
VectorPlan *plan_add(PlanCache *cache, const Chip *chip, const Instruction *in,
                     const Geometry *geometry);

void plan_cache_free(PlanCache *cache);
