/* Normalisation, its gradient, and Welford's running mean and variance. */
#include <math.h>

#include "sim/routine/run.h"

enum { DST, MEAN, SPREAD, A, GAMMA, BETA, EPSILON, OWN = EPSILON + 4 };

/* `spread` is the variance, or the reciprocal of the deviation. */
#define NORMALISING(mean_role, total_type, weight_type)                                            \
    RESULT(dst, MATRIX, FIRST_TYPE), mean_role(mean, PER_ROW, total_type),                         \
        MAYBE_RESULT(spread, PER_ROW, total_type), SOURCE(a, MATRIX, FIRST_TYPE),                  \
        MAYBE_SOURCE(gamma, PER_COLUMN, weight_type), MAYBE_SOURCE(beta, PER_COLUMN, weight_type), \
        NUMBER(epsilon, REAL), MATRIX_SIZES

PARAMETERS(layer, NORMALISING(MAYBE_RESULT, FIRST_TYPE, FIRST_TYPE));
PARAMETERS(layer_wide, NORMALISING(MAYBE_RESULT, AIV_FLOAT32, SECOND_TYPE), NUMBER(rstd, INTEGER));
PARAMETERS(deep, NORMALISING(MAYBE_RESULT, FIRST_TYPE, FIRST_TYPE), SOURCE(gx, MATRIX, FIRST_TYPE),
           NUMBER(alpha, REAL));
PARAMETERS(given, NORMALISING(SOURCE, AIV_FLOAT32, SECOND_TYPE),
           SOURCE(variance, PER_ROW, AIV_FLOAT32));

static double input(Run *run, int64_t i) {
    if (run->layout.routine->parameters != deep)
        return run_get(run, A, i);
    return run_real(run, OWN + 1) * run_get(run, A, i) + run_get(run, OWN, i);
}

static double mean_square(Run *run, int64_t row, double mean) {
    double sum = 0;
    EACH_IN (row, i) {
        double x = input(run, i) - mean;
        sum += x * x;
    }
    return sum / (double)run->layout.data.columns;
}

static void scale_row(Run *run, int64_t row, double mean, double rstd) {
    Garbage of_totals = run->seen;
    int64_t column = 0;
    EACH_IN (row, i) {
        run->seen = of_totals;
        double y = (input(run, i) - mean) * rstd;
        y *= run_has(run, GAMMA) ? run_get(run, GAMMA, column) : 1;
        run_put(run, DST, i, run_has(run, BETA) ? y + run_get(run, BETA, column) : y);
        column++;
    }
}

static void layer_norm(Run *run) {
    bool gives_rstd = run->layout.routine->parameters == layer_wide && run_integer(run, OWN);
    EACH_ROW (row) {
        double mean = 0;
        EACH_IN (row, i)
            mean += input(run, i);
        mean /= (double)run->layout.data.columns;
        double variance = mean_square(run, row, mean);
        double rstd = 1 / sqrt(variance + run_real(run, EPSILON));
        run_put_row(run, MEAN, row, mean);
        run_put_row(run, SPREAD, row, gives_rstd ? rstd : variance);
        scale_row(run, row, mean, rstd);
    }
}

static void rms_norm(Run *run) {
    EACH_ROW (row)
        scale_row(run, row, 0, 1 / sqrt(mean_square(run, row, 0) + run_real(run, EPSILON)));
}

static void normalise(Run *run) {
    EACH_ROW (row) {
        double rstd = 1 / sqrt(run_get_row(run, OWN, row) + run_real(run, EPSILON));
        run_put_row(run, SPREAD, row, rstd);
        scale_row(run, row, run_get_row(run, MEAN, row), rstd);
    }
}

/* ---- Across rows ---- */

typedef struct Moments {
    double mean, variance;
} Moments;

