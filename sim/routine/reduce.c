/* Routines that reduce a matrix along one axis, or add it up step by step. */
#include <math.h>

#include "sim/routine/run.h"

enum { DST, A };
enum { SUM, MEAN, PRODUCT, MAX, MIN, ANY, ALL };

/* The elements of `a` that give one result. */
typedef struct Line {
    int64_t first, step, count;
} Line;

static double fold_reals(Run *run, Line line, int how) {
    double total = run_get(run, A, line.first);
    for (int64_t i = 1; i < line.count; i++) {
        double x = run_get(run, A, line.first + i * line.step);
        if (how == SUM || how == MEAN)
            total += x;
        else if (how == PRODUCT)
            total *= x;
        else if (isnan(x) || (how == MAX || how == ANY ? x > total : x < total))
            total = x;
    }
    return how == MEAN ? total / (double)line.count : total;
}

static uint64_t fold_integers(Run *run, Line line, int how) {
    AivDtype dtype = run->layout.in->dtype;
    /* With the sign bit turned over, signed numbers compare as unsigned ones do. */
    uint64_t turn = (uint64_t)dtype_is_signed(dtype) << (8 * aiv_dtype_bytes(dtype) - 1);
    uint64_t total = run_get_bits(run, A, line.first);
    for (int64_t i = 1; i < line.count; i++) {
        uint64_t x = run_get_bits(run, A, line.first + i * line.step);
        if (how == SUM)
            total += x;
        else if (((x ^ turn) > (total ^ turn)) == (how == MAX || how == ANY))
            total = x;
    }
    return total;
}

static void fold(Run *run, int64_t result, Line line) {
    int how = run->layout.routine->variant;
    run_forget(run);
    if (dtype_is_float(run->layout.in->dtype))
        run_put(run, DST, result, fold_reals(run, line, how));
    else
        run_put_bits(run, DST, result, fold_integers(run, line, how));
}

PARAMETERS(to_rows, RESULT(dst, PER_ROW, FIRST_TYPE), SOURCE(a, MATRIX, FIRST_TYPE), MATRIX_SIZES);
PARAMETERS(to_columns, RESULT(dst, PER_COLUMN, FIRST_TYPE), SOURCE(a, MATRIX, FIRST_TYPE),
           MATRIX_SIZES);

static void each_row(Run *run) {
    Extent data = run->layout.data;
    for (int64_t row = 0; row < data.rows; row++)
        fold(run, row, (Line){row * data.pitch, 1, data.columns});
}

static void each_column(Run *run) {
    Extent data = run->layout.data;
    for (int64_t column = 0; column < data.columns; column++)
        fold(run, column, (Line){column, data.pitch, data.rows});
}

PARAMETERS(xor_sum_of, RESULT(dst, PER_ROW, FIRST_TYPE), SOURCE(a, MATRIX, FIRST_TYPE),
           SOURCE(b, MATRIX, FIRST_TYPE), NUMBER(count, COLUMNS));

static void xor_sum(Run *run) {
    double total = 0;
    for (int64_t i = 0; i < run->layout.data.columns; i++)
        total += (int16_t)(run_get_bits(run, A, i) ^ run_get_bits(run, A + 1, i));
    run_put(run, DST, 0, total);
}

PARAMETERS(running, RESULT(dst, MATRIX, FIRST_TYPE), SOURCE(a, MATRIX, FIRST_TYPE),
           MAYBE_RESULT(last_row, PER_COLUMN, FIRST_TYPE), MATRIX_SIZES, NUMBER(down, INTEGER));

enum { LAST_ROW = 2, DOWN = 6 };

static const char *measure_running(Layout *layout) {
    layout->links = layout_integer(layout, DOWN) ? layout->data.rows : layout->data.columns;
    return NULL;
}

/* The running total is a float32, as on a device. */
static void cumulate(Run *run) {
    Extent data = run->layout.data;
    bool down = run_integer(run, DOWN);
    for (int64_t line = 0; line < (down ? data.columns : data.rows); line++) {
        float total = 0;
        run_forget(run);
        for (int64_t i = 0; i < (down ? data.rows : data.columns); i++) {
            int64_t row = down ? i : line, column = down ? line : i;
            total += (float)run_get(run, A, row * data.pitch + column);
            run_put(run, DST, row * data.pitch + column, total);
            if (row == data.rows - 1)
                run_put(run, LAST_ROW, column, total);
        }
    }
}

