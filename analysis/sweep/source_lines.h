/* Stores the lines of a folder's source that a sweep's choices stand for. */
#pragma once

#include "analysis/sweep/sweep.h"

/* Inside a transaction. For any other target, it does nothing. */
bool source_lines_record(const Sweep *sweep, AivError *error);
