#include "sim/vector/vector.h"

#include <stdlib.h>
#include <string.h>

#include "sim/vector/plan.h"
#include "sim/vector/rules.h"
#include "sim/vector/values.h"

struct VectorShared {
    PlanCache cache;
    Batch batch;
    uint8_t shadow[]; /* as large as UB: results wait here, at their own addresses */
};

VectorShared *vector_shared_new(const Chip *chip) {
    return calloc(1, sizeof(VectorShared) + (size_t)chip->ub_bytes);
}

void vector_shared_free(VectorShared *shared) {
    if (shared)
        plan_cache_free(&shared->cache);
    free(shared);
}

/* On 950 a contiguous source is loaded by whole registers, whatever the mask. */
static int64_t reach_of(const Chip *chip, const Geometry *g, VectorRole role) {
    const Place *place = &g->places[role];
    if (chip->arch != AIV_ARCH_950 || role == ROLE_DST || place->block_stride != UB_BLOCK_BYTES)
        return 0;
    return place->at.address + (g->repeats - 1) * place->repeat_stride +
           place_bytes(place, g->lanes);
}

static bool admit(Exec *exec, const Geometry *g, VectorRole role, UbSpan span) {
    const Place *place = &g->places[role];
    UbAccess access = {
        .unit = UNIT_VECTOR,
        .write = role == ROLE_DST,
        .operand = vector_role_name(role),
        .address = place->at.address,
        .alignment = place->layout == LAYOUT_RESULTS ? place->size : UB_BLOCK_BYTES,
        .buffer = place->at.buffer,
        .start = span.start,
        .end = span.end,
        .reach = aiv_max(span.end, reach_of(exec->chip, g, role)),
    };
    return ub_admit(exec, &access) && !exec->stopped;
}

/* Applies every rule. NULL if the instruction does not run. */
static const VectorPlan *examine(VectorShared *shared, Exec *exec, VectorPlan *plan) {
    Geometry g;
    vector_geometry(exec->instruction, &g);
    Ruling fields = check_vector_fields(exec, &g), overlap = RULING_FINE;
    if (fields == RULING_VOID)
        return NULL;
    bool feedback = false;
    if (g.repeats > 0) {
        for (VectorRole role = 0; role < ROLE_COUNT; role++)
            if (g.places[role].layout && !admit(exec, &g, role, geometry_span(&g, role)))
                return NULL;
        if (check_vector_length(exec, &g) == RULING_VOID)
            return NULL;
        overlap = check_vector_overlap(exec, &g, shared->shadow, &feedback);
    }
    plan = plan ?: plan_add(&shared->cache, exec->chip, exec->instruction, &g);
    if (!plan) {
        exec_out_of_memory(exec);
        return NULL;
    }
    plan->flawed = fields != RULING_FINE || overlap != RULING_FINE;
    plan->feedback = feedback;
    return plan;
}

/* Which addresses are allowed depends on the core's buffers, so it is asked each time. */
static const VectorPlan *readmit(const VectorShared *shared, Exec *exec, const VectorPlan *plan) {
    for (VectorRole role = 0; role < ROLE_COUNT; role++) {
        if (plan->first_range[role] == plan->first_range[role + 1])
            continue;
        ByteRange first = shared->cache.ranges.items[plan->first_range[role]];
        ByteRange last = shared->cache.ranges.items[plan->first_range[role + 1] - 1];
        if (!admit(exec, &plan->geometry, role, (UbSpan){first.start, last.start + last.bytes}))
            return NULL;
    }
    return plan;
}

static void compute(VectorShared *shared, const Exec *exec, const VectorPlan *plan) {
    const ByteRange *ranges = shared->cache.ranges.items;
    const uint8_t *sources = exec->ub;
    if (plan->feedback) {
        for (uint32_t i = plan->first_range[0]; i < plan->first_range[ROLE_COUNT]; i++)
            memcpy(shared->shadow + ranges[i].start, exec->ub + ranges[i].start,
                   (size_t)ranges[i].bytes);
        sources = shared->shadow;
    }
    vector_values(exec->instruction, &plan->geometry, sources, shared->shadow, &shared->batch);
}

VectorTime vector_execute(VectorShared *shared, Exec *exec) {
    VectorPlan *known = plan_find(&shared->cache, exec->instruction);
    const VectorPlan *plan =
        known && !known->flawed ? readmit(shared, exec, known) : examine(shared, exec, known);
    if (!plan)
        return (VectorTime){1, 1};
    if (exec->values)
        compute(shared, exec, plan);

    const ByteRange *ranges = shared->cache.ranges.items;
    for (uint32_t i = plan->first_range[ROLE_DST]; i < plan->first_range[ROLE_A]; i++) {
        ub_write(exec, ranges[i].start, ranges[i].bytes,
                 exec->values ? shared->shadow + ranges[i].start : NULL);
        exec->ub_write_bytes += ranges[i].bytes;
    }
    uint32_t first_read = plan->first_range[vector_first_source(exec->instruction)];
    for (uint32_t i = first_read; i < plan->first_range[ROLE_COUNT]; i++)
        ub_read(exec, UNIT_VECTOR, ranges[i].start, ranges[i].bytes);
    exec->conflict_cycles += plan->cost.conflict_cycles;
    return plan->cost.time;
}
