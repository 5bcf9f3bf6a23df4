/* What a run was made with, as it is shown and stored. */
#pragma once

#include "analysis/run/result.h"

/* In the worker: fills in the result's tensors, settings, tiling and record. `job` is NULL for a
 * stream. */
bool describe_run(Result *result, const Launch *launch, const Job *job, AivError *error);

/* An attribute's name among a run's settings and a sweep's axes: its own, or "attr.seed" if an
 * option of another meaning has that. */
ShortText describe_attribute_name(const char *name);
