/* Writes a stored run in the formats of other tools. Each file appears whole or not at all. */
#pragma once

#include "sim/base/resource.h"
#include "traces/selection.h"

/* The SQL files of this folder. */
extern const Resource export_files[];

/* Trace Event JSON, laid out for both Perfetto and MindStudio Insight. It shows DMA and vector
 * work, with an arrow from a producer to the work that waited for it; with `everything`, also
 * scalar work, flags, locks, barriers and waits. Memory grows with one core's instructions only. */
bool export_trace(Store *store, const Selection *selection, bool everything, const char *path,
                  AivError *error);

/* OpBasicInfo.csv and PipeUtilization.csv, as `msprof op` writes them, in a folder that is made if
 * it is missing. What is not modelled is NA. */
bool export_msprof(Store *store, const Selection *selection, const char *folder, AivError *error);
