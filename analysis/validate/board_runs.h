/* A table of runs on real boards: which kernel ran with which settings, and the times that the
 * profiler gave. docs/timing.md describes the columns. */
#pragma once

#include "analysis/csv.h"
#include "analysis/validate/times.h"

typedef struct BoardRun {
    int line;
    const char *id, *family; /* never empty */
    const char *chip, *dtype, *shape, *cores, *tile_bytes, *buffers, *settings;
    const char *target, *options; /* as on a command line; may be empty */
    double scale; /* the measured run is so many times as long as the one described; or 0 */
    Times measured, predicted;
    AivTensorType input; /* the first of the predicted run; or zeroed */
    char problem[256];   /* why there is no prediction; or empty */
} BoardRun;

typedef struct BoardRuns {
    const char *path;
    BoardRun *items;
    size_t count, capacity;
    CsvFile file; /* holds the texts */
} BoardRuns;

/* Reads a file or, if `path` is NULL, the published runs that are built in. Free in either case. */
bool board_runs_read(BoardRuns *runs, const char *path, AivError *error);

/* `names` has ids and families between commas, which may hold the shell's wildcards. */
bool board_run_is_named(const BoardRun *run, const char *names);

/* Refuses a name that fits no run. */
bool board_runs_check_names(const BoardRuns *runs, const char *names, AivError *error);

/* Drops the runs that are not named. */
bool board_runs_select(BoardRuns *runs, const char *names, AivError *error);

void board_runs_free(BoardRuns *runs);
