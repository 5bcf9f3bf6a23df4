#include "analysis/sweep/plan.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/sweep/default_grid.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

typedef struct ProblemFacts {
    bool own_taken; /* the operator's own tiling was not refused */
    int64_t chip_cores;
    uint64_t refused_values; /* of the default grid: a bit for each, counted over its axes */
} ProblemFacts;

typedef struct Planner {
    Grid *grid;
    const Workers *workers;
    int64_t problem_count;
    ProblemFacts *problems; /* by number */
    Survey survey;
    int first_picked_axis, picked_values;

    /* The search among points for one that the operator takes. */
    const Point *candidates;
    bool found;
    AivError refusal; /* of the first */
} Planner;

typedef bool Prepare(void *context, int64_t index, Request *request, AivError *error);
typedef bool Finish(void *context, int64_t index, Result *result, AivError *error);

static bool run_tilings(Planner *planner, int64_t count, Prepare *prepare, Finish *finish,
                        AivError *error) {
    const Workers *workers = planner->workers;
    return pool_run(&(Batch){count, workers->jobs, planner, prepare, finish, workers->monitor},
                    error);
}

static bool tiling_request(Planner *planner, Point point, Request *request, AivError *error) {
    Chip chip;
    if (!grid_request(planner->grid, point, request, error))
        return false;
    request->task = TASK_TILING;
    return request_chip(request, &chip, error);
}

/* ---- The operator's own tilings ---- */

static bool prepare_own(void *context, int64_t index, Request *request, AivError *error) {
    return tiling_request(context, (Point){index + 1, OWN_CHOICE}, request, error);
}

static bool finish_own(void *context, int64_t index, Result *result, AivError *error) {
    Planner *planner = context;
    if (result->error.status == AIV_OK) {
        planner->problems[index + 1] = (ProblemFacts){true, result->setup.chip.cores};
        survey_add(&planner->survey, &result->setup);
    }
    return result_host_held(result, error);
}

/* ---- The default grid ---- */

static bool wants_default_grid(const Grid *grid) {
    bool any_list = false, any_choice = false;
    for (const Axis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++) {
        any_list |= axis->listed;
        any_choice |= axis->role == ROLE_CHOICE;
    }
    return grid->base.target->op && !grid_find_axis(grid, "tiling") && !(any_list && any_choice);
}

/* Tries one value of the default grid on one problem, with the choices that the user fixed. */
static bool prepare_value(void *context, int64_t index, Request *request, AivError *error) {
    Planner *planner = context;
    const Axis *axis = planner->grid->axes;
    int64_t position = index % planner->picked_values;
    if (!prepare_own(planner, index / planner->picked_values, request, error))
        return false;
    for (; axis < planner->grid->axes + planner->first_picked_axis; axis++)
        if (axis->role == ROLE_CHOICE && !axis_apply(axis, 0, request, error))
            return false;
    for (; position >= (int64_t)axis->arguments.count; axis++)
        position -= (int64_t)axis->arguments.count;
    return axis_apply(axis, position, request, error);
}

static bool finish_value(void *context, int64_t index, Result *result, AivError *error) {
    Planner *planner = context;
    ProblemFacts *problem = &planner->problems[index / planner->picked_values + 1];
    if (result->error.status != AIV_OK)
        problem->refused_values |= UINT64_C(1) << index % planner->picked_values;
    return result_host_held(result, error);
}

static bool applies(const Planner *planner, Point point) {
    const Grid *grid = planner->grid;
    const ProblemFacts *problem = &planner->problems[point.problem];
    int first_bit = 0;
    for (int i = planner->first_picked_axis; i < grid->axis_count; i++) {
        const Axis *axis = &grid->axes[i];
        int64_t cores;
        if (problem->refused_values >> (first_bit + grid_position(grid, axis, point.choice)) & 1)
            return false;
        if (strcmp(axis->name, "cores") == 0 && problem->own_taken &&
            text_parse_integer(grid_value(grid, axis, point.choice), &cores) &&
            cores > problem->chip_cores)
            return false;
        first_bit += (int)axis->arguments.count;
    }
    return true;
}

