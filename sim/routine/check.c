/* The rules that the API reference gives for a high-level call. The 950's library mostly works in
 * registers, so there a result may lie on its source, and a lack of space is only a warning. */
#include <inttypes.h>

#include "sim/routine/run.h"
#include "sim/vector/rules.h"

static const FaultSpec error = {FAULT_BAD_PARAMETER, SEVERITY_ERROR},
                       warning = {FAULT_BAD_PARAMETER, SEVERITY_WARNING};

static bool on_950(const Exec *exec) {
    return exec->chip->arch == AIV_ARCH_950;
}

static bool check_type(Exec *exec, AivDtype dtype, TypeSet types) {
    const char *name = exec->instruction->routine.routine->name;
    if (!types)
        exec_fault(exec, error, "%s has no %s", exec->chip->name, name);
    else if (!type_set_has(types, dtype))
        exec_fault(exec, error, "%s has no %s for %s\nit has it for %s", exec->chip->name, name,
                   aiv_dtype_name(dtype), types_phrase(types).text);
    return type_set_has(types, dtype);
}

static bool check_types(Exec *exec) {
    const Instruction *in = exec->instruction;
    const Routine *routine = in->routine.routine;
    if (!check_type(exec, in->dtype, on_950(exec) ? routine->on_950 : routine->on_910b))
        return false;
    for (int i = 0; routine->parameters[i].name; i++) {
        int type = routine->parameters[i].type;
        if (in->routine.given[i] && type > FIRST_TYPE &&
            !check_type(exec, routine_dtype(in, i),
                        type == SECOND_TYPE ? routine->second : routine->third))
            return false;
    }
    return true;
}

static bool admit(Exec *exec, const char *name, UbAddress at, UbSpan span, int alignment) {
    UbAccess access = {UNIT_VECTOR, span.write, name,     at.address, alignment,
                       at.buffer,   span.start, span.end, span.end,   .followed = !span.write};
    return ub_admit(exec, &access) && !exec->stopped;
}

static bool overlap(UbSpan a, UbSpan b) {
    return aiv_max(a.start, b.start) < aiv_min(a.end, b.end);
}

static void check_overlap(Exec *exec, const Layout *layout, int result, int source) {
    const Routine *routine = layout->routine;
    UbSpan to = routine_span(layout, result), from = routine_span(layout, source);
    bool same = to.start == from.start;
    if (!overlap(to, from) || (same && (on_950(exec) || routine->rules & ROUTINE_IN_PLACE)))
        return;
    exec_fault(exec, same ? warning : error,
               "%s writes %s over %s%s\nthe API reference does not allow that\n"
               "note: it is computed from the source as it was before",
               routine->name, routine->parameters[result].name, same ? "" : "part of ",
               routine->parameters[source].name);
}

static bool check_tmp(Exec *exec, const Layout *layout) {
    const RoutineOperands *call = &layout->in->routine;
    const char *name = layout->routine->name;
    int64_t least = routine_space(layout, exec->chip->arch).least_bytes;
    int64_t given = call->has_tmp ? call->tmp_bytes : 0;
    FaultSpec spec =
        on_950(exec) && !(layout->routine->rules & ROUTINE_SPACE_ON_950) ? warning : error;
    /* An element-wise call is asked to take a repeat at a time, but most manage with less. */
    bool may_cope = !layout->routine->space && given >= least / (REPEAT_BYTES / UB_BLOCK_BYTES);
    if (given < least && (call->has_tmp || !on_950(exec)))
        exec_fault(exec, may_cope ? warning : spec,
                   "%s needs %" PRId64 " bytes of temporary space, and has %" PRId64 "\n"
                   "help: its host helper gives the least that will do. With no sharedTmpBuffer, "
                   "leave that much of UB free",
                   name, least, given);
    UbSpan span = routine_tmp_span(layout, exec->chip->arch);
    if (span.start == span.end)
        return true;
    for (int i = 0; i < layout->count; i++)
        if (layout->tensors[i].rows && overlap(span, routine_span(layout, i)))
            exec_fault(exec, spec, "the temporary space of %s overlaps %s", name,
                       layout->routine->parameters[i].name);
    return admit(exec, "tmp", call->tmp, span, UB_BLOCK_BYTES);
}

bool routine_check(Exec *exec, Layout *layout) {
    const Instruction *in = exec->instruction;
    const Parameter *parameters = in->routine.routine->parameters;
    if (!check_types(exec))
        return false;
    const char *wrong = routine_lay_out(in, layout);
    if (wrong) {
        exec_fault(exec, error, "%s: %s", layout->routine->name, wrong);
        return false;
    }
    if (layout->data.rows == 0 || layout->data.columns == 0)
        return false;
    for (int i = 0; i < layout->count; i++) {
        if (!layout->tensors[i].rows)
            continue;
        if (!admit(exec, parameters[i].name, in->routine.arguments[i].ub, routine_span(layout, i),
                   UB_BLOCK_BYTES))
            return false;
        for (int j = 0; j < layout->count && parameters[i].writes; j++)
            if (layout->tensors[j].rows && !parameters[j].writes)
                check_overlap(exec, layout, i, j);
    }
    return check_tmp(exec, layout) && !exec->stopped;
}
