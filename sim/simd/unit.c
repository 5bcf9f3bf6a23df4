#include "sim/simd/unit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/base/text.h"
#include "sim/simd/access.h"

static void start_afresh(SimdUnit *unit) {
    for (int i = 0; i < SIMD_CARRIERS; i++)
        unit->carriers[0][i].op = unit->carriers[1][i].op = NULL;
    unit->register_count = 0;
    unit->last_mark = 0;
    unit->counted = SIMD_UNCOUNTED;
}

bool simd_begin(SimdUnit *unit, Exec *exec, const char *function, int register_count, bool timed) {
    if (!unit->suspended)
        start_afresh(unit);
    size_t kept = unit->register_count;
    size_t count = (size_t)aiv_max(register_count + 1 + SIMD_MAX_GROUP, (int64_t)kept);
    size_t bytes = count * SIMD_REGISTER_BYTES, kept_bytes = kept * SIMD_REGISTER_BYTES;
    if (!ARRAY_RESERVE(&unit->planes[PLANE_DATA], bytes) ||
        !ARRAY_RESERVE(&unit->planes[PLANE_MARKS], bytes) || !ARRAY_RESERVE(&unit->states, count) ||
        !ARRAY_RESERVE(&unit->ready_times, count)) {
        exec_out_of_memory(exec);
        return false;
    }
    memset(unit->planes[PLANE_DATA].items + kept_bytes, 0, bytes - kept_bytes);
    memset(unit->states.items + kept, 0, (count - kept) * sizeof(RegisterState));
    if (timed) {
        memset(unit->ready_times.items, 0, count * sizeof(int64_t));
        simd_cost_start(&unit->cost, exec->chip, unit->ready_times.items);
        unit->charged_conflicts = 0;
    }
    unit->register_count = count;
    unit->culprit.function = function;
    unit->active.key = 0;
    unit->store_count = 0;
    unit->timed = timed;
    unit->steered = unit->suspended;
    unit->suspended = false;
    unit->summary.extent_count = 0;
    unit->summary.repeatable = !exec->values;
    return true;
}

void simd_resume(SimdUnit *unit, Exec *exec) {
    unit->exec = exec;
    simd_culprit_attach(&unit->culprit, exec);
}

void simd_pause(SimdUnit *unit) {
    simd_culprit_release(unit->exec);
    if (unit->timed) {
        unit->summary.cycles = simd_cost_cycles(&unit->cost);
        unit->summary.conflict_cycles = unit->cost.conflict_cycles;
    }
}

void simd_end(SimdUnit *unit) {
    if (!unit->suspended)
        simd_check_flushed(unit);
}

void simd_suspend(SimdUnit *unit, const SimdOp *op) {
    (void)op;
    unit->suspended = unit->steered = true;
}

void simd_unit_free(SimdUnit *unit) {
    free(unit->planes[PLANE_DATA].items);
    free(unit->planes[PLANE_MARKS].items);
    free(unit->states.items);
    free(unit->ready_times.items);
}

/* ---- One operation ---- */

static RegisterState state_of_sources(const SimdUnit *unit, const SimdOp *op) {
    RegisterState all = {0};
    AivSimdOperand first = op->form.flags & AIV_SIMD_MERGES ? AIV_SIMD_DST : AIV_SIMD_A;
    for (AivSimdOperand source = first; source <= AIV_SIMD_MASK; source++) {
        RegisterState state = simd_state(unit, op, source);
        all.loaded |= state.loaded;
        all.marked |= state.marked;
    }
    return all;
}

/* Whether it takes what was loaded to tell where the operation's garbage goes. */
static bool loads_decide_flow(const SimdUnit *unit, const SimdOp *op) {
    return simd_state(unit, op, AIV_SIMD_MASK).loaded || simd_zero_absorbs(op) ||
           (op->form.code == AIV_SIMD_PERMUTE && simd_state(unit, op, AIV_SIMD_B).loaded);
}

static void compute(SimdUnit *unit, const SimdOp *op) {
    const SimdInfo *info = simd_info(op);
    RegisterState state = state_of_sources(unit, op);
    bool known = unit->exec->values || !state.loaded;
    state.marked =
        state.marked && info->flow != FLOW_UNMOVED && (known || !loads_decide_flow(unit, op));
    if (known || state.marked)
        simd_find_active(unit, op);
    /* The marks go first, since the data that decides their way may be overwritten. */
    if (state.marked) {
        unit->plane = PLANE_MARKS;
        (info->flow == FLOW_BY_LANE ? simd_mark_lanes : info->function)(unit, op);
    }
    unit->plane = PLANE_DATA;
    if (known)
        info->function(unit, op);
    simd_wrote(unit, op, state);
}

