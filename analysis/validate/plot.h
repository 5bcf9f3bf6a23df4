/* Draws predicted against measured task times, and each row's error, as an SVG picture. */
#pragma once

#include <stdio.h>

#include "analysis/validate/board_runs.h"

/* At least one run must have both times. */
void plot_write(const BoardRuns *runs, FILE *out);
