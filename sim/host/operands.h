#pragma once

#include "sim/host/job.h"

/* Before the tiling: takes the request's tensors and attributes into the job, and refuses what goes
 * against the operator's signature. */
bool operands_take(Job *job, const JobRequest *request, AivError *error);

/* After it: adds the outputs to the launch. */
bool operands_place_outputs(Job *job, AivError *error);