/* Of the part of `a` that starts at `first`. */
static Moments moments_of(Run *run, int64_t first, Extent part) {
    double count = (double)(part.rows * part.columns);
    Moments moments = {0};
    for (int64_t row = 0; row < part.rows; row++)
        for (int64_t i = 0; i < part.columns; i++)
            moments.mean += run_get(run, A, first + row * part.pitch + i) / count;
    for (int64_t row = 0; row < part.rows; row++)
        for (int64_t i = 0; i < part.columns; i++) {
            double off = run_get(run, A, first + row * part.pitch + i) - moments.mean;
            moments.variance += off * off / count;
        }
    return moments;
}

/* The part gives one mean and variance, and each of its rows has the next gamma and beta. */
static void normalise_part(Run *run, int64_t index, int64_t first, Extent part, int64_t weight) {
    run_forget(run);
    Moments moments = moments_of(run, first, part);
    run_put(run, MEAN, index, moments.mean);
    run_put(run, SPREAD, index, moments.variance);
    double rstd = 1 / sqrt(moments.variance + run_real(run, EPSILON));
    Garbage of_totals = run->seen;
    for (int64_t row = 0; row < part.rows; row++) {
        run->seen = of_totals;
        double gamma = run_get(run, GAMMA, weight + row), beta = run_get(run, BETA, weight + row);
        for (int64_t i = first + row * part.pitch, end = i + part.columns; i < end; i++)
            run_put(run, DST, i, (run_get(run, A, i) - moments.mean) * rstd * gamma + beta);
    }
}

#define ACROSS_ROWS(totals, weights)                                           \
    RESULT(dst, MATRIX, FIRST_TYPE), RESULT(mean, totals, FIRST_TYPE),         \
        RESULT(variance, totals, FIRST_TYPE), SOURCE(a, MATRIX, FIRST_TYPE),   \
        SOURCE(gamma, weights, FIRST_TYPE), SOURCE(beta, weights, FIRST_TYPE), \
        NUMBER(epsilon, REAL), MATRIX_SIZES

PARAMETERS(batch, ACROSS_ROWS(PER_COLUMN, PER_ROW));

static void batch_norm(Run *run) {
    Extent data = run->layout.data;
    for (int64_t column = 0; column < data.columns; column++)
        normalise_part(run, column, column, (Extent){data.rows, 1, data.pitch}, 0);
}

/* A row is a channel of a sample. */
PARAMETERS(grouped, ACROSS_ROWS(SHAPED, SHAPED), NUMBER(channels, LENGTH),
           NUMBER(group_rows, LENGTH));
enum { CHANNELS = OWN, GROUP_ROWS };

static const char *measure_groups(Layout *layout) {
    int64_t channels = layout_integer(layout, CHANNELS), rows = layout_integer(layout, GROUP_ROWS);
    if (!channels || !rows || channels % rows || layout->data.rows % channels)
        return "its groups must share out the channels evenly";
    layout->tensors[MEAN] = layout->tensors[SPREAD] = extent_of(layout->data.rows / rows);
    layout->tensors[GAMMA] = layout->tensors[BETA] = extent_of(channels);
    return NULL;
}

static void group_norm(Run *run) {
    Extent group = run->layout.data;
    group.rows = run_integer(run, GROUP_ROWS);
    for (int64_t row = 0; row < run->layout.data.rows; row += group.rows)
        normalise_part(run, row / group.rows, row * group.pitch, group,
                       row % run_integer(run, CHANNELS));
}

/* ---- LayerNorm's gradient ---- */

/* `normal` is `a` as it was before gamma and beta. */
PARAMETERS(backward, RESULT(dst, MATRIX, FIRST_TYPE), SOURCE(mean, PER_ROW, FIRST_TYPE),
           SOURCE(variance, PER_ROW, FIRST_TYPE), SOURCE(a, MATRIX, FIRST_TYPE),
           SOURCE(gamma, PER_COLUMN, FIRST_TYPE), SOURCE(grad, MATRIX, FIRST_TYPE),
           NUMBER(epsilon, REAL), MATRIX_SIZES, RESULT(normal, MATRIX, FIRST_TYPE));

static double scaled_gradient(Run *run, int64_t i) {
    enum { GRAD = GAMMA + 1 };
    return run_get(run, GRAD, i) * run_get(run, GAMMA, i % run->layout.data.pitch);
}