static void report_missing(SimdUnit *unit, const SimdOp *op) {
    bool casts = op->form.code == AIV_SIMD_CAST;
    simd_culprit_set(&unit->culprit, unit->exec, op);
    SIMD_REPORT(unit, (FaultSpec){FAULT_BAD_PARAMETER, SEVERITY_WARNING, DEVICE_SILENT},
                "%s needs a register `%s` %s%s%s %s, which the device does not have\n"
                "help: cast to a type that it has, such as float32, and back\n"
                "note: Ascend C refuses to compile this; here it runs as one instruction",
                simd_culprit_phrase(&unit->culprit).text, simd_info(op)->name, casts ? "from " : "",
                casts ? aiv_dtype_name(op->form.from) : "", casts ? " to" : "of",
                aiv_dtype_name(op->form.type));
}

static void report_unset_mask(SimdUnit *unit, const SimdOp *op) {
    simd_culprit_set(&unit->culprit, unit->exec, op);
    SIMD_REPORT(unit, (FaultSpec){FAULT_BAD_PARAMETER, SEVERITY_WARNING, DEVICE_SILENT},
                "%s is given a mask that nothing has set\n"
                "help: set it with CreateMask or UpdateMask\n"
                "note: here all its lanes are on; on a device that is up to the compiler",
                simd_culprit_phrase(&unit->culprit).text);
}

void simd_execute(SimdUnit *unit, const SimdOp *op, SimdScalars scalars) {
    unit->scalars = scalars;
    unit->bank_cycles = 0;
    uint16_t mask = op->registers[AIV_SIMD_MASK];
    if (mask != SIMD_NONE && !unit->states.items[mask].written)
        report_unset_mask(unit, op);
    if (simd_info(op)->flow == FLOW_ACCESS) {
        simd_access(unit, op);
    } else {
        if (!simd_op_exists(op))
            report_missing(unit, op);
        compute(unit, op);
    }
    if (unit->timed)
        simd_cost_issue(&unit->cost, op, unit->bank_cycles);
}

void simd_count_use(SimdUnit *unit, size_t index, const SimdOp *op) {
    if (op->form.flags & AIV_SIMD_FREE)
        return;
    SimdUse *use = &unit->uses[index];
    SimdTiming timing = unit->cost.latest;
    use->op = op;
    use->count++;
    use->total = (SimdTiming){timing.port, use->total.cycles + timing.cycles,
                              use->total.latency + timing.latency};
    use->conflict_cycles += unit->cost.conflict_cycles - unit->charged_conflicts;
    unit->charged_conflicts = unit->cost.conflict_cycles;
}

void simd_dump(SimdUnit *unit, const SimdOp *op) {
    Exec *exec = unit->exec;
    if (!exec->values) {
        exec_need_values(exec);
        return;
    }
    int size = simd_size(op->form.type),
        count = (int)aiv_min((uint32_t)unit->scalars.value, op->lanes);
    Room room;
    unit->plane = PLANE_DATA;
    const uint8_t *lanes = simd_get(unit, op, AIV_SIMD_A, size, &room);
    exec_print(exec, text_short("DumpTensor: desc=%" PRIu64
                                ", data_type=%s, position=REG, dump_size=%d\n[",
                                unit->scalars.value >> 32, aiv_dtype_name(op->form.type), count)
                         .text);
    for (int i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, lanes + i * size, (size_t)size);
        exec_print_element(exec, op->form.type, bits, i == 0);
    }
    exec_print(exec, "]\n");
}

/* ---- Faults ---- */

static void describe(const void *context, char *text, size_t size) {
    const SimdCulprit *culprit = context;
    const SimdOp *op = culprit->op;
    const char *noun = simd_stores(op) ? "store" : simd_loads(op) ? "load" : "statement";
    char lane[24] = "";
    if (culprit->lane != SIMD_NO_LANE)
        snprintf(lane, sizeof lane, ", lane %d", culprit->lane);
    if (op->statement)
        snprintf(text, size, "SIMD %s `%s` in %s%s", noun, op->statement, culprit->function, lane);
    else
        snprintf(text, size, "register %s in %s%s", simd_info(op)->name, culprit->function, lane);
}

void simd_culprit_attach(SimdCulprit *culprit, Exec *exec) {
    exec->describe = describe;
    exec->describe_context = culprit;
}

void simd_culprit_release(Exec *exec) {
    exec->describe = NULL;
    exec->site = exec->instruction->site;
}

Phrase simd_culprit_phrase(const SimdCulprit *culprit) {
    Phrase phrase;
    describe(culprit, phrase.text, sizeof phrase.text);
    return phrase;
}
