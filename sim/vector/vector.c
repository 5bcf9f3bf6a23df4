#include "sim/vector/vector.h"

#include <stdlib.h>
#include <string.h>

#include "sim/vector/plan.h"
#include "sim/vector/rules.h"
#include "sim/vector/spread.h"

/* An opcode's default strides, for the types that it last had. */
typedef struct Strides {
    bool known;
    uint8_t dtype, from;
    VectorOperand operands[MAX_VECTOR_OPERANDS];
} Strides;

struct VectorShared {
    const Chip *chip;
    Strides strides[OPCODE_COUNT];
    PlanCache cache;
    Lines lines;
    Spreader spreader;
    Found found[MAX_VECTOR_OPERANDS]; /* empty between instructions */
    uint8_t staged[]; /* as large as UB: results wait here, at their own addresses */
};

VectorShared *vector_shared_new(const Chip *chip) {
    VectorShared *shared = calloc(1, sizeof *shared + (1 + SPREADER_IMAGES + MAX_VECTOR_OPERANDS) *
                                                          (size_t)chip->ub_bytes);
    if (shared) {
        shared->chip = chip;
        spreader_init(&shared->spreader, shared->staged + chip->ub_bytes, chip->ub_bytes);
        for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
            shared->found[role] =
                (Found){shared->staged + (1 + SPREADER_IMAGES + role) * chip->ub_bytes, INT64_MAX,
                        INT64_MIN};
    }
    return shared;
}

void vector_shared_free(VectorShared *shared) {
    if (shared)
        plan_cache_free(&shared->cache);
    free(shared);
}

void vector_set_default_strides(VectorShared *shared, Instruction *in) {
    Strides *strides = &shared->strides[in->opcode];
    if (!strides->known || strides->dtype != in->dtype || strides->from != in->vector.from) {
        *strides = (Strides){true, in->dtype, in->vector.from};
        for (int role = 0; role < MAX_VECTOR_OPERANDS && vector_row(in)->operands[role].name;
             role++)
            strides->operands[role] = vector_default_strides(in, role);
    }
    memcpy(in->vector.operands, strides->operands, sizeof strides->operands);
}

