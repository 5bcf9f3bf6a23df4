/* What `validate` prints: tables, or with `json` not NULL, one JSON object. */
#pragma once

#include "analysis/validate/profile.h"
#include "analysis/validate/score.h"
#include "cli/json.h"

bool show_board_runs(Json *json, const BoardRuns *runs, AivError *error);
bool show_profile(Json *json, const Profile *profile, const Result *result, AivError *error);
