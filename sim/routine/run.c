#include "sim/routine/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/exec/garbage.h"

/* ---- Elements ---- */

uint64_t run_get_bits(Run *run, int parameter, int64_t index) {
    const RunTensor *tensor = &run->tensors[parameter];
    if (!run_has(run, parameter))
        return (uint64_t)run_integer(run, parameter + 1);
    for (int i = 0; tensor->marks && i < tensor->size; i++)
        run->seen = run->seen ?: tensor->marks[index * tensor->size + i];
    uint64_t bits = 0;
    if (tensor->bytes)
        memcpy(&bits, tensor->bytes + index * tensor->size, (size_t)tensor->size);
    return bits;
}

double run_get(Run *run, int parameter, int64_t index) {
    return dtype_bits_to_double(run->tensors[parameter].dtype, run_get_bits(run, parameter, index));
}

void run_put_bits(Run *run, int parameter, int64_t index, uint64_t bits) {
    const RunTensor *tensor = &run->tensors[parameter];
    for (int i = 0; tensor->marks && i < tensor->size; i++)
        tensor->marks[index * tensor->size + i] = run->seen;
    if (tensor->bytes)
        memcpy(tensor->bytes + index * tensor->size, &bits, (size_t)tensor->size);
}

void run_put(Run *run, int parameter, int64_t index, double value) {
    run_put_bits(run, parameter, index,
                 dtype_bits_from_double(run->tensors[parameter].dtype, value));
}

double run_get_row(Run *run, int parameter, int64_t row) {
    return run_get(run, parameter, row * run->layout.tensors[parameter].pitch);
}

void run_put_row(Run *run, int parameter, int64_t row, double value) {
    const Extent *extent = &run->layout.tensors[parameter];
    for (int64_t i = 0; i < extent->columns; i++)
        run_put(run, parameter, row * extent->pitch + i, value);
}

/* ---- The instruction ---- */

static bool writes(const Run *run, int parameter) {
    return run->layout.routine->parameters[parameter].writes;
}

static UbBounds own_bytes(const Run *run, int parameter) {
    UbAddress at = run->layout.in->routine.arguments[parameter].ub;
    return ub_bounds(run->exec, at.address, at.buffer);
}

/* Results wait in the scratch image, at their own addresses. Returns whether a source has garbage.
 */
static bool place_tensors(Run *run) {
    Exec *exec = run->exec;
    bool marked = false;
    for (int i = 0; i < run->layout.count; i++) {
        AivDtype dtype = routine_dtype(run->layout.in, i);
        run->tensors[i] = (RunTensor){dtype, aiv_dtype_bytes(dtype)};
        if (!run->layout.tensors[i].rows)
            continue;
        UbSpan span = routine_span(&run->layout, i);
        if (exec->values)
            run->tensors[i].bytes = (span.write ? exec->scratch : exec->ub) + span.start;
        marked |= !span.write &&
                  ub_has_garbage(exec, own_bytes(run, i), span.start, span.end - span.start);
    }
    return marked;
}

static bool take_marks(Run *run) {
    for (int i = 0; i < run->layout.count; i++) {
        if (!run->layout.tensors[i].rows)
            continue;
        UbSpan span = routine_span(&run->layout, i);
        Garbage *marks = calloc((size_t)(span.end - span.start), sizeof *marks);
        if (!marks)
            return false;
        run->tensors[i].marks = marks;
        if (!span.write)
            ub_garbage(run->exec, own_bytes(run, i), span.start, span.end - span.start, marks);
    }
    return true;
}

static void spoil(Exec *exec, UbSpan span, const char *what) {
    int64_t bytes = span.end - span.start;
    if (bytes == 0)
        return;
    Garbage mark = garbage_undefined(exec, what);
    for (int64_t i = 0; i < bytes; i++)
        exec->scratch_marks[i] = mark;
    uint8_t *poison = exec->values ? memset(exec->scratch, 0xFF, (size_t)bytes) : NULL;
    ub_write(exec, span.start, bytes, poison);
    ub_mark(exec, span.start, bytes, exec->scratch_marks);
}

