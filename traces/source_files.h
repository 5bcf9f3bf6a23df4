/* Stores the text of the files that a run's instructions and faults name, once for each content. */
#pragma once

#include "traces/sql.h"

enum { MAX_SOURCE_FILE_BYTES = 1 << 20, MAX_SOURCE_RUN_BYTES = 8 << 20 };

/* A file's text as the run saw it, to free(); or NULL, with the reason in `why_not`. */
typedef char *SourceReader(const void *context, const char *file, AivError *why_not);

/* For a run whose other rows are stored. A file that cannot be had is listed with the reason. */
bool source_files_add(Store *store, int64_t run_id, SourceReader *read, const void *context,
                      AivError *error);
