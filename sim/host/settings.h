#pragma once

#include "sim/host/job.h"

/* Takes the request's settings and variant into the job, and refuses those that the
 * operator does not declare. */
bool settings_take(Job *job, const JobRequest *request, AivError *error);
