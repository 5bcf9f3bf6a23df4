/* How far predictions are from measurements. */
#pragma once

#include "analysis/validate/board_runs.h"

/* Of the absolute errors in one kind of time, over the rows that have both values. */
typedef struct Score {
    int rows;
    double mean_pct, worst_pct; /* NaN without rows */
    const BoardRun *worst;
} Score;

/* `family` is NULL for all rows. */
Score score_of(const BoardRuns *runs, const char *family, TimeKind kind);

/* Whether no earlier run is of this one's family. */
bool score_starts_family(const BoardRuns *runs, size_t index);

/* Pairs of rows of one family, chip, type and shape, of which one was measured to take over a tenth
 * longer than the other. */
typedef struct Ranking {
    int pairs, misranked;
    const BoardRun *faster, *slower; /* as measured, of the first pair that is misranked */
} Ranking;

Ranking score_ranking(const BoardRuns *runs);
