#include "sim/vector/vector.h"

#include <stdlib.h>
#include <string.h>

#include "sim/vector/plan.h"
#include "sim/vector/rules.h"
#include "sim/vector/work.h"

struct VectorShared {
    const Chip *chip;
    PlanCache cache;
    Lines lines;
    uint8_t *touched; /* for Found */
    uint8_t staged[]; /* as large as UB: results wait here, at their own addresses */
};

VectorShared *vector_shared_new(const Chip *chip) {
    VectorShared *shared = calloc(1, sizeof *shared + 2 * (size_t)chip->ub_bytes);
    if (shared) {
        shared->chip = chip;
        shared->touched = shared->staged + chip->ub_bytes;
    }
    return shared;
}

void vector_shared_free(VectorShared *shared) {
    if (shared)
        plan_cache_free(&shared->cache);
    free(shared);
}

int vector_footprint(VectorShared *shared, Instruction *in, const UbSpan **spans) {
    const VectorPlan *plan = plan_of(&shared->cache, shared->chip, in);
    if (!plan) /* executing it will report that */
        return 0;
    in->vector.plan = plan->number;
    *spans = plan->spans;
    return plan->span_count;
}

/* ---- Checks ---- */

/* On 950 a contiguous source is loaded by whole registers, whatever the mask. */
static int64_t reach_of(const Exec *exec, const Geometry *g, const Place *place) {
    if (exec->chip->arch != AIV_ARCH_950 || place->writes || !place_is_known(place) ||
        place->block_stride != UB_BLOCK_BYTES || exec->instruction->opcode == OP_COPY_UB)
        return 0;
    return geometry_start(g, place, g->repeats - 1) + place_bytes(place, g->lanes);
}

static bool admit(Exec *exec, const Geometry *g, int role, int64_t address, int alignment,
                  UbSpan span) {
    const Place *place = &g->places[role];
    UbAccess access = {
        .unit = UNIT_VECTOR,
        .write = place->writes,
        .operand = vector_row(exec->instruction)->operands[role].name,
        .address = address,
        .alignment = alignment,
        .buffer = place->at.buffer,
        .start = span.start,
        .end = span.end,
        .reach = aiv_max(span.end, reach_of(exec, g, place)),
    };
    return ub_admit(exec, &access) && !exec->stopped;
}

/* Which addresses are allowed depends on the core's buffers, so it is asked each time. */
static bool admit_operands(Exec *exec, const VectorPlan *plan) {
    for (int role = 0; role < plan->span_count; role++) {
        const Place *place = &plan->geometry.places[role];
        int64_t address = place->at.address;
        UbSpan span = place_is_known(place) ? plan->spans[role] : (UbSpan){address, address};
        if (!admit(exec, &plan->geometry, role, address, place->alignment, span))
            return false;
    }
    return true;
}

/* Applies every rule. False if the instruction does not run. */
static bool examine(VectorShared *shared, Exec *exec, VectorPlan *plan) {
    const Geometry *g = &plan->geometry;
    Ruling fields = check_vector_fields(exec, g), overlap = RULING_FINE;
    if (fields == RULING_VOID || !admit_operands(exec, plan) ||
        check_vector_length(exec, g) == RULING_VOID)
        return false;
    if (g->repeats > 0)
        overlap = check_vector_overlap(exec, g, shared->staged, &plan->feedback);
    plan->flawed = fields != RULING_FINE || overlap != RULING_FINE;
    if (plan->complete || plan_complete(&shared->cache, exec->chip, exec->instruction, plan))
        return true;
    exec_out_of_memory(exec);
    return false;
}

/* ---- Values ---- */

static VectorFunction *function_of(Opcode opcode) {
    return lanewise_functions[opcode] ?: moving_functions[opcode] ?: choosing_functions[opcode] ?: reducing_functions[opcode];
}