static void layer_norm_gradient(Run *run) {
    double count = (double)run->layout.data.columns;
    EACH_ROW (row) {
        double mean = run_get_row(run, MEAN, row);
        double rstd = 1 / sqrt(run_get_row(run, SPREAD, row) + run_real(run, EPSILON));
        double drift = 0, level = 0, slope = 0;
        EACH_IN (row, i) {
            double normal = (run_get(run, A, i) - mean) * rstd;
            run_put(run, OWN, i, normal);
            drift += normal / count;
        }
        EACH_IN (row, i) {
            level += scaled_gradient(run, i) / count;
            slope += scaled_gradient(run, i) * (run_get(run, A, i) - mean) * rstd / count;
        }
        EACH_IN (row, i) {
            double normal = (run_get(run, A, i) - mean) * rstd;
            run_put(run, DST, i,
                    rstd * (scaled_gradient(run, i) - level - slope * (normal - drift)));
        }
    }
}

PARAMETERS(weights, RESULT(gamma, PER_COLUMN, FIRST_TYPE), RESULT(beta, PER_COLUMN, FIRST_TYPE),
           SOURCE(grad, MATRIX, FIRST_TYPE), SOURCE(normal, MATRIX, FIRST_TYPE), MATRIX_SIZES);

static void weight_gradients(Run *run) {
    enum { OF_GAMMA, OF_BETA, GRAD, NORMAL };
    Extent data = run->layout.data;
    for (int64_t column = 0; run_forget(run), column < data.columns; column++) {
        double gamma = 0, beta = 0;
        for (int64_t i = column; i < data.rows * data.pitch; i += data.pitch) {
            gamma += run_get(run, GRAD, i) * run_get(run, NORMAL, i);
            beta += run_get(run, GRAD, i);
        }
        run_put(run, OF_GAMMA, column, gamma);
        run_put(run, OF_BETA, column, beta);
    }
}

/* ---- Welford ---- */

enum { OUT_MEAN, OUT_VARIANCE, IN_MEAN, IN_VARIANCE };

#define STATES(layout)                                                        \
    RESULT(mean, layout, AIV_FLOAT32), RESULT(variance, layout, AIV_FLOAT32), \
        SOURCE(in_mean, MATRIX, AIV_FLOAT32), SOURCE(in_variance, MATRIX, AIV_FLOAT32)

/* With `copies`, the states past `columns` are copied. */
PARAMETERS(updating, STATES(MATRIX), SOURCE(a, MATRIX, FIRST_TYPE), NUMBER(weight, REAL),
           NUMBER(copies, INTEGER), MATRIX_SIZES);
enum { SAMPLE = IN_VARIANCE + 1, WEIGHT, COPIES };

static const char *measure_update(Layout *layout) {
    for (int i = OUT_MEAN; i <= IN_VARIANCE && layout_integer(layout, COPIES); i++)
        layout->tensors[i].columns = layout->data.pitch;
    return NULL;
}

/* Each step is rounded to float32, as on a device. */
static void welford_update(Run *run) {
    Extent data = run->layout.data;
    EACH_ROW (row) {
        EACH_COLUMN (column) {
            int64_t i = row * data.pitch + column;
            float x = (float)run_get(run, SAMPLE, i), before = (float)run_get(run, IN_MEAN, i);
            float mean = before + (x - before) * (float)run_real(run, WEIGHT);
            run_put(run, OUT_MEAN, i, mean);
            run_put(run, OUT_VARIANCE, i,
                    (float)run_get(run, IN_VARIANCE, i) + (x - before) * (x - mean));
        }
        for (int64_t i = data.columns; i < run->layout.tensors[OUT_MEAN].columns; i++) {
            run_move(run, OUT_MEAN, row * data.pitch + i, IN_MEAN, row * data.pitch + i);
            run_move(run, OUT_VARIANCE, row * data.pitch + i, IN_VARIANCE, row * data.pitch + i);
        }
    }
}

