/* What a sweep is to run. Each option that was given is an axis, with one value or more.
 *
 * The axes that say what is computed, and on which chip, combine into problems. Those that say how
 * combine into choices. A point is a problem solved with a choice. Both count from 1, with the last
 * axis varying fastest, and choice 0 is the operator's own tiling. */
#pragma once

#include "analysis/cases/case_list.h"
#include "analysis/sweep/rebuild.h"

enum { MAX_SWEEP_POINTS = 200000, MAX_AXES = 48, OWN_CHOICE = 0 };

/* As a choice's value, it leaves that setting to the operator. */
#define AUTO_VALUE "auto"

typedef enum Role { ROLE_PROBLEM, ROLE_CHOICE } Role;

typedef struct Axis {
    char name[MAX_NAME_BYTES + 8]; /* "tile", "reserve", "chip.hbm_gbps" */
    const Option *option;
    char key[MAX_NAME_BYTES + 1]; /* "reserve=" for an option that takes a name; else empty */
    Role role;
    bool numeric;
    bool listed;             /* the user wrote a list or a range */
    ARRAY(char *) arguments; /* of the option: the key, then a value. No two are equal */
    void *argument_tree;     /* the same, for tsearch() */
    const CaseList *cases;   /* whose rows the arguments name; or NULL */
} Axis;

typedef struct Point {
    int32_t problem, choice;
} Point;

typedef struct Grid {
    Request base; /* with the options that are no axis */
    Axis axes[MAX_AXES];
    int axis_count;
    ARRAY(Point) points; /* by problem, then choice: see plan.h */
    bool picked;         /* some axes are the default grid's */
    Rebuild *rebuilds;
    char *diagnostics; /* what a compiler said of the first point; or NULL */

    /* Setting up a problem may read a chip file, so the latest is kept. */
    int64_t cached_problem;
    Request cached_request;
} Grid;

/* Who runs the requests of a sweep, as in a Batch. */
typedef struct Workers {
    int jobs;
    const Monitor *monitor;
} Workers;

/* Starts with (Grid){.base = request_for(target)}, and takes an option of a request, whose text
 * must outlast the grid. Giving an option again adds to its values. */
bool grid_add(Grid *grid, const Option *option, const char *text, AivError *error);

/* Whether grid_add() makes an axis of it. Any other is the same for every point. */
bool grid_makes_axis(const Option *option, const char *text);

/* Adds the shapes of a file that has one on each line. */
bool grid_add_shapes(Grid *grid, const char *path, AivError *error);

/* Makes each row a problem. The list must outlast the grid, and comes before any option. */
bool grid_add_cases(Grid *grid, const CaseList *list, AivError *error);

/* NULL if there is none. */
const Axis *grid_find_axis(const Grid *grid, const char *name);

/* How many problems or choices there are, up to just past MAX_SWEEP_POINTS. */
int64_t grid_count(const Grid *grid, Role role);

/* Which of an axis's values the problem or choice `number` has. */
int64_t grid_position(const Grid *grid, const Axis *axis, int64_t number);

/* That value; AUTO_VALUE for OWN_CHOICE. */
const char *grid_value(const Grid *grid, const Axis *axis, int64_t number);

/* A problem or a choice as `aivsim run` takes it, to free(); NULL if memory runs out. */
char *grid_options(const Grid *grid, Role role, int64_t number);

/* Sets one of an axis's values. */
bool axis_apply(const Axis *axis, int64_t position, Request *request, AivError *error);

bool grid_request(Grid *grid, Point point, Request *request, AivError *error);

void grid_free(Grid *grid);