static void compute(VectorShared *shared, Exec *exec, const VectorPlan *plan, Found *found) {
    const Instruction *in = exec->instruction;
    const ByteRange *ranges = shared->cache.ranges.items;
    Work work = {exec->chip,
                 vector_row(in),
                 &plan->geometry,
                 in->vector.count,
                 in->vector.value,
                 in->vector.mode,
                 .to = shared->staged,
                 .feedback = plan->feedback,
                 .registers = &exec->registers,
                 .lines = &shared->lines,
                 .found = found};
    for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
        work.from[role] = plan->feedback && place_is_known(&plan->geometry.places[role])
                              ? shared->staged
                              : exec->ub;
    for (uint32_t i = plan->first_range[0];
         plan->feedback && i < plan->first_range[MAX_VECTOR_OPERANDS]; i++)
        memcpy(shared->staged + ranges[i].start, exec->ub + ranges[i].start,
               (size_t)ranges[i].bytes);
    function_of(in->opcode)(&work);
}

static void touch(const VectorShared *shared, Exec *exec, bool write, int64_t start,
                  int64_t bytes) {
    if (write) {
        ub_write(exec, start, bytes, exec->values ? shared->staged + start : NULL);
        exec->ub_write_bytes += bytes;
    } else {
        ub_read(exec, UNIT_VECTOR, start, bytes);
    }
}

static void touch_found(const VectorShared *shared, Exec *exec, bool write, const Found *found) {
    const uint8_t *touched = found->touched;
    for (int64_t start = found->start; start < found->end;) {
        const uint8_t *gap = memchr(touched + start, 0, (size_t)(found->end - start));
        int64_t end = gap ? gap - touched : found->end;
        touch(shared, exec, write, start, end - start);
        const uint8_t *next = memchr(touched + end, 1, (size_t)(found->end - end));
        start = next ? next - touched : found->end;
    }
}

static void touch_operands(const VectorShared *shared, Exec *exec, const VectorPlan *plan,
                           const Found *found, bool write) {
    const ByteRange *ranges = shared->cache.ranges.items;
    for (int role = 0; role < plan->span_count; role++) {
        const Place *place = &plan->geometry.places[role];
        if (!(write ? place->writes : place->reads))
            continue;
        for (uint32_t i = plan->first_range[role]; i < plan->first_range[role + 1]; i++)
            touch(shared, exec, write, ranges[i].start, ranges[i].bytes);
        if (place->layout == LAYOUT_FOUND)
            touch_found(shared, exec, write, found);
    }
}

/* Checks what the function found. A run without values cannot know that: it goes on without a
 * gather's reads, but not without writes. */
static bool admit_found(Exec *exec, const VectorPlan *plan, const Found *found) {
    const Geometry *g = &plan->geometry;
    for (int role = 0; role < plan->span_count; role++) {
        const Place *place = &g->places[role];
        if (place->layout != LAYOUT_FOUND)
            continue;
        if (!exec->values)
            (place->writes ? exec_need_values : exec_sampled)(exec);
        if (found->strayed)
            admit(exec, g, role, found->stray, place->size,
                  (UbSpan){found->stray, found->stray + place->size});
        return !found->strayed && !exec->stopped &&
               (found->start >= found->end ||
                admit(exec, g, role, place->at.address, 1, (UbSpan){found->start, found->end}));
    }
    return true;
}

static void run(VectorShared *shared, Exec *exec, const VectorPlan *plan) {
    Found found = {shared->touched, INT64_MAX, INT64_MIN};
    check_vector_scratch(exec);
    if (exec->values)
        compute(shared, exec, plan, &found);
    if (admit_found(exec, plan, &found)) {
        touch_operands(shared, exec, plan, &found, true);
        touch_operands(shared, exec, plan, &found, false);
    }
    if (found.start < found.end)
        memset(found.touched + found.start, 0, (size_t)(found.end - found.start));
}

VectorTime vector_execute(VectorShared *shared, Exec *exec) {
    VectorPlan *plan = plan_of(&shared->cache, exec->chip, exec->instruction);
    if (!plan)
        exec_out_of_memory(exec);
    if (!plan || !(plan->complete && !plan->flawed ? admit_operands(exec, plan)
                                                   : examine(shared, exec, plan)))
        return (VectorTime){1, 1};
    if (plan->geometry.repeats > 0)
        run(shared, exec, plan);
    exec->conflict_cycles += plan->cost.conflict_cycles;
    return plan->cost.time;
}