/* ---- Temporary space ---- */

static AivRoutineSpace unless_reusing(AivRoutineSize size, int64_t bytes) {
    return space_of_exactly(size.reuses_source ? 0 : bytes);
}

/* What is left of `count` after the first level of a tree: the highest power of two below it. */
static int64_t first_level(int64_t count) {
    return count <= 2 ? 1 : INT64_C(1) << (63 - __builtin_clzll((uint64_t)count - 1));
}

static AivRoutineSpace tree_of_rows(AivRoutineSize size) {
    return unless_reusing(size, first_level(size.rows) *
                                    aiv_align_up(size.columns * size.type_bytes, UB_BLOCK_BYTES));
}

static AivRoutineSpace tree_in_each_row(AivRoutineSize size) {
    bool one_repeat = size.columns * size.type_bytes <= REPEAT_BYTES;
    return unless_reusing(size, one_repeat ? 0 : size.rows * first_level(size.columns) * 4);
}

static AivRoutineSpace repeat_for_each_row(AivRoutineSize size) {
    int64_t bytes = size.columns * size.type_bytes;
    return unless_reusing(size, size.rows * (bytes >= REPEAT_BYTES    ? REPEAT_BYTES
                                             : bytes > UB_BLOCK_BYTES ? UB_BLOCK_BYTES
                                                                      : 0));
}

static AivRoutineSpace block_for_each_row(AivRoutineSize size) {
    return unless_reusing(size, size.rows * UB_BLOCK_BYTES);
}

static AivRoutineSpace sum_for_each_repeat(AivRoutineSize size) {
    int64_t repeats = aiv_ceil_div(size.columns * size.type_bytes, REPEAT_BYTES);
    return space_of_exactly(aiv_align_up(repeats * size.type_bytes, UB_BLOCK_BYTES));
}

// clang-format off
#define REDUCTION(name, how, on_910b, on_950, row_space) \
    {name "AR", to_rows,    on_910b, on_950, {3, .reductions = 1}, {0}, each_row,    {.variant = how}, ROUTINE_NARROW | ROUTINE_SPOILS, .space = row_space}, \
    {name "RA", to_columns, on_910b, on_950, {1, 3},               {0}, each_column, {.variant = how}, ROUTINE_NARROW | ROUTINE_SPOILS, .space = tree_of_rows}

const Routine reduce_routines[] = {
    REDUCTION("ReduceSum",  SUM,     F32,      F32 | B32 | B64, tree_in_each_row),
    REDUCTION("ReduceMean", MEAN,    F32,      F32,             tree_in_each_row),
    REDUCTION("ReduceProd", PRODUCT, F32,      F32,             block_for_each_row),
    REDUCTION("ReduceMax",  MAX,     FLOATS,   NUMBERS,         repeat_for_each_row),
    REDUCTION("ReduceMin",  MIN,     FLOATS,   NUMBERS,         repeat_for_each_row),
    REDUCTION("ReduceAny",  ANY,     F32 | U8, F32 | U8,        repeat_for_each_row),
    REDUCTION("ReduceAll",  ALL,     F32 | U8, F32 | U8,        repeat_for_each_row),
    {"Sum",          to_rows,    FLOATS, FLOATS, {13, 6, .reductions = 2}, {0},    each_row, {.variant = SUM}, ROUTINE_NARROW | ROUTINE_WHOLE_BLOCKS, .space = sum_for_each_repeat},
    {"Mean",         to_rows,    FLOATS, FLOATS, {13, 6, .reductions = 2}, {0},    each_row, {.variant = MEAN}, ROUTINE_NARROW | ROUTINE_WHOLE_BLOCKS, .space = sum_for_each_repeat},
    {"ReduceXorSum", xor_sum_of, I16,    I16,    {7, .reductions = 2},     {2, 2}, xor_sum},
    {"CumSum",       running,    FLOATS, FLOATS, {39, 119},                {0},    cumulate, .rules = ROUTINE_WHOLE_BLOCKS | ROUTINE_IN_PLACE, .measure = measure_running},
    {0}};
// clang-format on
