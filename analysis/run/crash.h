/* Makes sense of a worker that died. In a kernel, that is a fault of the run like any other; in the
 * tiling or the reference, there is no run to speak of. */
#pragma once

#include "analysis/run/result.h"
#include "analysis/run/worker.h"

/* Gives the result a kernel_crashed fault, or an error. */
void crash_to_result(const Worker *worker, Result *result);
