/* A fault as a row of the table `faults`. Its JSON is made from that row too. */
#pragma once

#include "sim/isa/fault.h"
#include "traces/source.h"

enum { FAULT_COLUMNS = 19, FAULT_TEXTS = 4 };

/* Those after run_id, in the table's order. */
extern const char *const fault_columns[FAULT_COLUMNS];

/* The values last as long as the fault and `room`. */
void fault_row_fill(const Fault *fault, int position, SqlValue row[FAULT_COLUMNS],
                    SourceText room[FAULT_TEXTS]);
