#pragma once

#include "sim/host/job.h"

/* After the tiling: checks the record and its fields, and then replaces the whole of it, or single
 * fields, as the request asks. `changed` says whether it did. */
bool record_settle(Job *job, const JobRequest *request, bool *changed, AivError *error);
