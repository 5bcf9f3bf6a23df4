/* The six times that the vendor's profiler gives for a launch, measured or predicted. */
#pragma once

#include "analysis/run/result.h"

typedef enum TimeKind {
    TIME_TASK, /* Task Duration: launch and completion included */
    TIME_AIV,  /* from a block's start to its end */
    TIME_VEC,  /* these four are a pipe's busy time */
    TIME_SCALAR,
    TIME_MTE2,
    TIME_MTE3,
    TIME_COUNT
} TimeKind;

typedef struct Times {
    double us[TIME_COUNT]; /* NaN where there is none */
} Times;

/* "task", "aiv", "vec", "scalar", "mte2" or "mte3" */
const char *time_name(TimeKind kind);

Times times_none(void);

/* Of a run that finished. All but the task's are means over the blocks, or else over the cores. */
Times times_of(const Result *result, bool per_block);

/* Of a run with so many times the work, and the same launch. */
Times times_scaled(Times times, double scale);

/* Reads a cell. One that is empty, "NA", "N/A" or "NaN" gives NaN. */
bool time_parse(const char *column, const char *text, double *us, AivError *error);

/* How far a prediction is above the measurement, in percent. NaN without both, or for a measured 0.
 */
double times_error_pct(const Times *measured, const Times *predicted, TimeKind kind);
