/* Routines that move a tensor of up to four axes from one format to another. Padding that a format
 * adds is filled with zeros. */
#include "sim/routine/run.h"

enum { DST, A, FIRST_AXIS, AXES = 4, FRACTAL = 16 };

/* A format is a list of places, outermost first, each of which is an axis or a part of one. */
typedef enum Place {
    /* The four axes, and the second and fourth as one. */
    X0 = 1,
    X1,
    X2,
    X3,
    X13,
    AXIS_BITS = 7,
    PADDED = 1 << 3, /* to a multiple of 16 */
    HIGH = 2 << 3,   /* the index divided by 16 */
    LOW = 3 << 3     /* and the rest of that */
} Place;

typedef uint8_t Format[6]; /* ends with 0 */

typedef struct Formats {
    Format from, to;
} Formats;

enum {
    NZ_TO_ND_0213,
    NZ_TO_NZ_0213,
    NZ_SPLIT,
    NZ_SPLIT_TO_ND,
    NZ_MERGE_TO_ND,
    NZ_MERGE,
    SWAP_12,
    SWAP_01,
    SWAP_02,
    TO_NDC1HWC0,
    FROM_NDC1HWC0,
    TO_FRACTAL_Z,
    FROM_FRACTAL_Z
};

// clang-format off
/* Of [B, N, S, D]. */
#define NZ        {X0, X1, X3 | HIGH, X2, X3 | LOW}
#define NZ_MERGED {X0, X13 | HIGH, X2, X13 | LOW}
/* Of [N, C, D, H * W]. */
#define NCDHW     {X0, X1, X2, X3 | PADDED}
#define NDC1HWC0  {X0, X2, X1 | HIGH, X3, X1 | LOW}
#define FRACTAL_Z {X2, X1 | HIGH, X3, X0 | PADDED, X1 | LOW}

static const Formats formats[] = {
    [NZ_TO_ND_0213]  = {NZ, {X0, X2, X1, X3 | PADDED}},
    [NZ_TO_NZ_0213]  = {NZ, {X0, X2, X3 | HIGH, X1, X3 | LOW}},
    [NZ_SPLIT]       = {NZ_MERGED, NZ},
    [NZ_SPLIT_TO_ND] = {NZ_MERGED, {X0, X1, X2, X3 | PADDED}},
    [NZ_MERGE_TO_ND] = {NZ, {X0, X2, X13 | PADDED}},
    [NZ_MERGE]       = {NZ, NZ_MERGED},
    [SWAP_12]        = {{X0, X1, X2, X3}, {X0, X2, X1, X3}},
    [SWAP_01]        = {{X0, X1, X2, X3}, {X1, X0, X2, X3}},
    [SWAP_02]        = {{X0, X1, X2, X3}, {X2, X1, X0, X3}},
    [TO_NDC1HWC0]    = {NCDHW, NDC1HWC0},
    [FROM_NDC1HWC0]  = {NDC1HWC0, NCDHW},
    [TO_FRACTAL_Z]   = {NCDHW, FRACTAL_Z},
    [FROM_FRACTAL_Z] = {FRACTAL_Z, NCDHW}};
// clang-format on

/* A length or an index for each axis. */
typedef struct Point {
    int64_t on[X13 + 1];
} Point;

static int64_t length_of(Place place, const Point *shape) {
    int64_t length = shape->on[place & AXIS_BITS];
    switch (place & ~AXIS_BITS) {
    case PADDED: return aiv_align_up(length, FRACTAL);
    case HIGH: return aiv_ceil_div(length, FRACTAL);
    case LOW: return FRACTAL;
    default: return length;
    }
}

static int64_t elements_of(const Format format, const Point *shape) {
    int64_t count = 1;
    for (const uint8_t *place = format; *place; place++)
        count *= length_of(*place, shape);
    return count;
}

static int64_t offset_of(const Format format, const Point *shape, const Point *at) {
    int64_t offset = 0;
    for (const uint8_t *place = format; *place; place++) {
        int64_t index = at->on[*place & AXIS_BITS], part = *place & ~AXIS_BITS;
        offset = offset * length_of(*place, shape) + (part == HIGH  ? index / FRACTAL
                                                      : part == LOW ? index % FRACTAL
                                                                    : index);
    }
    return offset;
}

