/* An Ascend C operator's folder as a target. */
#pragma once

#include "analysis/run/target.h"

/* Sets the target's `op`, `source` and `folder`, and mixes the source into its identity. */
bool folder_target_open(Target *target, const char *name, AivError *error);
