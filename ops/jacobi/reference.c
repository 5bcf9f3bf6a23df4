/* Singular vectors are not unique, so the result is held against the definition, in double: s is
 * descending, u and v have orthonormal rows, and together they rebuild the input. */
#include "ops/jacobi/jacobi.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Of 1 for u, and of the largest singular value for the rest. */
static const double tolerance = 1e-4;

typedef struct Matrix {
    int64_t index, m, n;
    float *u, *s, *v, *input_row;
    double *rebuilt_row;
} Matrix;

typedef struct Errors {
    double u, rebuilt, v;
    double largest_input;
    bool descending;
} Errors;

/* A NaN stays. */
static void note_size(double *largest, double value) {
    if (isnan(value) || fabs(value) > *largest)
        *largest = fabs(value);
}

static double dot(const float *x, const float *y, int64_t count) {
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += (double)x[i] * y[i];
    return sum;
}

/* A row of v counts by its singular value: for one of 0, any direction is as good as another. */
static void check_vectors(const Matrix *x, int64_t row, Errors *errors) {
    errors->descending &= x->s[row] >= (row + 1 < x->m ? x->s[row + 1] : 0);
    for (int64_t i = 0; i <= row; i++) {
        note_size(&errors->u, dot(x->u + i * x->m, x->u + row * x->m, x->m) - (i == row));
        note_size(&errors->v,
                  (dot(x->v + i * x->n, x->v + row * x->n, x->n) - (i == row)) * x->s[row]);
    }
}

static void check_rebuilt(const AivProblem *problem, const Matrix *x, int64_t row, Errors *errors) {
    aiv_read_input(problem, 0, (x->index * x->m + row) * x->n, x->n, x->input_row);
    for (int64_t column = 0; column < x->n; column++) {
        note_size(&errors->largest_input, x->input_row[column]);
        x->rebuilt_row[column] = 0;
    }
    for (int64_t i = 0; i < x->m; i++)
        for (int64_t column = 0; column < x->n; column++)
            x->rebuilt_row[column] +=
                (double)x->u[i * x->m + row] * x->s[i] * x->v[i * x->n + column];
    for (int64_t column = 0; column < x->n; column++)
        note_size(&errors->rebuilt, x->rebuilt_row[column] - x->input_row[column]);
}

static AivVerdict judge(const AivProblem *problem, const Matrix *x, const Errors *errors,
                        AivError *why) {
    double allowed = tolerance * x->s[0];
    if (!isfinite(errors->largest_input)) {
        aiv_refuse(why, "matrix %" PRId64 " holds an infinity or a NaN, and has no decomposition",
                   x->index);
        return AIV_UNCHECKED;
    }
    if (!errors->descending || !(errors->u <= tolerance) || !(errors->rebuilt <= allowed)) {
        bool extreme = errors->largest_input > 1e17 || errors->largest_input < 1e-14;
        aiv_refuse(why,
                   "matrix %" PRId64 ": s starts at %g and is %sdescending, the rows of u are %.2g "
                   "from orthonormal, and the rebuilt input is off by %.2g%s",
                   x->index, x->s[0], errors->descending ? "" : "not ", errors->u, errors->rebuilt,
                   extreme ? "; the squares of its rows do not fit float32, so scale it" : "");
        return AIV_WRONG;
    }
    if (errors->v <= allowed)
        return AIV_RIGHT;
    int64_t sweeps = aiv_setting(problem, "iterations", JACOBI_SWEEPS);
    aiv_refuse(why,
               "matrix %" PRId64 " is rebuilt, but has not converged with --iterations %" PRId64
               ": the rows of v are %.2g from orthonormal",
               x->index, sweeps, errors->v / x->s[0]);
    /* With fewer sweeps than the default, that is what was asked for. */
    return sweeps < JACOBI_SWEEPS ? AIV_UNCHECKED : AIV_WRONG;
}

static AivVerdict check_matrix(const AivProblem *problem, const Matrix *x, AivError *why) {
    int64_t first_row = x->index * x->m;
    aiv_read_output(problem, JACOBI_U, first_row * x->m, x->m * x->m, x->u);
    aiv_read_output(problem, JACOBI_S, first_row, x->m, x->s);
    aiv_read_output(problem, JACOBI_V, first_row * x->n, x->m * x->n, x->v);
    Errors errors = {.descending = true};
    for (int64_t row = 0; row < x->m; row++) {
        check_vectors(x, row, &errors);
        check_rebuilt(problem, x, row, &errors);
    }
    return judge(problem, x, &errors, why);
}

AivVerdict jacobi_verify(const AivProblem *problem, AivError *why) {
    const AivShape *shape = &problem->inputs[0].shape;
    int64_t m = shape->dims[shape->rank - 2], n = shape->dims[shape->rank - 1];
    float *floats = malloc((size_t)(m * m + m + m * n + n) * sizeof(float));
    double *rebuilt_row = malloc((size_t)n * sizeof(double));
    AivVerdict verdict = AIV_UNCHECKED;
    if (floats && rebuilt_row) {
        Matrix x = {.m = m, .n = n, .u = floats, .rebuilt_row = rebuilt_row};
        x.s = x.u + m * m;
        x.v = x.s + m;
        x.input_row = x.v + m * n;
        verdict = AIV_RIGHT;
        for (; verdict != AIV_WRONG && x.index * m * n < aiv_shape_elements(shape); x.index++) {
            AivVerdict own = check_matrix(problem, &x, why);
            verdict = own == AIV_RIGHT ? verdict : own;
        }
    } else {
        aiv_refuse(why, "there is no memory to check the result");
    }
    free(floats);
    free(rebuilt_row);
    return verdict;
}
