/* A stored sweep as text on standard output, and as JSON. */
#pragma once

#include "analysis/sweep/sweep.h"
#include "cli/json.h"

/* Each problem with its best points and what follows from them, and then the rules. */
bool print_sweep(Store *store, int64_t sweep_id, AivError *error);

/* Adds "sweep_id", "points", "problems", "rules" and more to the object being built. With a
 * `shard`, "points" has only its own. */
bool json_sweep(Json *json, Store *store, int64_t sweep_id, const Sweep *shard, AivError *error);
