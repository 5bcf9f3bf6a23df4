/* What a routine's function works with, and the words that rows are written in.
 *
 * A function reads and writes elements by their parameter and index, within the extents of its
 * layout. A result is garbage if anything read since run_forget() was. Sources never change. */
#pragma once

#include "sim/data/dtype.h"
#include "sim/isa/type_sets.h"
#include "sim/routine/routine.h"

/* Far above any UB, and small enough for the bytes of a matrix to be counted. */
enum { MOST_ELEMENTS = 1 << 28 };

typedef struct RunTensor {
    AivDtype dtype;
    int size;
    uint8_t *bytes; /* NULL without values */
    Garbage *marks; /* for each byte; or NULL if none is garbage */
} RunTensor;

struct Run {
    Layout layout;
    Exec *exec;
    RunTensor tensors[MAX_ROUTINE_ARGUMENTS];
    Garbage seen;
};

static inline void run_forget(Run *run) {
    run->seen = NO_GARBAGE;
}

static inline bool run_has(const Run *run, int parameter) {
    return run->layout.in->routine.given[parameter];
}

static inline int64_t layout_integer(const Layout *layout, int parameter) {
    return layout->in->routine.arguments[parameter].integer;
}

static inline int64_t run_integer(const Run *run, int parameter) {
    return layout_integer(&run->layout, parameter);
}

static inline double run_real(const Run *run, int parameter) {
    return run->layout.in->routine.arguments[parameter].real;
}

uint64_t run_get_bits(Run *run, int parameter, int64_t index);
double run_get(Run *run, int parameter, int64_t index);

/* These do nothing for a tensor that is left out. */
void run_put_bits(Run *run, int parameter, int64_t index, uint64_t bits);
void run_put(Run *run, int parameter, int64_t index, double value);

/* Moves an element, with its own garbage alone. */
static inline void run_move(Run *run, int to, int64_t to_index, int from, int64_t from_index) {
    run_forget(run);
    run_put_bits(run, to, to_index, run_get_bits(run, from, from_index));
}

/* Of a tensor that has elements for each row: the first, and all of them. */
double run_get_row(Run *run, int parameter, int64_t row);
void run_put_row(Run *run, int parameter, int64_t row, double value);

static inline Extent extent_of(int64_t count) {
    return (Extent){1, count, count};
}

/* The elements of that many bytes each in the whole blocks that hold `count`. */
static inline int64_t in_whole_blocks(int64_t count, int size) {
    return aiv_align_up(count * size, UB_BLOCK_BYTES) / size;
}

/* Of a PER_ROW tensor. Only the first of a row's equal elements is read. */
Extent routine_per_row(const Layout *layout, int parameter);

static inline AivRoutineSpace space_of_exactly(int64_t bytes) {
    return (AivRoutineSpace){bytes, bytes};
}

/* Temporary space of a row of float32 and a block, for at least one row and at most all. */
AivRoutineSpace routine_rows_of_floats(AivRoutineSize size);

// clang-format off
#define EACH_ROW(row) for (int64_t row = 0; run_forget(run), row < run->layout.data.rows; row++)
#define EACH_COLUMN(i) for (int64_t i = 0; run_forget(run), i < run->layout.data.columns; i++)
#define EACH_IN(row, i) \
    for (int64_t i = (row) * run->layout.data.pitch, end = i + run->layout.data.columns; i < end; i++)

#define RESULT(name, kind, type)       {#name, PARAMETER_##kind, type, true}
#define SOURCE(name, kind, type)       {#name, PARAMETER_##kind, type}
#define MAYBE_RESULT(name, kind, type) {#name, PARAMETER_##kind, type, true, true}
#define MAYBE_SOURCE(name, kind, type) {#name, PARAMETER_##kind, type, false, true}
#define NUMBER(name, kind)             {#name, PARAMETER_##kind}
#define TENSOR_OR_VALUE(name)          MAYBE_SOURCE(name, MATRIX, FIRST_TYPE), NUMBER(name##_value, ELEMENT)
#define MATRIX_SIZES                   NUMBER(rows, ROWS), NUMBER(columns, COLUMNS), NUMBER(pitch, PITCH)
#define PARAMETERS(list, ...)          static const Parameter list[] = {__VA_ARGS__, {0}}
// clang-format on