static void access_tensor(const Run *run, int parameter) {
    const RunTensor *tensor = &run->tensors[parameter];
    Extent extent = run->layout.tensors[parameter];
    if (extent.pitch == extent.columns)
        extent = (Extent){1, extent.rows * extent.columns};
    int64_t start = routine_span(&run->layout, parameter).start,
            bytes = extent.columns * tensor->size;
    UbBounds own = own_bytes(run, parameter);
    for (int64_t row = 0; row < extent.rows; row++) {
        int64_t offset = row * extent.pitch * tensor->size;
        if (!writes(run, parameter)) {
            ub_read_own(run->exec, own, start + offset, bytes);
            continue;
        }
        ub_write(run->exec, start + offset, bytes, tensor->bytes ? tensor->bytes + offset : NULL);
        run->exec->ub_write_bytes += bytes;
        if (tensor->marks)
            ub_mark(run->exec, start + offset, bytes, tensor->marks + offset);
    }
}

/* The part of `span` that is not a result too, where one starts at the same place. */
static UbSpan past_results(const Layout *layout, UbSpan span) {
    for (int i = 0; i < layout->count; i++) {
        if (!layout->tensors[i].rows || !layout->routine->parameters[i].writes)
            continue;
        UbSpan result = routine_span(layout, i);
        if (result.start < span.end && span.start < result.end)
            span.start = aiv_min(result.end, span.end);
    }
    return span;
}

static void spoil_source(const Run *run) {
    int source = 0;
    while (writes(run, source))
        source++;
    UbSpan span = past_results(&run->layout, routine_span(&run->layout, source));
    span.end = aiv_max(span.start, aiv_min(span.end, own_bytes(run, source).end));
    spoil(run->exec, span,
          "works in its source\nhelp: with isReuseSource, the source is lost; keep a copy");
}

static void finish(const Run *run) {
    const Layout *layout = &run->layout;
    for (int results = 1; results >= 0; results--)
        for (int i = 0; i < layout->count; i++)
            if (layout->tensors[i].rows && writes(run, i) == results)
                access_tensor(run, i);
    spoil(run->exec, past_results(layout, routine_tmp_span(layout, run->exec->chip->arch)),
          "leaves its temporary space undefined\nhelp: keep nothing across the call in its "
          "sharedTmpBuffer or, if it has none, above the TPipe's buffers");
    if (layout->in->routine.reuse && layout->routine->rules & ROUTINE_SPOILS &&
        (layout->routine->space || aiv_dtype_bytes(layout->in->dtype) > 2))
        spoil_source(run);
}

static void describe(const void *routine, char *text, size_t size) {
    snprintf(text, size, "%s", ((const Routine *)routine)->name);
}

static int64_t execute(Run *run) {
    Exec *exec = run->exec;
    if (!routine_check(exec, &run->layout))
        return 1;
    const Routine *routine = run->layout.routine;
    exec_note(exec, "routines",
              "High-level calls such as %s give the documented formula's value, and take the time "
              "of a count of basic instructions: the library's own sequence is not run.",
              routine->name);
    bool marked = place_tensors(run);
    if (marked && !take_marks(run)) {
        exec_out_of_memory(exec);
        return 1;
    }
    if (marked || exec->values)
        routine->compute(run);
    finish(run);
    return routine_cycles(exec->chip, &run->layout);
}

int64_t routine_execute(Exec *exec) {
    Run run = {.exec = exec};
    exec->describe = describe;
    exec->describe_context = exec->instruction->routine.routine;
    int64_t cycles = execute(&run);
    exec->describe = NULL;
    for (int i = 0; i < MAX_ROUTINE_ARGUMENTS; i++)
        free(run.tensors[i].marks);
    return cycles;
}
