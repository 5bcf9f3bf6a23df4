/* Normalisation along each row, and Welford's running mean and variance. */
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

/* ---- Welford ---- */

enum { OUT_MEAN, OUT_VARIANCE, IN_MEAN, IN_VARIANCE };

#define STATES(layout)                                                        \
    RESULT(mean, layout, AIV_FLOAT32), RESULT(variance, layout, AIV_FLOAT32), \
        SOURCE(in_mean, MATRIX, AIV_FLOAT32), SOURCE(in_variance, MATRIX, AIV_FLOAT32)

PARAMETERS(updating, STATES(MATRIX), SOURCE(a, MATRIX, FIRST_TYPE), NUMBER(weight, REAL),
           MATRIX_SIZES);

static void welford_update(Run *run) {
    enum { X = IN_VARIANCE + 1, WEIGHT };
    EACH_ROW (row)
        EACH_IN (row, i) {
            run_forget(run);
            double x = run_get(run, X, i), before = run_get(run, IN_MEAN, i);
            double mean = before + (x - before) * run_real(run, WEIGHT);
            run_put(run, OUT_MEAN, i, mean);
            run_put(run, OUT_VARIANCE, i, run_get(run, IN_VARIANCE, i) + (x - before) * (x - mean));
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
    {"LayerNorm",       layer,      FLOATS, FLOATS, {9, .reductions = 3},  {0},    layer_norm,       .rules = RULES,               .space = routine_rows_of_floats},
    {"LayerNormAR",     layer_wide, FLOATS, REALS,  {9, .reductions = 3},  {0},    layer_norm,       .rules = IN_REGISTERS, REALS, .space = routine_rows_of_floats},
    {"DeepNorm",        deep,       FLOATS, FLOATS, {11, .reductions = 3}, {0},    layer_norm,       .rules = RULES,               .space = routine_rows_of_floats},
    {"RmsNorm",         layer,      FLOATS, FLOATS, {4, .reductions = 2},  {0},    rms_norm,         .rules = RULES,               .space = routine_rows_of_floats},
    {"Normalize",       given,      FLOATS, REALS,  {4},                   {0},    normalise,        .rules = IN_REGISTERS, REALS, .space = routine_rows_of_floats},
    {"WelfordUpdate",   updating,   FLOATS, REALS,  {6},                   {2, 1}, welford_update,   .rules = IN_REGISTERS},
    {"WelfordFinalize", finalising, F32,    F32,    {7, .reductions = 4},  {1, 1}, welford_finalise, .rules = IN_REGISTERS},
    {0}};
// clang-format on
