/* Faults as JSON, the same from every command. Each function adds to the array being built. */
#pragma once

#include "cli/json.h"
#include "sim/launch/outcome.h"
#include "traces/store.h"

void json_each_fault(Json *json, const Outcome *outcome);

bool json_each_stored_fault(Json *json, Store *store, int64_t run_id, AivError *error);
