/* Finding a routine, and the sizes that follow from its arguments. */
#include "sim/routine/run.h"

#include <string.h>

extern const Routine maths_routines[], reduce_routines[], fill_routines[], softmax_routines[],
    normalise_routines[], sort_routines[], filter_routines[], transpose_routines[],
    quantise_routines[];

const Routine *const routine_families[] = {
    maths_routines, reduce_routines, fill_routines,      softmax_routines,  normalise_routines,
    sort_routines,  filter_routines, transpose_routines, quantise_routines, NULL};

const Routine *routine_named(const char *name) {
    for (const Routine *const *family = routine_families; *family; family++)
        for (const Routine *routine = *family; routine->name; routine++)
            if (routine->name[0] == name[0] && strcmp(routine->name, name) == 0)
                return routine;
    return NULL;
}

bool routine_has_type(const Routine *routine, int type) {
    for (const Parameter *parameter = routine->parameters; parameter->name; parameter++)
        if (parameter->type == type)
            return true;
    return false;
}

AivDtype routine_dtype(const Instruction *in, int parameter) {
    int type = in->routine.routine->parameters[parameter].type;
    switch (type) {
    case FIRST_TYPE: return in->dtype;
    case SECOND_TYPE: return in->routine.second;
    case THIRD_TYPE: return in->routine.third;
    default: return type;
    }
}

static const char *take_sizes(Layout *layout) {
    Extent *data = &layout->data;
    for (const Parameter *p = layout->routine->parameters; p->name; p++) {
        int64_t value = layout_integer(layout, layout->count++);
        if (p->kind >= PARAMETER_ROWS && p->kind <= PARAMETER_WIDTH &&
            (value < 0 || value > MOST_ELEMENTS))
            return "a size is negative, or far too large for UB";
        switch (p->kind) {
        case PARAMETER_ROWS: data->rows = value; break;
        case PARAMETER_COLUMNS: data->columns = data->pitch = value; break;
        case PARAMETER_PITCH: data->pitch = value; break;
        case PARAMETER_WIDTH: layout->total_bytes = value; break;
        case PARAMETER_ALGORITHM: layout->precise = value != 0; break;
        default: break;
        }
    }
    if (data->pitch < data->columns)
        return "a row has more elements than its padded length";
    if (layout->routine->rules & ROUTINE_WHOLE_BLOCKS && data->rows > 1 &&
        data->pitch * aiv_dtype_bytes(layout->in->dtype) % UB_BLOCK_BYTES)
        return "the padded length of a row must be a multiple of 32 bytes";
    return NULL;
}

Extent routine_per_row(const Layout *layout, int parameter) {
    int size = aiv_dtype_bytes(routine_dtype(layout->in, parameter));
    int64_t width = aiv_max(layout->total_bytes / size, 1);
    return (Extent){layout->data.rows, layout->routine->parameters[parameter].writes ? width : 1,
                    width};
}

const char *routine_lay_out(const Instruction *in, Layout *layout) {
    const Routine *routine = in->routine.routine;
    *layout = (Layout){routine, in, .data.rows = 1, .passes = 1};
    const char *wrong = take_sizes(layout);
    if (wrong)
        return wrong;
    Extent data = layout->data;
    for (int i = 0; i < layout->count; i++) {
        const Parameter *parameter = &routine->parameters[i];
        if (parameter->kind == PARAMETER_MATRIX)
            layout->tensors[i] = data;
        else if (parameter->kind == PARAMETER_PER_ROW)
            layout->tensors[i] = routine_per_row(layout, i);
        else if (parameter->kind == PARAMETER_PER_COLUMN)
            layout->tensors[i] = (Extent){1, data.columns, data.columns};
    }
    wrong = routine->measure ? routine->measure(layout) : NULL;
    for (int i = 0; i < layout->count; i++) {
        Extent *extent = &layout->tensors[i];
        if (!in->routine.given[i] || !extent->columns || !layout->data.rows ||
            !layout->data.columns)
            *extent = (Extent){0};
    }
    return wrong;
}

UbSpan routine_span(const Layout *layout, int parameter) {
    const Extent *extent = &layout->tensors[parameter];
    int64_t start = layout->in->routine.arguments[parameter].ub.address;
    int64_t elements = (extent->rows - 1) * extent->pitch + extent->columns;
    return (UbSpan){start, start + elements * aiv_dtype_bytes(routine_dtype(layout->in, parameter)),
                    layout->routine->parameters[parameter].writes};
}

AivRoutineSpace routine_rows_of_floats(AivRoutineSize size) {
    int64_t row_bytes = aiv_align_up(size.columns * 4, UB_BLOCK_BYTES) + UB_BLOCK_BYTES;
    return (AivRoutineSpace){row_bytes, aiv_max(size.rows, 1) * row_bytes};
}

static AivRoutineSpace space_of(const Routine *routine, AivRoutineSize size) {
    if (size.arch == AIV_ARCH_950 && routine->rules & ROUTINE_NO_SPACE_ON_950)
        return (AivRoutineSpace){0};
    if (routine->space)
        return routine->space(size);
    int64_t factor = size.type_bytes <= 2 ? routine->factors.narrow : routine->factors.wide;
    factor -= size.reuses_source && size.type_bytes > 2 && routine->rules & ROUTINE_SPOILS;
    int64_t bytes = size.rows * size.columns * size.type_bytes;
    return (AivRoutineSpace){factor * REPEAT_BYTES, factor * aiv_max(bytes, REPEAT_BYTES)};
}

AivRoutineSpace routine_space(const Layout *layout, AivArch arch) {
    const Instruction *in = layout->in;
    /* The 950's host helpers ask for what its element-wise calls no longer use. */
    if (arch == AIV_ARCH_950 && !layout->routine->space)
        return (AivRoutineSpace){0};
    return space_of(layout->routine,
                    (AivRoutineSize){arch, layout->data.rows, layout->data.columns,
                                     aiv_dtype_bytes(in->dtype), in->routine.reuse, layout->sort});
}

AivRoutineSpace aiv_routine_space(const char *name, AivRoutineSize size) {
    const Routine *routine = routine_named(name);
    size.rows = aiv_min(size.rows, MOST_ELEMENTS);
    size.columns = aiv_min(size.columns, MOST_ELEMENTS / aiv_max(size.rows, 1));
    return routine ? space_of(routine, size) : (AivRoutineSpace){-1, -1};
}

UbSpan routine_tmp_span(const Layout *layout, AivArch arch) {
    const RoutineOperands *call = &layout->in->routine;
    int64_t bytes = aiv_min(aiv_max(call->tmp_bytes, 0), routine_space(layout, arch).most_bytes);
    return (UbSpan){call->tmp.address, call->tmp.address + (call->has_tmp ? bytes : 0), true};
}

int routine_footprint(const Instruction *in, AivArch arch,
                      UbSpan spans[MAX_ROUTINE_ARGUMENTS + 1]) {
    Layout layout;
    if (routine_lay_out(in, &layout)) /* executing it will report that */
        return 0;
    int count = 0;
    for (int i = 0; i < layout.count; i++)
        if (layout.tensors[i].rows)
            spans[count++] = routine_span(&layout, i);
    spans[count] = routine_tmp_span(&layout, arch);
    return count + (spans[count].end > spans[count].start);
}