PARAMETERS(moving, RESULT(dst, SHAPED, FIRST_TYPE), SOURCE(a, SHAPED, FIRST_TYPE),
           NUMBER(axis0, LENGTH), NUMBER(axis1, LENGTH), NUMBER(axis2, LENGTH),
           NUMBER(axis3, LENGTH));

static Point shape_of(const Layout *layout) {
    Point shape = {0};
    for (int i = 0; i < AXES; i++)
        shape.on[X0 + i] = layout_integer(layout, FIRST_AXIS + i);
    shape.on[X13] = shape.on[X1] * shape.on[X3];
    return shape;
}

static const char *measure(Layout *layout) {
    Point shape = shape_of(layout);
    int64_t count = 1;
    for (int axis = X0; axis <= X3; axis++) {
        count *= shape.on[axis];
        if (count == 0 || count > MOST_ELEMENTS)
            return "its shape is empty, or far too large for UB";
    }
    const Formats *pair = &formats[layout->routine->variant];
    layout->data = extent_of(count);
    layout->tensors[DST] = extent_of(elements_of(pair->to, &shape));
    layout->tensors[A] = extent_of(elements_of(pair->from, &shape));
    return NULL;
}

static void transpose(Run *run) {
    const Formats *pair = &formats[run->layout.routine->variant];
    Point shape = shape_of(&run->layout), at = {0};
    for (int64_t i = 0; i < run->layout.tensors[DST].columns; i++)
        run_put_bits(run, DST, i, 0);
    for (int64_t i = 0; i < run->layout.data.columns; i++) {
        at.on[X13] = at.on[X1] * shape.on[X3] + at.on[X3];
        run_move(run, DST, offset_of(pair->to, &shape, &at), A, offset_of(pair->from, &shape, &at));
        for (int axis = X3; axis >= X0 && ++at.on[axis] == shape.on[axis]; axis--)
            at.on[axis] = 0;
    }
}

static AivRoutineSpace one_fractal(AivRoutineSize size) {
    return space_of_exactly((int64_t)size.type_bytes * FRACTAL * FRACTAL);
}

static AivRoutineSpace two_fractals(AivRoutineSize size) {
    return space_of_exactly(2 * one_fractal(size).least_bytes);
}

enum { WIDE = B16 | B32 | FLOATS, HALVES = B16 | F16 | BF16, ANY = WORDS | B8 };

// clang-format off
#define MOVE(name, how, on_910b, on_950, steps, its_space) \
    {name, moving, on_910b, on_950, {steps}, {0}, transpose, {.variant = how}, ROUTINE_NARROW, .space = its_space, .measure = measure}

const Routine transpose_routines[] = {
    MOVE("TransposeNzToNd0213",    NZ_TO_ND_0213,  WIDE,   WIDE,   4, one_fractal),
    MOVE("TransposeNzToNz0213",    NZ_TO_NZ_0213,  WIDE,   WIDE,   4, one_fractal),
    MOVE("TransposeSplitToNz",     NZ_SPLIT,       WIDE,   WIDE,   5, two_fractals),
    MOVE("TransposeSplitToNd",     NZ_SPLIT_TO_ND, WIDE,   WIDE,   5, two_fractals),
    MOVE("TransposeMergeToNd",     NZ_MERGE_TO_ND, WIDE,   WIDE,   5, two_fractals),
    MOVE("TransposeMergeToNz",     NZ_MERGE,       WIDE,   WIDE,   5, two_fractals),
    MOVE("Transpose10",            SWAP_12,        WIDE,   WIDE,   2, NULL),
    MOVE("Transpose021",           SWAP_12,        0,      ANY,    4, NULL),
    MOVE("Transpose102",           SWAP_01,        0,      ANY,    4, NULL),
    MOVE("Transpose210",           SWAP_02,        0,      ANY,    4, NULL),
    MOVE("TransDataToNdc1hwc0",    TO_NDC1HWC0,    HALVES, HALVES, 4, one_fractal),
    MOVE("TransDataFromNdc1hwc0",  FROM_NDC1HWC0,  HALVES, HALVES, 4, one_fractal),
    MOVE("TransDataToFractalZ",    TO_FRACTAL_Z,   HALVES, HALVES, 6, one_fractal),
    MOVE("TransDataFromFractalZ",  FROM_FRACTAL_Z, HALVES, HALVES, 6, one_fractal),
    {0}};
// clang-format on
