/* Writes a run or a sweep as one HTML file that needs no network and no other file.
 *
 * page/ holds the pages with their style and scripts, which are copied in. The data follows as
 * inert blocks (see data_block.h), and the scripts build the page from them with text nodes only,
 * so that nothing a user named can become markup. */
#pragma once

#include "traces/selection.h"

/* With more instructions and waits than this, a timeline shows tiles; with more tiles, nothing. */
enum { MAX_REPORT_ROWS = 4000000 };

/* The selection limits the timeline and the tiles. The tables describe the whole run. */
bool report_run(Store *store, const Selection *selection, int64_t max_rows, const char *path,
                AivError *error);

bool report_sweep(Store *store, int64_t sweep_id, const char *path, AivError *error);
