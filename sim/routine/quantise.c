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

/* The elements that a matrix of single values takes in that type. */
static Extent packed(Extent values, AivDtype dtype) {
    int each = dtype_is_pair(dtype) ? 2 : 1;
    return (Extent){values.rows, values.columns / each, values.pitch / each};
}

static const char *measure(Layout *layout) {
    Extent data = layout->data;
    AivDtype to = layout->in->routine.second, from = layout->in->dtype;
    int64_t across = group_of(layout, GROUP_COLUMNS, data.columns - 1) + 1;
    layout->tensors[SCALE] = layout->tensors[OFFSET] =
        (Extent){group_of(layout, GROUP_ROWS, data.rows - 1) + 1, across, across};
    layout->tensors[A] = packed(data, from);
    layout->tensors[DST] = packed(data, to);
    if (layout->routine->variant == DEQUANTISE)
        layout->tensors[DST].pitch = in_whole_blocks(data.pitch, aiv_dtype_bytes(to));
    if (layout_integer(layout, ROUND) > AIV_CAST_HYBRID)
        return "there is no such rounding mode";
    if ((dtype_is_pair(to) || dtype_is_pair(from)) && (data.columns | data.pitch) % 2)
        return "values of 4 bits come in pairs";
    if (data.rows > 1 && layout->tensors[A].pitch * aiv_dtype_bytes(from) % UB_BLOCK_BYTES)
        return "a row must be a multiple of 32 bytes";
    return NULL;
}

static float source_value(Run *run, int64_t index) {
    AivDtype dtype = run->tensors[A].dtype;
    if (!dtype_is_pair(dtype))
        return (float)run_get(run, A, index);
    uint8_t bits = (uint8_t)run_get_bits(run, A, index / 2);
    float pair[2];
    convert_elements((Conversion){AIV_FLOAT32, dtype}, pair, &bits, 2);
    return pair[index % 2];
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
    double x = rounded(run, source_value(run, row * layout->data.pitch + column));
    float scale = factor_of(run, SCALE, group), offset = factor_of(run, OFFSET, group);
    if (layout->routine->variant == QUANTISE)
        return rounded(run, rounded(run, x * scale) + offset);
    return rounded(run, (double)rounded(run, x + offset) * scale);
}

/* Quantising saturates. hifloat8 has no rounding to even, and takes halves away from zero. */
static Conversion last_step(const Run *run) {
    Conversion how = {run->tensors[DST].dtype, AIV_FLOAT32, (AivRoundMode)run_integer(run, ROUND)};
    if (run->layout.routine->variant == QUANTISE)
        how.overflow = OVERFLOW_SATURATES_ALL;
    if (how.to == AIV_HIFLOAT8 && how.round != AIV_CAST_HYBRID)
        how.round = AIV_CAST_ROUND;
    return how;
}

static void convert(Run *run) {
    Conversion how = last_step(run);
    Extent results = run->layout.tensors[DST];
    int each = dtype_is_pair(how.to) ? 2 : 1;
    EACH_ROW (row)
        for (int64_t i = 0; run_forget(run), i < results.columns; i++) {
            float values[2] = {0};
            for (int j = 0; j < each; j++)
                values[j] = scaled(run, row, each * i + j);
            uint64_t bits = 0;
            if (how.to == AIV_FLOAT32)
                bits = dtype_bits_from_double(AIV_FLOAT32, values[0]);
            else
                convert_elements(how, &bits, values, each);
            run_put_bits(run, DST, row * results.pitch + i, bits);
        }
}

/* The data as float16, at least two repeats at a time. */
static AivRoutineSpace halves_space(AivRoutineSize size) {
    int64_t bytes = aiv_align_up(2 * size.rows * size.columns, UB_BLOCK_BYTES);
    return (AivRoutineSpace){512, aiv_max(bytes, 512)};
}

enum { SMALL = I8 | E4M3 | E5M2 | HIF8 | F4, SCALES = REALS | E8M0 };

// clang-format off
const Routine quantise_routines[] = {
    {"Quantize",     scaling, FLOATS,  REALS,     {4}, {0}, convert, {.variant = QUANTISE}, ROUTINE_NARROW | ROUTINE_IN_PLACE, SMALL, REALS, .space = halves_space, .measure = measure},
    {"AntiQuantize", scaling, I8 | I4, SMALL,     {8}, {0}, convert, {.variant = ANTIQUANTISE}, ROUTINE_NARROW, REALS, SCALES, .measure = measure},
    {"Dequantize",   scaling, I32,     I32 | F32, {3}, {0}, convert, {.variant = DEQUANTISE}, ROUTINE_NARROW, REALS, REALS | U64, .space = routine_rows_of_floats, .measure = measure},
    {0}};
// clang-format on