/* ---- Refusals ---- */

static bool check_size(const Grid *grid, AivError *error) {
    double points = 1;
    for (int i = 0; i < grid->axis_count; i++)
        points *= (double)grid->axes[i].arguments.count;
    return points <= MAX_SWEEP_POINTS ||
           aiv_refuse(error, "this sweep has %.15g points%s, and the limit is %d; %s", points,
                      grid->picked ? " with the default grid" : "", MAX_SWEEP_POINTS,
                      grid->picked ? "give lists of your own" : "take larger steps, or split it");
}

static bool prepare_candidate(void *context, int64_t index, Request *request, AivError *error) {
    Planner *planner = context;
    if (planner->found)
        return true;
    bool ok = tiling_request(planner, planner->candidates[index], request, error);
    request->task = TASK_BUILD;
    return ok;
}

static bool finish_candidate(void *context, int64_t index, Result *result, AivError *error) {
    Planner *planner = context;
    planner->found |= result->error.status == AIV_OK;
    if (index == 0) {
        planner->refusal = result->error;
        free(planner->grid->diagnostics);
        planner->grid->diagnostics = result->diagnostics;
        result->diagnostics = NULL;
    }
    return result_host_held(result, error);
}

/* Refuses, as the operator does the first point, unless it takes one of them and its kernel
 * compiles. */
static bool check_any_is_taken(Planner *planner, size_t first, size_t count, AivError *error) {
    planner->candidates = planner->grid->points.items + first;
    planner->found = false;
    if (!run_tilings(planner, (int64_t)count, prepare_candidate, finish_candidate, error))
        return false;
    if (planner->found)
        return true;
    *error = planner->refusal;
    char *options = grid_options(planner->grid, ROLE_PROBLEM, planner->candidates->problem);
    if (options && planner->problem_count > 1)
        error_prefix(error, "%s: ", options);
    free(options);
    return false;
}

/* ---- The points ---- */

static bool add_problem(Planner *planner, int32_t problem, AivError *error) {
    Grid *grid = planner->grid;
    size_t first = grid->points.count;
    int64_t choices = grid_count(grid, ROLE_CHOICE);
    if (!ARRAY_RESERVE(&grid->points, first + choices))
        return error_memory(error);
    for (Point point = {problem, 1}; point.choice <= choices; point.choice++)
        if (applies(planner, point))
            grid->points.items[grid->points.count++] = point;
    /* If the operator takes none of the default grid, one point stays to say why. */
    if (grid->points.count == first)
        grid->points.items[grid->points.count++] = (Point){problem, 1};
    return planner->problems[problem].own_taken ||
           check_any_is_taken(planner, first, grid->points.count - first, error);
}

static bool add_default_grid(Planner *planner, AivError *error) {
    Grid *grid = planner->grid;
    if (!default_grid_add(grid, &planner->survey, error))
        return false;
    for (int i = planner->first_picked_axis; i < grid->axis_count; i++)
        planner->picked_values += (int)grid->axes[i].arguments.count;
    grid->picked = planner->picked_values > 0;
    return check_size(grid, error) &&
           run_tilings(planner, planner->problem_count * planner->picked_values, prepare_value,
                       finish_value, error);
}

static bool plan(Planner *planner, AivError *error) {
    Grid *grid = planner->grid;
    if (!run_tilings(planner, planner->problem_count, prepare_own, finish_own, error) ||
        (wants_default_grid(grid) && !add_default_grid(planner, error)))
        return false;
    for (int32_t problem = 1; problem <= planner->problem_count; problem++)
        if (!add_problem(planner, problem, error))
            return false;
    return check_any_is_taken(planner, 0, grid->points.count, error);
}

bool plan_points(Grid *grid, const Workers *workers, AivError *error) {
    if (!check_size(grid, error))
        return false;
    Planner planner = {grid, workers, grid_count(grid, ROLE_PROBLEM),
                       .first_picked_axis = grid->axis_count};
    planner.problems = calloc(planner.problem_count + 1, sizeof *planner.problems);
    bool ok = planner.problems ? plan(&planner, error) : error_memory(error);
    free(planner.problems);
    return ok;
}
