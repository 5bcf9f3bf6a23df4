/* Softmax along each row, and its gradient. */
#include <math.h>

#include "sim/routine/run.h"

enum { DST, A, SUM, MAX };

#define MATRICES RESULT(dst, MATRIX, FIRST_TYPE), SOURCE(a, MATRIX, FIRST_TYPE)
#define TOTALS MAYBE_RESULT(sum, PER_ROW, SECOND_TYPE), MAYBE_RESULT(max, PER_ROW, SECOND_TYPE)
#define SIZES MATRIX_SIZES, NUMBER(total_bytes, WIDTH)

static double row_max(Run *run, int64_t row) {
    double most = -INFINITY;
    EACH_IN (row, i) {
        double x = run_get(run, A, i);
        most = x > most || isnan(x) ? x : most;
    }
    return most;
}

static double row_sum(Run *run, int64_t row, double most) {
    double sum = 0;
    EACH_IN (row, i)
        sum += exp(run_get(run, A, i) - most);
    return sum;
}

PARAMETERS(whole, MATRICES, TOTALS, SIZES);

/* The reference gives LogSoftMax a logarithm to base 10. */
static void softmax(Run *run) {
    EACH_ROW (row) {
        double most = row_max(run, row), sum = row_sum(run, row, most);
        run_put_row(run, MAX, row, most);
        run_put_row(run, SUM, row, sum);
        EACH_IN (row, i) {
            double share = exp(run_get(run, A, i) - most) / sum;
            run_put(run, DST, i, run->layout.routine->variant ? log10(share) : share);
        }
    }
}

PARAMETERS(simple, MATRICES, SOURCE(sum, PER_ROW, SECOND_TYPE), SOURCE(max, PER_ROW, SECOND_TYPE),
           SIZES);

static void simple_softmax(Run *run) {
    EACH_ROW (row)
        EACH_IN (row, i) {
            run_forget(run);
            double x = run_get(run, A, i) - run_get_row(run, MAX, row);
            run_put(run, DST, i, exp(x) / run_get_row(run, SUM, row));
        }
}

PARAMETERS(flash, MATRICES, TOTALS, MAYBE_RESULT(exp_max, PER_ROW, FIRST_TYPE),
           MAYBE_RESULT(row_max, PER_ROW, SECOND_TYPE), MAYBE_SOURCE(in_sum, PER_ROW, SECOND_TYPE),
           MAYBE_SOURCE(in_max, PER_ROW, SECOND_TYPE), SIZES);

static void flash_softmax(Run *run) {
    enum { EXP_MAX = MAX + 1, ROW_MAX, IN_SUM, IN_MAX };
    bool updates = run_has(run, IN_SUM) && run_has(run, IN_MAX);
    EACH_ROW (row) {
        double most = row_max(run, row), before = updates ? run_get_row(run, IN_MAX, row) : most;
        run_put_row(run, ROW_MAX, row, most);
        most = before > most ? before : most;
        run_put_row(run, MAX, row, most);
        run_put_row(run, EXP_MAX, row, exp(before - most));
        EACH_IN (row, i)
            run_put(run, DST, i, exp(run_get(run, A, i) - most));
        double carried = updates ? exp(before - most) * run_get_row(run, IN_SUM, row) : 0;
        run_put_row(run, SUM, row, carried + row_sum(run, row, most));
    }
}

PARAMETERS(gradient, MAYBE_RESULT(dst, MATRIX, FIRST_TYPE), SOURCE(a, MATRIX, FIRST_TYPE),
           MAYBE_RESULT(sum, PER_ROW, FIRST_TYPE), SOURCE(grad, MATRIX, FIRST_TYPE), SIZES);

static void softmax_gradient(Run *run) {
    enum { GRAD = SUM + 1 };
    EACH_ROW (row) {
        double sum = 0;
        EACH_IN (row, i)
            sum += run_get(run, GRAD, i) * run_get(run, A, i);
        run_put_row(run, SUM, row, sum);
        EACH_IN (row, i)
            run_put(run, DST, i, (run_get(run, GRAD, i) - sum) * run_get(run, A, i));
    }
}

enum { RULES = ROUTINE_IN_PLACE | ROUTINE_WHOLE_BLOCKS };

// clang-format off
const Routine softmax_routines[] = {
    {"SoftMax",        whole,    FLOATS, FLOATS, {3, .divides = 1, .exps = 1, .reductions = 2},           {0}, softmax,                 .rules = RULES, FLOATS, .space = routine_rows_of_floats},
    {"LogSoftMax",     whole,    FLOATS, FLOATS, {4, .divides = 1, .exps = 1, .lns = 1, .reductions = 2}, {0}, softmax, {.variant = 1}, .rules = RULES, FLOATS, .space = routine_rows_of_floats},
    {"SimpleSoftMax",  simple,   FLOATS, FLOATS, {1, .divides = 1, .exps = 1},                            {0}, simple_softmax,          .rules = RULES, FLOATS},
    {"SoftmaxFlashV2", flash,    FLOATS, FLOATS, {3, .exps = 1, .reductions = 3},                         {0}, flash_softmax,           .rules = RULES, FLOATS, .space = routine_rows_of_floats},
    {"SoftmaxGrad",    gradient, FLOATS, FLOATS, {4, .reductions = 1},                                    {0}, softmax_gradient,        .rules = RULES,         .space = routine_rows_of_floats},
    {0}};
// clang-format on
