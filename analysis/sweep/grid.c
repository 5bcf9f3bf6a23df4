#include "analysis/sweep/grid.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/run/shell.h"
#include "sim/base/error.h"

const Axis *grid_find_axis(const Grid *grid, const char *name) {
    for (const Axis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++)
        if (strcmp(axis->name, name) == 0)
            return axis;
    return NULL;
}

/* The combinations of the axes from `first` on. */
static int64_t combinations(const Grid *grid, const Axis *first, Role role) {
    int64_t count = 1;
    for (const Axis *axis = first; axis < grid->axes + grid->axis_count; axis++)
        if (axis->role == role)
            count = aiv_min(count * (int64_t)axis->arguments.count, MAX_SWEEP_POINTS + 1);
    return count;
}

int64_t grid_count(const Grid *grid, Role role) {
    return combinations(grid, grid->axes, role);
}

int64_t grid_position(const Grid *grid, const Axis *axis, int64_t number) {
    return (number - 1) / combinations(grid, axis + 1, axis->role) % (int64_t)axis->arguments.count;
}

static const char *value_at(const Axis *axis, int64_t position) {
    return axis->arguments.items[position] + strlen(axis->key);
}

const char *grid_value(const Grid *grid, const Axis *axis, int64_t number) {
    return number == OWN_CHOICE ? AUTO_VALUE : value_at(axis, grid_position(grid, axis, number));
}

static bool is_auto(const Axis *axis, int64_t position) {
    return axis->role == ROLE_CHOICE && strcmp(value_at(axis, position), AUTO_VALUE) == 0;
}

char *grid_options(const Grid *grid, Role role, int64_t number) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *to = open_memstream(&text, &bytes);
    if (!to)
        return NULL;
    for (const Axis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++) {
        if (axis->role != role || number == OWN_CHOICE)
            continue;
        int64_t position = grid_position(grid, axis, number);
        if (is_auto(axis, position))
            continue;
        fprintf(to, "%s%s ", ftell(to) > 0 ? " " : "", option_dashed(axis->option->name).text);
        print_shell_word(to, axis->arguments.items[position]);
    }
    if (fclose(to) == 0)
        return text;
    free(text);
    return NULL;
}

bool axis_apply(const Axis *axis, int64_t position, Request *request, AivError *error) {
    if (axis->cases)
        return case_apply(&axis->cases->rows.items[position]->read, request, error);
    return is_auto(axis, position) ||
           axis->option->set(request, axis->option->name, axis->arguments.items[position], error);
}

static bool apply_all(const Grid *grid, Role role, int64_t number, Request *request,
                      AivError *error) {
    for (const Axis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++)
        if (axis->role == role &&
            !axis_apply(axis, grid_position(grid, axis, number), request, error))
            return false;
    return true;
}

bool grid_request(Grid *grid, Point point, Request *request, AivError *error) {
    if (grid->cached_problem != point.problem) {
        grid->cached_problem = 0;
        grid->cached_request = grid->base;
        if (!apply_all(grid, ROLE_PROBLEM, point.problem, &grid->cached_request, error))
            return false;
        grid->cached_problem = point.problem;
    }
    *request = grid->cached_request;
    return (point.choice == OWN_CHOICE ||
            apply_all(grid, ROLE_CHOICE, point.choice, request, error)) &&
           rebuild_for(&grid->rebuilds, request, error);
}

void grid_free(Grid *grid) {
    for (Axis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++) {
        tdestroy(axis->argument_tree, free);
        free(axis->arguments.items);
    }
    free(grid->points.items);
    free(grid->diagnostics);
    rebuild_free(grid->rebuilds);
}
