/* Routines that keep or drop elements: by a mask, or at the ends of each row. */
#include "sim/routine/run.h"

enum { DST, A };

#define MATRICES RESULT(dst, MATRIX, FIRST_TYPE), SOURCE(a, MATRIX, FIRST_TYPE)

/* ---- Masks ---- */

enum { FACTOR = A + 1, B, MASK = B + 2, MASK_PITCH };
enum { BYTES = 1, BITS = 8 }; /* for how many elements one of the mask stands */

PARAMETERS(selecting, RESULT(dst, MATRIX, FIRST_TYPE), TENSOR_OR_VALUE(a), TENSOR_OR_VALUE(b),
           SOURCE(mask, SHAPED, SECOND_TYPE), NUMBER(mask_pitch, LENGTH), NUMBER(rows, ROWS),
           NUMBER(columns, COLUMNS));

static const char *measure_mask(Layout *layout) {
    Extent mask = {layout->data.rows, aiv_ceil_div(layout->data.columns, layout->routine->variant),
                   layout_integer(layout, MASK_PITCH)};
    layout->tensors[MASK] = mask;
    return mask.rows > 1 && mask.pitch < mask.columns ? "a row of the mask is too short" : NULL;
}

static bool is_set(Run *run, int64_t row, int64_t column) {
    int each = run->layout.routine->variant;
    uint64_t bits = run_get_bits(run, MASK, row * run_integer(run, MASK_PITCH) + column / each);
    return each == BITS ? bits >> column % BITS & 1 : bits != 0;
}

/* Without values, only the mask's garbage is sure to be passed on. */
static void choose(Run *run) {
    EACH_ROW (row)
        EACH_COLUMN (column) {
            int64_t i = row * run->layout.data.pitch + column;
            int chosen = is_set(run, row, column) ? B : A;
            run_put_bits(run, DST, i, run->exec->values ? run_get_bits(run, chosen, i) : 0);
        }
}

PARAMETERS(dropping, MATRICES, NUMBER(factor, ELEMENT), NUMBER(rows, ROWS),
           NUMBER(columns, COLUMNS), SOURCE(mask, SHAPED, AIV_UINT8), NUMBER(mask_pitch, LENGTH));

static void drop_out(Run *run) {
    double factor = dtype_bits_to_double(run->layout.in->dtype, (uint64_t)run_integer(run, FACTOR));
    EACH_ROW (row)
        EACH_COLUMN (column) {
            int64_t i = row * run->layout.data.pitch + column;
            run_put(run, DST, i, is_set(run, row, column) ? run_get(run, A, i) * factor : 0);
        }
}

/* ---- Padding ---- */

enum { VALUE = A + 1, LEFT, RIGHT };

PARAMETERS(padding, MATRICES, NUMBER(value, ELEMENT), NUMBER(left, LENGTH), NUMBER(right, LENGTH),
           MATRIX_SIZES);

/* Rows that are whole blocks already stay where they are, and keep what lies past the padding. */
static const char *measure_pad(Layout *layout) {
    Extent data = layout->data;
    int64_t left = layout_integer(layout, LEFT);
    int64_t width = left + data.columns + layout_integer(layout, RIGHT);
    int64_t room = in_whole_blocks(data.pitch, aiv_dtype_bytes(layout->in->dtype));
    if (width > room)
        return "a padded row must end in the block in which its source does";
    if (room == data.pitch && left)
        return "rows that are a multiple of 32 bytes can only be padded on the right";
    if (room == data.pitch)
        layout->tensors[A].columns = width = room;
    layout->tensors[DST] = (Extent){data.rows, width, width};
    return NULL;
}

static void pad(Run *run) {
    Extent data = run->layout.data;
    int64_t width = run->layout.tensors[DST].pitch, left = run_integer(run, LEFT);
    for (int64_t i = 0; run_forget(run), i < data.rows * width; i++) {
        int64_t column = i % width - left;
        if (column < 0 ||
            (column >= data.columns && column < data.columns + run_integer(run, RIGHT)))
            run_put_bits(run, DST, i, (uint64_t)run_integer(run, VALUE));
        else
            run_move(run, DST, i, A, i / width * data.pitch + column);
    }
}

PARAMETERS(unpadding, MATRICES, MATRIX_SIZES);

static const char *measure_unpad(Layout *layout) {
    layout->tensors[DST].pitch = layout->data.columns;
    return NULL;
}

static void unpad(Run *run) {
    Extent data = run->layout.data;
    EACH_ROW (row)
        EACH_COLUMN (i)
            run_move(run, DST, row * data.columns + i, A, row * data.pitch + i);
}

/* ---- Temporary space ---- */

/* The mask as float16, of at least 4096 elements at a time, and room for comparisons. */
static AivRoutineSpace select_space(AivRoutineSize size) {
    int64_t bytes = aiv_max(2 * aiv_align_up(size.rows * size.columns, UB_BLOCK_BYTES), 512);
    return (AivRoutineSpace){aiv_min(bytes, 8192) + 512, bytes + 512};
}

enum { RULES = ROUTINE_NARROW | ROUTINE_IN_PLACE, PADDED = B16 | B32 | FLOATS };

// clang-format off
const Routine filter_routines[] = {
    {"Select",      selecting, FLOATS, FLOATS, {3}, {0},    choose,   {.variant = BYTES}, RULES, B8 | B16 | B32 | BOOL, .space = select_space, .measure = measure_mask},
    {"DropOut",     dropping,  FLOATS, REALS,  {4}, {2, 2}, drop_out, {.variant = BYTES}, RULES, .measure = measure_mask},
    {"DropOutBits", dropping,  FLOATS, REALS,  {2}, {0},    drop_out, {.variant = BITS}, RULES, .measure = measure_mask},
    {"Pad",         padding,   PADDED, PADDED, {4}, {4, 4}, pad,      .rules = RULES, .measure = measure_pad},
    {"UnPad",       unpadding, PADDED, PADDED, {2}, {0},    unpad,    .rules = RULES | ROUTINE_WHOLE_BLOCKS, .measure = measure_unpad},
    {0}};
// clang-format on
