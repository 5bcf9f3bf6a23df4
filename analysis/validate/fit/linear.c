#include "analysis/validate/fit/linear.h"

#include <math.h>
#include <stdlib.h>

#include "sim/base/text.h"

enum { SWEEPS = 300 };

static const double knee = 0.05;
static const double bound_cost = 0.03 * 0.03; /* of an unknown at either bound */

static double softness(double residual) {
    return sqrt(1 + residual * residual / (knee * knee));
}

static double off_home(const Unknown *unknown) {
    return log(unknown->value /
               (unknown->home > 0 ? unknown->home : sqrt(unknown->low * unknown->high)));
}

static double pull(const Unknown *unknown) {
    double half_range = log(unknown->high / unknown->low) / 2;
    return half_range > 0 ? bound_cost / (half_range * half_range) : 1;
}

double linear_cost(const Linear *model) {
    double cost = 0;
    for (size_t i = 0; i < model->residual_count; i++)
        cost += model->weights[i] * 2 * knee * knee * (softness(model->residuals[i]) - 1);
    for (size_t i = 0; i < model->unknown_count; i++)
        cost += pull(&model->unknowns[i]) * pow(off_home(&model->unknowns[i]), 2);
    return cost;
}

/* The best value of one unknown with the others held, by a step of reweighted least squares. */
static double best_value(const Linear *model, size_t index) {
    const Unknown *unknown = &model->unknowns[index];
    const double *slopes = model->slopes + index * model->residual_count;
    double curvature = pull(unknown), gradient = curvature * off_home(unknown);
    for (size_t i = 0; i < model->residual_count; i++)
        if (slopes[i] != 0) {
            double weight = model->weights[i] / softness(model->residuals[i]);
            gradient += weight * slopes[i] * model->residuals[i];
            curvature += weight * slopes[i] * slopes[i];
        }
    return unknown->value * exp(-gradient / curvature);
}

static void move(Linear *model, size_t index, double value) {
    Unknown *unknown = &model->unknowns[index];
    const double *slopes = model->slopes + index * model->residual_count;
    value = fmin(fmax(value, unknown->low), unknown->high);
    double step = log(value / unknown->value);
    for (size_t i = 0; i < model->residual_count; i++)
        model->residuals[i] += slopes[i] * step;
    unknown->value = value;
}

/* Whole numbers are rounded half way, so that the rest can make up for that. */
void linear_solve(Linear *model, double reach) {
    for (size_t i = 0; i < model->unknown_count; i++)
        model->unknowns[i].start = model->unknowns[i].value;
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (size_t i = 0; i < model->unknown_count; i++) {
            const Unknown *unknown = &model->unknowns[i];
            double value =
                fmin(fmax(best_value(model, i), unknown->start / reach), unknown->start * reach);
            if (unknown->integer && sweep >= SWEEPS / 2)
                value = round(value);
            else if (sweep == SWEEPS - 1)
                value = strtod(text_short("%.4g", value).text, NULL);
            move(model, i, value);
        }
}