/* Without `counts`, the first `head_length` states stand for `head` samples, and the rest for
 * `tail`. */
PARAMETERS(finalising, RESULT(mean, PER_ROW, FIRST_TYPE), RESULT(variance, PER_ROW, FIRST_TYPE),
           SOURCE(in_mean, MATRIX, FIRST_TYPE), SOURCE(in_variance, MATRIX, FIRST_TYPE),
           MAYBE_SOURCE(counts, MATRIX, AIV_INT32), NUMBER(head, INTEGER),
           NUMBER(head_length, INTEGER), NUMBER(tail, INTEGER), NUMBER(mean_factor, REAL),
           NUMBER(variance_factor, REAL), NUMBER(count, COLUMNS));
enum { COUNTS = IN_VARIANCE + 1, HEAD, HEAD_LENGTH, TAIL, MEAN_FACTOR, VARIANCE_FACTOR };

static double samples(Run *run, int64_t i) {
    if (run_has(run, COUNTS))
        return run_get(run, COUNTS, i);
    return (double)run_integer(run, i < run_integer(run, HEAD_LENGTH) ? HEAD : TAIL);
}

static void welford_finalise(Run *run) {
    double mean = 0, squares = 0;
    EACH_IN (0, i)
        mean += samples(run, i) * run_get(run, IN_MEAN, i) * run_real(run, MEAN_FACTOR);
    run_put(run, OUT_MEAN, 0, mean);
    EACH_IN (0, i) {
        double off = run_get(run, IN_MEAN, i) - mean;
        squares += run_get(run, IN_VARIANCE, i) + samples(run, i) * off * off;
    }
    run_put(run, OUT_VARIANCE, 0, squares * run_real(run, VARIANCE_FACTOR));
}

enum {
    RULES = ROUTINE_IN_PLACE | ROUTINE_WHOLE_BLOCKS,
    IN_REGISTERS = RULES | ROUTINE_NO_SPACE_ON_950
};

// clang-format off
const Routine normalise_routines[] = {
    {"LayerNorm",         layer,      FLOATS, FLOATS, {33, .reductions = 3}, {0},    layer_norm,          .rules = RULES, .space = routine_rows_of_floats},
    {"LayerNormAR",       layer_wide, FLOATS, REALS,  {33, .reductions = 3}, {0},    layer_norm,          .rules = IN_REGISTERS, REALS, .space = routine_rows_of_floats},
    {"DeepNorm",          deep,       FLOATS, FLOATS, {36, .reductions = 3}, {0},    layer_norm,          .rules = RULES, .space = routine_rows_of_floats},
    {"RmsNorm",           layer,      FLOATS, FLOATS, {18, .reductions = 2}, {0},    rms_norm,            .rules = RULES, .space = routine_rows_of_floats},
    {"Normalize",         given,      FLOATS, REALS,  {18},                  {0},    normalise,           .rules = IN_REGISTERS, REALS, .space = routine_rows_of_floats},
    {"BatchNorm",         batch,      FLOATS, FLOATS, {33},                  {2, 1}, batch_norm,          .rules = RULES},
    {"GroupNorm",         grouped,    FLOATS, FLOATS, {33, .reductions = 2}, {0},    group_norm,          .rules = RULES, .space = routine_rows_of_floats, .measure = measure_groups},
    {"LayerNormGrad",     backward,   FLOATS, FLOATS, {38, .reductions = 3}, {0},    layer_norm_gradient, .rules = RULES, .space = routine_rows_of_floats},
    {"LayerNormGradBeta", weights,    FLOATS, FLOATS, {3},                   {2, 1}, weight_gradients,    .rules = RULES},
    {"WelfordUpdate",     updating,   FLOATS, REALS,  {6},                   {2, 1}, welford_update,      .rules = IN_REGISTERS, .measure = measure_update},
    {"WelfordFinalize",   finalising, F32,    F32,    {17, .reductions = 4}, {1, 1}, welford_finalise,    .rules = IN_REGISTERS},
    {0}};
// clang-format on