int vector_footprint(VectorShared *shared, Instruction *in, UbSpan spans[MAX_VECTOR_OPERANDS]) {
    const VectorPlan *plan = plan_of(&shared->cache, shared->chip, in);
    if (!plan) /* executing it will report that */
        return 0;
    in->vector.plan = plan->number;
    memcpy(spans, plan->spans, sizeof plan->spans);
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

static UbAccess access_of(const Exec *exec, const Geometry *g, int role, int64_t address,
                          int alignment, UbSpan span) {
    const Place *place = &g->places[role];
    return (UbAccess){
        .unit = UNIT_VECTOR,
        .write = place->writes,
        .operand = vector_row(exec->instruction)->operands[role].name,
        .address = address,
        .alignment = alignment,
        .buffer = place->at.buffer,
        .start = span.start,
        .end = span.end,
        .reach = aiv_max(span.end, reach_of(exec, g, place)),
        .followed = !place->writes,
    };
}

static bool admit(Exec *exec, UbAccess access) {
    return ub_admit(exec, &access) && !exec->stopped;
}

APART static bool admit_afresh(Exec *exec, VectorPlan *plan, uint64_t layout) {
    plan->admitted_in = 0;
    for (int role = 0; role < plan->span_count; role++) {
        const Place *place = &plan->geometry.places[role];
        int64_t address = place->at.address;
        UbSpan span = place_is_known(place) ? plan->spans[role] : (UbSpan){address, address};
        UbAccess access = access_of(exec, &plan->geometry, role, address, place->alignment, span);
        UbAccess quiet = access;
        quiet.quiet = true;
        if (!admit(exec, quiet)) {
            layout = 0;
            if (!admit(exec, access))
                return false;
        }
        plan->own[role] = place->writes ? ALL_OF_UB : ub_bounds(exec, address, place->at.buffer);
    }
    plan->admitted_in = layout;
    return true;
}

/* Which addresses are allowed depends on the core's buffers, which seldom differ. */
static bool admit_operands(Exec *exec, VectorPlan *plan) {
    uint64_t layout = ub_layout(exec);
    return (layout && layout == plan->admitted_in) || admit_afresh(exec, plan, layout);
}

/* Applies every rule. False if the instruction does not run. */
APART static bool examine(VectorShared *shared, Exec *exec, VectorPlan *plan) {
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
    static VectorFunction *const *const files[] = {
        lanewise_functions, moving_functions,     choosing_functions, reducing_functions,
        fused_functions,    quantising_functions, sorting_functions};
    int file = 0;
    while (!files[file][opcode])
        file++;
    return files[file][opcode];
}

/* An instruction as it runs. */
typedef struct Running {
    VectorShared *shared;
    Exec *exec;
    const VectorPlan *plan;
    const VectorRow *row;
    bool marked; /* some results may be garbage */
} Running;

typedef void Visit(Running *running, int role, int64_t start, int64_t bytes);

static void visit_found(Running *running, int role, Visit *visit) {
    const Found *found = &running->shared->found[role];
    const uint8_t *touched = found->touched;
    for (int64_t start = found->start; start < found->end;) {
        const uint8_t *gap = memchr(touched + start, 0, (size_t)(found->end - start));
        int64_t end = gap ? gap - touched : found->end;
        visit(running, role, start, end - start);
        const uint8_t *next = memchr(touched + end, 1, (size_t)(found->end - end));
        start = next ? next - touched : found->end;
    }
}

/* Goes through each range that is read, or each that is written. */
static inline void visit_ranges(Running *running, OperandAccess access, Visit *visit) {
    const VectorPlan *plan = running->plan;
    const UbRange *ranges = running->shared->cache.ranges.items;
    bool reads = access == OPERAND_READS;
    const UbRange *past = ranges + (reads ? plan->past_read : plan->first_read);
    for (ranges += reads ? plan->first_read : plan->first_written; ranges < past; ranges++)
        visit(running, ranges->role, ranges->start, ranges->bytes);
    for (unsigned rest = plan->found_roles; rest; rest &= rest - 1)
        if (running->row->operands[__builtin_ctz(rest)].access & access)
            visit_found(running, __builtin_ctz(rest), visit);
}

static Work work_of(Running *running) {
    Exec *exec = running->exec;
    const VectorOperands *vector = &exec->instruction->vector;
    Work work = {exec->chip,
                 running->row,
                 &running->plan->geometry,
                 vector->count,
                 vector->value,
                 vector->mode,
                 vector->overflow,
                 exec->ub,
                 .to = running->shared->staged,
                 .feedback = running->plan->feedback,
                 .registers = &exec->registers,
                 .lines = &running->shared->lines,
                 .found = running->shared->found};
    for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
        work.from[role] = exec->ub;
    return work;
}

static void stage(Running *running, int role, int64_t start, int64_t bytes) {
    (void)role;
    memcpy(running->shared->staged + start, running->exec->ub + start, (size_t)bytes);
}

APART static void compute(Running *running) {
    const VectorPlan *plan = running->plan;
    Work work = work_of(running);
    if (plan->feedback) {
        visit_ranges(running, OPERAND_READS, stage);
        for (uint32_t i = plan->first_read; i < plan->past_read; i++)
            work.from[running->shared->cache.ranges.items[i].role] = running->shared->staged;
    }
    function_of(running->exec->instruction->opcode)(&work);
}

static void look_for_garbage(Running *running, int role, int64_t start, int64_t bytes) {
    running->marked =
        running->marked || ub_has_garbage(running->exec, running->plan->own[role], start, bytes);
}

static void take_marks(Running *running, int role, int64_t start, int64_t bytes) {
    Spreader *spreader = &running->shared->spreader;
    spreader_take(spreader, running->exec, spreader->sources[role], running->plan->own[role], start,
                  bytes);
    if (running->plan->feedback)
        memcpy(spreader->results + start, spreader->sources[role] + start, (size_t)bytes);
}

APART static void follow_garbage(Running *running) {
    Spreader *spreader = &running->shared->spreader;
    spreader_begin(spreader);
    visit_ranges(running, OPERAND_READS, take_marks);
    Work work = work_of(running);
    running->marked = spreader_run(spreader, running->exec, &work,
                                   function_of(running->exec->instruction->opcode));
}

static void write_range(Running *running, int role, int64_t start, int64_t bytes) {
    Exec *exec = running->exec;
    (void)role;
    ub_write(exec, start, bytes, exec->values ? running->shared->staged + start : NULL);
    exec->ub_write_bytes += bytes;
    if (running->marked)
        spreader_put(&running->shared->spreader, exec, start, bytes);
}

static void read_range(Running *running, int role, int64_t start, int64_t bytes) {
    ub_read_own(running->exec, running->plan->own[role], start, bytes);
}

/* Checks what the function found. A run without values cannot know that: it goes on without a
 * gather's reads, but not without writes. */
APART static bool admit_found(Exec *exec, const Geometry *g, int role, const Found *found) {
    const Place *place = &g->places[role];
    if (!exec->values)
        (place->writes ? exec_need_values : exec_sampled)(exec);
    if (found->stray_bytes)
        admit(exec, access_of(exec, g, role, found->stray, found->stray_bytes,
                              (UbSpan){found->stray, found->stray + found->stray_bytes}));
    /* Offsets from no buffer's start are addresses. */
    int64_t base =
        place->at.address == 0 && place->at.buffer == NO_BUFFER ? found->start : place->at.address;
    return !found->stray_bytes && !exec->stopped &&
           (found->start >= found->end ||
            admit(exec, access_of(exec, g, role, base, 1, (UbSpan){found->start, found->end})));
}

static void forget_found(Found *found) {
    if (found->start < found->end)
        memset(found->touched + found->start, 0, (size_t)(found->end - found->start));
    *found = (Found){found->touched, INT64_MAX, INT64_MIN};
}

/* The library reserves the last 8 KiB of UB, and fills 32 words at their start. */
static void spoil_scratch(Exec *exec) {
    enum { RESERVED_BYTES = 8192, USED_BYTES = 128 };
    Garbage mark = garbage_undefined(exec, "keeps scratch data in the last 8 KiB of UB\n"
                                           "help: on 910B, keep nothing there across a Select");
    if (exec->chip->ub_bytes >= RESERVED_BYTES)
        ub_mark_all(exec, exec->chip->ub_bytes - RESERVED_BYTES, USED_BYTES, mark);
}

static void run(VectorShared *shared, Exec *exec, const VectorPlan *plan) {
    Running running = {shared, exec, plan, vector_row(exec->instruction)};
    if (running.row->rules & RULE_SCRATCH_ON_910B && exec->chip->arch == AIV_ARCH_910B)
        spoil_scratch(exec);
    if (exec->values)
        compute(&running);
    UbWork work = {shared->cache.ranges.items + plan->first_written,
                   (int)(plan->first_read - plan->first_written),
                   (int)(plan->past_read - plan->first_written), plan->own,
                   exec->values ? shared->staged : NULL};
    if (!plan->found_roles && work.count > 0 && ub_work_cleanly(exec, &work))
        return;
    visit_ranges(&running, OPERAND_READS, look_for_garbage);
    if (running.marked)
        follow_garbage(&running);
    bool admitted = true;
    for (unsigned rest = plan->found_roles; rest && admitted; rest &= rest - 1)
        admitted = admit_found(exec, &plan->geometry, __builtin_ctz(rest),
                               &shared->found[__builtin_ctz(rest)]);
    if (admitted) {
        visit_ranges(&running, OPERAND_WRITES, write_range);
        visit_ranges(&running, OPERAND_READS, read_range);
    }
    for (unsigned rest = plan->found_roles; rest; rest &= rest - 1)
        forget_found(&shared->found[__builtin_ctz(rest)]);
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
    return vector_time(exec, &plan->cost, &plan->geometry);
}
