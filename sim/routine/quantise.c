/* Quantisation and its reverse. A last bit can decide an integer here, so each step is rounded as
 * on a device: to float32, or with `halves` to float16. */
#include "sim/arithmetic/convert.h"
#include "sim/routine/run.h"

enum { DST, A, SCALE, SCALE_VALUE, OFFSET, OFFSET_VALUE, GROUP_ROWS, GROUP_COLUMNS, ROUND, HALVES };
enum { QUANTISE, ANTIQUANTISE, DEQUANTISE };

/* A group of that many rows and columns has one scale and offset. 0 stands for all of them. */
PARAMETERS(scaling, RESULT(dst, MATRIX, SECOND_TYPE), SOURCE(a, MATRIX, FIRST_TYPE),
           MAYBE_SOURCE(scale, SHAPED, THIRD_TYPE), NUMBER(scale_value, REAL),
           MAYBE_SOURCE(offset, SHAPED, THIRD_TYPE), NUMBER(offset_value, REAL),
           NUMBER(group_rows, LENGTH), NUMBER(group_columns, LENGTH), NUMBER(round, LENGTH),
           NUMBER(halves, INTEGER), MATRIX_SIZES);

static int64_t group_of(const Layout *layout, int length, int64_t index) {
    return layout_integer(layout, length) ? index / layout_integer(layout, length) : 0;
}

static const char *measure(Layout *layout) {
    Extent data = layout->data;
    int64_t across = group_of(layout, GROUP_COLUMNS, data.columns - 1) + 1;
    layout->tensors[SCALE] = layout->tensors[OFFSET] =
        (Extent){group_of(layout, GROUP_ROWS, data.rows - 1) + 1, across, across};
    if (layout->routine->variant == DEQUANTISE)
        layout->tensors[DST].pitch =
            in_whole_blocks(data.pitch, aiv_dtype_bytes(layout->in->routine.second));
    if (layout_integer(layout, ROUND) > AIV_CAST_ODD)
        return "there is no such rounding mode";
    if (data.rows > 1 && data.pitch * aiv_dtype_bytes(layout->in->dtype) % UB_BLOCK_BYTES)
        return "a row must be a multiple of 32 bytes";
    return NULL;
}

static float rounded(const Run *run, double x) {
    if (!run_integer(run, HALVES))
        return (float)x;
    return (float)dtype_bits_to_double(AIV_FLOAT16, dtype_bits_from_double(AIV_FLOAT16, x));
}

/* A uint64 holds a float32 in its low half. */
static float factor_of(Run *run, int parameter, int64_t group) {
    if (!run_has(run, parameter))
        return rounded(run, run_real(run, parameter + 1));
    if (run->tensors[parameter].dtype == AIV_UINT64)
        return (float)dtype_bits_to_double(AIV_FLOAT32,
                                           (uint32_t)run_get_bits(run, parameter, group));
    return rounded(run, run_get(run, parameter, group));
}

static float scaled(Run *run, int64_t row, int64_t column) {
    const Layout *layout = &run->layout;
    int64_t group = group_of(layout, GROUP_ROWS, row) * layout->tensors[SCALE].pitch +
                    group_of(layout, GROUP_COLUMNS, column);
    double x = rounded(run, run_get(run, A, row * layout->data.pitch + column));
    float scale = factor_of(run, SCALE, group), offset = factor_of(run, OFFSET, group);
    if (layout->routine->variant == QUANTISE)
        return rounded(run, rounded(run, x * scale) + offset);
    return rounded(run, (double)rounded(run, x + offset) * scale);
}

static void convert(Run *run) {
    Conversion how = {run->tensors[DST].dtype, AIV_FLOAT32, (AivRoundMode)run_integer(run, ROUND)};
    EACH_ROW (row)
        EACH_COLUMN (column) {
            float y = scaled(run, row, column);
            uint64_t bits = dtype_bits_from_double(AIV_FLOAT32, y);
            if (how.to != AIV_FLOAT32) {
                bits = 0;
                convert_elements(how, &bits, &y, 1);
            }
            run_put_bits(run, DST, row * run->layout.tensors[DST].pitch + column, bits);
        }
}

/* The data as float16, at least two repeats at a time. */
static AivRoutineSpace halves_space(AivRoutineSize size) {
    int64_t bytes = aiv_align_up(2 * size.rows * size.columns, UB_BLOCK_BYTES);
    return (AivRoutineSpace){512, aiv_max(bytes, 512)};
}

enum { SMALL = I8, SCALES = REALS };

// clang-format off
const Routine quantise_routines[] = {
    {"Quantize",     scaling, FLOATS, REALS,     {4}, {0}, convert, {.variant = QUANTISE},     ROUTINE_NARROW | ROUTINE_IN_PLACE, SMALL, REALS,       .space = halves_space, .measure = measure},
    {"AntiQuantize", scaling, I8,     SMALL,     {8}, {0}, convert, {.variant = ANTIQUANTISE}, ROUTINE_NARROW,                    REALS, SCALES,      .measure = measure},
    {"Dequantize",   scaling, I32,    I32 | F32, {3}, {0}, convert, {.variant = DEQUANTISE},   ROUTINE_NARROW,                    REALS, REALS | U64, .space = routine_rows_of_floats, .measure = measure},
    {0}};
// clang-format on
