/* Databases of format 1. A writer upgrades one. A reader leaves the file as it is, and sees it
 * through temporary views, so that no query needs to know the format. */
#pragma once

#include "traces/sql.h"

/* Inside the caller's transaction. It does not stamp the new format. */
bool upgrade_file(Store *store, AivError *error);

/* For this connection only. */
bool upgrade_view(Store *store, AivError *error);
