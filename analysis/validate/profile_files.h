/* Finds the profiler's files, and reads every launch in them. Columns are found by name, since
 * their order differs by chip and release. */
#pragma once

#include "analysis/validate/profile.h"

typedef ARRAY(Profile) Launches;

/* Adds at least one launch, or fails. Given one of the two files of `msprof op`, it also reads the
 * other, if that lies beside it. */
bool profile_files_read(Launches *launches, const char *path, AivError *error);
