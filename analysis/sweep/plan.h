/* Decides the points of a grid, from the host tiling alone: nothing is simulated or stored.
 *
 * The points are every problem with every choice. But if the user gave no list at all, or no option
 * that makes a choice, the default grid is added, and each problem gets the part of it that the
 * operator takes there: 910B kernels, for one, have no tile size. */
#pragma once

#include "analysis/sweep/grid.h"

/* Fills in grid->points. Refuses more than MAX_SWEEP_POINTS, a problem that the operator takes with
 * no tiling at all, and a grid of which it takes no point. */
bool plan_points(Grid *grid, const Workers *workers, AivError *error);
