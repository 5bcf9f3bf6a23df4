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

enum { EXP_MAX = MAX + 1, OWN_TOTAL, IN_SUM, IN_MAX };

PARAMETERS(flash, MATRICES, TOTALS, MAYBE_RESULT(exp_max, PER_ROW, FIRST_TYPE),
           MAYBE_RESULT(row_max, PER_ROW, SECOND_TYPE), MAYBE_SOURCE(in_sum, PER_ROW, SECOND_TYPE),
           MAYBE_SOURCE(in_max, PER_ROW, SECOND_TYPE), SIZES);

/* The first version, which is the variant, divides by the sum. */
static void flash_softmax(Run *run) {
    bool divides = run->layout.routine->variant;
    bool updates = run_has(run, IN_SUM) && run_has(run, IN_MAX);
    EACH_ROW (row) {
        double most = row_max(run, row), before = updates ? run_get_row(run, IN_MAX, row) : most;
        run_put_row(run, OWN_TOTAL, row, most);
        most = before > most ? before : most;
        run_put_row(run, MAX, row, most);
        Garbage of_max = run->seen;
        double carried = updates ? exp(before - most) * run_get_row(run, IN_SUM, row) : 0;
        double sum = carried + row_sum(run, row, most);
        run_put_row(run, SUM, row, sum);
        run->seen = divides ? run->seen : of_max;
        run_put_row(run, EXP_MAX, row, divides ? carried / sum : exp(before - most));
        EACH_IN (row, i)
            run_put(run, DST, i, exp(run_get(run, A, i) - most) / (divides ? sum : 1));
    }
}

/* ---- SoftmaxFlashV3, which shifts each eighth of a row by a mean of its own ---- */

enum { IN_MEAN = IN_MAX + 1, LOOPS, ALPHA };
enum { PARTS = 8, LANES = 64, HEAD = PARTS * LANES };

PARAMETERS(shifting, MATRICES, RESULT(sum, PER_ROW, AIV_FLOAT32), RESULT(max, PER_ROW, AIV_FLOAT32),
           MAYBE_RESULT(exp_max, PER_ROW, FIRST_TYPE), RESULT(mean, PER_ROW, AIV_FLOAT32),
           MAYBE_SOURCE(in_sum, PER_ROW, AIV_FLOAT32), MAYBE_SOURCE(in_max, PER_ROW, AIV_FLOAT32),
           MAYBE_SOURCE(in_mean, PER_ROW, AIV_FLOAT32), NUMBER(loops, INTEGER), NUMBER(alpha, REAL),
           NUMBER(rows, ROWS), NUMBER(columns, COLUMNS));

static const char *measure_shifting(Layout *layout) {
    layout->total_bytes = UB_BLOCK_BYTES;
    for (int i = SUM; i <= IN_MEAN; i++)
        layout->tensors[i] = routine_per_row(layout, i);
    if (layout->data.columns < HEAD || layout->data.columns % LANES)
        return "a row must have a multiple of 64 elements, and at least 512";
    return NULL;
}

/* Gives what is taken from each eighth, and returns the row's mean. As the reference has it, a
 * part's mean is of a repeat of the first eight and of a block of each later one. */
static double find_shifts(Run *run, int64_t row, double factor, double shifts[PARTS]) {
    int64_t columns = run->layout.data.columns;
    double means[PARTS] = {0}, mean = 0;
    for (int64_t i = 0; i < columns; i++) {
        double share = run_get(run, A, row * columns + i) / (double)columns;
        means[i < HEAD ? i / LANES : i % LANES / PARTS] += PARTS * share;
        mean += share;
    }
    for (int part = 0; part < PARTS; part++)
        shifts[part] = (mean - means[part]) * factor;
    return mean;
}

static double shifted(Run *run, int64_t i, const double shifts[PARTS]) {
    int64_t columns = run->layout.data.columns;
    return run_get(run, A, i) - shifts[i % columns * PARTS / columns];
}

static void shifting_softmax(Run *run) {
    bool updates = run_has(run, IN_SUM) && run_has(run, IN_MAX) && run_has(run, IN_MEAN);
    double factor = run_real(run, ALPHA) / (1 - run_real(run, ALPHA));
    EACH_ROW (row) {
        double shifts[PARTS], own = find_shifts(run, row, factor, shifts);
        double mean = own, before = -INFINITY, sum = 0;
        if (updates) {
            double old = run_get_row(run, IN_MEAN, row);
            mean = old + (own - old) / (double)run_integer(run, LOOPS);
            before = run_get_row(run, IN_MAX, row) + (old - mean) * factor;
            sum = run_get_row(run, IN_SUM, row);
        }
        double lift = (own - mean) * factor, most = before;
        EACH_IN (row, i)
            most = fmax(most, shifted(run, i, shifts) + lift);
        sum *= exp(before - most);
        EACH_IN (row, i) {
            double power = exp(shifted(run, i, shifts) + lift - most);
            run_put(run, DST, i, power);
            sum += power;
        }
        run_put_row(run, OWN_TOTAL, row, mean);
        run_put_row(run, MAX, row, most);
        run_put_row(run, EXP_MAX, row, exp(before - most));
        run_put_row(run, SUM, row, sum);
    }
}

/* ---- The gradient ---- */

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
    {"SoftMax",        whole,    FLOATS, FLOATS, {9, .divides = 1, .exps = 1, .reductions = 2},            {0}, softmax,          .rules = RULES, FLOATS, .space = routine_rows_of_floats},
    {"LogSoftMax",     whole,    FLOATS, FLOATS, {10, .divides = 1, .exps = 1, .lns = 1, .reductions = 2}, {0}, softmax,          {.variant = 1}, .rules = RULES, FLOATS, .space = routine_rows_of_floats},
    {"SimpleSoftMax",  simple,   FLOATS, FLOATS, {1, .divides = 1, .exps = 1},                             {0}, simple_softmax,   .rules = RULES, FLOATS},
    {"SoftmaxFlash",   flash,    FLOATS, FLOATS, {10, .divides = 1, .exps = 1, .reductions = 3},           {0}, flash_softmax,    {.variant = 1}, RULES, FLOATS, .space = routine_rows_of_floats},
    {"SoftmaxFlashV2", flash,    FLOATS, FLOATS, {7, .exps = 1, .reductions = 3},                          {0}, flash_softmax,    .rules = RULES, FLOATS, .space = routine_rows_of_floats},
    {"SoftmaxFlashV3", shifting, F16,    F16,    {16, .exps = 1, .reductions = 5},                         {0}, shifting_softmax, .rules = RULES, .space = routine_rows_of_floats, .measure = measure_shifting},
    {"SoftmaxGrad",    gradient, FLOATS, FLOATS, {8, .reductions = 1},                                     {0}, softmax_gradient, .rules = RULES, .space = routine_rows_of_floats},
    {0}};
// clang-format on
